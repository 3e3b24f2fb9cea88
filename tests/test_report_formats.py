"""Report blocks as HTML and Markdown, read back by parsers that we did not write."""

from html.parser import HTMLParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from axiomatics.reports import html, latex, markdown
from axiomatics.reports.document import Heading, Items, Paragraph, Span, Table
from axiomatics.reports.figures import lattice_figure
from axiomatics.reports.figures_files import Attachments

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)
PIECES = ["<script>", "&amp;", "1.", "a", " ", "∀", *"%_|*`\\$#[]()~-+!>=\"'"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).map(str.strip).filter(bool)


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name == "href"]

    def handle_data(self, data):
        self.texts += [data] * bool(data.strip())


def through_markdown(blocks):
    return GITHUB.render(markdown.render(blocks))


@pytest.mark.parametrize("render", [html.render, through_markdown])
@given(text=awkward, style=st.sampled_from(["plain", "strong", "code", "doubt"]))
@example(text="<script>a%b_c|d", style="code")
@example(text="1. a", style="plain")
@example(text="---", style="plain")
def test_any_text_stays_text(render, text, style):
    span = Span(text, style)
    page = Parsed(render([Heading(span), Paragraph(span), Items([span]), Table([span], [[span]])]))
    assert page.texts == [text] * 5
    table = {"div", "table", "thead", "tbody", "tr", "th", "td"}
    assert page.tags <= {"h2", "p", "ul", "li", "strong", "em", "code", "span", *table}


@pytest.mark.parametrize("render", [html.render, through_markdown])
def test_links_are_kept_unless_they_could_run(render):
    links = ["saved/a (1).json", "#top", "javascript:alert(1)", " JavaScript:x", "data:text/html,x"]
    page = Parsed(render([Paragraph(Span("x", link=link)) for link in links]))
    assert page.links == ["saved/a%20%281%29.json", "#top"]


def test_the_title_of_a_page_is_text():
    assert "script" not in Parsed(html.page("</title><script>", [])).tags


@pytest.mark.parametrize(("renderer", "start"), [(markdown, b"<?xml"), (latex, b"%PDF")])
def test_figures_are_attached_or_left_out(renderer, start):
    blocks, attachments = [lattice_figure(2)], Attachments("pictures")
    assert not renderer.render(blocks).strip()
    text = renderer.render(blocks, attachments)
    [(path, content)] = attachments.files.items()
    assert path in text and content.startswith(start)
