"""What stays fixed while sets of axioms are explored."""

from dataclasses import dataclass

from axiomatics.axioms.language import DISTANCE, PARTITION, Axiom, Measure, axiom, exists
from axiomatics.axioms.terms import Op, Term, subterms
from axiomatics.core.candidates import Kind


@dataclass(frozen=True)
class Question:
    kind: Kind
    n: int
    #: The number of clusters that `f.k` stands for.
    k: int
    #: Seconds for one call to the solver, or for one axiom of one candidate.
    timeout: float

    @property
    def subject(self) -> str:
        return self.kind.noun

    @property
    def search_limit(self) -> float:
        """Seconds for a whole search, for a proof or in a family."""
        return 3 * self.timeout


def mentions_k(axiom: Axiom) -> bool:
    return axiom.varies_k or any(term.op is Op.K for term in subterms(axiom.formula))


@axiom(of="measures", name="defined-somewhere")
def defined_somewhere(m: Measure) -> Term:
    """Some partition has a score on some distances. `check` accepts no other measure."""
    return exists(DISTANCE, PARTITION, lambda d, p: m.defined(d, p))
