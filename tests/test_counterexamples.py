"""Every saved counterexample replays, and the atlas links to those that it should."""

import re
from pathlib import Path

import pytest

from axiomatics import verify
from axiomatics.catalog import CATALOG

ROOT = Path(__file__).parents[1]
FILES = sorted((ROOT / "counterexamples").glob("*.json"))
ATLAS = (ROOT / "docs" / "results" / "atlas.md").read_text(encoding="utf-8")


def test_every_saved_counterexample_replays():
    replays = verify(*FILES)
    assert len(replays) >= len(FILES) > 0
    assert [(replay.file.name, replay.reason) for replay in replays if replay.status != "replayed"] == []


def test_the_atlas_links_to_files_that_exist():
    linked = set(re.findall(r"\(\.\./\.\./counterexamples/(.+?)\)", ATLAS))
    assert linked and linked <= {file.name for file in FILES}


@pytest.mark.parametrize("axiom", ["consistency", "scale-invariance"])
def test_each_failure_in_the_atlas_has_its_file(axiom):
    sections = re.findall(r"^### ([\w-]+).*\n\n((?:- .*\n)+)", ATLAS, re.MULTILINE)
    failures = [
        (candidate, n)
        for candidate, lines in sections
        for n in re.findall(rf"- \*\*{axiom}, n = (\d+)", lines)
    ]
    assert failures
    for candidate, n in failures:
        domain = "euclidean-dim2" if CATALOG[candidate].takes_points else "positive"
        assert f"(../../counterexamples/{candidate}-{axiom}-{domain}-n{n}.json)" in ATLAS
