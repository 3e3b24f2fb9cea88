"""A proof in progress, with the steps that take a fact from sympy, `check` or a replay."""

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.terms import Op, Sort, Term, expect
from axiomatics.core.candidates import Candidate
from axiomatics.core.errors import InputError
from axiomatics.kernel.proof_terms import all_of
from axiomatics.kernel.rules import Source, Theorem
from axiomatics.logic import evidence
from axiomatics.logic.constructions import Constructions
from axiomatics.logic.deduction import calling_line
from axiomatics.logic.references import named_axiom, named_candidate


def with_nonzero_divisors(claim: Term) -> Term:
    """A "for all" claim on condition that its divisors are not zero, which is what `algebra` proves of it."""
    return _simplified(claim)[0]


def _simplified(claim: Term) -> tuple[Term, bool]:
    from axiomatics.logic.algebra import simplify

    if expect(claim, Sort.TRUTH).op is not Op.FORALL:
        raise InputError("algebra takes a claim that begins with forall. Use have for any other.")
    return simplify(claim)


class Proof(Constructions):
    """A proof in progress, about n points (any number if None) and one domain of distance functions."""

    def algebra(self, claim: Term, why: str = "") -> Theorem:
        """A closed "for all" about numbers, where no divisor is zero: by sympy, or else by the solver."""
        self._watch(self.steps, calling_line())
        fact, shown = _simplified(claim)
        if shown:
            text = self.notation.explained(fact)
            return self._record("By sympy", self.kernel.outside(Source.SYMPY, text, fact), why)
        _, tie = self.kernel.choice(fact, [variable.value for variable in fact.value])
        return self._record("By the solver", self._follows(fact, [tie]), why)

    def holds(self, candidate: Candidate | str, *axioms: Axiom | str, why: str = "") -> Theorem:
        """The candidate satisfies these axioms, as `check` proves at this n or for all n."""
        found = named_candidate(candidate)
        if not axioms:
            raise InputError(
                f'say which axioms {found.name} satisfies, as in holds(candidate, "consistency")'
            )
        facts = [self._checked(found, axiom, True) for axiom in axioms]
        return self._record("By check", self._follows(all_of(f.formula for f in facts), facts), why)

    def fails(self, candidate: Candidate | str, axiom: Axiom | str, why: str = "") -> Theorem:
        """The candidate does not satisfy the axiom at this n, as `check` shows."""
        return self._record("By check", self._checked(named_candidate(candidate), axiom, False), why)

    def replay(
        self, candidate: Candidate | str, d: object, partition: object = None, why: str = ""
    ) -> Theorem:
        """What the candidate gives on concrete distances (and a partition, for a measure), run exactly."""
        self._watch(self.steps, calling_line())
        fact, text, notes = evidence.replayed(named_candidate(candidate), d, partition, self.n, self.notation)
        self.notes += (f"{text}: {note}" for note in notes)
        replayed = self.kernel.outside(Source.REPLAY, self.notation.glossed(text, fact), fact)
        return self._record("By replay", replayed, why, text=text)

    def _checked(self, candidate: Candidate, axiom: Axiom | str, holds: bool) -> Theorem:
        axiom = named_axiom(axiom, candidate.kind)
        self._watch(self.steps, calling_line())
        fact, notes = evidence.checked(self.kernel, candidate, axiom, holds, self.notation)
        self.notes += notes
        if self.n is None:
            return self.kernel.detach(fact, self._enough_points(fact.formula.args[0]))
        return fact
