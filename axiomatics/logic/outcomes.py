"""What running a proof script gives: plain data, which is no evidence for any further proof."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from axiomatics.core.display import Displayed
from axiomatics.core.distances import Distances
from axiomatics.core.partitions import Partition
from axiomatics.core.verdicts import Verdict
from axiomatics.kernel.rules import Setting
from axiomatics.logic.deduction import Step

#: "all n", "all n ≥ 4", or the sizes that were run.
Scope = str | list[int]


@dataclass(frozen=True)
class Failure:
    """Where a proof stopped, and why."""

    place: str
    reason: str
    claim: str = ""
    #: The number of points of the countermodel, if there is one.
    n: int | None = None
    countermodel: tuple[tuple[str, Distances | Partition | Fraction | int], ...] = ()


@dataclass(frozen=True)
class Run:
    """One theorem in one setting."""

    setting: Setting
    verdict: Verdict
    steps: tuple[Step, ...]
    conclusion: str = ""
    assumes: tuple[str, ...] = ()
    #: The script's line and the SMT-LIB text of each step that the solver decided.
    smtlib: tuple[tuple[str, str], ...] = ()
    failure: Failure | None = None
    #: The least n that the hypotheses leave.
    least: int = 2
    #: What the names in the conclusion mean. `conclusion` ends with these.
    where: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    #: What `check` said beside the verdicts that the proof uses.
    notes: tuple[str, ...] = ()
    #: What each export that was asked for made of the derivation.
    exports: Mapping[str, Any] = field(default_factory=dict)


def _worst(verdicts: Iterable[Verdict]) -> Verdict:
    seen = set(verdicts)
    ranked = (Verdict.ERROR, Verdict.REFUTED, Verdict.UNKNOWN, Verdict.PROVED)
    return next((verdict for verdict in ranked if verdict in seen), Verdict.NOT_APPLICABLE)


class _Summary(Displayed):
    """What several runs come to."""

    runs: tuple[Run, ...]

    @property
    def verdict(self) -> Verdict:
        return _worst(run.verdict for run in self.runs)

    @property
    def scope(self) -> Scope:
        """`all n` only if every run was for all n; otherwise the sizes that were run."""
        sizes = {run.setting.n for run in self.runs}
        if sizes != {None}:
            return sorted(n for n in sizes if n is not None)
        least = max(run.least for run in self.runs)
        return f"all n ≥ {least}" if least > 2 else "all n"

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for run in self.runs for warning in run.warnings))

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for run in self.runs for note in run.notes))

    @property
    def assumes(self) -> list[str]:
        return list(dict.fromkeys(assumption for run in self.runs for assumption in run.assumes))


@dataclass(frozen=True)
class TheoremResult(_Summary):
    name: str
    statement: str
    runs: tuple[Run, ...]
    figure: Displayed | str | None = None


@dataclass(frozen=True)
class ScriptResult(_Summary):
    name: str
    statement: str
    theorems: tuple[TheoremResult, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "runs", tuple(run for theorem in self.theorems for run in theorem.runs))


class ScriptResults(list[ScriptResult], Displayed):
    """One result for each script."""
