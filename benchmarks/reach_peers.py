"""Consistency as a practised user of each general tool would put it.

- z3 gets one formula for each partition, over real distances, with `min`, `max` and sorting as if-then-else
  terms. Where the Python branches, the formula is written by hand.
- CrossHair runs the candidate's own Python on real-valued symbols, with the hypothesis assumed. It has
  proved the claim once it has exhausted the paths. Unaided, it never confirms a claim about floats.
- Hypothesis runs the same Python on exact numbers, draws only valid transformations, and does not shrink.

z3 and CrossHair are told that a measure ignores the points' names, so they get one partition of each shape.
Axiomatics has to establish that itself.
"""

import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from importlib import import_module
from inspect import Signature
from itertools import combinations, permutations, product
from time import monotonic
from typing import Any
from unittest.mock import patch

import z3

import axiomatics
from axiomatics import Candidate, Partition, clustering, partitions
from axiomatics.catalog import CATALOG, measures
from axiomatics.catalog.terms import Clusters, between, k_means_loss, within

Edge = tuple[int, int]


@clustering
def kruskal(d: Any, k: int = 2) -> list[int]:
    """Single linkage as it is usually written."""
    parent, components = list(range(len(d))), len(d)

    def root(i: int) -> int:
        while parent[i] != i:
            i = parent[i]
        return i

    for i, j in sorted(combinations(range(len(d)), 2), key=lambda edge: d[edge]):
        if components > k and root(i) != root(j):
            parent[root(j)] = root(i)
            components -= 1
    return [root(i) for i in range(len(d))]


CANDIDATES = {**CATALOG, "kruskal": kruskal}


class Matrix:
    """Distances without NumPy, which CrossHair cannot see into."""

    def __init__(self, n: int, entry: Callable[[int, int], Any]) -> None:
        self.n, self.edges = n, {edge: entry(*edge) for edge in combinations(range(n), 2)}
        self._entries = {**self.edges, **{(j, i): x for (i, j), x in self.edges.items()}}
        self._entries |= {(i, i): 0 for i in range(n)}

    def __len__(self) -> int:
        return self.n

    def __getitem__(self, edge: Edge) -> Any:
        return self._entries[edge]


def shapes(n: int, largest: int) -> Iterator[list[int]]:
    if n == 0:
        yield []
    for size in range(min(n, largest), 0, -1):
        yield from ([size, *rest] for rest in shapes(n - size, size))


def cases(candidate: Candidate, n: int) -> Iterator[Partition]:
    """A measure's shapes, or each partition that one of these functions can return."""
    if candidate.better is None:
        yield from partitions(n, 2)
        return
    for shape in shapes(n, n - 1):
        if len(shape) < n:
            yield Partition.of([list(range(sum(shape[:c]), sum(shape[: c + 1]))) for c in range(len(shape))])


def valid(d: Matrix, domain: str) -> Iterator[Any]:
    yield from (x > 0 for x in d.edges.values())
    if domain == "metric":
        yield from (d[i, j] <= d[i, k] + d[k, j] for i, j, k in permutations(range(d.n), 3) if i < j)


def transformed(d: Matrix, e: Matrix, p: Partition) -> Iterator[Any]:
    return (e[edge] <= x if p.together(*edge) else e[edge] >= x for edge, x in d.edges.items())


def output(candidate: Candidate, d: Matrix) -> Partition:
    found = candidate.function(d)
    if isinstance(found[0], int):
        found = [[i for i in range(d.n) if found[i] == label] for label in sorted(set(found))]
    return Partition.of(found)


def worse(candidate: Candidate, before: Any, after: Any) -> Any:
    return after < before if candidate.better == "higher" else after > before


def violated(candidate: Candidate, d: Matrix, e: Matrix, p: Partition) -> bool:
    """For a function, p is its output on d."""
    if candidate.better is None:
        return output(candidate, e) != p
    before, after = candidate.function(d, p.clusters), candidate.function(e, p.clusters)
    return before is not None and after is not None and bool(worse(candidate, before, after))


def z3_min(*terms: Any) -> Any:
    return reduce(lambda a, b: z3.If(a <= b, a, b), terms if len(terms) > 1 else terms[0])


def z3_max(*terms: Any) -> Any:
    return reduce(lambda a, b: z3.If(a >= b, a, b), terms if len(terms) > 1 else terms[0])


def z3_sorted(terms: Any) -> list[Any]:
    ranked = list(terms)
    for i, j in combinations(range(len(ranked)), 2):
        ranked[i], ranked[j] = z3_min(ranked[i], ranked[j]), z3_max(ranked[i], ranked[j])
    return ranked


def z3_score(candidate: Candidate, d: Matrix, clusters: Clusters) -> tuple[Any, Any]:
    """The measure, and where it is defined."""
    inside, outside = within(d, clusters), between(d, clusters)
    if candidate.name == "gamma":
        plus = z3.Sum([z3.If(w < b, z3.RealVal(1), 0) for w, b in product(inside, outside)])
        minus = z3.Sum([z3.If(w > b, z3.RealVal(1), 0) for w, b in product(inside, outside)])
        return (plus - minus) / (plus + minus), plus + minus > 0
    if candidate.name == "c-index":
        ranked = z3_sorted(inside + outside)
        least, greatest = sum(ranked[: len(inside)]), sum(ranked[-len(inside) :])
        return (sum(inside) - least) / (greatest - least), least < greatest
    with patch.dict(vars(measures), min=z3_min, max=z3_max, sorted=z3_sorted):
        return candidate.function(d, clusters), z3.BoolVal(True)


def z3_returns(candidate: Candidate, d: Matrix, p: Partition) -> Any:
    """That the function, at k = 2, gives p. Ties go to the earlier edge or partition."""
    if candidate.name in ("single-linkage", "kruskal"):
        # Each cluster is connected by edges that come before every edge between the two.
        crossing = [edge for edge in d.edges if not p.together(*edge)]
        early = Matrix(d.n, lambda *e: z3.And([d[e] <= d[g] if e < g else d[e] < d[g] for g in crossing]))
        cuts = [(c, side) for c in p.clusters for m in range(len(c) // 2) for side in combinations(c, m + 1)]
        return z3.And([z3.Or([early[i, j] for i in side for j in c if j not in side]) for c, side in cuts])

    def loss(q: Partition) -> Any:
        if candidate.name == "min-sum":
            return sum(within(d, q.clusters))
        return k_means_loss(d, q.clusters)

    own = loss(p)
    return z3.And([own < loss(q) if q < p else own <= loss(q) for q in partitions(d.n, 2) if q != p])


def by_z3(candidate: Candidate, n: int, domain: str, budget: float) -> str:
    deadline = monotonic() + budget
    d, e = (Matrix(n, lambda i, j, name=name: z3.Real(f"{name}_{i}_{j}")) for name in "de")
    hypotheses = z3.And(*valid(d, domain), *valid(e, domain))
    for p in cases(candidate, n):
        solver = z3.Solver()
        solver.add(hypotheses, *transformed(d, e, p))
        if candidate.better is None:
            solver.add(z3_returns(candidate, d, p), z3.Not(z3_returns(candidate, e, p)))
        else:
            (before, first), (after, second) = (z3_score(candidate, x, p.clusters) for x in (d, e))
            solver.add(first, second, worse(candidate, before, after))
        solver.set(timeout=max(int(1000 * (deadline - monotonic())), 1))
        if (answer := solver.check()) != z3.unsat:
            return "refuted" if answer == z3.sat else "unknown"
    return "proved"


def by_crosshair(candidate: Candidate, n: int, domain: str, budget: float) -> str:
    from crosshair.core import explore_paths
    from crosshair.libimpl.builtinslib import ModelingDirector, RealBasedSymbolicFloat
    from crosshair.options import DEFAULT_OPTIONS
    from crosshair.statespace import RootNode, VerificationStatus, context_statespace
    from crosshair.tracers import NoTracing

    def path(p: Partition | None) -> None:
        with NoTracing():
            space = context_statespace()
            space.extra(ModelingDirector).global_representations[float] = RealBasedSymbolicFloat
            d, e = (Matrix(n, lambda i, j, x=x: RealBasedSymbolicFloat(f"{x}_{i}_{j}")) for x in "de")
        for hypothesis in (*valid(d, domain), *valid(e, domain)):
            space.add(hypothesis)
        p = p or output(candidate, d)
        for hypothesis in transformed(d, e, p):
            space.add(hypothesis)
        findings.append(violated(candidate, d, e, p))

    def stop(space: Any, _before: Any, _after: Any, _result: Any, error: Any, _stack: Any) -> bool | None:
        if error is not None:
            raise error
        space.is_approximate = False  # The claim is about reals, so they approximate nothing.
        return findings[-1] or None

    deadline = monotonic() + budget
    findings: list[bool] = []
    for p in [None] if candidate.better is None else cases(candidate, n):
        left, root = deadline - monotonic(), RootNode()
        # CrossHair gives the solver half of a path's time.
        options = DEFAULT_OPTIONS.overlay(
            per_condition_timeout=left, per_path_timeout=2 * left, max_uninteresting_iterations=sys.maxsize
        )
        paths = explore_paths(lambda _, p=p: path(p), Signature(), options, root, stop)
        for _ in paths:
            return "refuted"
        if not paths.exhausted or root.child.get_result().verification_status != VerificationStatus.CONFIRMED:
            return "unknown"
    return "proved"


def by_hypothesis(candidate: Candidate, n: int, domain: str, budget: float) -> str:
    from hypothesis import HealthCheck, Phase, given, settings
    from hypothesis import strategies as st

    # Distances within a factor of two of each other always form a metric, so no draw is wasted.
    low, high = (500 if domain == "metric" else 1), 1000
    deadline = monotonic() + budget

    class Ended(KeyboardInterrupt):
        """The one kind of exception that Hypothesis does not try to reproduce."""

    @settings(
        max_examples=sys.maxsize,
        deadline=None,
        database=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.data())
    def search(data: st.DataObject) -> None:
        if monotonic() > deadline:
            raise Ended("unknown")
        d = Matrix(n, lambda *_: Fraction(data.draw(st.integers(low, high))))
        if candidate.better is None:
            p = output(candidate, d)
        else:
            k = data.draw(st.integers(2, n - 1))
            labels = [*range(k), *(data.draw(st.integers(0, k - 1)) for _ in range(n - k))]
            p = Partition.of([[i for i in range(n) if labels[i] == c] for c in range(k)])

        def changed(*edge: int) -> Fraction:
            ends = (low, int(d[edge])) if p.together(*edge) else (int(d[edge]), high)
            return Fraction(data.draw(st.just(d[edge]) | st.integers(*ends)))

        if violated(candidate, d, Matrix(n, changed), p):
            raise Ended("refuted")

    try:
        search()
    except Ended as end:
        return str(end)
    return "unknown"


def by_axiomatics(candidate: Candidate, n: int, domain: str, budget: float) -> str:
    # Shrinking may use all the time it is given, and the answer must still arrive within the budget.
    timeout = max(budget - 1, budget / 2)
    [result] = axiomatics.check(candidate, "consistency", n, domain=domain, timeout=timeout, jobs=1)
    return result.verdict


def prepare(tool: str) -> Callable[[Candidate, int, str, float], str]:
    """The tool's way of deciding, with its imports done."""
    module, decide = {
        "axiomatics": ("axiomatics.checking.api", by_axiomatics),
        "z3": ("z3", by_z3),
        "crosshair": ("crosshair.core_and_libs", by_crosshair),
        "hypothesis": ("hypothesis.strategies", by_hypothesis),
    }[tool]
    import_module(module)
    return decide
