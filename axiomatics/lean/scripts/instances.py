"""The facts from which a solver step follows: the meaning of its symbols, and instances of its quantifiers.

As in the kernel, a quantified formula is a symbol, applied to its largest parts that have no bound variable.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product

from axiomatics.axioms.language import Measure, together, trivial
from axiomatics.axioms.terms import BINDERS, NUMBERS, Op, Sort, Term, free_variables, structure
from axiomatics.core.distances import Domain
from axiomatics.lean.developments import applied
from axiomatics.lean.scripts import ground
from axiomatics.lean.scripts.ground import ONE, OVER, ZERO, Ground, Opaque, implies, in_lean, is_numeral
from axiomatics.lean.scripts.notation import LeanNotation, asking
from axiomatics.lean.scripts.products import product_facts

Scope = Mapping[Term, Ground]
#: 1 where a formula is asserted, -1 where it is denied, 0 where it may be either.
Polarity = int

SOME_POINT = "somePoint"
_SOME_POINT = Opaque(SOME_POINT, (), Sort.POINT)
_FIRST = Opaque("{0}.first {1}", (Sort.PARTITION, Sort.POINT), Sort.POINT)
_ENTRY = Opaque("{0}.of {1} {2}", (Sort.DISTANCE, Sort.POINT, Sort.POINT), Sort.REAL)
_SCALED = Opaque("Distance.scaled {0} {1}", (Sort.REAL, Sort.DISTANCE), Sort.DISTANCE)
_HIGHER = Opaque("{0}.better = .higher", (Sort.MEASURE,), Sort.TRUTH)
_SIMPLE = {Op.AT: _ENTRY, Op.SCALED: _SCALED}
_MOST_INSTANCES = 20_000


def _plain(sort: Sort) -> Sort:
    return Sort.REAL if sort in NUMBERS else sort


class Shapes:
    """The symbols of one file."""

    def __init__(self, notation: LeanNotation) -> None:
        self.notation = notation
        self._symbols: dict[str, Opaque] = {}
        self._found: dict[Term, tuple[Opaque, list[Term]]] = {}

    def of(self, term: Term) -> tuple[Opaque, list[Term]]:
        """The term as a symbol, and the parts that it is applied to."""
        if term not in self._found:
            holes: list[tuple[Term, Term]] = []
            shape = self._holed(term, set(), holes, root=True)
            variables = [variable for variable, _ in holes]
            if term.op not in (*BINDERS, Op.CASES):
                template = self.notation.text(shape, {x: f"{{{p}}}" for p, x in enumerate(variables)})
            else:
                key = structure(shape, tuple(variables))
                head = self.notation.define(key, "shape", variables, shape)
                template = " ".join([head, *(f"{{{p}}}" for p in range(len(holes)))])
            symbol = Opaque(template, tuple(x.sort for x in variables), _plain(term.sort))
            self._found[term] = self._symbols.setdefault(template, symbol), [part for _, part in holes]
        return self._found[term]

    def _holed(
        self, term: Term, bound: set[Term], holes: list[tuple[Term, Term]], root: bool = False
    ) -> Term:
        if term.op is Op.NAMED:
            return self._holed(term.args[0], bound, holes)
        if (
            not root
            and (term.sort is not Sort.TRUTH or term.op is Op.VAR)
            and not free_variables(term) & bound
        ):
            holes.append((Term(Op.VAR, _plain(term.sort), value=f"h{len(holes)}"), term))
            return holes[-1][0]
        if term.op is Op.VAR:
            return term
        inner = bound | set(term.value) if term.op in BINDERS else bound
        return Term(term.op, term.sort, tuple(self._holed(x, inner, holes) for x in term.args), term.value)


class StepFacts:
    """One step. Its facts grow in stages, so that an easy step is not given those of a hard one."""

    def __init__(self, shapes: Shapes, chooser: Callable[[bool, int], str]) -> None:
        """`chooser` names the lemma that chooses so many values, for a "for all" or else a "there is"."""
        self.shapes, self.notation, self.chooser = shapes, shapes.notation, chooser
        #: Each with its proof, as in `products.Fact`.
        self.facts: dict[Ground, str | None] = {}
        #: The names that each choice of points brings in, and its tactic. Later ones may use earlier ones.
        self.choices: list[tuple[list[str], str]] = []
        self._unknowns: dict[Sort, dict[Ground, None]] = {
            s: {} for s in (Sort.POINT, Sort.PARTITION, Sort.DISTANCE)
        }
        self._general: dict[Ground, tuple[Term, Scope, set[tuple[Ground, ...]]]] = {}
        self._done: set[tuple[str, Ground]] = set()

    def stages(self, claim: Ground) -> Iterator[dict[Ground, str | None]]:
        for round_ in range(4):
            if round_ == 3:
                self._add_background()
            self._instantiate()
            yield self.facts
            for compared in (False, True):
                yield self.facts | dict(product_facts([claim, *self.facts], compared))

    def ground(self, term: Term, scope: Scope, polarity: Polarity = 0) -> Ground:
        op, args = term.op, term.args
        if term in scope:
            return scope[term]
        match op:
            case Op.NAMED:
                return self.ground(args[0], scope, polarity)
            case Op.CONST:
                return (Fraction(term.value) if term.sort in NUMBERS else Op.AND if term.value else Op.OR,)
            case Op.NOT | Op.AND | Op.OR | Op.IMPLIES:
                denied = op in (Op.NOT, Op.IMPLIES)
                signs = [-polarity if denied and place == 0 else polarity for place in range(len(args))]
                return op, *(self.ground(x, scope, sign) for x, sign in zip(args, signs))
            case Op.EQ | Op.LT | Op.LE | Op.ADD | Op.SUB | Op.MUL | Op.DIV:
                x, y = (self.ground(part, scope) for part in args)
                if op is Op.EQ and polarity <= 0 and args[0].sort in (Sort.PARTITION, Sort.DISTANCE):
                    self._tell_apart(args[0].sort, x, y)
                if op is Op.DIV and (y == ZERO or not is_numeral(y)):
                    return OVER, x, y
                return ground.product(x, y) if op is Op.MUL else (op, x, y)
            case Op.TOGETHER:
                p, i, j = (self.ground(part, scope) for part in args)
                return Op.EQ, (_FIRST, p, i), (_FIRST, p, j)
        symbol, parts = (_SIMPLE[op], args) if op in _SIMPLE else self.shapes.of(term)
        whole = symbol, *(self.ground(part, scope) for part in parts)
        if term.sort in self._unknowns:
            self._unknowns[term.sort][whole] = None
        if op in (Op.FORALL, Op.EXISTS):
            self._quantified(whole, term, scope, polarity)
        elif op is Op.AT:
            self._entry(whole)
        elif self._first_time("meaning", whole):
            self._meaning(whole, term, scope)
        return whole

    def _first_time(self, job: str, x: Ground) -> bool:
        new = (job, x) not in self._done
        self._done.add((job, x))
        return new

    def _meaning(self, whole: Ground, term: Term, scope: Scope) -> None:
        if term.op is Op.CASES:
            c, then, otherwise = (self.ground(part, scope) for part in term.args)
            arms = implies(c, (Op.EQ, whole, then)), implies((Op.NOT, c), (Op.EQ, whole, otherwise))
            self.facts[Op.AND, *arms] = "either_cases"
        elif (term.value if term.op is Op.OF else term.op) in (Op.MERIT, Op.DEFINED):
            self._of_a_measure(whole, term, scope)
        elif term.op is Op.SIZE:
            self.facts[Op.LE, ONE, whole] = f"Partition.one_le {SOME_POINT} _"
        elif term.op is Op.VAR and term.sort is Sort.POSITIVE:
            self.facts[Op.LT, ZERO, whole] = f"{self.notation.name(term)}.pos"
        elif term.op is Op.VAR and term.sort is Sort.COUNT:
            self.facts[Op.LE, ONE, whole] = f"{self.notation.name(term)}.one_le"

    def _of_a_measure(self, whole: Ground, term: Term, scope: Scope) -> None:
        asked, m, (d, p) = asking(term)
        if asked is Op.DEFINED:
            self.facts[implies(whole, self.ground(~trivial(p), scope, 1))] = "And.left"
            return
        score, higher = self.ground(Measure(m)(d, p), scope), (_HIGHER, self.ground(m, scope))
        turned = implies((Op.NOT, higher), (Op.EQ, whole, (Op.SUB, ZERO, score)))
        self.facts[Op.AND, implies(higher, (Op.EQ, whole, score)), turned] = "Measure.merit_is"

    def _entry(self, whole: Ground) -> None:
        _, d, i, j = whole
        if not self._first_time("entry", whole):
            return
        same = Op.EQ, i, j
        signs = implies(same, (Op.EQ, whole, ZERO)), implies((Op.NOT, same), (Op.LT, ZERO, whole))
        self.facts[Op.AND, (Op.EQ, whole, (_ENTRY, d, j, i)), *signs] = "Distance.facts _ _ _"
        if d[0] is _SCALED:
            self._entry(inner := (_ENTRY, d[2], i, j))
            scaled = Op.EQ, whole, ground.product(d[1], inner)
            self.facts[implies((Op.LT, ZERO, d[1]), scaled)] = "Distance.scaled_of _ _ _ _"

    def _tell_apart(self, sort: Sort, x: Ground, y: Ground) -> None:
        """Two partitions, or two distance functions, that agree everywhere are equal."""
        a, b, i, j = (
            Term(Op.VAR, s, value=name) for s, name in zip((sort, sort, Sort.POINT, Sort.POINT), "abij")
        )
        agree = together(a, i, j) == together(b, i, j) if sort is Sort.PARTITION else a[i, j] == b[i, j]
        if x != y and self._first_time("equal", (x, y)):
            everywhere = self.ground(Term(Op.FORALL, Sort.TRUTH, (agree,), (i, j)), {a: x, b: y}, -1)
            self.facts[implies(everywhere, (Op.EQ, x, y))] = f"{sort.name.title()}.same"

    def _quantified(self, whole: Ground, term: Term, scope: Scope, polarity: Polarity) -> None:
        if any(x.sort is not Sort.POINT for x in term.value):
            return
        universal = term.op is Op.FORALL
        strength = polarity if universal else -polarity
        if strength >= 0:
            self._general.setdefault(whole, (term, scope, set()))
        if strength <= 0 and self._first_time("choice", whole):
            names, proof = [self.notation.fresh(x.value) for x in term.value], self.notation.fresh("chosen")
            points = [(Opaque(name, (), Sort.POINT),) for name in names]
            lemma = applied(self.chooser(universal, len(names)), in_lean(whole), "rfl")
            self.choices.append(([*names, proof], f"obtain ⟨{', '.join(names)}, {proof}⟩ := {lemma}"))
            self._unknowns[Sort.POINT].update(dict.fromkeys(points))
            body = self.ground(
                term.args[0], {**scope, **dict(zip(term.value, points))}, -1 if universal else 1
            )
            self.facts[implies(body, whole) if universal else implies(whole, body)] = proof

    def _instantiate(self) -> None:
        known = list(self._unknowns[Sort.POINT]) or [(_SOME_POINT,)]
        for whole, (term, scope, done) in list(self._general.items()):
            if len(known) ** len(term.value) > _MOST_INSTANCES:
                continue
            for points in product(known, repeat=len(term.value)):
                if points not in done:
                    done.add(points)
                    self._instance(whole, term, {**scope, **dict(zip(term.value, points))})

    def _instance(self, whole: Ground, term: Term, scope: Scope) -> None:
        names = [in_lean(scope[x]) for x in term.value]
        if term.op is Op.FORALL:
            self.facts[implies(whole, self.ground(term.args[0], scope, 1))] = (
                f"fun all => all {' '.join(names)}"
            )
        else:
            self.facts[implies(self.ground(term.args[0], scope, -1), whole)] = (
                f"fun it => ⟨{', '.join(names)}, it⟩"
            )

    def _add_background(self) -> None:
        points: Sequence[Ground] = list(self._unknowns[Sort.POINT])
        for d in self._unknowns[Sort.DISTANCE] if self.notation.domain is Domain.METRIC else ():
            for i, j, k in permutations(points, 3):
                sides = [(_ENTRY, d, *ends) for ends in ((i, k), (i, j), (j, k))]
                for side in sides:
                    self._entry(side)
                self.facts[Op.LE, sides[0], (Op.ADD, *sides[1:])] = "Distance.triangle _ rfl _ _ _"
        for sort in (Sort.PARTITION, Sort.DISTANCE):
            for x, y in combinations(list(self._unknowns[sort]), 2):
                self._tell_apart(sort, x, y)
