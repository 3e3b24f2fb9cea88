"""Links that mean the same in every format."""

import re
from urllib.parse import quote

from axiomatics.reports.document import Text, spans


def plain(text: Text) -> str:
    return "".join(span.text for span in spans(text))


def anchor(heading: Text) -> str:
    """The name that GitHub gives a heading. A link to `#` and this name leads there in every format."""
    return re.sub(r"[^\w\- ]", "", plain(heading).strip().lower()).replace(" ", "-")


def address(link: str | None) -> str | None:
    """The link, percent-encoded, if it leads to a file, a heading, a web page or an e-mail address."""
    if not link:
        return None
    scheme = re.match(r"([^/?#]*):", link)
    if scheme and scheme[1].lower() not in ("http", "https", "mailto"):
        return None
    return quote(link, safe="/:#?=&%@+,;")
