"""The terms of proof scripts, in Lean's notation."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from axiomatics.axioms import functions
from axiomatics.axioms.language import Axiom, Definition, handle, refines, together, transformation, trivial
from axiomatics.axioms.terms import (
    NUMBERS,
    OF_A_SUBJECT,
    SUBJECTS,
    Op,
    Sort,
    Term,
    free_variables,
    structure,
    substitute,
)
from axiomatics.core.distances import Domain
from axiomatics.kernel.proof_terms import about, cases
from axiomatics.lean.developments import NotExportable, atom

Names = Mapping[Term, str]

#: What `Definitions.lean` has a name for. Lean checks that the name means the formula that the proof uses.
_KNOWN: dict[object, str] = {
    functions.scale_invariance: "Clustering.ScaleInvariant",
    functions.richness: "Clustering.Rich",
    functions.consistency: "Clustering.Consistent",
    functions.refinement_consistency: "Clustering.RefinementConsistent",
    vars(refines)["defines"]: "Partition.Refines",
    vars(trivial)["defines"]: "Partition.Trivial",
    vars(transformation)["defines"]: "Transformation",
}
#: Each operator's sign, its precedence, and that which its operands need.
_INFIX = {
    Op.IMPLIES: ("→", 25, 26), Op.OR: ("∨", 30, 31), Op.AND: ("∧", 35, 36), Op.EQ: ("=", 50, 51),
    Op.LT: ("<", 50, 51), Op.LE: ("≤", 50, 51), Op.ADD: ("+", 65, 66), Op.SUB: ("-", 65, 66),
    Op.MUL: ("*", 70, 71), Op.DIV: ("/", 70, 71),
}  # fmt: skip
_APPLICATION, _ATOM = 1000, 1024
_PLAIN_NAME = re.compile(r"[a-zA-Zα-κμ-ω]\d*")


@dataclass(frozen=True)
class TheoremParameter:
    """What a theorem holds for every value of: f, a symbol of the script, or an order of ties."""

    name: str
    type: str

    def __str__(self) -> str:
        return f"({self.name} : {self.type})"


def numeral(x: Fraction | int) -> str:
    return f"({x} : K)"


def asking(term: Term) -> tuple[Op, Term, Sequence[Term]]:
    """What a term asks of a function or a measure, of which one, and on what."""
    if term.op is Op.OF:
        return term.value, term.args[0], term.args[1:]
    sort = Sort.FUNCTION if term.op in (Op.OUTPUT, Op.K) else Sort.MEASURE
    return term.op, Term(Op.LITERAL, sort, value=term.value), term.args


def pair_term(total: Term) -> Term:
    """A sum of the distances within clusters, written as a sum over all pairs."""
    (d, p), i, j = total.args, Term(Op.VAR, Sort.POINT, value="i"), Term(Op.VAR, Sort.POINT, value="j")
    power = d[i, j]
    for _ in range(total.value - 1):
        power = d[i, j] * power
    return Term(Op.SUM, Sort.REAL, (cases((together(p, i, j), power), otherwise=0),), (i, j))


class LeanNotation:
    """One file's names. `definitions` grows as terms are written."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.definitions: list[str] = []
        self.parameters: dict[Hashable, TheoremParameter] = {}
        #: The parameters that were written since this was last cleared.
        self.mentioned: dict[TheoremParameter, None] = {}
        #: Of the free variables.
        self.names: dict[Term, str] = {}
        self._defined: dict[Hashable, tuple[str, list[TheoremParameter]]] = {}
        self._serials = count(1)

    def type(self, sort: Sort) -> str:
        types = {
            Sort.TRUTH: "Prop", Sort.POINT: "Fin n", Sort.REAL: "K", Sort.POSITIVE: "Positive K",
            Sort.COUNT: "Count n", Sort.PARTITION: "Partition n",
            Sort.DISTANCE: f"Distance .{self.domain} n K", Sort.FUNCTION: f"Clustering .{self.domain} n K",
            Sort.MEASURE: f"Measure .{self.domain} n K",
        }  # fmt: skip
        if sort not in types:
            raise NotExportable(f"the export has no notation for a {sort.value} in a script")
        return types[sort]

    def fresh(self, hint: object) -> str:
        """The number keeps it apart from every other name, and from the words of Lean."""
        letters = re.sub(r"^[^A-Za-zα-κμ-ω]*|[^A-Za-zα-κμ-ω0-9_]", "", str(hint).replace("-", "_"))
        return f"{letters or 'x'}_{next(self._serials)}"

    def name(self, variable: Term) -> str:
        if variable not in self.names:
            self.names[variable] = self.fresh(variable.value)
        return self.names[variable]

    def binding(self, variables: Iterable[Term], bound: Names) -> dict[Term, str]:
        names = dict(bound)
        for x in variables:
            name = (
                "g" if x.value == "f" else x.value if _PLAIN_NAME.fullmatch(x.value) else self.fresh(x.value)
            )
            while name in ("n", "K", "m", *names.values()):
                name += "'"
            names[x] = name
        return names

    def binders(self, variables: Iterable[Term], names: Names) -> str:
        return " ".join(f"({names[x]} : {self.type(x.sort)})" for x in variables)

    def abstraction(self, variables: Sequence[Term], body: Term) -> str:
        names = self.binding(variables, {})
        return f"fun {self.binders(variables, names)} => {self.text(body, names)}"

    def define(self, key: Hashable, hint: str, variables: Sequence[Term], body: Term) -> str:
        """A name for the body as a function of the variables, applied to n, K and its parameters."""
        if key not in self._defined:
            outer, self.mentioned = self.mentioned, {}
            names = self.binding(variables, {})
            text, name, used = self.text(body, names), self.fresh(hint), list(self.mentioned)
            binders = " ".join([*map(str, used), self.binders(variables, names)]).strip()
            kind = "abbrev" if body.sort is Sort.TRUTH else "noncomputable abbrev"
            self.definitions.append(
                f"{kind} {name} (n : Nat) (K : Type) [OrderedField K] {binders} : {self.type(body.sort)} :=\n"
                f"  {text}"
            )
            self._defined[key], self.mentioned = (name, used), outer
        name, used = self._defined[key]
        self.mentioned.update(dict.fromkeys(used))
        return " ".join([name, "n K", *(parameter.name for parameter in used)])

    def parameter(self, key: Hashable, hint: str, arguments: Iterable[Sort], result: Sort) -> str:
        if key not in self.parameters:
            sorts = [Sort.REAL if sort in NUMBERS else sort for sort in (*arguments, result)]
            name = hint if key in SUBJECTS else self.fresh(hint)
            self.parameters[key] = TheoremParameter(name, " → ".join(map(self.type, sorts)))
        self.mentioned[self.parameters[key]] = None
        return self.parameters[key].name

    def rank(self, sorts: tuple[Sort, ...]) -> str:
        return self.parameter((Op.RANK, sorts), "rank", sorts, Sort.REAL)

    def text(self, term: Term, bound: Names | None = None, context: int = 0) -> str:
        text, level = self._spelled(term, bound or {})
        return atom(text) if level < context else text

    def _spelled(self, term: Term, bound: Names) -> tuple[str, int]:
        op, args = term.op, term.args

        def called(head: str, given: Sequence[Term] = args) -> tuple[str, int]:
            return " ".join([head, *(self.text(x, bound, _ATOM) for x in given)]), _APPLICATION

        def member(field: str) -> tuple[str, int]:
            return called(f"{self.text(args[0], bound, _ATOM)}.{field}", args[1:])

        match op:
            case Op.VAR:
                name = bound.get(term) or self.name(term)
                values = {Sort.POSITIVE: f"{name}.val", Sort.COUNT: f"(ofInt {name}.val : K)"}
                return values.get(term.sort, name), _ATOM
            case Op.CONST:
                return str(bool(term.value)) if term.sort is Sort.TRUTH else numeral(term.value), _ATOM
            case Op.AND | Op.OR if len(args) < 2:
                return self._spelled(args[0], bound) if args else (str(op is Op.AND), _ATOM)
            case _ if op in _INFIX:
                sign, level, inner = _INFIX[op]
                return f" {sign} ".join(self.text(x, bound, inner) for x in args), level
            case Op.NOT:
                return f"¬ {self.text(args[0], bound, 50)}", 40
            case Op.FORALL | Op.EXISTS | Op.SUM:
                names = self.binding(term.value, bound)
                binders, body = self.binders(term.value, names), self.text(args[0], names)
                if op is Op.SUM:
                    return (
                        f"{'overPoints' if len(term.value) == 1 else 'overPairs'} fun {binders} => {body}",
                        0,
                    )
                return f"{'∀' if op is Op.FORALL else '∃'} {binders}, {body}", 0
            case Op.NAMED:
                return self._named(term, called) or self._spelled(args[0], bound)
            case Op.CASES:
                return called("either")
            case Op.AT:
                return member("of")
            case Op.TOGETHER:
                return member("Together")
            case Op.SIZE:
                return f"(ofInt {member('size')[0]} : K)", _ATOM
            case Op.PAIR_SUM:
                return self._spelled(pair_term(term), bound)
            case Op.SCALED:
                return called("Distance.scaled")
            case Op.APPLY:
                sorts = tuple(Sort.REAL if x.sort in NUMBERS else x.sort for x in args)
                return called(self.parameter((term.value, sorts), term.value.name, sorts, term.sort))
            case Op.RANK:
                return called(self.rank(tuple(x.sort for x in args)))
            case Op.LITERAL if term.sort in SUBJECTS and term.value is None:
                return self.parameter(
                    term.sort, "f" if term.sort is Sort.FUNCTION else "m", (), term.sort
                ), _ATOM
            case _ if op is Op.OF or op in OF_A_SUBJECT:
                asked, subject, given = asking(term)
                name = self.text(subject, bound, _ATOM)
                if asked is Op.OUTPUT and len(given) == 1:
                    return called(name, given)
                if asked in (Op.SCORE, Op.MERIT, Op.DEFINED):
                    text, level = called(f"{name}.{'Defined' if asked is Op.DEFINED else 'value'}", given)
                    return f"{name}.merit ({text})" if asked is Op.MERIT else text, level
        raise NotExportable(f"the export has no notation for {_described(term)} in a script")

    def _named(self, term: Term, called: Callable[..., tuple[str, int]]) -> tuple[str, int] | None:
        """The formula by its name, if that and the arguments which are shown fix its meaning."""
        (body, *shown), meaning = term.args, term.value
        sorts = tuple(Sort.REAL if x.sort in NUMBERS else x.sort for x in shown)
        if isinstance(meaning, Axiom):
            subject = Term(Op.VAR, sorts[0], value="f" if sorts[0] is Sort.FUNCTION else "m")
            variables, pattern = [subject], about(handle(subject), meaning.formula)
        elif isinstance(meaning, Definition) and (found := _pattern(meaning, sorts)):
            variables, pattern = found
        else:
            return None
        instance = substitute(pattern, dict(zip(variables, shown)))
        if not free_variables(pattern) <= set(variables) or structure(instance) != structure(body):
            return None
        return called(
            _KNOWN.get(meaning) or self.define((meaning, sorts), meaning.name, variables, pattern), shown
        )


def _pattern(definition: Definition, sorts: Sequence[Sort]) -> tuple[list[Term], Term] | None:
    try:
        variables, body = definition.pattern(sorts)
    except (ValueError, TypeError):  # It does to its arguments what no variable allows.
        return None
    return list(variables), body


def _described(term: Term) -> str:
    if term.op is Op.LITERAL:
        return "a candidate's code" if term.sort in SUBJECTS else f"a given {term.sort.value}"
    return "a function's parameter k" if term.op in (Op.OF, Op.OUTPUT, Op.K) else f"'{term.op}'"
