"""Writing the solver queries of a check as SMT-LIB files."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from axiomatics.axioms.blocks import block_of
from axiomatics.axioms.evaluation import assignments
from axiomatics.axioms.terms import Term
from axiomatics.core.distances import Domain
from axiomatics.expressions import graph
from axiomatics.fixed_n.cases import cases
from axiomatics.fixed_n.grounding import Unsupported
from axiomatics.fixed_n.modelling import Models, Unfinished
from axiomatics.replay.runner import Crash
from axiomatics.solvers.encoding import encode
from axiomatics.solvers.queries import Answer
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import ROUNDS, OutOfTime
from axiomatics.system.files import file_stem, write_atomically

MOST_FILES = 1000


class Exporter:
    def __init__(self, folder: Path | None, name: str) -> None:
        self.folder, self.stem, self.queries = folder, file_stem(name), 0

    def _write(self, kind: str, number: int, header: str, script: str) -> None:
        if self.folder is not None and number <= MOST_FILES:
            write_atomically(
                self.folder / f"{self.stem}-{kind}{number}.smt2", f"; format 1\n{header}\n{script}"
            )

    def query(self, answer: Answer) -> None:
        """A query that was put to z3, with its answer."""
        self.queries += 1
        self._write("query", self.queries, f"(set-info :status {answer.status})", answer.script)

    def obligations(self, formula: Term, n: int, models: Models) -> None:
        """Each case of the formula's failure as one query, however the case was in fact decided."""
        if self.folder is None or formula.op not in ("forall", "exists"):
            return
        models.effort, block = ROUNDS[2], block_of(formula)
        every = (case for key in assignments(block.finite, n) for case in cases(block, {}, key, n, models))
        meaning = "the axiom fails" if block.universal else "the axiom holds"
        with suppress(Unfinished, Unsupported, NotFollowed, Crash, OutOfTime):
            relevant = (
                case
                for case in every
                if not (
                    block.finite
                    and case.partition
                    and case.partition.trivial
                    and case.condition is graph.FALSE
                )
            )
            for number, case in enumerate(islice(relevant, MOST_FILES), 1):
                allowed = [d.triangles() for d in case.lengths if models.domain is Domain.METRIC]
                place = f", at {case.partition}" if case.partition else ""
                header = (
                    f"; Satisfiable if {meaning} in this case{place}.\n"
                    "; x0, x1, ... are d01, d02, ..., and then the axiom's other variables."
                )
                condition = graph.expand(graph.all_of([case.condition, *allowed]))
                self._write("case", number, header, encode(condition, case.universal))
