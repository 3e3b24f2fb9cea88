"""Building the notes of docs/notes from nothing, and again unchanged. Run: python benchmarks/notes.py"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

NOTES = Path(__file__).parents[1] / "docs" / "notes"
TARGET = 2.0


def build(note: Path, ending: str) -> tuple[float, list[bool]]:
    """The seconds that the whole command takes, and which blocks came from the cache."""
    output = note.parent / "built" / f"{note.stem}.{ending}"
    command = [sys.executable, "-m", "axiomatics", "note", str(note), "-o", str(output), "--json"]
    start = perf_counter()
    done = subprocess.run(command, capture_output=True, check=True)
    return perf_counter() - start, [block["cached"] for block in json.loads(done.stdout)["blocks"]]


def main() -> None:
    print(f"Seconds. Target: an unchanged note rebuilds in under {TARGET:g} s (median of 3, slowest format).")
    print(f"{'note':18}{'commands':>9}{'first':>8}{'again':>8}{'ratio':>8}  target")
    for source in sorted(NOTES.glob("*.md")):
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(NOTES, Path(folder, "notes"), ignore=shutil.ignore_patterns("built", ".*"))
            note = copy / source.name
            first, blocks = build(note, "html")
            runs = [[build(note, ending) for _ in range(3)] for ending in ("html", "md", "tex")]
        again = max(median(seconds for seconds, _ in repeats) for repeats in runs)
        all_cached = all(all(cached) for repeats in runs for _, cached in repeats)
        verdict = ("met" if again < TARGET else "missed") + ("" if all_cached else ", and a block ran again")
        print(f"{source.name:18}{len(blocks):>9}{first:>8.1f}{again:>8.2f}{first / again:>8.0f}  {verdict}")


if __name__ == "__main__":
    main()
