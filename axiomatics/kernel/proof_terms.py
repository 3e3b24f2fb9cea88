"""Terms that proofs need beyond those in which axioms are written.

| op | sort | args |
|---|---|---|
| literal | any but Real and Truth | none; `value` is a point, Distances, Partition or tuple of points |
| cases | Real | a condition, then the value where it holds and the value where it does not |
| div | Real | x, y. Nothing is known of x/0 |
| pair_sum | Real | d, P: the sum of d(i, j) to the power `value` over the pairs i < j within P's clusters |
| apply | Real, Truth | any terms; `value` is a Symbol, of which nothing is known |
| eq | Truth | also two distance functions, renamings or subsets |
| text | Truth | none; `value` is shown as an argument of a `named` term, and means nothing |

The `value` of output, k, score, merit and defined says whose they are: None for the f or m that a
theorem is about, or else a Candidate.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import index

from axiomatics.axioms.language import Axiom, Function, Measure
from axiomatics.axioms.spelling import spell
from axiomatics.axioms.terms import NUMBERS, Sort, Term, connect, expect
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition

f, m = Function(), Measure()
FALSE = Term("const", Sort.TRUTH, value=False)

_OF_A_SUBJECT = ("output", "k", "score", "merit", "defined")


def literal(value: object, sort: Sort | None = None) -> Term:
    """A concrete point, distance function or partition; or a tuple, as a RENAMING or a SUBSET."""
    if isinstance(value, str):
        value = Partition.parse(value)
    if isinstance(value, Distances | Partition):
        return Term("literal", Sort.DISTANCE if isinstance(value, Distances) else Sort.PARTITION, value=value)
    if isinstance(value, int) and sort in (None, Sort.POINT):
        return Term("literal", Sort.POINT, value=int(value))
    if isinstance(value, Iterable) and sort in (Sort.RENAMING, Sort.SUBSET):
        points = tuple(map(index, value))
        return Term("literal", sort, value=tuple(sorted(points)) if sort is Sort.SUBSET else points)
    raise InputError(f"{value!r} is not a point, a Distances or a Partition")


def term_of(value: object, sort: Sort) -> Term:
    """`value` as a term that a variable of this sort can stand for."""
    if sort in NUMBERS:
        return expect(value, *NUMBERS)
    if sort is Sort.DISTANCE and isinstance(value, tuple | list):
        value = Distances(value)
    return expect(value if isinstance(value, Term) else literal(value, sort), sort)


def cases(*branches: tuple[Term, object], otherwise: object) -> Term:
    """The value beside the first condition that holds: `cases((c, 1), otherwise=2)`."""
    value = expect(otherwise, *NUMBERS)
    for condition, then in reversed(branches):
        value = Term("cases", Sort.REAL, (expect(condition, Sort.TRUTH), expect(then, *NUMBERS), value))
    return value


def ratio(x: object, y: object) -> Term:
    """x / y, of which nothing follows unless y is known not to be zero."""
    return Term("div", Sort.REAL, (expect(x, *NUMBERS), expect(y, *NUMBERS)))


def least(*values: Term) -> Term:
    return reduce(lambda x, y: cases((x <= y, x), otherwise=y), values)


def greatest(*values: Term) -> Term:
    return reduce(lambda x, y: cases((x >= y, x), otherwise=y), values)


def pair_sum(d: Term, p: Term, power: int = 1) -> Term:
    """The sum of the distances, or of a power of them, over the pairs within the clusters of p."""
    if not isinstance(power, int) or power < 1:
        raise InputError(f"the power in a sum of pairs is a whole number from 1, not {power!r}")
    return Term("pair_sum", Sort.REAL, (expect(d, Sort.DISTANCE), expect(p, Sort.PARTITION)), power)


def same(x: Term, y: Term) -> Term:
    """Equality for every sort, distance functions included."""
    return x == y if x.sort in (*NUMBERS, Sort.TRUTH) else Term("eq", Sort.TRUTH, (x, expect(y, x.sort)))


def all_of(formulas: Iterable[Term]) -> Term:
    return connect("and", *formulas)


@dataclass(frozen=True, eq=False)
class Symbol:
    """An arbitrary property (TRUTH) or real-valued function (REAL), such as a set of partitions."""

    name: str
    sort: Sort = Sort.TRUTH

    def __call__(self, *args: Term) -> Term:
        if self.sort not in (Sort.TRUTH, Sort.REAL):
            raise InputError(f"the symbol {self.name} must give a truth value or a real number")
        return Term("apply", self.sort, tuple(expect(arg, *Sort) for arg in args), self)


def about(candidate: Candidate, term: Term) -> Term:
    """The term with this candidate in the place of f or m."""
    if term.op == "var":
        return term
    value = candidate if term.op in _OF_A_SUBJECT and term.value is None else term.value
    return Term(term.op, term.sort, tuple(about(candidate, arg) for arg in term.args), value)


def stated(axiom: Axiom) -> Term:
    """The axiom's own formula, printed by its name."""
    return Term("named", Sort.TRUTH, (axiom.formula,), axiom.name)


def satisfies(candidate: Candidate, *axioms: Axiom) -> Term:
    """The axioms' own formulas, said of this candidate."""
    shown = Term("text", Sort.TRUTH, value=title(candidate))
    for axiom in axioms:
        if axiom.kind is not candidate.kind:
            raise InputError(f"{axiom.name} is an axiom for {axiom.kind}s, and {candidate.name} is not one")
    parts = [Term("named", Sort.TRUTH, (about(candidate, a.formula), shown), a.name) for a in axioms]
    return parts[0] if len(parts) == 1 else all_of(parts)


def title(candidate: Candidate) -> str:
    chosen = ", ".join(f"{name}={value}" for name, value in candidate.chosen.items())
    return f"{candidate.name}[{chosen}]" if chosen else candidate.name


def free_variables(term: Term) -> set[Term]:
    if term.op == "var":
        return {term}
    inside = set().union(*map(free_variables, term.args[:1] if term.op == "named" else term.args))
    return inside - set(term.value) if term.op in ("forall", "exists") else inside


def written(term: Term) -> str:
    """The term in mathematical notation."""
    return spell(_plain(term))


def _binding_like(op: str, text: str) -> Term:
    """Text that is bracketed wherever this op would be."""
    return Term(op, Sort.REAL, (Term("var", Sort.REAL, value=text),))


def _mirrored(there: Term, back: Term) -> bool:
    return len(there.args) == 2 and list(map(spell, there.args)) == list(map(spell, back.args))[::-1]


def _plain(term: Term) -> Term:
    """The term with each op of this module turned into the text that shows it."""
    args = tuple(map(_plain, term.args))
    listed = ", ".join(map(spell, args))
    match term.op:
        case "const" if term.sort is Sort.TRUTH:
            text = "true" if term.value else "contradiction"
        case "literal" if term.sort is Sort.PARTITION:
            text = f"[{term.value}]"
        case "literal" | "text":
            text = str(term.value)
        case "named" if len(args) == 1:
            text = term.value
        case "cases":
            return _binding_like("or", f"{spell(args[1])} if {spell(args[0], 3)}, else {spell(args[2])}")
        case "div":
            return _binding_like("mul", f"{spell(args[0], 6)}/{spell(args[1], 7)}")
        case "and" if [arg.op for arg in args] == ["implies"] * 2 and _mirrored(*args):
            return _binding_like("implies", " ↔ ".join(spell(side, 2) for side in args[0].args))
        case "pair_sum":
            text = f"Φ{'' if term.value == 1 else term.value}({listed})"
        case "apply":
            text = f"{term.value.name}({listed})"
        case "output" | "score" if term.value is not None:
            text = f"{title(term.value)}({listed})"
        case _:
            return Term(term.op, term.sort, args, term.value)
    return Term("var", term.sort, value=text)
