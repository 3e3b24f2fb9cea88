"""The proof kernel: the only code that can make a Theorem.

A theorem says: take any clustering function f and quality measure m, on the points and over the distance
functions of its Setting. If all that it assumes is true, so is its formula.

The rules are those of Hilbert's epsilon calculus. `instantiation` and `choice` tie a quantified formula to
its instances, and `follows` leaves what remains to a solver. No rule substitutes for a free variable or
generalises over one, so a name made by `choice` can stand for one fixed object for ever, and needs no side
conditions. To prove "for all x", name a would-be counterexample with `choice` and prove the formula of it.
The remaining rules state facts of finite mathematics, whose formulas are in `principles.py`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import combinations, count, permutations
from typing import Any, NoReturn, final
from weakref import WeakKeyDictionary

from axiomatics.axioms.language import Axiom, implies
from axiomatics.axioms.spelling import Notation, written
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
from axiomatics.kernel import principles
from axiomatics.kernel.assumptions import GIVEN, Assumption, Source
from axiomatics.kernel.deciding import Decision, StepDecider
from axiomatics.kernel.principles import Abstraction, Counting
from axiomatics.kernel.proof_terms import all_of, same, stated, term_of
from axiomatics.kernel.settings import Setting
from axiomatics.solvers.backends import Solver

POINT = Sort.POINT

#: The most points at which a case split lists partitions, renamings or subsets.
LARGEST_SPLIT = 7


class Rule(StrEnum):
    """The methods of Kernel that make a theorem."""

    ASSUME = auto()
    OUTSIDE = auto()
    DISCHARGE = auto()
    DETACH = auto()
    INSTANTIATION = auto()
    CHOICE = auto()
    FOLLOWS = auto()
    DISTANCE_DEFINITION = auto()
    PARTITION_DEFINITION = auto()
    FUNCTION_DEFINITION = auto()
    MEASURE_DEFINITION = auto()
    CASE_SPLIT = auto()
    FINITENESS = auto()
    SUMMATION = auto()
    MINIMUM = auto()
    TIE_ORDER = auto()
    COUNTING = auto()


@dataclass(frozen=True, eq=False)
class Derivation:
    """The last step of a proof: the rule, the theorems that it was given, and its other arguments."""

    rule: Rule
    premises: tuple["Theorem", ...]
    arguments: tuple[Any, ...]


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

    @property
    def derivation(self) -> Derivation:
        return _content(self).derivation

    def __repr__(self) -> str:
        return f"{'; '.join(map(str, self.assumes))} ⊢ {written(self.formula)}".lstrip()


@dataclass(frozen=True, eq=False)
class _Content:
    formula: Term
    assumes: tuple[Assumption, ...]
    setting: Setting
    derivation: Derivation
    #: Theorems are numbered as they are made.
    number: int


_NUMBERS = count()
_PROVED: WeakKeyDictionary[Theorem, _Content] = WeakKeyDictionary()


def _theorem(
    setting: Setting, formula: Term, rule: Rule, *arguments: object,
    premises: Sequence[Theorem] = (), assumes: Iterable[Assumption] = (),
) -> Theorem:  # fmt: skip
    """Not a method, so that a script which holds a Kernel holds the rules and nothing else."""
    theorem, derivation = object.__new__(Theorem), Derivation(rule, tuple(premises), arguments)
    _PROVED[theorem] = _Content(formula, tuple(assumes), setting, derivation, next(_NUMBERS))
    return theorem


def walk(theorem: Theorem) -> list[Theorem]:
    """The theorem and all that it was derived from, in the order in which they were proved."""
    found, waiting = {theorem}, [theorem]
    while waiting:
        new = set(_content(waiting.pop()).derivation.premises) - found
        found |= new
        waiting += new
    return sorted(found, key=lambda step: _content(step).number)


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

    setting: Setting = field(default_factory=Setting)
    solver: Solver = Solver.Z3
    #: The time limit of each call to the solver.
    seconds: float = 20.0
    #: The SMT-LIB text of each step that the solver found unsatisfiable, in order.
    scripts: list[str] = field(default_factory=list)

    def assume(self, what: Axiom | Term, text: str = "", for_now: bool = False) -> Theorem:
        """A ⊢ A, for an axiom or any other hypothesis. One that is only `for_now` is to be discharged."""
        if isinstance(what, Axiom):
            assumption = Assumption(Source.AXIOM, what.name, formula := stated(what))
        else:
            source = Source.SUPPOSITION if for_now else Source.HYPOTHESIS
            assumption = Assumption(source, text, formula := expect(what, Sort.TRUTH))
        return _theorem(self.setting, formula, Rule.ASSUME, what, text, for_now, assumes=[assumption])

    def outside(self, source: Source, text: str, formula: Term) -> Theorem:
        """A fact that sympy, `check` or a replay established. It stays among the assumptions for good."""
        if source not in (Source.SYMPY, Source.CHECK, Source.REPLAY):
            raise InputError(f"a fact from outside comes from sympy, check or replay, not from {source}")
        if free_variables(expect(formula, Sort.TRUTH)):
            raise InputError(f"a fact from outside has no free variable, but {written(formula)} has")
        assumption = Assumption(Source(source), text, formula)
        return _theorem(self.setting, formula, Rule.OUTSIDE, source, text, formula, assumes=[assumption])

    def discharge(self, hypothesis: Theorem, theorem: Theorem) -> Theorem:
        """From A ⊢ A and A ⊢ B, infer ⊢ A → B."""
        own = self._assumptions([hypothesis])
        if len(own) != 1 or own[0].formula is not hypothesis.formula:
            raise InputError("only what was assumed can be discharged")
        if own[0].source not in GIVEN:
            raise InputError("a fact from outside cannot be discharged")
        rest = [other for other in self._assumptions([theorem]) if other is not own[0]]
        whole = implies(hypothesis.formula, theorem.formula)
        return _theorem(self.setting, whole, Rule.DISCHARGE, premises=(hypothesis, theorem), assumes=rest)

    def detach(self, implication: Theorem, premise: Theorem) -> Theorem:
        """From A → B and A, infer B."""
        assumes, whole = self._assumptions([implication, premise]), implication.formula
        if whole.op is not Op.IMPLIES or structure(whole.args[0]) != structure(premise.formula):
            raise InputError(f"{written(premise.formula)} is not the premise of {written(whole)}")
        return _theorem(
            self.setting, whole.args[1], Rule.DETACH, premises=(implication, premise), assumes=assumes
        )

    def instantiation(self, quantified: Term, values: Sequence[object]) -> Theorem:
        """⊢ (∀x: A(x)) → A(t), or ⊢ A(t) → ∃x: A(x); provided that t is of x's kind."""
        quantified = _opened(quantified, len(values))
        terms = [term_of(value, variable.sort) for variable, value in zip(quantified.value, values)]
        body = substitute(quantified.args[0], dict(zip(quantified.value, terms)))
        guards = [g for x, term in zip(quantified.value, terms) for g in self.setting.guards(term, x.sort)]
        if quantified.op is Op.EXISTS:
            tie = implies(all_of([*guards, body]) if guards else body, quantified)
        else:
            tie = implies(quantified, implies(all_of(guards), body) if guards else body)
        return _theorem(self.setting, tie, Rule.INSTANTIATION, quantified, tuple(terms))

    def choice(self, quantified: Term, names: Sequence[str]) -> tuple[tuple[Term, ...], Theorem]:
        """Fresh names c, with ⊢ (∃x: A(x)) → A(c), or ⊢ A(c) → ∀x: A(x)."""
        quantified = _opened(quantified, len(names))
        fresh = tuple(Term(Op.VAR, old.sort, value=str(name)) for old, name in zip(quantified.value, names))
        body = substitute(quantified.args[0], dict(zip(quantified.value, fresh)))
        sides = (quantified, body) if quantified.op is Op.EXISTS else (body, quantified)
        return fresh, _theorem(self.setting, implies(*sides), Rule.CHOICE, quantified, fresh)

    def distance_definition(self, entry: Callable[[Term, Term], object]) -> Theorem:
        """⊢ if `entry` is a distance function of the domain, some distance function has these entries."""
        at = Abstraction.of(entry, NUMBERS, i=POINT, j=POINT)
        formula = principles.distance_exists(at, self.setting.domain is Domain.METRIC)
        return _theorem(self.setting, formula, Rule.DISTANCE_DEFINITION, at)

    def partition_definition(self, related: Callable[[Term, Term], object]) -> Theorem:
        """⊢ if `related` is an equivalence relation, it is "together" for some partition."""
        at = Abstraction.of(related, [Sort.TRUTH], i=POINT, j=POINT)
        return _theorem(self.setting, principles.partition_exists(at), Rule.PARTITION_DEFINITION, at)

    def function_definition(self, fits: Callable[[Term, Term], object]) -> Theorem:
        """⊢ if some partition p fits each d, there is a function whose output always fits."""
        at = Abstraction.of(fits, [Sort.TRUTH], d=Sort.DISTANCE, p=Sort.PARTITION)
        return _theorem(self.setting, principles.function_exists(at), Rule.FUNCTION_DEFINITION, at)

    def measure_definition(self, fits: Callable[[Term, Term, Term], object], higher: bool) -> Theorem:
        """⊢ if some number x fits each d and non-trivial p, there is a measure whose score always fits."""
        at = Abstraction.of(fits, [Sort.TRUTH], d=Sort.DISTANCE, p=Sort.PARTITION, x=Sort.REAL)
        return _theorem(
            self.setting, principles.measure_exists(at, higher), Rule.MEASURE_DEFINITION, at, higher
        )

    def finiteness(self) -> Theorem:
        """The points are finitely many ⊢ each distance function lies between two positive bounds."""
        return _theorem(self.setting, principles.distances_are_bounded(), Rule.FINITENESS, assumes=[_FINITE])

    def summation(self, total: Term) -> Theorem:
        """Finitely many ⊢ a combination of sums that has no negative term is at least 0, and each term."""
        formula = principles.sum_is_monotone(expect(total, Sort.REAL))
        return _theorem(self.setting, formula, Rule.SUMMATION, total, assumes=[_FINITE])

    def minimum(self, family: Term, *keys: Callable[..., object]) -> Theorem:
        """Finitely many ⊢ if ∃x: A(x), then some such x is least by the keys. Later keys break ties."""
        family = _opened(family)
        sorts = {f"x{place}": x.sort for place, x in enumerate(family.value)}
        if not (by := [Abstraction.of(key, NUMBERS, **sorts) for key in keys]):
            raise InputError("say by what the member is to be least, as in lambda p: size(p)")
        formula = principles.least_is_attained(family, by)
        return _theorem(self.setting, formula, Rule.MINIMUM, family, *by, assumes=[_FINITE])

    def tie_order(self, *sorts: Sort) -> Theorem:
        """Finitely many ⊢ no two partitions, points or ordered pairs of points have the same rank."""
        return _theorem(
            self.setting, principles.ranks_differ(sorts), Rule.TIE_ORDER, *sorts, assumes=[_FINITE]
        )

    def counting(self, law: Counting) -> Theorem:
        """Finitely many ⊢ a law of the number of clusters, such as that a proper refinement has more."""
        formula = principles.counting_law(Counting(law))
        return _theorem(self.setting, formula, Rule.COUNTING, law, assumes=[_FINITE])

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
        guards = self.setting.guards(term, sort)
        return _theorem(
            self.setting, implies(all_of(guards), one_of) if guards else one_of, Rule.CASE_SPLIT, term
        )

    def follows(self, claim: Term, premises: Sequence[Theorem] = (), *, any_n: bool = False) -> Theorem:
        """The claim, if the solver finds the premises and its negation unsatisfiable.

        With `any_n` the solver is not told the number of points: what follows for any follows for n.
        """
        premises = tuple(premises)
        claim, assumes = expect(claim, Sort.TRUTH), self._assumptions(premises)
        n, metric = None if any_n else self.setting.n, self.setting.domain is Domain.METRIC
        decider = StepDecider(n, metric, self.solver, self.seconds, Notation())
        decision = decider.decide([premise.formula for premise in premises], claim)
        if decision.verdict is not Verdict.PROVED:
            raise StepFailed(claim, decision)
        self.scripts.extend(decision.scripts)
        return _theorem(self.setting, claim, Rule.FOLLOWS, claim, any_n, premises=premises, assumes=assumes)

    def _assumptions(self, theorems: Iterable[Theorem]) -> list[Assumption]:
        contents = [_content(theorem) for theorem in theorems]
        if any(content.setting != self.setting for content in contents):
            raise InputError("a theorem about another number of points, or another domain, cannot be used")
        return list(dict.fromkeys(assumption for content in contents for assumption in content.assumes))


def _opened(formula: Term, count: int | None = None) -> Term:
    """The quantified formula behind any names, if it binds this many variables."""
    while expect(formula, Sort.TRUTH).op is Op.NAMED:
        formula = formula.args[0]
    if formula.op not in (Op.FORALL, Op.EXISTS) or count not in (None, len(formula.value)):
        over = "" if count is None else f" over {count} variable(s)"
        raise InputError(f"{written(formula)} does not begin with a quantifier{over}")
    return formula
