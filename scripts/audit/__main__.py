"""Judge the verdicts on many generated candidates: `python -m scripts.audit 5000`.

It prints how many verdicts of each kind there were, and exits with 1 if one was wrong.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from .programs import generate
from .verdicts import Mode, audit

VERDICTS = ("proved", "refuted", "error", "unknown", "not-applicable")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.audit", description=__doc__)
    parser.add_argument("count", type=int, help="how many candidates")
    parser.add_argument("--first", type=int, default=0, help="the first one's seed")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write those with a wrong verdict here")
    options = parser.parse_args()
    counts: Counter[tuple[Mode, str]] = Counter()
    for seed in range(options.first, options.first + options.count):
        program = generate(seed)
        for mode, verdict, objection, settled in audit(program):
            counts.update([(mode, verdict), *[(mode, "not judged")] * (not settled)])
            if objection:
                counts[mode, "wrong"] += 1
                question = f"--axiom {program.axiom} --n {program.n} --domain {program.domain}"
                print(report := f"seed {seed}, {question}, {mode}: {verdict}, but {objection}", flush=True)
                if options.save:
                    options.save.mkdir(parents=True, exist_ok=True)
                    (options.save / f"seed{seed}.py").write_text(f"# {report}\n{program.source}")
    columns = (*VERDICTS, "not judged", "wrong")
    print(f"| asked | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for mode in Mode:
        print(f"| {mode} | {' | '.join(f'{counts[mode, column]:,}' for column in columns)} |")
    return any(counts[mode, "wrong"] for mode in Mode)


sys.exit(main())
