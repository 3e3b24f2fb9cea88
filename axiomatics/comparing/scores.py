"""An index's scores at one n, kept by contingency table or else pair by pair."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

from axiomatics.comparing.cases import table_key
from axiomatics.comparing.sampling import relabelled
from axiomatics.core.pairings import Pairing
from axiomatics.core.partitions import Partition
from axiomatics.expressions.exact import Irrational, Unsure
from axiomatics.replay.calls import agree
from axiomatics.replay.comparisons import ComparisonRunner, IndexOracle
from axiomatics.system.budget import Clock

#: So many pairs are remembered, beside the tables.
_MOST_KNOWN = 200_000


class PairScores(IndexOracle):
    """Each pair is run. Equal exact scores are one object, so that cases with equal scores are seen to be."""

    def __init__(self, runner: ComparisonRunner, clock: Clock) -> None:
        super().__init__(runner)
        self.clock = clock
        #: Whether some score was a number, and whether some was not.
        self.defined = self.undefined = False
        self._runs: dict[Hashable, Any] = {}
        self._values: dict[Hashable, Any] = {}

    def _single(self, a: Any, b: Any) -> Any:
        self.clock.check()
        if len(self.known) > _MOST_KNOWN:
            self.known.clear()
        key = self._key(a, b)
        if key not in self._runs:
            self._runs[key] = self._interned(self._first_run(a, b))
        return self._runs[key]

    def _key(self, a: Any, b: Any) -> Hashable:
        return a.labels, b.labels

    def _first_run(self, a: Any, b: Any) -> Any:
        value = super()._single(a, b)
        self.defined, self.undefined = self.defined or value is not None, self.undefined or value is None
        return value

    def _mean(self, a: Any, b: Any) -> Any:
        return self._interned(super()._mean(a, b))

    def _interned(self, value: Any) -> Any:
        key: Hashable = id(value)
        with suppress(Unsure):
            key = (
                frozenset(value.form.items())
                if type(value) is Irrational
                else (getattr(value, "value", value),)
            )
        return self._values.setdefault(key, value)


class NamesMatter(Exception):
    """Two pairs with one contingency table have different scores."""


class TableScores(PairScores):
    """One pair is run for each contingency table. That is right only for an index that ignores names."""

    def __init__(self, runner: ComparisonRunner, clock: Clock) -> None:
        super().__init__(runner, clock)
        self._keys: dict[Hashable, Hashable] = {}
        self._pairs: list[tuple[Partition, Partition]] = []

    def _key(self, a: Any, b: Any) -> Hashable:
        cells = tuple(sorted(zip(a.labels, b.labels)))
        if cells not in self._keys:
            self._keys[cells] = table_key(a, b)
        return self._keys[cells]

    def _first_run(self, a: Any, b: Any) -> Any:
        self._pairs.append((Partition(a.labels), Partition(b.labels)))
        return super()._first_run(a, b)

    def confirm(self, pairs: Iterator[tuple[Partition, ...]]) -> None:
        """Run each pair by itself. Raises NamesMatter if one scores otherwise than its table."""
        for a, b in pairs:
            shared, own = self._single(a, b), self.runner.checked(Pairing(a, b))
            if (own is None) != (shared is None) or not own == shared:
                raise NamesMatter

    def spot_check(self, random: Random) -> None:
        """Run the real function on each table again, with the points and the labels renamed at random."""
        for a, b in self._pairs:
            self.clock.check()
            renaming = random.sample(range(a.n), a.n)
            renamed = [relabelled(side.renamed(renaming), random) for side in (a, b)]
            if not agree(self.runner.as_written(a, b), self.runner.as_written(*renamed)):
                raise NamesMatter
