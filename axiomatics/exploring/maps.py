"""A sweep: the verdict on every set of some axioms, from a few proofs and a few witnesses.

A set of axioms is an integer, with one bit for each.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations

import numpy as np

from axiomatics.axioms.language import Axiom
from axiomatics.core.candidates import Candidate
from axiomatics.core.verdicts import Verdict
from axiomatics.exploring.question import Question
from axiomatics.exploring.refuting import Depth, Refutation
from axiomatics.exploring.running import Gap, Results, Runner, search, solve
from axiomatics.exploring.synthesis import member
from axiomatics.exploring.witnesses import QUICK, Entrant, holds, undecided
from axiomatics.logic.antichain_order import elements

MOST_AXIOMS = 20
#: How many sets the family is asked for at once. A member found for one often serves for others.
BATCH = 4

Axioms = tuple[Axiom, ...]


@dataclass(frozen=True)
class Impossible:
    axioms: Axioms
    #: The axioms of the kernel's proof: these very ones, or some that they imply.
    core: Axioms
    refutation: Refutation
    #: Whether every smaller set is known to be possible.
    minimal: bool


@dataclass(frozen=True)
class Possible:
    axioms: Axioms
    witness: Entrant
    #: Those that `check` did not prove of the witness, and that follow from those it did.
    implied: Axioms
    #: Whether every larger set is known to be impossible.
    maximal: bool


@dataclass(frozen=True)
class Map:
    axioms: Axioms
    question: Question
    implications: tuple[tuple[Axiom, Axiom], ...]
    impossible: tuple[Impossible, ...]
    possible: tuple[Possible, ...]
    #: Every open set contains one of the first, and lies within one of the second.
    least_open: tuple[Axioms, ...]
    greatest_open: tuple[Axioms, ...]
    #: The number of sets with each verdict.
    counts: dict[str, int]


def _set_of(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


def _in_order(sets: Iterable[int]) -> list[int]:
    return sorted(map(int, sets), key=lambda chosen: (chosen.bit_count(), list(elements(chosen))))


class Survey:
    def __init__(self, runner: Runner) -> None:
        self.runner, self.axioms, self.question = runner, runner.axioms, runner.question
        self.places = range(len(self.axioms))
        self.sets = np.arange(1 << len(self.axioms))
        #: For each set, all that it is proved to imply.
        self.closure = self.sets.copy()
        self.implications: list[tuple[int, int]] = []
        self.rows: list[tuple[Entrant, Results]] = []
        self.cores: dict[int, Refutation] = {}
        self._waited_for: set[tuple[Candidate, int]] = set()
        self._members: dict[Hashable, Results] = {}

    def run(self, entrants: Sequence[Entrant]) -> Map:
        self._enter([(entrant, {}) for entrant in entrants])
        self._find_implications()
        # From below: the cheapest attempts come first, since each result settles many other sets.
        glanced: list[int] = []
        asked: list[int] = []
        searched: list[int] = []
        while True:
            if sets := self._weakest(glanced):
                glanced += sets
                self._search(sets, Depth.GLANCE)
            elif gaps := self._slow_checks():
                self._fill(gaps, self.question.timeout)
            elif sets := self._weakest(asked)[:BATCH]:
                asked += sets
                self._solve(sets)
            elif sets := self._weakest(searched):
                searched += sets
                self._search(sets, Depth.FULL)
            elif sets := [x for x in self._greatest_open() if x not in searched]:
                # From above: an open set may yet be impossible together with more axioms.
                searched += sets
                self._search(list(map(self._reduced, sets)), Depth.FULL, minimise=True)
            else:
                return self._map()

    def _enter(self, rows: Sequence[tuple[Entrant, Results]]) -> None:
        seconds = min(QUICK, self.question.timeout)
        self._fill([(x, row, [p for p in self.places if p not in row]) for x, row in rows], seconds)
        self.rows += rows

    def _fill(self, gaps: Sequence[Gap], seconds: float) -> None:
        tasks = [self.runner.examination(x.candidate, places, seconds, False) for x, _, places in gaps]
        for (_, row, _), results in zip(gaps, self.runner.all(tasks)):
            if any(result.verdict is Verdict.ERROR for result in (results or {}).values()):
                row.clear()
            row.update(results or {})

    def _find_implications(self) -> None:
        """A implies B if A and the denial of B are impossible. Most pairs have a candidate against them."""

        def parted(a: int, b: int) -> bool:
            return any(
                holds(row.get(a)) and b in row and row[b].verdict is Verdict.REFUTED for _, row in self.rows
            )

        def premises(a: int, b: int) -> list[Axiom]:
            denied = self.axioms[b]
            return [self.axioms[a], Axiom(f"not-{denied.name}", denied.kind, ~denied.formula, "")]

        pairs = [pair for pair in permutations(self.places, 2) if not parted(*pair)]
        outcomes = self.runner.all(
            [partial(search, premises(*pair), self.question, False, Depth.BRIEF) for pair in pairs]
        )
        self.implications = [pair for pair, x in zip(pairs, outcomes) if isinstance(x, Refutation)]
        for _ in self.places:
            for a, b in self.implications:
                self.closure |= (self.closure >> a & 1) << b

    def _slow_checks(self) -> list[Gap]:
        """The unknown results that could settle an open set, and have not yet had the full time."""
        gaps, still_open = [], self.sets[self._open()]
        for entrant, row in self.rows if self.question.timeout > QUICK else ():
            at_best = self.closure[self._proved(row) | _set_of(undecided(row))]
            useful = np.bitwise_or.reduce(still_open[still_open & ~at_best == 0], initial=0)
            for place in undecided(row):
                if useful >> place & 1 and (entrant.candidate, place) not in self._waited_for:
                    self._waited_for.add((entrant.candidate, place))
                    gaps.append((entrant, row, [place]))
        return gaps

    def _search(self, sets: Sequence[int], depth: Depth, minimise: bool = False) -> None:
        tasks = [partial(search, self._named(chosen), self.question, minimise, depth) for chosen in sets]
        for chosen, outcome in zip(sets, self.runner.all(tasks)):
            if isinstance(outcome, Refutation):
                places = list(elements(chosen))
                self.cores.setdefault(_set_of(places[place] for place in outcome.core), outcome)

    def _solve(self, sets: Sequence[int]) -> None:
        tasks = [partial(solve, self.axioms, list(elements(chosen)), self.question) for chosen in sets]
        new = []
        for solved in self.runner.all(tasks):
            if solved is not None and solved.params is not None:
                row = self._members.setdefault(tuple(solved.params.items()), {})
                new += [(member(solved.params, self.question), row)] * (not row)
                row.update(solved.results)
        self._enter(new)

    def _named(self, chosen: int) -> Axioms:
        return tuple(self.axioms[place] for place in elements(int(chosen)))

    def _proved(self, row: Results) -> int:
        return _set_of(place for place, result in row.items() if holds(result))

    def _possible(self) -> np.ndarray:
        within = [self.sets & ~self.closure[self._proved(row)] == 0 for _, row in self.rows]
        return np.logical_or.reduce(within)

    def _impossible(self) -> np.ndarray:
        flags = np.zeros(len(self.sets), dtype=bool)
        for core in self.cores:
            flags |= self.closure & core == core
        return flags

    def _open(self) -> np.ndarray:
        possible, impossible = self._possible(), self._impossible()
        if (both := possible & impossible).any():
            names = ", ".join(axiom.name for axiom in self._named(self.sets[both][0]))
            raise AssertionError(f"check and the kernel disagree about {names}")
        return ~possible & ~impossible

    def _extremes(self, wanted: np.ndarray, among: np.ndarray, least: bool) -> list[int]:
        """The wanted sets that leave `among` on losing any axiom, or else on gaining any."""
        kept = wanted.copy()
        for place in self.places:
            kept &= ((self.sets >> place & 1) != least) | ~among[self.sets ^ 1 << place]
        return _in_order(self.sets[kept])

    def _weakest(self, tried: Sequence[int]) -> list[int]:
        """The least open sets that were not tried, and that imply no other least open set."""
        least = self._extremes(self._open(), ~self._possible(), True)
        by_strength = {int(self.closure[chosen]): chosen for chosen in least[::-1]}
        weakest = (
            x for own, x in by_strength.items() if not any(y != own and y & own == y for y in by_strength)
        )
        return _in_order(chosen for chosen in weakest if chosen not in tried)

    def _greatest_open(self) -> list[int]:
        return self._extremes(self._open(), ~self._impossible(), False)

    def _reduced(self, chosen: int) -> int:
        """The set without the axioms that the rest of it imply."""
        for place in elements(chosen):
            if self.closure[chosen ^ 1 << place] >> place & 1:
                chosen ^= 1 << place
        return chosen

    def _map(self) -> Map:
        still_open, possible, impossible = self._open(), self._possible(), self._impossible()
        minimal = self._extremes(impossible, ~possible, True)
        maximal = self._extremes(possible, ~impossible, False)

        def theorem(chosen: int) -> Impossible:
            core = (
                chosen
                if chosen in self.cores
                else next(x for x in self.cores if self.closure[chosen] & x == x)
            )
            return Impossible(self._named(chosen), self._named(core), self.cores[core], chosen in minimal)

        def witnessed(chosen: int) -> Possible:
            proved = [
                (x, self._proved(row)) for x, row in self.rows if self.closure[self._proved(row)] == chosen
            ]
            entrant, own = max(proved, key=lambda pair: pair[1].bit_count())
            return Possible(self._named(chosen), entrant, self._named(chosen & ~own), chosen in maximal)

        flags = {"impossible": impossible, "possible": possible, "unknown": still_open}
        return Map(
            self.axioms,
            self.question,
            tuple((self.axioms[a], self.axioms[b]) for a, b in self.implications),
            tuple(map(theorem, self._extremes(impossible, impossible, True))),
            tuple(map(witnessed, self._extremes(possible, possible, False)[::-1])),
            tuple(map(self._named, self._extremes(still_open, ~possible, True))),
            tuple(map(self._named, self._greatest_open())),
            {verdict: int(flag.sum()) for verdict, flag in flags.items()},
        )
