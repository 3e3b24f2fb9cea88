"""The words in which axioms are written, by users and in this package alike."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Literal

from axiomatics.axioms.terms import (
    NUMBERS,
    OF_A_SUBJECT,
    Op,
    Sort,
    Term,
    connect,
    expect,
    free_variables,
    said_of,
    subterms,
)
from axiomatics.core.candidates import Kind
from axiomatics.core.errors import InputError

POINT, REAL, POSITIVE, COUNT = Sort.POINT, Sort.REAL, Sort.POSITIVE, Sort.COUNT
DISTANCE, PARTITION, RENAMING, SUBSET = Sort.DISTANCE, Sort.PARTITION, Sort.RENAMING, Sort.SUBSET
LABELLING, FUNCTION, MEASURE = Sort.LABELLING, Sort.FUNCTION, Sort.MEASURE
_THE_FUNCTION, _THE_MEASURE = Term(Op.LITERAL, FUNCTION), Term(Op.LITERAL, MEASURE)


def _quantified(op: Op, *sorts_and_body: Any) -> Term:
    *sorts, body = sorts_and_body
    names = list(inspect.signature(body).parameters) if callable(body) else []
    if not names or len(names) != len(sorts) or not all(isinstance(sort, Sort) for sort in sorts):
        raise InputError(f"{op} takes one sort for each variable, as in {op}(DISTANCE, lambda d: ...)")
    variables = tuple(Term(Op.VAR, sort, value=name) for sort, name in zip(sorts, names))
    return Term(op, Sort.TRUTH, (expect(body(*map(handle, variables)), Sort.TRUTH),), variables)


def handle(variable: Term) -> Any:
    """The variable as formulas use it: one for a function or a measure can be called."""
    return {FUNCTION: Function, MEASURE: Measure}.get(variable.sort, lambda x: x)(variable)


def forall(*sorts_and_body: Any) -> Term:
    """`forall(DISTANCE, POSITIVE, lambda d, a: ...)`."""
    return _quantified(Op.FORALL, *sorts_and_body)


def exists(*sorts_and_body: Any) -> Term:
    """`exists(DISTANCE, lambda d: ...)`."""
    return _quantified(Op.EXISTS, *sorts_and_body)


def implies(hypothesis: Term, conclusion: Term) -> Term:
    return connect(Op.IMPLIES, hypothesis, conclusion)


def together(p: Term, i: Term, j: Term) -> Term:
    """Points i and j share a cluster of p."""
    return Term(Op.TOGETHER, Sort.TRUTH, (expect(p, PARTITION), expect(i, POINT), expect(j, POINT)))


def member(i: Term, s: Term) -> Term:
    return Term(Op.MEMBER, Sort.TRUTH, (expect(i, POINT), expect(s, SUBSET)))


def size(p: Term) -> Term:
    """The number of clusters."""
    return Term(Op.SIZE, REAL, (expect(p, PARTITION),))


def renamed(x: Term, renaming: Term) -> Term:
    """A distance function or partition after the points are renamed. In a proof, also a point's new name."""
    return Term(Op.RENAMED, expect(x, DISTANCE, PARTITION, POINT).sort, (x, expect(renaming, RENAMING)))


def restricted(x: Term, s: Term) -> Term:
    """A distance function or partition on a subset alone. Its points are numbered afresh."""
    return Term(Op.RESTRICTED, expect(x, DISTANCE, PARTITION).sort, (x, expect(s, SUBSET)))


def grouped(x: Term) -> Term:
    """The partition that a labelling makes."""
    return Term(Op.GROUPED, PARTITION, (expect(x, LABELLING),))


def shuffled(p: Term) -> Term:
    """A random partition with the cluster sizes of p. A comparison index gives it its mean score."""
    return Term(Op.SHUFFLED, Sort.SHUFFLE, (expect(p, PARTITION),))


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    write: Callable[..., Term]

    def pattern(self, sorts: Sequence[Sort]) -> tuple[tuple[Term, ...], Term]:
        """Variables of these sorts, and what the definition says of them."""
        names = [*inspect.signature(self.write).parameters, *"x" * len(sorts)]
        variables = tuple(Term(Op.VAR, sort, value=name) for sort, name in zip(sorts, names))
        return variables, expect(self.write(*map(handle, variables)), Sort.TRUTH)


def definition(body: Callable[..., Term]) -> Callable[..., Term]:
    """Mark a formula as a definition, which is printed by its name."""
    defined = Definition(body.__name__, body)

    @wraps(body)
    def named(*args: Any) -> Term:
        given = (arg.term if isinstance(arg, Function | Measure) else arg for arg in args)
        shown = tuple(arg if isinstance(arg, Term) else expect(arg, *NUMBERS) for arg in given)
        return Term(Op.NAMED, Sort.TRUTH, (expect(body(*map(handle, shown)), Sort.TRUTH), *shown), defined)

    vars(named)["defines"] = defined
    return named


def all_pairs(body: Callable[[Term, Term], Term]) -> Term:
    """For all distinct points i and j."""
    return forall(POINT, POINT, lambda i, j: implies(i != j, body(i, j)))


@definition
def refines(p: Term, q: Term) -> Term:
    """Each cluster of p lies inside one of q."""
    return forall(POINT, POINT, lambda i, j: implies(together(p, i, j), together(q, i, j)))


@definition
def trivial(p: Term) -> Term:
    """One cluster, or all singletons."""
    return all_pairs(lambda i, j: together(p, i, j)) | all_pairs(lambda i, j: ~together(p, i, j))


@definition
def improves(q: Term, p: Term, a: Term) -> Term:
    """The pairs of points on which q disagrees with a are some, but not all, of those on which p does."""

    def kept(i: Term, j: Term) -> Term:
        return implies(together(p, i, j) == together(a, i, j), together(q, i, j) == together(a, i, j))

    return (q != p) & all_pairs(kept)


def _by_cluster(p: Term, within: Callable[..., Term], between: Callable[..., Term]) -> Term:
    return all_pairs(
        lambda i, j: implies(together(p, i, j), within(i, j)) & implies(~together(p, i, j), between(i, j))
    )


@definition
def transformation(d: Term, e: Term, p: Term) -> Term:
    """From d to e, no distance within the clusters of p grows and none between them shrinks."""
    return _by_cluster(p, lambda i, j: e[i, j] <= d[i, j], lambda i, j: e[i, j] >= d[i, j])


@definition
def inner_transformation(d: Term, e: Term, p: Term) -> Term:
    """A transformation that changes distances within clusters only."""
    return _by_cluster(p, lambda i, j: e[i, j] <= d[i, j], lambda i, j: e[i, j] == d[i, j])


@definition
def outer_transformation(d: Term, e: Term, p: Term) -> Term:
    """A transformation that changes distances between clusters only."""
    return _by_cluster(p, lambda i, j: e[i, j] == d[i, j], lambda i, j: e[i, j] >= d[i, j])


@definition
def conforms(d: Term, p: Term, a: Term, b: Term) -> Term:
    """Distances within the clusters of p are at most a, and those between them at least b."""
    return _by_cluster(p, lambda i, j: d[i, j] <= a, lambda i, j: d[i, j] >= b)


@definition
def same_order(d: Term, e: Term) -> Term:
    """d and e rank the pairs of points alike, ties included."""
    return forall(POINT, POINT, POINT, POINT, lambda i, j, u, v: (d[i, j] < d[u, v]) == (e[i, j] < e[u, v]))


@dataclass(frozen=True, eq=False)
class Function:
    """The clustering function that an axiom speaks of. In a proof it can also be a variable."""

    term: Term = _THE_FUNCTION

    @property
    def k(self) -> Term:
        return said_of(self.term, Op.K, REAL)

    def __call__(self, d: Term, k: object = None) -> Term:
        count = () if k is None else (expect(k, *NUMBERS),)
        return said_of(self.term, Op.OUTPUT, PARTITION, expect(d, DISTANCE), *count)


@dataclass(frozen=True, eq=False)
class Measure:
    """The quality measure that an axiom speaks of. In a proof it can also be a variable."""

    term: Term = _THE_MEASURE

    def __call__(self, d: Term, p: Term) -> Term:
        return said_of(self.term, Op.SCORE, REAL, expect(d, DISTANCE), expect(p, PARTITION))

    def merit(self, d: Term, p: Term) -> Term:
        """The score, turned so that higher is better."""
        return said_of(self.term, Op.MERIT, REAL, expect(d, DISTANCE), expect(p, PARTITION))

    def defined(self, d: Term, p: Term) -> Term:
        """p is not trivial, and the measure gives it a number on d."""
        return said_of(self.term, Op.DEFINED, Sort.TRUTH, expect(d, DISTANCE), expect(p, PARTITION))


class Comparison:
    """The comparison index that an axiom speaks of. Each side is a partition, a labelling or a shuffle."""

    def __call__(self, a: Term, b: Term) -> Term:
        return Term(Op.SCORE, REAL, tuple(expect(x, PARTITION, LABELLING, Sort.SHUFFLE) for x in (a, b)))

    def merit(self, a: Term, b: Term) -> Term:
        """The score, turned so that higher is better."""
        return Term(Op.MERIT, REAL, self(a, b).args)

    def defined(self, a: Term, b: Term) -> Term:
        """The index gives a and b a number."""
        return Term(Op.DEFINED, Sort.TRUTH, self(a, b).args)


@dataclass(frozen=True, eq=False)
class Axiom:
    """A closed formula about a candidate of one kind."""

    name: str
    kind: Kind
    formula: Term
    summary: str
    #: What is left of a formula that ranges over every k, once the user has fixed k.
    formula_at_k: Term | None = None

    def as_written(self) -> "Axiom":
        """The axiom with its one formula, whatever the candidate's k is."""
        return self if self.formula_at_k is None else replace(self, formula_at_k=None)

    def at_own_k(self) -> "Axiom":
        """The axiom for a candidate whose k is fixed."""
        if self.formula_at_k is None:
            return self
        return replace(self, formula=self.formula_at_k, formula_at_k=None)

    @property
    def strays(self) -> list[Term]:
        """What it mentions beside its one candidate: other code, f beside m, or a name from a proof."""
        others = (
            term
            for term in subterms(self.formula)
            if term.op in OF_A_SUBJECT
            and (term.value is not None or (term.op in (Op.OUTPUT, Op.K)) == self.kind.scores)
        )
        return [*others, *free_variables(self.formula)]

    @property
    def uses_own_k(self) -> bool:
        """Whether it depends on the k that the candidate is set to."""
        terms = subterms(self.formula)
        return any(term.op is Op.K or (term.op is Op.OUTPUT and len(term.args) == 1) for term in terms)

    @property
    def varies_k(self) -> bool:
        """Whether it runs the function with a k of its own choice."""
        return any(term.op is Op.OUTPUT and len(term.args) == 2 for term in subterms(self.formula))


_SHARED = (POINT, COUNT, PARTITION, RENAMING, SUBSET)
#: For each kind: the candidate as its axioms get it, and the sorts that their variables can have.
_VOCABULARY = {
    Kind.FUNCTION: (Function(), (DISTANCE, REAL, POSITIVE, *_SHARED, FUNCTION, MEASURE)),
    Kind.MEASURE: (Measure(), (DISTANCE, REAL, POSITIVE, *_SHARED, FUNCTION, MEASURE)),
    Kind.COMPARISON: (Comparison(), (*_SHARED, LABELLING)),
}


def axiom(
    of: Literal["functions", "measures", "comparisons"], *, name: str | None = None
) -> Callable[..., Axiom]:
    """Mark a Python function that takes the candidate, `f`, `m` or `v`, and returns a formula as an axiom."""
    kinds = {f"{kind}s": kind for kind in Kind}
    if not isinstance(of, str) or of not in kinds:
        ways = (f'@axiom(of="{plural}")' for plural in kinds)
        raise InputError(f"say what the axiom is about: {' or '.join(ways)}")
    subject, sorts = _VOCABULARY[kinds[of]]

    def make(write: Callable[[Any], Term]) -> Axiom:
        formula = expect(write(subject), Sort.TRUTH)
        bound = (x for term in subterms(formula) if term.op in (Op.FORALL, Op.EXISTS) for x in term.value)
        for variable in (x for x in bound if x.sort not in sorts):
            raise InputError(
                f"{variable.value} ranges over {variable.sort.name}, but the variables of an axiom for {of} "
                f"range over {', '.join(sort.name for sort in sorts)}"
            )
        summary = " ".join((inspect.getdoc(write) or "").split("\n\n")[0].split())
        return Axiom(name or write.__name__, kinds[of], formula, summary)

    return make
