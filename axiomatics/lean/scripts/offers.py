"""Proof scripts, as `prove --lean` exports them."""

from collections.abc import Iterable, Iterator

from axiomatics.core.verdicts import Verdict
from axiomatics.kernel.rules import Theorem
from axiomatics.lean.developments import Development, NotExportable
from axiomatics.lean.folders import Offer
from axiomatics.lean.scripts.theorems import develop_theorem
from axiomatics.logic.outcomes import ScriptResult


def _attempt(theorem: Theorem) -> Development | str:
    try:
        return develop_theorem(theorem)
    except NotExportable as reason:
        return str(reason)
    except RecursionError:
        return "its formulas are nested too deeply"


#: For `prove`, since a derivation lives only in the process that made it.
EXPORTS = {"lean": _attempt}


def script_offers(results: Iterable[ScriptResult]) -> Iterator[Offer]:
    """One for each theorem and domain. The runs of a theorem at fixed sizes count as one."""
    for script in results:
        for theorem in script.theorems:
            names = dict.fromkeys([script.name, theorem.name])
            for domain, run in {run.setting.domain: run for run in theorem.runs}.items():
                outcome = run.exports["lean"] if run.verdict is Verdict.PROVED else "it was not proved"
                yield Offer((*names, str(domain)), theorem.statement, outcome)
