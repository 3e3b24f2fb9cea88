"""The proof kernel: the only code that can make a Theorem.

A theorem says: take any clustering function f and quality measure m, on the points and over the distance
functions of its Setting. If all that it assumes is true, so is its formula.

The rules are those of Hilbert's epsilon calculus. `instantiation` and `choice` tie a quantified formula to
its instances, and `follows` leaves what remains to a solver. No rule substitutes for a free variable or
generalises over one, so a name made by `choice` can stand for one fixed object for ever, and needs no side
conditions. To prove "for all x", name a would-be counterexample with `choice` and prove the formula of it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations, permutations
from typing import Any, NoReturn, final
from weakref import WeakKeyDictionary

from axiomatics.axioms.language import Axiom, all_pairs, exists, forall, implies, together
from axiomatics.axioms.registry import BUILT_IN
from axiomatics.axioms.spelling import written
from axiomatics.axioms.terms import (
    NUMBERS,
    Op,
    Sort,
    Term,
    connect,
    expect,
    free_variables,
    structure,
    substitute,
)
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import partitions
from axiomatics.core.verdicts import Verdict
from axiomatics.kernel.deciding import Decision, StepDecider
from axiomatics.kernel.proof_terms import FALSE, all_of, same, stated, term_of
from axiomatics.solvers.backends import Solver

POINT = Sort.POINT

#: The most points at which a case split lists partitions, renamings or subsets.
LARGEST_SPLIT = 7


@dataclass(frozen=True)
class Setting:
    """What the quantifiers range over: n points (any number if None), and which distance functions."""

    n: int | None = None
    domain: Domain = Domain.POSITIVE

    def __post_init__(self) -> None:
        if self.n is not None and (type(self.n) is not int or self.n < 2):
            raise InputError(f"a proof is about 2 points or more, not {self.n!r}")
        if not isinstance(self.domain, Domain) or self.domain not in (Domain.POSITIVE, Domain.METRIC):
            raise InputError(f"a proof is about positive distances or metrics, not '{self.domain}'")


class Source(StrEnum):
    """Where an assumption comes from. The last three are facts established outside the kernel."""

    AXIOM = "axiom"
    HYPOTHESIS = "hypothesis"
    FINITENESS = "finiteness"
    SYMPY = "sympy"
    CHECK = "check"
    REPLAY = "replay"


@dataclass(frozen=True, eq=False)
class Assumption:
    """Told apart by identity: two with one name may differ, so neither stands in for the other."""

    source: Source
    text: str
    formula: Term | None = None

    def __str__(self) -> str:
        return self.text if self.source is Source.AXIOM else f"{self.source}: {self.text}"


_FINITE = Assumption(Source.FINITENESS, "the set of points is finite")


@final
class Theorem:
    """A handle on something proved. What it states is kept here in the kernel, out of reach of its holder."""

    __slots__ = ("__weakref__",)

    def __new__(cls, *args: object, **kwargs: object) -> "Theorem":
        raise TypeError("only the rules of the kernel make a Theorem")

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError("only the rules of the kernel make a Theorem")

    @property
    def formula(self) -> Term:
        return _content(self).formula

    @property
    def assumes(self) -> tuple[Assumption, ...]:
        return _content(self).assumes

    @property
    def setting(self) -> Setting:
        return _content(self).setting

    def __repr__(self) -> str:
        return f"{'; '.join(map(str, self.assumes))} ⊢ {written(self.formula)}".lstrip()


@dataclass(frozen=True, eq=False)
class _Content:
    formula: Term
    assumes: tuple[Assumption, ...]
    setting: Setting


_PROVED: WeakKeyDictionary[Theorem, _Content] = WeakKeyDictionary()


def _theorem(setting: Setting, formula: Term, assumes: Iterable[Assumption] = ()) -> Theorem:
    """Not a method, so that a script which holds a Kernel holds the rules and nothing else."""
    theorem = object.__new__(Theorem)
    _PROVED[theorem] = _Content(formula, tuple(assumes), setting)
    return theorem


def _content(theorem: object) -> _Content:
    if type(theorem) is not Theorem or theorem not in _PROVED:
        shown = written(theorem) if isinstance(theorem, Term) else type(theorem).__name__
        raise InputError(f"expected a theorem that the kernel made, but found {shown}")
    return _PROVED[theorem]


class StepFailed(Exception):
    """A claim was not shown to follow. The decision is `refuted`, with a countermodel, or `unknown`."""

    def __init__(self, claim: Term, decision: Decision) -> None:
        super().__init__(f"{decision.verdict}: {written(claim)}")
        self.claim, self.decision = claim, decision


@final
@dataclass(frozen=True, eq=False)
class Kernel:
    """The rules, in one setting."""

    setting: Setting = Setting()
    solver: Solver = Solver.Z3
    #: The time limit of each call to the solver.
    seconds: float = 20.0
    #: The SMT-LIB text of each step that the solver found unsatisfiable, in order.
    scripts: list[str] = field(default_factory=list)

    def assume(self, what: Axiom | Term, text: str = "") -> Theorem:
        """A ⊢ A, for an axiom or any other hypothesis."""
        if isinstance(what, Axiom):
            formula, source, text = stated(what), Source.AXIOM, what.name
            if what not in BUILT_IN[what.kind].values():  # Its name alone could mislead.
                text += f": {written(what.formula)}"
        else:
            formula, source = expect(what, Sort.TRUTH), Source.HYPOTHESIS
            text = f"{text}, that is, {written(formula)}" if text else written(formula)
        return _theorem(self.setting, formula, [Assumption(source, text, formula)])

    def outside(self, source: Source, text: str, formula: Term) -> Theorem:
        """A fact that sympy, `check` or a replay established. It stays among the assumptions for good."""
        if source not in (Source.SYMPY, Source.CHECK, Source.REPLAY):
            raise InputError(f"a fact from outside comes from sympy, check or replay, not from {source}")
        if free_variables(expect(formula, Sort.TRUTH)):
            raise InputError(f"a fact from outside has no free variable, but {written(formula)} has")
        return _theorem(self.setting, formula, [Assumption(Source(source), text, formula)])

    def discharge(self, hypothesis: Theorem, theorem: Theorem) -> Theorem:
        """From A ⊢ A and A ⊢ B, infer ⊢ A → B."""
        own = self._assumptions([hypothesis])
        if len(own) != 1 or own[0].formula is not hypothesis.formula:
            raise InputError("only what was assumed can be discharged")
        if own[0].source not in (Source.AXIOM, Source.HYPOTHESIS):
            raise InputError("a fact from outside cannot be discharged")
        rest = [other for other in self._assumptions([theorem]) if other is not own[0]]
        return _theorem(self.setting, implies(hypothesis.formula, theorem.formula), rest)

    def detach(self, implication: Theorem, premise: Theorem) -> Theorem:
        """From A → B and A, infer B."""
        assumes, whole = self._assumptions([implication, premise]), implication.formula
        if whole.op is not Op.IMPLIES or structure(whole.args[0]) != structure(premise.formula):
            raise InputError(f"{written(premise.formula)} is not the premise of {written(whole)}")
        return _theorem(self.setting, whole.args[1], assumes)

    def instantiation(self, quantified: Term, values: Sequence[object]) -> Theorem:
        """⊢ (∀x: A(x)) → A(t), or ⊢ A(t) → ∃x: A(x); provided that t is of x's kind."""
        quantified = _opened(quantified, len(values))
        terms = [term_of(value, variable.sort) for variable, value in zip(quantified.value, values)]
        body = substitute(quantified.args[0], dict(zip(quantified.value, terms)))
        guards = [g for x, term in zip(quantified.value, terms) for g in self._guards(term, x.sort)]
        if quantified.op is Op.EXISTS:
            return _theorem(self.setting, implies(all_of([*guards, body]) if guards else body, quantified))
        return _theorem(self.setting, implies(quantified, implies(all_of(guards), body) if guards else body))

    def choice(self, quantified: Term, names: Sequence[str]) -> tuple[tuple[Term, ...], Theorem]:
        """Fresh names c, with ⊢ (∃x: A(x)) → A(c), or ⊢ A(c) → ∀x: A(x)."""
        quantified = _opened(quantified, len(names))
        fresh = tuple(Term(Op.VAR, old.sort, value=str(name)) for old, name in zip(quantified.value, names))
        body = substitute(quantified.args[0], dict(zip(quantified.value, fresh)))
        sides = (quantified, body) if quantified.op is Op.EXISTS else (body, quantified)
        return fresh, _theorem(self.setting, implies(*sides))

    def distance_definition(self, entry: Callable[[Term, Term], object]) -> Theorem:
        """⊢ if `entry` is a distance function of the domain, some distance function has these entries."""
        at = _two_place(entry, *NUMBERS)
        valid = all_pairs(lambda i, j: (at(i, j) > 0) & (at(i, j) == at(j, i)))

        def triangle(i: Term, j: Term, k: Term) -> Term:
            return implies((i != j) & (j != k) & (i != k), at(i, k) <= at(i, j) + at(j, k))

        if self.setting.domain is Domain.METRIC:
            valid &= forall(POINT, POINT, POINT, triangle)
        there_is = exists(Sort.DISTANCE, lambda d: all_pairs(lambda i, j: d[i, j] == at(i, j)))
        return _theorem(self.setting, implies(valid, there_is))

    def partition_definition(self, related: Callable[[Term, Term], object]) -> Theorem:
        """⊢ if `related` is an equivalence relation, it is "together" for some partition."""
        at = _two_place(related, Sort.TRUTH)
        valid = (
            forall(POINT, lambda i: at(i, i))
            & forall(POINT, POINT, lambda i, j: implies(at(i, j), at(j, i)))
            & forall(POINT, POINT, POINT, lambda i, j, k: implies(at(i, j) & at(j, k), at(i, k)))
        )
        there_is = exists(Sort.PARTITION, lambda p: all_pairs(lambda i, j: together(p, i, j) == at(i, j)))
        return _theorem(self.setting, implies(valid, there_is))

    def finiteness(self) -> Theorem:
        """The points are finitely many ⊢ each distance function lies between two positive bounds."""

        def bounded(d: Term) -> Term:
            def between(low: Term, high: Term) -> Term:
                return (low < high) & all_pairs(lambda i, j: (low <= d[i, j]) & (d[i, j] <= high))

            return exists(Sort.POSITIVE, Sort.POSITIVE, between)

        return _theorem(self.setting, forall(Sort.DISTANCE, bounded), [_FINITE])

    def case_split(self, term: Term) -> Theorem:
        """⊢ the term is one of the points, counts, partitions, renamings or subsets that there are at n."""
        n, sort = self.setting.n, expect(term, *Sort).sort
        if n is None or (n > LARGEST_SPLIT and sort not in (POINT, Sort.COUNT)):
            raise InputError(f"a case split needs a fixed n, of at most {LARGEST_SPLIT}")
        values: dict[Sort, Iterable[object]] = {
            POINT: range(n),
            Sort.COUNT: range(1, n + 1),
            Sort.PARTITION: partitions(n),
            Sort.RENAMING: permutations(range(n)),
            Sort.SUBSET: (subset for size in range(2, n + 1) for subset in combinations(range(n), size)),
        }
        if sort not in values:
            raise InputError(f"a {sort.value} has infinitely many values, so there is no case split on it")
        one_of = connect(Op.OR, *(same(term, term_of(value, sort)) for value in values[sort]))
        guards = self._guards(term, sort)
        return _theorem(self.setting, implies(all_of(guards), one_of) if guards else one_of)

    def follows(self, claim: Term, premises: Sequence[Theorem] = (), *, any_n: bool = False) -> Theorem:
        """The claim, if the solver finds the premises and its negation unsatisfiable.

        With `any_n` the solver is not told the number of points: what follows for any follows for n.
        """
        claim, assumes = expect(claim, Sort.TRUTH), self._assumptions(premises)
        n, metric = None if any_n else self.setting.n, self.setting.domain is Domain.METRIC
        decider = StepDecider(n, metric, self.solver, self.seconds, written)
        decision = decider.decide([premise.formula for premise in premises], claim)
        if decision.verdict is not Verdict.PROVED:
            raise StepFailed(claim, decision)
        self.scripts.extend(decision.scripts)
        return _theorem(self.setting, claim, assumes)

    def _guards(self, term: Term, sort: Sort) -> list[Term]:
        """What must hold for the term to be something that a variable of this sort ranges over."""
        n = self.setting.n
        if (term.op is Op.VAR and term.sort is sort) or sort is Sort.REAL:
            return []
        if sort is Sort.POSITIVE:
            return [] if term.op is Op.CONST and term.value > 0 else [Term(Op.LT, Sort.TRUTH, (_ZERO, term))]
        if sort is Sort.COUNT:
            counts = (term_of(k + 1, sort) for k in range(n or 1))
            return [connect(Op.OR, FALSE, *(Term(Op.EQ, Sort.TRUTH, (term, k)) for k in counts))]
        if term.op is Op.SCALED:
            return self._guards(term.args[0], Sort.POSITIVE) + self._guards(term.args[1], sort)
        if term.op in (Op.OUTPUT, Op.RENAMED):
            return [g for arg in term.args if arg.sort not in NUMBERS for g in self._guards(arg, arg.sort)]
        if (
            term.op is Op.LITERAL
            and term.sort is sort
            and n is not None
            and self._is_given(term.value, sort, n)
        ):
            return []
        among = "metrics" if self.setting.domain is Domain.METRIC else "positive distances"
        raise InputError(f"{written(term)} is not a {sort.value} at n = {n or 'any'}, among {among}")

    def _is_given(self, value: Any, sort: Sort, n: int) -> bool:
        if sort is POINT:
            return value in range(n)
        if sort is Sort.RENAMING:
            return sorted(value) == list(range(n))
        if sort is Sort.SUBSET:
            return len(value) >= 2 and list(value) == sorted(set(value) & set(range(n)))
        return value.n == n and (sort is Sort.PARTITION or value.lies_in(self.setting.domain))

    def _assumptions(self, theorems: Iterable[Theorem]) -> list[Assumption]:
        contents = [_content(theorem) for theorem in theorems]
        if any(content.setting != self.setting for content in contents):
            raise InputError("a theorem about another number of points, or another domain, cannot be used")
        return list(dict.fromkeys(assumption for content in contents for assumption in content.assumes))


_ZERO = expect(0, Sort.REAL)


def _opened(formula: Term, count: int) -> Term:
    """The quantified formula behind any names, if it binds this many variables."""
    while expect(formula, Sort.TRUTH).op is Op.NAMED:
        formula = formula.args[0]
    if formula.op not in (Op.FORALL, Op.EXISTS) or len(formula.value) != count:
        raise InputError(f"{written(formula)} does not begin with a quantifier over {count} variable(s)")
    return formula


def _two_place(write: Callable[[Term, Term], object], *sorts: Sort) -> Callable[[Term, Term], Term]:
    """`write` is called once, so that it cannot define one thing and have another checked."""
    i, j = Term(Op.VAR, POINT, value="i"), Term(Op.VAR, POINT, value="j")
    body = expect(write(i, j), *sorts)
    return lambda x, y: substitute(body, {i: x, j: y})
