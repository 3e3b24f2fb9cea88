"""Regenerate the map in docs/results/sweep.md. Run `python scripts/regenerate_sweep.py`.

Options such as `--jobs` or `--timeout` go to `axiomatics explore`.
"""

import sys
from pathlib import Path

from axiomatics.cli.app import run
from axiomatics.reports.markdown import render
from axiomatics.system.files import write_atomically

PAGE = Path(__file__).resolve().parents[1] / "docs" / "results" / "sweep.md"
MARK = "<!-- The rest of this page is written by scripts/regenerate_sweep.py. -->\n"

if __name__ == "__main__":
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    report = run(["explore", "--sweep", "--n", "4", *sys.argv[1:]])
    write_atomically(PAGE, f"{introduction}{MARK}\n{render(report.blocks).strip()}\n")
