"""Time to export to Lean and to check the files. Run `python benchmarks/lean.py`, with `lean` on the PATH.

Each case has a folder of its own, so its time includes compiling the definitions and the lemmas.
"""

import json
import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

TARGET = 60
SCRIPTS = ["forcing", "antichain-range", "impossibility", "refinement-impossibility"]
MEASURES = [
    "dunn",
    *(f"generalized-dunn-{n}" for n in (12, 21, 22, 31, 32, 61, 62)),
    "mcclain-rao",
    "silhouette",
]
BOTH_AXIOMS = "--n all --axiom consistency --axiom scale-invariance"


def run(*arguments: str) -> dict:
    command = [sys.executable, "-m", "axiomatics", *arguments, "--json"]
    return json.loads(subprocess.run(command, capture_output=True).stdout)


def processor_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    cases = [f"prove {name}" for name in SCRIPTS] + [f"check {name} {BOTH_AXIOMS}" for name in MEASURES]
    for case in sys.argv[1:] or cases:
        with TemporaryDirectory() as folder:
            start, used = time.perf_counter(), processor_seconds()
            asked = run(*case.split(), "--lean", folder)["lean"]
            exported = time.perf_counter()
            checks = run("verify", folder, "--lean")["results"]
            seconds, used = time.perf_counter() - start, processor_seconds() - used
        passed = sum(check["status"] == "checked" for check in checks)
        print(
            f"{' '.join(case.split()[:2])}: {passed} of {len(asked)} checked in {seconds:.1f} s "
            f"(target: {TARGET} s), of which {exported - start:.1f} s to export; {used:.1f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    main()
