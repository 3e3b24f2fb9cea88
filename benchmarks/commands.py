"""The time and memory of whole commands, each from the start of its process.

    python benchmarks/commands.py [GROUP]...

With no group named, it runs all but the two that take minutes, `atlas` and `sweep`. Each answer is compared
with the known one, so that a quick failure cannot pass for speed.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

from axiomatics.catalog import CATALOG

ROOT = Path(__file__).parents[1]
KLEINBERG = "scale-invariance richness"
EXPLORATIONS = {
    **{
        f"{KLEINBERG} {kind}consistency --n {n}": "impossible"
        for kind in ("", "refinement-", "inner-", "outer-")
        for n in (3, 4)
    },
    f"{KLEINBERG} --n 2": "impossible",
    **{f"{KLEINBERG} weak-consistency --n {n}": "possible" for n in (3, 4)},
    **{f"scale-invariance near-richness refinement-consistency --n {n}": "possible" for n in (3, 4)},
    "richness refinement-preferring --n 4": "impossible",
}
ANTICHAINS = [
    ("--n 5 --count", "count", 79_814_832),
    ("--n 5 --count --maximal", "count", 14_094),
    ("--n 7 --largest", "size", 350),
    ("--n 8 --largest", "size", 1701),
]


class Run(NamedTuple):
    #: Seconds that all its processes computed. Unlike the clock, this changes little on a busy machine.
    cpu: float
    clock: float
    #: The peak of its largest process.
    megabytes: float
    answer: Any

    @property
    def verdicts(self) -> list[str]:
        return [result["verdict"] for result in self.answer["results"]]


Rows = Iterator[tuple[str, list[Run]]]


def run(command: str, as_json: bool = True) -> Run:
    arguments = [sys.executable, "-m", "axiomatics", *shlex.split(command), *["--json"] * as_json]
    start = perf_counter()
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    clock, answer = perf_counter() - start, as_json and json.loads(output)
    return Run(usage.ru_utime + usage.ru_stime, clock, usage.ru_maxrss / 1024, answer)


def refutations() -> Rows:
    yield "`--help`", [run("--help", as_json=False) for _ in range(5)]
    runs = []
    for path in sorted((ROOT / "counterexamples").glob("*-positive-n*.json")):
        [saved] = json.loads(path.read_text())["results"]
        if saved["axiom"] in ("consistency", "scale-invariance"):
            runs.append(run(f"check {saved['candidate']} --axiom {saved['axiom']} --n {saved['n']}"))
            assert runs[-1].verdicts == ["refuted"], path.name
    yield "a refutation of consistency or scale invariance", runs


def checks() -> Rows:
    runs = [run(f"check {name} --n 3..5") for name in CATALOG]
    unknown = sum(x.verdicts.count("unknown") for x in runs)
    yield f"`check --n 3..5` of a catalogue entry ({unknown} results unknown)", runs


def proofs() -> Rows:
    for arguments in ("impossibility", "impossibility --solver cvc5", "impossibility --n 30"):
        done = run(f"prove {arguments}")
        assert done.verdicts == ["proved"], arguments
        yield f"`prove {arguments}`", [done]


def theorems() -> Rows:
    done = run("prove")
    verdicts = [theorem["verdict"] for result in done.answer["results"] for theorem in result["theorems"]]
    yield f"`prove`, {verdicts.count('proved')} of {len(verdicts)} theorems", [done]


def antichains() -> Rows:
    for options, field, known in ANTICHAINS:
        done = run(f"antichains {options}")
        assert done.answer[field] == known, options
        yield f"`antichains {options}`", [done]


def explorations() -> Rows:
    runs = [run(f"explore {arguments}") for arguments in EXPLORATIONS]
    assert [x.answer["verdict"] for x in runs] == list(EXPLORATIONS.values())
    yield "`explore` of a set of axioms with a known verdict", runs


def notes() -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "notes")
        shutil.copytree(ROOT / "docs" / "notes", copy, ignore=shutil.ignore_patterns("built", ".*"))
        commands = [shlex.join(["note", str(note)]) for note in sorted(copy.glob("*.md"))]
        yield "`note`, one of ours from nothing", list(map(run, commands))
        again = list(map(run, commands))
    assert all(block["cached"] for x in again for block in x.answer["blocks"])
    yield "`note`, the same unchanged", again


def atlas() -> Rows:
    done = run("atlas --n 4 --fresh")
    yield f"`atlas --n 4`, {len(done.verdicts)} cells ({done.verdicts.count('unknown')} unknown)", [done]


def sweep() -> Rows:
    yield "`explore --sweep --n 4`", [run("explore --sweep --n 4")]


def main() -> None:
    usual = [refutations, checks, proofs, theorems, antichains, explorations, notes]
    groups = {group.__name__: group for group in (*usual, atlas, sweep)}
    if unknown := set(sys.argv[1:]) - set(groups):
        sys.exit(f"unknown group {min(unknown)}. Choose from: {', '.join(groups)}")
    print(
        "| command | runs | CPU seconds, median | slowest | MB | on the clock, median |\n" + "|---" * 6 + "|"
    )
    for group in [groups[name] for name in sys.argv[1:]] or usual:
        for title, runs in group():
            cpu, clock, megabytes, _ = zip(*runs)
            figures = f"{median(cpu):.2f} | {max(cpu):.2f} | {max(megabytes):.0f} | {median(clock):.2f}"
            print(f"| {title} | {len(runs)} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
