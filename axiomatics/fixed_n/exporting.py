"""Writing the solver queries of a check as SMT-LIB files."""

import re
from pathlib import Path

from axiomatics.axioms.blocks import block_of
from axiomatics.axioms.evaluation import assignments
from axiomatics.axioms.terms import Op, Term
from axiomatics.expressions import graph
from axiomatics.fixed_n.cases import cases
from axiomatics.fixed_n.grounding import Unsupported
from axiomatics.fixed_n.modelling import Models, Unfinished
from axiomatics.replay.runner import Crash
from axiomatics.solvers.encoding import encode
from axiomatics.solvers.queries import Answer
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import ROUNDS, OutOfTime
from axiomatics.system.files import file_stem, read_text, write_atomically

MOST_FILES = 1000
_OUT_OF_TIME = "the time limit was reached. Try a longer --timeout"
_MORAL = "If cases are missing, the axiom can fail even though every file here is unsat."


class Exporter:
    """The files of one result. A marker lies among them until all are there, however the work ends."""

    def __init__(self, folder: Path | None, name: str) -> None:
        self.folder, self.stem, self.queries = folder, file_stem(name), 0
        self._marker = Path(folder or "", f"{self.stem}-incomplete.txt")

    def begin(self) -> None:
        """Before the work starts. Files of an earlier run would pass for part of this one, so they go."""
        if self.folder is not None:
            self._mark("the check did not get as far as writing every case")
            for path in self.folder.glob(f"{self.stem}-*.smt2"):
                if re.fullmatch(r"-(case|query)\d+", path.stem.removeprefix(self.stem)):
                    path.unlink()

    def _mark(self, why: str) -> None:
        write_atomically(self._marker, f"The SMT-LIB export of {self.stem} is incomplete: {why}.\n{_MORAL}\n")

    def shortfall(self) -> str | None:
        """After the work has ended: in what way the export is incomplete, if it is."""
        if self.folder is None or not self._marker.exists():
            return None
        return read_text(self._marker).partition("\n")[0]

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
        if self.folder is None:
            return
        self._mark(_OUT_OF_TIME)  # It stays if the process is ended from outside.
        try:
            why = self._write_cases(formula, n, models)
        except OutOfTime:
            why = _OUT_OF_TIME
        except (NotFollowed, Crash) as obstacle:
            why = f"the code {obstacle}"
        except (Unfinished, Unsupported) as hindrance:
            why = str(hindrance)
        if why is None and self.queries > MOST_FILES:
            why = f"it has every case, but only the first {MOST_FILES:,} of {self.queries:,} queries"
        if why is None:
            self._marker.unlink(missing_ok=True)
        else:
            self._mark(why)

    def _write_cases(self, formula: Term, n: int, models: Models) -> str | None:
        if formula.op not in (Op.FORALL, Op.EXISTS):
            return "cases are written only for an axiom that begins with a quantifier"
        models.effort, block = ROUNDS[2], block_of(formula)
        every = (case for key in assignments(block.finite, n) for case in cases(block, {}, key, n, models))
        meaning = "the axiom fails" if block.universal else "the axiom holds"
        relevant = (
            case
            for case in every
            if not (
                block.finite and case.partition and case.partition.trivial and case.condition is graph.FALSE
            )
        )
        for number, case in enumerate(relevant, 1):
            if number > MOST_FILES:
                return f"it stops at the limit of {MOST_FILES:,} case files"
            models.clock.check()
            allowed = [models.within_scope(d.placed(), d) for d in case.lengths]
            place = f", at {case.partition}" if case.partition else ""
            header = (
                f"; Satisfiable if {meaning} in this case{place}.\n"
                "; x0, x1, ... are d01, d02, ..., then any coordinates, and then the axiom's other variables."
            )
            condition = graph.expand(graph.all_of([case.condition, *allowed]))
            self._write("case", number, header, encode(condition, case.universal))
        return None
