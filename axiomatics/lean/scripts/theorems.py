"""A kernel theorem as a Lean proof, with one line for each rule that was applied."""

from itertools import combinations

from axiomatics.axioms.terms import NUMBERS, Op, Sort, Term, structure
from axiomatics.kernel.assumptions import Assumption, Source
from axiomatics.kernel.principles import ranks_differ
from axiomatics.kernel.proof_terms import all_of
from axiomatics.kernel.rules import Rule, Theorem, walk
from axiomatics.lean.developments import Development, NotExportable, applied, function, indented, pattern
from axiomatics.lean.scripts.instances import SOME_POINT
from axiomatics.lean.scripts.notation import LeanNotation, TheoremParameter
from axiomatics.lean.scripts.principles import principle, untied
from axiomatics.lean.scripts.steps import StepWriter


def develop_theorem(theorem: Theorem) -> Development:
    """The theorem for every n and every ordered field."""
    if theorem.setting.n is not None:
        raise NotExportable("it is proved at a fixed n, and only proofs for every n are exported")
    for assumption in theorem.assumes:
        if assumption.source in (Source.SYMPY, Source.CHECK, Source.REPLAY):
            raise NotExportable(f"it rests on a fact from {assumption.source}: {assumption.label}")
    return _Replay(theorem).development()


def _points_named(formula: Term) -> int:
    """m if the formula says that there are m distinct points, and else 0."""
    if formula.op is not Op.EXISTS or any(x.sort is not Sort.POINT for x in formula.value):
        return 0
    apart = [x != y for x, y in combinations(formula.value, 2)]
    spellings = [all_of(apart), *apart[:1] * (len(apart) == 1)]
    said = structure(formula.args[0])
    return len(formula.value) if apart and said in map(structure, spellings) else 0


class _Replay:
    def __init__(self, theorem: Theorem) -> None:
        self.theorem, self.notation = theorem, LeanNotation(theorem.setting.domain)
        self.steps = StepWriter(self.notation)
        self.names: dict[Theorem | Assumption, str] = {}
        self.hypotheses = {a: a.formula for a in theorem.assumes if a.formula is not None}

    def development(self) -> Development:
        notation = self.notation
        counts = {a: m for a, formula in self.hypotheses.items() if (m := _points_named(formula))}
        stated = {a: notation.text(x, context=26) for a, x in self.hypotheses.items() if a not in counts}
        conclusion = notation.text(self.theorem.formula)
        parameters, shared = dict(notation.parameters), len(notation.definitions)
        orders = {
            untied(parameter.name): notation.text(ranks_differ(sorts), context=26)
            for key, parameter in parameters.items()
            if (sorts := _ranked(key))
        }
        every = " ".join(["∀ (n : Nat) (K : Type) [OrderedField K]", *map(str, parameters.values())])
        given = [f"{max([2, *counts.values()])} ≤ n", *orders.values(), *stated.values()]
        statement = f"{every},\n" + indented(" →\n".join([*given, conclusion]))

        introduced = [*(x.name for x in parameters.values()), "enough", *orders, *map(self._name, stated)]
        lines = [
            f"intro n K _ {' '.join(introduced)}",
            f"have {SOME_POINT} : Fin n := ⟨0, by omega⟩",
            f"have : Nonempty (Fin n) := ⟨{SOME_POINT}⟩",
            "have : Nonempty (Count n) := ⟨1, by omega⟩",
        ]
        for assumption, m in counts.items():
            points = ", ".join(f"⟨{place}, by omega⟩" for place in range(m))
            formula = notation.text(self.hypotheses[assumption])
            lines.append(
                f"have {self._name(assumption)} : {formula} := ⟨{points}, by simp only [Fin.mk.injEq]; omega⟩"
            )
        steps = walk(self.theorem)
        body = list(map(self._line, steps))
        # A name can stand for anything if the proof never uses why it was chosen.
        chosen = {
            x for step in steps if step.derivation.rule is Rule.CHOICE for x in step.derivation.arguments[1]
        }
        unchosen = {x: name for x, name in notation.names.items() if x not in chosen}
        lines += [
            f"have {name} : {notation.type(x.sort)} := Classical.ofNonempty" for x, name in unchosen.items()
        ]
        lines += [_any_value(key, x) for key, x in notation.parameters.items() if key not in parameters]
        lines += [*body, f"exact {self._use(self.theorem)}"]
        lemmas = (*notation.definitions[shared:], *self.steps.lemmas)
        return Development(
            ("Rules",), tuple(notation.definitions[:shared]), statement, lemmas, "\n".join(lines)
        )

    def _name(self, thing: Theorem | Assumption) -> str:
        if thing not in self.names:
            self.names[thing] = self.notation.fresh("fact" if isinstance(thing, Theorem) else "given")
        return self.names[thing]

    def _supposed(self, step: Theorem) -> list[str]:
        return [self._name(a) for a in step.assumes if a.formula is not None and a not in self.hypotheses]

    def _use(self, step: Theorem) -> str:
        """A step under suppositions is a function of their proofs."""
        return " ".join([self._name(step), *self._supposed(step)])

    def _line(self, step: Theorem) -> str:
        rule, arguments = step.derivation.rule, step.derivation.arguments
        if rule is Rule.CHOICE:
            quantified, fresh = arguments
            chooser = self.steps.chooser(quantified.op is Op.FORALL, len(fresh))
            names = ", ".join([*map(self.notation.name, fresh), self._name(step)])
            return f"obtain ⟨{names}⟩ := {chooser} ({self.notation.text(quantified)}) rfl"
        formula, supposed = self.notation.text(step.formula), self._supposed(step)
        head = " ".join([self._name(step), *(f"({name} : {name}_says)" for name in supposed)])
        line = f"have {head} : {formula} :=\n{indented(self._proof(step))}"
        return (
            f"let {supposed[0]}_says : Prop := {formula}\n{line}"
            if rule is Rule.ASSUME and supposed
            else line
        )

    def _proof(self, step: Theorem) -> str:
        premises = step.derivation.premises
        match step.derivation.rule:
            case Rule.ASSUME:
                return self._name(step.assumes[0])
            case Rule.DISCHARGE:
                return function([self._name(premises[0].assumes[0])], self._use(premises[1]))
            case Rule.DETACH:
                return applied(self._use(premises[0]), self._use(premises[1]))
            case Rule.INSTANTIATION:
                return self._instantiation(step)
            case Rule.FOLLOWS:
                given = [(premise.formula, self._use(premise)) for premise in premises]
                return "by\n" + indented(self.steps.proof(step.formula, given))
        return principle(step, self.notation)

    def _instantiation(self, step: Theorem) -> str:
        """Where the kernel asks that a number be positive, that guard makes it a `Positive`."""
        quantified, terms = step.derivation.arguments
        body, guarded = quantified.args[0], step.formula.args[quantified.op is Op.FORALL]
        if quantified.op is Op.FORALL:
            guards = guarded.args[0].args if _depth(guarded, Op.IMPLIES) > _depth(body, Op.IMPLIES) else ()
        else:
            guards = guarded.args[: max(0, _conjuncts(guarded) - _conjuncts(body))]
        proofs = {structure(guard): f"guard{place}" for place, guard in enumerate(guards)}
        values = [self._value(x, term, proofs) for x, term in zip(quantified.value, terms)]
        names = [f"guard{place}" for place in range(len(guards))]
        if quantified.op is Op.FORALL:
            return function(["all", *([pattern(names)] if names else [])], applied("all", *values))
        return function([pattern([*names, "it"])], f"⟨{', '.join(values)}, it⟩")

    def _value(self, variable: Term, term: Term, guards: dict[object, str]) -> str:
        if term.op is Op.VAR and term.sort is variable.sort:
            return self.notation.name(term)
        text = self.notation.text(term)
        if variable.sort is Sort.POSITIVE:
            guard = guards.get(structure(Term(Op.LT, Sort.TRUTH, (Term(Op.CONST, Sort.REAL, value=0), term))))
            proof = guard or self.steps.lemma(
                "positive", f"{{K : Type}} [OrderedField K] : 0 < {text} := by grind only"
            )
            return f"⟨{text}, {proof}⟩"
        if variable.sort in NUMBERS and variable.sort is not Sort.REAL:
            raise NotExportable(f"it takes {term} as a number of clusters")
        return text


def _depth(formula: Term, op: Op) -> int:
    return 1 + _depth(formula.args[-1], op) if formula.op is op else 0


def _conjuncts(formula: Term) -> int:
    return len(formula.args) if formula.op is Op.AND else 1


def _ranked(key: object) -> tuple[Sort, ...]:
    return key[1] if isinstance(key, tuple) and key[0] is Op.RANK else ()


def _any_value(key: object, parameter: TheoremParameter) -> str:
    """A parameter that only the proof speaks of."""
    if not (sorts := _ranked(key)):
        return f"have {parameter.name} : {parameter.type} := Classical.ofNonempty"
    lemma = (
        "pair_rank_exists (K := K) n"
        if sorts[1:]
        else f"rank_exists (K := K) ({parameter.type.split(' → ')[0]})"
    )
    return f"obtain ⟨{parameter.name}, {untied(parameter.name)}⟩ := {lemma}"
