"""What the branches taken so far say about the order of expressions."""

from axiomatics.expressions import graph
from axiomatics.expressions.graph import Node


class Facts:
    """Conditions known to hold. Chains of comparisons rule out many branches with no solver."""

    def __init__(self) -> None:
        self.conditions: set[Node] = set()
        self._above: dict[Node, dict[Node, bool]] = {}
        self._reached: dict[Node, dict[Node, bool]] = {}

    def assume(self, condition: Node) -> None:
        self.conditions.add(condition)
        self._reached.clear()
        for fact in graph.conjuncts(condition):
            self.conditions.add(fact)
            if fact.op in ("lt", "le", "eq"):
                x, y = fact.args
                above = self._above.setdefault(x, {})
                above[y] = fact.op == "lt" or above.get(y, False)
                if fact.op == "eq":
                    self._above.setdefault(y, {}).setdefault(x, False)

    def refutes(self, condition: Node) -> bool:
        return condition is graph.FALSE or any(map(self._contradicts, graph.conjuncts(condition)))

    def _contradicts(self, claim: Node) -> bool:
        if claim.op in ("lt", "le", "eq"):
            x, y = claim.args
            strictly = self._reach(y).get(x)
            if strictly or (strictly is not None and claim.op == "lt"):
                return True
            if claim.op != "eq":
                return False
            if self._reach(x).get(y):
                return True
        return graph.negate(claim) in self.conditions

    def _reach(self, start: Node) -> dict[Node, bool]:
        """All that is known to be at least `start`, and whether it is strictly greater."""
        if start not in self._reached:
            reached = self._reached[start] = {start: False}
            stack = [start]
            while stack:
                node = stack.pop()
                for other, strictly in self._above.get(node, {}).items():
                    strictly = strictly or reached[node]
                    if other not in reached or strictly > reached[other]:
                        reached[other] = strictly
                        stack.append(other)
        return self._reached[start]
