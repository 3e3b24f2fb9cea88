"""Local lemmas: the direction of a small expression that uses a value twice, as (b - a) / max(a, b) does.

The expression is split by the signs of its values and at each comparison. It is then one quotient of
polynomials in each run, and a sum of products of the hypotheses compares the two.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import product

from axiomatics.all_n.searching import combination_for
from axiomatics.derivations.lemmas import Inequality, Polynomial, plus, times
from axiomatics.lean.developments import applied, atom, function, indented
from axiomatics.lean.measures.courses import FINITE_SIGNS, Course, Sign
from axiomatics.lean.measures.nodes import NUMBER, TRUTH, Phrase, Word
from axiomatics.lean.measures.printing import node_text
from axiomatics.lean.measures.relations import Place, Shown
from axiomatics.lean.measures.trades import trade

_OPERATIONS = (Word.ADD, Word.SUB, Word.MUL, Word.DIV, Word.NEG, Word.LESSER, Word.GREATER)
_MOST_VALUES, _MOST_CASES = 4, 300
_ONE: Polynomial = {(): Fraction(1)}


def is_transparent(node: Phrase) -> bool:
    """Whether a lemma can look inside it."""
    if trade(node):
        return False
    if node.type == TRUTH:
        return (
            bool(node.args)
            and node.args[0].type in (NUMBER, TRUTH)
            and all(x.type != TRUTH or is_transparent(x) for x in node.args)
        )
    return node.type == NUMBER and (
        node.word in _OPERATIONS or (node.word is Word.IF and is_transparent(node.args[0]))
    )


def _is_constant(node: Phrase) -> bool:
    return node.word is Word.FROM_WHOLE and node.args[0].word is Word.CONSTANT


def _uses(node: Phrase, whole: Phrase | None = None) -> list[Phrase]:
    """The parts at which a lemma stops, once for each use."""
    if node is whole or not is_transparent(node):
        return [] if _is_constant(node) else [node]
    return [leaf for part in node.args for leaf in _uses(part, whole)]


def lemma_values(root: Phrase) -> list[Phrase]:
    """The largest parts that can stand as unknowns, because nothing that moves in one is used outside it.

    There are none unless one that moves is used twice.
    """

    def visit(node: Phrase) -> list[Phrase]:
        inside = [leaf for leaf in _uses(node) if not leaf.still]
        alone = len(set(inside)) == len(inside) and not set(inside) & (set(_uses(root, node)) - {node})
        if not is_transparent(node) or (node is not root and node.type == NUMBER and alone and _uses(node)):
            return _uses(node, node)
        return [value for part in node.args for value in visit(part)]

    uses = visit(root)
    moving = [value for value in uses if not value.still]
    return (
        list(dict.fromkeys(uses)) if len(set(moving)) < len(moving) and len(set(uses)) <= _MOST_VALUES else []
    )


class _Stuck(Exception):
    """This way of proving the lemma does not work."""


@dataclass(frozen=True)
class _Quotient:
    top: Polynomial
    bottom: Polynomial
    proof: str


@dataclass(frozen=True)
class _Case:
    #: Each with the name of its proof.
    hypotheses: tuple[tuple[Inequality, str], ...]
    #: Which way each comparison x < y of either run has gone, and the name of the proof.
    decided: Mapping[tuple[int, Phrase, Phrase], tuple[bool, str]]


class _Undecided(Exception):
    """The case has to be split at this comparison."""

    def __init__(self, key: tuple[int, Phrase, Phrase], low: _Quotient, high: _Quotient) -> None:
        self.key, self.low, self.high = key, low, high


def _gap(low: _Quotient, high: _Quotient) -> Polynomial:
    return plus(times(high.top, low.bottom), times(low.top, high.bottom), -1)


def _from_products(case: _Case, claim: Inequality) -> str | None:
    """Linear arithmetic ends the proof, once it is told that some products of hypotheses are not negative."""
    combination = combination_for((tuple(h for h, _ in case.hypotheses), claim))
    if combination is None:
        return None
    facts = []
    for factors in (factors for _, factors in combination if len(factors) > 1):
        chosen = [case.hypotheses[place] for place in factors]
        strict = all(h.strict for h, _ in chosen)
        proofs = [applied("nonneg_of_pos", name) if h.strict and not strict else name for h, name in chosen]
        facts.append(reduce(lambda a, b: applied("pos_mul" if strict else "nonneg_mul", a, b), proofs))
    return (
        "by " + "".join(f"have := {' '.join(fact.split())}; " for fact in facts) + "grind (ematch := 0) only"
    )


class _Comparison:
    """The two runs of an expression whose values are all finite."""

    def __init__(self, root: Phrase, values: Sequence[Phrase]) -> None:
        self.root, self.values, self.cases = root, values, 0

    def text(self, node: Phrase, run: int) -> str:
        return atom(node_text(node, {x: f"v{place}" + "'" * run for place, x in enumerate(self.values)}))

    def proof(self, case: _Case, rising: bool) -> str:
        """That the expression does not fall, or does not rise."""
        self.cases += 1
        if self.cases > _MOST_CASES:
            raise _Stuck
        try:
            runs = [self.number(self.root, run, case) for run in (0, 1)]
            low, high = runs if rising else runs[::-1]
            if gap := _from_products(case, Inequality(_gap(low, high), False)):
                return applied("Ratio.not_lt", high.proof, low.proof, gap)
        except _Undecided as split:
            return self._split(case, split, rising)
        except _Stuck:
            if absurd := _from_products(case, Inequality({}, True)):
                return applied("False.elim", absurd)
        raise _Stuck

    def _split(self, case: _Case, split: _Undecided, rising: bool) -> str:
        names, gap = (f"gap{len(case.decided)}", f"test{len(case.decided)}"), _gap(split.low, split.high)
        arms = []
        for holds in (True, False):
            hypothesis = Inequality(gap if holds else plus({}, gap, -1), holds), names[0]
            further = _Case((*case.hypotheses, hypothesis), {**case.decided, split.key: (holds, names[1])})
            arms.append(function(names, self.proof(further, rising)))
        return applied("Ratio.compare", split.low.proof, split.high.proof, *arms)

    def less(self, x: Phrase, y: Phrase, run: int, case: _Case) -> tuple[bool, str]:
        if (run, x, y) not in case.decided:
            raise _Undecided((run, x, y), self.number(x, run, case), self.number(y, run, case))
        return case.decided[run, x, y]

    def number(self, node: Phrase, run: int, case: _Case) -> _Quotient:
        word, args = node.word, node.args
        if node in self.values:
            place = self.values.index(node)
            return _Quotient({(2 * place + run,): Fraction(1)}, _ONE, f"ratio{place}" + "'" * run)
        if _is_constant(node):
            return _Quotient(
                plus({}, _ONE, args[0].value), _ONE, f"Ratio.whole ({args[0].value}) ({args[0].value} : K)"
            )
        if word is Word.IF:
            holds, test = self.condition(args[0], run, case)
            taken, other = args[1:] if holds else args[:0:-1]
            x, lemma = (
                self.number(taken, run, case),
                f"Ratio.if_{'pos' if holds else 'neg'} (test := {self.text(args[0], run)})",
            )
            return replace(x, proof=applied(lemma, self.text(other, run), test, x.proof))
        x, *rest = (self.number(part, run, case) for part in args)
        if word is Word.NEG:
            return _Quotient(plus({}, x.top, -1), x.bottom, applied("Ratio.neg", x.proof))
        (y,), lemma = rest, f"Ratio.{word.name.lower()}"
        if word in (Word.LESSER, Word.GREATER):
            second, test = self.less(args[word is Word.LESSER], args[word is Word.GREATER], run, case)
            proof = applied(f"{lemma}_{'right' if second else 'left'} .{node.value}", x.proof, y.proof, test)
            return replace(y if second else x, proof=proof)
        if word is Word.DIV:
            if not (positive := _from_products(case, Inequality(y.top, True))):
                raise _Stuck
            return _Quotient(
                times(x.top, y.bottom), times(x.bottom, y.top), applied(lemma, x.proof, y.proof, positive)
            )
        crossed = times(x.top, y.bottom), times(y.top, x.bottom)
        top = times(x.top, y.top) if word is Word.MUL else plus(*crossed, 1 if word is Word.ADD else -1)
        return _Quotient(top, times(x.bottom, y.bottom), applied(lemma, x.proof, y.proof))

    def condition(self, node: Phrase, run: int, case: _Case) -> tuple[bool, str]:
        """Whether it holds in this case, and the proof of it or of its negation."""

        def at_most(x: Phrase, y: Phrase) -> tuple[bool, str]:
            fails, test = self.less(y, x, run, case)
            finite = (applied("Ratio.not_nan", self.number(part, run, case).proof) for part in (x, y))
            return (False, f"fun it => it.1 {test}") if fails else (True, f"⟨{test}, {', '.join(finite)}⟩")

        def both(first: tuple[bool, str], second: Callable[[], tuple[bool, str]]) -> tuple[bool, str]:
            if not first[0]:
                return False, applied("not_and_of_not_left _", first[1])
            holds, proof = second()
            return holds, applied("And.intro", first[1], proof) if holds else applied(
                "not_and_of_not_right _", proof
            )

        word, args = node.word, node.args
        if word is Word.LESS:
            return self.less(args[0], args[1], run, case)
        if word is Word.IS_NAN:
            return False, applied("Ratio.not_nan", self.number(args[0], run, case).proof)
        if word is Word.NUMBER_AT_MOST:
            return at_most(*args)
        if word is Word.NUMBER_EQUAL:
            return both(at_most(*args), lambda: at_most(*args[::-1]))
        holds, proof = self.condition(args[0], run, case)
        if word is Word.NOT:
            return not holds, applied("not_not_intro", proof) if holds else proof
        if word is Word.AND:
            return both((holds, proof), lambda: self.condition(args[1], run, case))
        if holds:
            return True, applied("Or.inl", proof)
        holds, other = self.condition(args[1], run, case)
        return holds, applied("Or.inr", other) if holds else applied("not_or_intro", proof, other)


def _finite(place: int, course: Course) -> tuple[list[str], list[tuple[Inequality, str]]]:
    """The names that `Goes.finite` binds for a value, and what they say of it."""
    ((before, after),), hypotheses = course.signs, []
    for run, sign in enumerate((before, after)):
        name, x = f"sign{place}" + "'" * run, (2 * place + run,)
        if sign is Sign.zero:
            hypotheses += [
                (Inequality({x: Fraction(side)}, False), f"{name}.{field}")
                for field, side in ((1, 1), (2, -1))
            ]
        else:
            hypotheses.append((Inequality({x: Fraction(sign.value)}, True), name))
    gain: Polynomial = {(2 * place + 1,): Fraction(1), (2 * place,): Fraction(-1)}
    for name, side, possible in (("up", 1, course.falls), ("down", -1, course.rises)):
        hypotheses += [] if possible else [(Inequality(plus({}, gain, side), False), f"{name}{place}")]
    names = [f"{name}{place}{prime}" for name in ("a", "ratio", "sign") for prime in ("", "'")]
    return [*names, f"up{place}", f"down{place}"], hypotheses


def _opening(place: int, course: Course) -> str:
    """Tactics that put the hypotheses of `_finite` in the form that linear arithmetic reads."""
    names = _finite(place, course)[0]
    used = [name for name, possible in zip(names[-2:], (course.falls, course.rises)) if not possible]
    return "\n".join([
        f"refine Goes.finite goes{place} rfl fun {' '.join(names)} => ?_",
        f"dsimp only [Sign.Holds] at sign{place} sign{place}'",
        *(f"replace {name} := {name} rfl" for name in used),
    ])  # fmt: skip


class LemmaWriter:
    def __init__(self, name: Callable[[Course], str], by_rules: Callable[[Phrase, Place], Shown]) -> None:
        """`by_rules` finds a course without lemmas."""
        self.name, self.by_rules = name, by_rules
        self.declarations: list[str] = []
        self._tried: dict[tuple[object, ...], Shown | None] = {}

    def attempt(self, root: Phrase, values: Mapping[Phrase, Shown], place: Place) -> Shown | None:
        courses = [shown.relation for shown in values.values()]
        if (
            not values
            or any(c.rises and c.falls for c in courses)
            or math.prod(len(c.signs) for c in courses) > _MOST_CASES
        ):
            return None
        if (key := (root, *courses)) not in self._tried:
            self._tried[key] = self._lemma(root, list(values), courses, True) or self._lemma(
                root, list(values), courses, False
            )
        lemma = self._tried[key]
        return lemma and Shown(
            lemma.relation, applied(lemma.proof, *(shown.proof for shown in values.values()))
        )

    def _lemma(self, root: Phrase, values: list[Phrase], courses: list[Course], rising: bool) -> Shown | None:
        comparison, cases = _Comparison(root, values), {}
        try:
            for signs in product(*(course.listed for course in courses)):
                cases[signs] = self._case(comparison, list(map(Course.only, courses, signs)), rising)
        except _Stuck:
            return None
        whole = reduce(operator.or_, (shown.relation for shown in cases.values()))

        def split(signs: tuple[tuple[Sign, Sign], ...]) -> str:
            if signs in cases:
                return applied(f"Goes.to {self.name(whole)}", cases[signs].proof)
            goes, listed = f"goes{len(signs)}", courses[len(signs)].listed
            rest = split((*signs, listed[-1]))
            for pair in listed[-2::-1]:
                rest = applied(
                    "Goes.split", goes, function([goes], split((*signs, pair))), function([goes], rest)
                )
            return rest

        name, places = f"lemma{len(self.declarations) + 1}", range(len(values))
        given = " ".join(f"(goes{p} : Goes {self.name(courses[p])} v{p} v{p}')" for p in places)
        unknowns = " ".join(f"v{p} v{p}'" for p in places)
        self.declarations.append(
            f"theorem {name} {{K : Type}} [OrderedField K] {{{unknowns} : Number K}}\n"
            f"    {given} :\n"
            f"    Goes {self.name(whole)} {comparison.text(root, 0)} {comparison.text(root, 1)} :=\n"
            f"{indented(split(()))}"
        )
        return Shown(whole, name)

    def _case(self, comparison: _Comparison, courses: list[Course], rising: bool) -> Shown:
        """With one sign for each value in each run. The rules settle most cases with a 0, ∞ or NaN."""
        known = {
            x: Shown(course, f"goes{p}") for p, (x, course) in enumerate(zip(comparison.values, courses))
        }
        course, proof = self.by_rules(comparison.root, Place(known=known))
        if not (course.falls if rising else course.rises):
            return Shown(course, proof)
        if not all(set(pair) <= FINITE_SIGNS for given in courses for pair in given.signs):
            raise _Stuck
        hypotheses = [h for place, given in enumerate(courses) for h in _finite(place, given)[1]]
        compared = comparison.proof(_Case(tuple(hypotheses), {}), rising)
        tactics = "\n".join([*map(_opening, range(len(courses)), courses), f"exact {compared}"])
        course = replace(course, falls=False) if rising else replace(course, rises=False)
        return Shown(
            course, applied("Goes.rising" if rising else "Goes.falling", proof, f"by\n{indented(tactics)}")
        )
