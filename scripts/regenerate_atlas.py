"""Regenerate the tables of docs/results/atlas.md, and the files in counterexamples/ that they link to.

Run `python scripts/regenerate_atlas.py`. Options such as `--jobs` or `--timeout` go to `axiomatics atlas`.
Nothing is replaced until every result is in, and an interrupted run resumes.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from axiomatics.system.files import write_atomically

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "results" / "atlas.md"
MARK = "<!-- The rest of this page is written by scripts/regenerate_atlas.py. -->\n"
WITNESSES = "## Witnesses\n"


def atlas(draft: Path, *options: str) -> str:
    """The page below its title. The draft folder is laid out like the project, so the links carry over."""
    page = draft / "docs" / "results" / "atlas.md"
    command = [
        sys.executable,
        "-m",
        "axiomatics",
        "atlas",
        "--n=all",
        "--timeout=30",
        *options,
        *sys.argv[1:],
    ]
    done = subprocess.run([*command, "-o", page, "--save", draft / "counterexamples"], cwd=ROOT)
    if done.returncode:
        sys.exit(done.returncode)
    return page.read_text(encoding="utf-8").partition("\n")[2]


def main() -> None:
    manual, _, old = PAGE.read_text(encoding="utf-8").partition(MARK)
    with TemporaryDirectory() as folder:
        draft = Path(folder)
        tables, _, witnesses = atlas(draft).partition(WITNESSES)
        metric = atlas(draft, "--axiom", "consistency", "--domain", "metric").partition(WITNESSES)[0]
        # Only the files that the old page linked to are its to remove.
        for name in re.findall(r"\(\.\./\.\./counterexamples/([\w=-]+\.json)\)", old):
            (ROOT / "counterexamples" / name).unlink(missing_ok=True)
        for file in (draft / "counterexamples").iterdir():
            write_atomically(ROOT / "counterexamples" / file.name, file.read_bytes())
    write_atomically(
        PAGE, manual + MARK + tables + metric.lstrip() + WITNESSES + witnesses.replace("\n## ", "\n### ")
    )


if __name__ == "__main__":
    main()
