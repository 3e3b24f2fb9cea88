"""TeX formulas as MathML, which browsers set with no script and no download."""

import re
import unicodedata
from collections.abc import Sequence
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from axiomatics.core.errors import InputError

#: How the converter spells the environments that it lacks.
_ENVIRONMENTS = {
    **dict.fromkeys(("align", "aligned", "flalign", "alignat", "alignedat"), "align*"),
    **dict.fromkeys(("gather", "gathered", "multline"), "matrix"),
    "eqnarray": "array",
}
#: Signs that the converter spells in a way that common maths fonts lack, or set as something else.
_RESPELT = {"\N{REVERSE SOLIDUS OPERATOR}": "\N{SET MINUS}", "~": "\N{TILDE OPERATOR}"}
#: The mathematical signs that TeX spaces as letters, and the words whose subscripts go below in a display.
_ORDINARY, _LIMITS = {*"∞∅∂∇¬⊤⊥."}, {"min", "max", "sup", "inf", "lim"}
_UNSAFE = {"href", "style", "class", "id", "src"}


def mathml(tex: str, display: bool, macros: str = "", numbers: Sequence[str] = ()) -> str:
    """The formula as a `math` element. TeX that would be shown wrongly is refused.

    `numbers` is the markup that stands at the right margin: one for the whole, or one for each row.
    """
    shown = " ".join(tex.split())
    bare = re.sub(r"\\[\\{}%]|%.*", "", tex)
    if bare.count("{") != bare.count("}"):
        raise InputError(f"the braces do not match in the formula {shown}")
    source = re.sub(r"\\nonumber\b|\\notag\b", "", tex)
    source = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}", source).replace(":=", r"\coloneqq ")
    source = re.sub(r"\\(begin|end)\{(\w+)\*?\}((?<=at\}|t\*\})\s*\{\d+\})?", _environment, source)
    try:
        element = convert_to_element(f"{macros} {source}", display="block" if display else "inline")
    except Exception as error:  # The converter's errors share no base class, and say all in their names.
        cause = re.sub(r"(?<!^)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise InputError(f"cannot set the formula {shown}: {cause}") from None
    for leaf in element.iter("mi"):
        if re.fullmatch(r"\\[A-Za-z]+", leaf.text or ""):
            raise InputError(f"unknown TeX command {leaf.text} in the formula {shown}")
    for script in element.iter("msub"):
        if script[0].text in _LIMITS or script[0].get("movablelimits"):
            script.tag = "munder"
            script[0].set("movablelimits", "true")
    for script in element.iter("msup"):
        if unescape(script[1].text or "") in ("′", "″", "‴"):  # These signs are raised already.
            script.tag = "mrow"
    element.attrib = {"display": element.attrib["display"]}
    return _numbered(element, numbers) if numbers else _serialised(element)


def _environment(found: re.Match[str]) -> str:
    if found[2] not in _ENVIRONMENTS:
        return found[0]
    return f"\\{found[1]}{{{_ENVIRONMENTS[found[2]]}}}" + "{rcl}" * (
        found.group(1, 2) == ("begin", "eqnarray")
    )


def _numbered(math: Element, numbers: Sequence[str]) -> str:
    """Browsers lack MathML's labelled rows, so this is a table whose outer cells take up the slack."""
    if len(numbers) > 1:
        rows = [list(map(_serialised, row)) for row in next(math.iter("mtable"))]
    else:
        rows = [[f"<mtd>{''.join(map(_serialised, math))}</mtd>"]]
    width = max(map(len, rows))
    body = "".join(
        f"<mtr><mtd></mtd>{''.join(cells)}{'<mtd></mtd>' * (width - len(cells))}<mtd>{number}</mtd></mtr>"
        for cells, number in zip(rows, numbers)
    )
    return f'<math display="block"><mtable class="numbered" displaystyle="true">{body}</mtable></math>'


def _serialised(element: Element) -> str:
    """The converter's own output leaves what stands in \\text{...} unescaped."""
    text = unescape(element.text or "")
    if element.tag == "mtext":
        text = re.sub(r"\\([%_&#$])", r"\1", text)
    tag, attributes = element.tag, {k: v for k, v in element.attrib.items() if k not in _UNSAFE}
    # Where the browser's spacing or slant is not TeX's.
    if tag in ("mi", "mo") and text in _ORDINARY:
        tag, attributes = "mi", {"mathvariant": "normal"}
    elif tag == "mi" and len(text) == 1 and (text == ":" or unicodedata.category(text) == "Sm"):
        tag, text, attributes = "mo", _RESPELT.get(text, text), {"stretchy": "false"}
    elif tag == "mi" and re.fullmatch("[Α-Ω]", text):
        attributes.setdefault("mathvariant", "normal")
    elif tag == "mo" and text in ("|", "‖", "/") and "fence" not in attributes:
        attributes |= {"lspace": "0", "rspace": "0", "stretchy": "false"}
    elif text.isalpha() and len(text) > 1 and (tag == "mo" or (tag == "mi" and not attributes)):
        tag, attributes = "mo", attributes | {"lspace": "0.1em", "rspace": "0.1em"}
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{escape(text)}{''.join(map(_serialised, element))}</{tag}>"
