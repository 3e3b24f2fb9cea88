"""What the quantifiers of a theorem range over, and which terms lie in that range."""

from dataclasses import dataclass
from typing import Any

from axiomatics.axioms.spelling import written
from axiomatics.axioms.terms import NUMBERS, SUBJECTS, Op, Sort, Term, connect, expect
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError
from axiomatics.kernel.proof_terms import FALSE, term_of


@dataclass(frozen=True)
class Setting:
    """What the quantifiers range over: n points (any number if None), and which distance functions."""

    n: int | None = None
    domain: Domain = Domain.POSITIVE

    def __post_init__(self) -> None:
        if self.n is not None and (type(self.n) is not int or self.n < 2):
            raise InputError(f"a proof is about 2 points or more, not {self.n!r}")
        if not isinstance(self.domain, Domain) or self.domain not in (Domain.POSITIVE, Domain.METRIC):
            raise InputError(f"a proof is about positive distances or metrics, not '{self.domain}'")

    def guards(self, term: Term, sort: Sort) -> list[Term]:
        """What must hold for the term to be something that a variable of this sort ranges over."""
        n, zero = self.n, expect(0, Sort.REAL)
        if (term.op is Op.VAR and term.sort is sort) or sort in (Sort.REAL, *SUBJECTS):
            return []
        if sort is Sort.POSITIVE:
            return [] if term.op is Op.CONST and term.value > 0 else [Term(Op.LT, Sort.TRUTH, (zero, term))]
        if sort is Sort.COUNT:
            counts = (term_of(k + 1, sort) for k in range(n or 1))
            return [connect(Op.OR, FALSE, *(Term(Op.EQ, Sort.TRUTH, (term, k)) for k in counts))]
        if term.op is Op.SCALED:
            return self.guards(term.args[0], Sort.POSITIVE) + self.guards(term.args[1], sort)
        if term.op in (Op.OUTPUT, Op.OF, Op.RENAMED):
            return [g for arg in term.args if arg.sort not in NUMBERS for g in self.guards(arg, arg.sort)]
        if (
            term.op is Op.LITERAL
            and term.sort is sort
            and n is not None
            and self._is_given(term.value, sort, n)
        ):
            return []
        among = "metrics" if self.domain is Domain.METRIC else "positive distances"
        raise InputError(f"{written(term)} is not a {sort.value} at n = {n or 'any'}, among {among}")

    def _is_given(self, value: Any, sort: Sort, n: int) -> bool:
        if sort is Sort.POINT:
            return value in range(n)
        if sort is Sort.RENAMING:
            return sorted(value) == list(range(n))
        if sort is Sort.SUBSET:
            return len(value) >= 2 and list(value) == sorted(set(value) & set(range(n)))
        return value.n == n and (sort is Sort.PARTITION or value.lies_in(self.domain))
