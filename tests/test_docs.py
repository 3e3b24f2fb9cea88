"""The manual's links lead somewhere, and its first examples run."""

import re
from pathlib import Path

import pytest

from axiomatics import Candidate, check
from axiomatics.catalog import CATALOG
from axiomatics.system.loading import load_source

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", ["README.md", "docs/checking.md", "docs/catalog.md"])
def test_python_examples(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    modules = [load_source(block, f"{page}#{number}") for number, block in enumerate(blocks)]
    candidates = [x for module in modules for x in vars(module).values() if isinstance(x, Candidate)]
    assert candidates
    for candidate in candidates:
        assert check(candidate, "scale-invariance", 4, timeout=120)[0].verdict == "proved"


def test_the_catalogue_page_defines_every_entry():
    page = (ROOT / "docs" / "catalog.md").read_text(encoding="utf-8")
    assert [name for name in CATALOG if f"`{re.sub(r'[0-9]{2}$', 'RS', name)}`" not in page] == []
