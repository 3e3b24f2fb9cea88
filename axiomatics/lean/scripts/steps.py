"""Solver steps. Each becomes a lemma about arbitrary symbols, with only the facts that it needs."""

import re
from collections.abc import Sequence

from axiomatics.axioms.spelling import written
from axiomatics.axioms.terms import Sort, Term
from axiomatics.lean.cores import needed
from axiomatics.lean.developments import NotExportable, applied
from axiomatics.lean.scripts.ground import Ground, Opaque, in_lean, in_smtlib, sorts_of, symbols
from axiomatics.lean.scripts.instances import Shapes, StepFacts
from axiomatics.lean.scripts.notation import LeanNotation
from axiomatics.lean.scripts.products import is_arithmetic
from axiomatics.workers import renew_limit

_FIELD = "(K : Type) [OrderedField K]"
_DECIDE = "by\n  grind (splits := 1000) (ematch := 0) +splitImp -ring -lia -ac -ext only"


class StepWriter:
    def __init__(self, notation: LeanNotation) -> None:
        self.notation, self.shapes = notation, Shapes(notation)
        self._lemmas: dict[str, str] = {}

    @property
    def lemmas(self) -> list[str]:
        return [f"theorem {name} {text}" for text, name in self._lemmas.items()]

    def lemma(self, hint: str, text: str) -> str:
        if text not in self._lemmas:
            self._lemmas[text] = self.notation.fresh(hint)
        return self._lemmas[text]

    def chooser(self, universal: bool, arity: int) -> str:
        """A lemma: some values are an example of a "there is", or a counterexample, if there is any."""
        types, xs = ([f"{letter}{place}" for place in range(arity)] for letter in "Tx")
        values, listed, anything = " ".join(xs), ", ".join(xs), ", ".join(["Classical.ofNonempty"] * arity)
        head = f"{{{' '.join(types)} : Type}} {' '.join(f'[Nonempty {t}]' for t in types)}"
        head += f" {{P : {' → '.join(types)} → Prop}} (Q : Prop)"
        if universal:
            return self.lemma(
                "counterexample",
                f"{head} (same : Q = ∀ {values}, P {values}) : ∃ {values}, P {values} → Q :=\n"
                f"  same ▸ Classical.byContradiction fun none => none ⟨{anything}, fun _ {values} =>\n"
                f"    Classical.byContradiction fun no => none ⟨{listed}, fun yes => (no yes).elim⟩⟩",
            )
        return self.lemma(
            "example",
            f"{head} (same : Q = ∃ {values}, P {values}) : ∃ {values}, Q → P {values} :=\n"
            f"  same ▸ Classical.byContradiction fun none => none ⟨{anything}, fun ⟨{listed}, holds⟩ =>\n"
            f"    (none ⟨{listed}, fun _ => holds⟩).elim⟩",
        )

    def proof(self, claim: Term, premises: Sequence[tuple[Term, str]]) -> str:
        """Tactics that give the claim from the premises, each of which comes with its proof."""
        step = StepFacts(self.shapes, self.chooser)
        goal, tried = step.ground(claim, {}, -1), set()
        for formula, proof in premises:
            step.facts[step.ground(formula, {}, 1)] = proof
        for facts in step.stages(goal):
            if (listed := tuple(facts)) in tried:
                continue
            tried.add(listed)
            renew_limit()  # The time limit is for the proof, whose verdict an export must not change.
            declarations, (denied, *given) = in_smtlib([goal, *listed])
            if (core := needed(declarations, given, denied)) is not None:
                used = {
                    listed[place]: facts[listed[place]] or self._identity(listed[place]) for place in core
                }
                return _with_choices(step.choices, f"exact {self._application(goal, used)}")
        raise NotExportable(
            f"its step to {written(claim)} needs more than linear arithmetic and signs of products"
        )

    def _application(self, goal: Ground, facts: dict[Ground, str]) -> str:
        used = symbols([goal, *facts])
        sorts, names = sorts_of(used), {symbol: f"s{place}" for place, symbol in enumerate(used)}

        def type_name(sort: Sort) -> str:
            return sort.name.title() + "s" if sort in sorts else self.notation.type(sort)

        def text(formula: Ground) -> str:
            return in_lean(
                formula, lambda s: " ".join([names[s], *(f"{{{p}}}" for p in range(len(s.arguments)))])
            )

        binders = [
            _FIELD,
            *(f"({type_name(sort)} : Type)" for sort in sorts),
            *(
                f"({name} : {' → '.join(map(type_name, (*s.arguments, s.result)))})"
                for s, name in names.items()
            ),
        ]
        lines = [
            " ".join(binders),
            *(f"(_ : {text(fact)})" for fact in facts),
            f": {text(goal)} := {_DECIDE}",
        ]
        head = " ".join(
            [self.lemma("step", "\n    ".join(lines)), "K", *(f"({self.notation.type(s)})" for s in sorts)]
        )
        return applied(head, *(symbol.meaning for symbol in used), *facts.values())

    def _identity(self, equation: Ground) -> str:
        unknowns: dict[Ground, str] = {}

        def general(x: Ground) -> Ground:
            if is_arithmetic(x):
                return x[0], *map(general, x[1:])
            return (Opaque(unknowns.setdefault(x, f"x{len(unknowns)}"), (), Sort.REAL),)

        text = in_lean((equation[0], *map(general, equation[1:])))
        lemma = self.lemma(
            "identity", f"{_FIELD} ({' '.join(unknowns.values())} : K) : {text} := by grind only"
        )
        return applied(lemma, "K", *map(in_lean, unknowns))


def _with_choices(choices: Sequence[tuple[list[str], str]], tactics: str) -> str:
    """The tactics, after those choices whose names they use."""
    for names, choice in reversed(choices):
        if set(names) & set(re.findall(r"\w+", tactics)):
            tactics = f"{choice}\n{tactics}"
    return tactics
