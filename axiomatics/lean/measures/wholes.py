"""What follows about points, clusters and counts, where a part of a formula is reached."""

from collections.abc import Iterator

from axiomatics.lean.cores import needed
from axiomatics.lean.developments import atom
from axiomatics.lean.measures.nodes import TRUTH, WHOLE, Phrase, Word, distinct_nodes
from axiomatics.lean.measures.printing import named, node_text
from axiomatics.lean.measures.relations import Place

_SMT = {
    Word.ADD: "+", Word.SUB: "-", Word.LESS: "<", Word.AT_MOST: "<=", Word.EQUAL: "=", Word.NOT: "not",
    Word.AND: "and", Word.OR: "or", Word.LABEL: "label",
}  # fmt: skip
_DECLARED = (
    "(declare-const n Int) (declare-const k Int) "
    "(declare-fun label (Int) Int) (declare-fun pick (Int Int) Int)"
)
_CLOSE = "grind (splits := 100) (ematch := 0) +splitImp -ring -linarith only"


class WholeFacts:
    """The facts at one place, for z3 and for Lean. All but sums, labels and picks are unknowns."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self._unknowns: dict[Phrase, str] = {}
        self._picks = {x for x, items in place.members if items.word is Word.CHOICES}

    def smt(self, node: Phrase, given: dict[Phrase, str] | None = None) -> str:
        word, args = node.word, node.args
        if given and node in given:
            return given[node]
        if word in (Word.CONSTANT, Word.N, Word.K, Word.TRUE):
            return {Word.N: "n", Word.K: "k", Word.TRUE: "true"}.get(
                word
            ) or f"(- {max(node.value, 0)} {max(-node.value, 0)})"
        if word in _SMT and args[0].type in (WHOLE, TRUTH):
            return f"({_SMT[word]} {' '.join(self.smt(x, given) for x in args)})"
        if word is Word.ITEM and args[1] in self._picks:
            return f"(pick {self._unknown(args[1])} {self.smt(args[2], given)})"
        if given and node.free & given.keys():
            raise LookupError
        return self._unknown(node)

    def _unknown(self, node: Phrase) -> str:
        return self._unknowns.setdefault(node, f"u{len(self._unknowns)}")

    def _lean(self, node: Phrase) -> str:
        return atom(node_text(node, self.place.names))

    def proof(self, claim: Phrase) -> str | None:
        """A tactic block, in which the conditions of the place are hypotheses."""
        conditions = [self.smt(c) if holds else f"(not {self.smt(c)})" for c, holds in self.place.conditions]
        goal, facts = self.smt(claim), dict(self._facts(claim))
        sorts = {name: "Bool" if x.type == TRUTH else "Int" for x, name in self._unknowns.items()}
        sorts |= {f"{name}_member": "Int" for name in list(sorts)}
        declarations = " ".join(
            [_DECLARED, *(f"(declare-const {name} {sort})" for name, sort in sorts.items())]
        )
        core = needed(declarations, list(facts), f"(=> (and true {' '.join(conditions)}) {goal})")
        if core is None:
            return None
        proofs = list(facts.values())
        return "by " + "".join(f"have := {proofs[place]}; " for place in core) + _CLOSE

    def _facts(self, claim: Phrase) -> Iterator[tuple[str, str]]:
        yield "(and (<= 1 k) (<= k n))", "p.size_bounds proper"
        witnesses = []
        for x, items in self.place.members:
            if items.word is Word.UPTO:
                name, own = self.place.names[x], self.smt(x)
                yield f"(and (<= 0 {own}) (< {own} {self.smt(items.args[0])}))", f"mem_upto.1 {name}_in"
                witnesses.append((own, name))
                if items.args[0].word is Word.K:
                    witnesses.append((member := f"{own}_member", f"(p.member {name})"))
                    fact = f"(and (<= 0 {member}) (< {member} n) (= (label {member}) {own}))"
                    yield fact, f"p.member_is {name} (mem_upto.1 {name}_in)"
        for node in distinct_nodes(claim, *(c for c, _ in self.place.conditions)):
            if node.free <= self.place.names.keys() and node.still:
                yield from self._about(node, witnesses)

    def _about(self, node: Phrase, witnesses: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        word, args = node.word, node.args
        if word is Word.LABEL:
            yield (
                f"(and (<= 0 {self.smt(node)}) (< {self.smt(node)} k))",
                f"p.label_bounds proper {self._lean(args[0])}",
            )
        elif word is Word.ITEM and args[1] in self._picks:
            c = self.smt(args[2])
            fact = f"(=> (and (<= 0 {c}) (< {c} k)) (= (label {self.smt(node)}) {c}))"
            yield fact, f"p.label_pick {self.place.names[args[1]]}_in {self._lean(args[2])}"
        elif word is Word.COUNT:
            yield f"(<= 0 {self.smt(node)})", f"count_nonneg {self._lean(args[0])}"
            yield from self._filled(node, witnesses)

    def _filled(self, count: Phrase, witnesses: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """A filtered range is not empty if a point or a cluster in scope passes the filter."""
        loop = count.args[0]
        if loop.word is not Word.FOR or (loop.args[0].word, loop.args[1].word) != (Word.UPTO, Word.IF):
            return
        (end,), (test, kept, dropped) = loop.args[0].args, loop.args[1].args
        if (kept.word, dropped.word, len(kept.args), dropped.args) != (Word.LIST, Word.LIST, 1, ()):
            return
        inner = named([loop.value], self.place.names)
        functions = " ".join(
            f"(fun {inner[loop.value]} => {node_text(x, inner)})" for x in (test, kept.args[0])
        )
        for smt, lean in witnesses:
            try:
                passes = f"(and (<= 0 {smt}) (< {smt} {self.smt(end)}) {self.smt(test, {loop.value: smt})})"
            except LookupError:
                return
            yield f"(=> {passes} (< 0 {self.smt(count)}))", f"count_pos {self._lean(end)} {functions} {lean}"
