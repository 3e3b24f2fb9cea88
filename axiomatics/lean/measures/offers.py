"""The results of `check`, as `check --lean` exports them."""

from collections.abc import Iterable, Sequence
from functools import partial

from axiomatics.all_n.reader import read
from axiomatics.axioms.registry import BUILT_IN
from axiomatics.axioms.terms import structure
from axiomatics.checking.examination import Task
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.kinds import Kind
from axiomatics.core.results import ALL, Result
from axiomatics.core.verdicts import Verdict
from axiomatics.derivations.storing import certificate_from
from axiomatics.lean.developments import Development, NotExportable
from axiomatics.lean.folders import Offer
from axiomatics.lean.measures.claims import develop_axiom
from axiomatics.lean.measures.counterexamples import develop_counterexample
from axiomatics.lean.measures.definitions import LeanMeasure
from axiomatics.workers import Lost, run_tasks

_SECONDS = 60


def result_offers(
    tasks: Sequence[Task], results: Iterable[Result], varied: Iterable[str] = (), jobs: int | None = None
) -> list[Offer]:
    """One for each axiom, and each value of the parameters. The names of the files show the `varied` ones."""
    asked = {(str(task.candidate.parameters_shown), task.axiom.name): task for task in tasks}
    best: dict[tuple[str, str], Result] = {}
    for result in sorted(results, key=_weight):
        best.setdefault((str(result.params), result.axiom), result)
    chosen = [(task, best[key]) for key, task in asked.items() if key in best]
    outcomes = dict(run_tasks([partial(_attempt, *pair) for pair in chosen], limit=_SECONDS, jobs=jobs))
    return [_offer(result, outcomes[place], varied) for place, (_, result) in enumerate(chosen)]


def _weight(result: Result) -> tuple[bool, bool, int]:
    """The smallest counterexample comes first, and then the answer for every n."""
    return (
        result.verdict is not Verdict.REFUTED,
        result.n != ALL,
        0 if isinstance(result.n, str) else result.n,
    )


def _offer(result: Result, outcome: Development | str | Lost, varied: Iterable[str]) -> Offer:
    if isinstance(outcome, Lost):
        outcome = (
            f"its export took over {_SECONDS} s" if outcome.timed_out else "the process of its export died"
        )
    settings = [f"{name}-{value}" for name, value in result.params.items() if name in varied]
    words, name = (result.candidate, *settings, result.axiom), result.candidate
    if result.verdict is Verdict.REFUTED:
        summary = f"The formula that was read from {name} fails {result.axiom} on {result.n} points."
        return Offer((*words, "refuted", str(result.domain)), summary, outcome)
    return Offer(words, f"The formula that was read from {name} has {result.axiom}, for every n.", outcome)


def _attempt(task: Task, result: Result) -> Development | str:
    try:
        return _developed(task, result)
    except NotExportable as reason:
        return str(reason)
    except RecursionError:
        return "its formula is nested too deeply"
    except NoGeneralProof as obstacle:
        return f"no formula was read from its code, because {obstacle}"


def _developed(task: Task, result: Result) -> Development:
    candidate, said = task.candidate, structure(task.axiom.formula)
    if result.verdict not in (Verdict.PROVED, Verdict.REFUTED):
        raise NotExportable(f"its verdict{' for every n' * (result.n == ALL)} is {result.verdict}")
    if candidate.kind is not Kind.MEASURE or candidate.better is None:
        raise NotExportable(f"only quality measures are exported, and this is a {candidate.kind}")
    # An axiom is known by its formula, since a user's own may have any name.
    axiom = next((x.name for x in BUILT_IN[Kind.MEASURE].values() if structure(x.formula) == said), None)
    if axiom is None:
        raise NotExportable("only built-in axioms are exported")
    if result.verdict is Verdict.REFUTED:
        measure = LeanMeasure(read(candidate).formula, candidate.better)
        return develop_counterexample(measure, axiom, result.domain, result.witness)
    if result.proof is None or result.proof.certificate is None:
        raise NotExportable("only proofs for every n are exported. Ask for one with --n all")
    formula = certificate_from(result.proof.certificate).formula
    return develop_axiom(LeanMeasure(formula, candidate.better), axiom)
