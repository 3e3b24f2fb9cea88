"""Going through the cases of one block in search of its simplest counterexample."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, evaluator
from axiomatics.axioms.terms import Op, Term, structure, subterms
from axiomatics.comparing.cases import conditions
from axiomatics.comparing.sampling import simplicity
from axiomatics.comparing.scores import NamesMatter, PairScores
from axiomatics.core.results import Witness
from axiomatics.expressions.exact import Unsure
from axiomatics.replay.comparisons import counterexample
from axiomatics.search.shrinking import Simplicity
from axiomatics.system.budget import OutOfTime

_CALLS = (Op.SCORE, Op.MERIT, Op.DEFINED)
#: After a first counterexample, a simpler one is sought in so many more cases, divided by n.
_PATIENCE = 12_000


@dataclass
class Tally:
    """What the cases so far have shown, short of a counterexample."""

    cases: int = 0
    #: Whether any met the hypothesis.
    applied: bool = False
    #: The first case that neither held nor failed for certain, by its variables' names.
    doubt: dict[str, object] | None = None


def scan(block: Block, cases: Iterable[Values], n: int, scores: PairScores, tally: Tally) -> Witness | None:
    """A replayed counterexample among cases that meet the conditions which do not ask the index.

    Raises NamesMatter if a case fails by `scores`, but holds when the code is run on that very case.
    """
    asking = conditions(block)[1]
    conclusion = block.body if block.hypothesis is None else block.body.args[1]
    given, holds = [evaluator(part, n, scores) for part in asking], evaluator(conclusion, n, scores)
    outcomes = _outcomes([*asking, conclusion], n, scores)
    best: tuple[Simplicity, Witness] | None = None
    settled: set[Hashable] = set()
    left = _PATIENCE // n

    def fails(values: Values) -> bool:
        key = outcomes and outcomes(values)
        if key in settled:
            return False
        scores.compared.clear()
        if all(condition(values) for condition in given):
            tally.applied = True
            if not holds(values):
                return True
        if key:
            settled.add(key)
        return False

    try:
        for values in cases:
            scores.clock.check()
            tally.cases, left = tally.cases + 1, left - (best is not None)
            try:
                if fails(values):
                    if (tied := scores.tied) and scores.runner.doubts_ties:
                        raise Unsure
                    rank = simplicity([values[variable] for variable in block.variables], tied)
                    if best is None or rank < best[0]:
                        best = rank, _replayed(block, values, n, scores)
            except Unsure:
                tally.doubt = tally.doubt or {x.value: values[x] for x in block.variables}
            except NamesMatter:
                if best is None:
                    raise
            if left <= 0:
                break
    except OutOfTime:
        if best is None:
            raise
    return best and best[1]


def _replayed(block: Block, values: Values, n: int, scores: PairScores) -> Witness:
    witness = counterexample(scores.runner, block, values, n)
    if witness is None:
        raise NamesMatter
    return witness


def _outcomes(formulas: list[Term], n: int, scores: PairScores) -> Callable[[Values], Hashable] | None:
    """If the formulas depend on a case only through some scores: a function that tells which those are."""

    def only_scores(term: Term) -> bool:
        if term.op in (Op.VAR, Op.FORALL, Op.EXISTS):
            return False
        args = term.args[:1] if term.op is Op.NAMED else term.args
        return term.op in _CALLS or all(map(only_scores, args))

    if not all(map(only_scores, formulas)):
        return None
    calls = {tuple(map(structure, t.args)): t.args for f in formulas for t in subterms(f) if t.op in _CALLS}
    sides = [[evaluator(arg, n, scores) for arg in args] for args in calls.values()]
    return lambda values: tuple([id(scores.score(a(values), b(values))) for a, b in sides])
