"""What an author says a block's outcome will be, and whether it is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.numbers import exact
from axiomatics.core.verdicts import Verdict

VERDICTS = (*(verdict.value for verdict in Verdict), "possible", "impossible", "replayed", "checked")


@dataclass(frozen=True)
class Claim:
    #: One verdict for the results taken together, or one for each result in order.
    verdicts: tuple[str, ...] = ()
    #: Values in the command's JSON, by paths such as `scores.dunn`.
    values: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, settings: Mapping[str, str]) -> "Claim":
        """Read `expect=refuted` and `expect.count=347`."""
        for name in settings:
            if name != "expect" and not name.startswith("expect."):
                raise unknown_name(
                    "setting", name, ["expect", "details", "figures"], "Write a claim as expect=proved."
                )
        verdicts = tuple(settings["expect"].lower().split(",")) if "expect" in settings else ()
        for verdict in verdicts:
            if verdict not in VERDICTS:
                raise unknown_name("verdict", verdict, VERDICTS)
        return cls(verdicts, {k.removeprefix("expect."): v for k, v in settings.items() if k != "expect"})

    def __bool__(self) -> bool:
        return bool(self.verdicts or self.values)

    def __str__(self) -> str:
        return ", ".join([*self.verdicts, *(f"{path} = {value}" for path, value in self.values.items())])

    def objection(self, verdicts: Sequence[str], data: Mapping[str, Any]) -> str | None:
        """What contradicts the claim, in words, or None if it holds."""
        if self.verdicts and not verdicts:
            raise InputError(
                "this command gives no verdict. Claim a field of its JSON, as in expect.count=10"
            )
        if len(self.verdicts) == 1 and self.verdicts[0] != _overall(verdicts):
            return f"the verdict is {_in_words(verdicts)}"
        if len(self.verdicts) > 1 and self.verdicts != tuple(verdicts):
            return f"the verdicts are {', '.join(verdicts)}"
        for path, claimed in self.values.items():
            if not _agrees(claimed, found := _look_up(data, path)):
                return f"{path} is {found}"
        return None


def _overall(verdicts: Sequence[str]) -> str:
    """The verdict on results taken together, ranked as for the exit status: `proved` needs every one."""
    counted = set(verdicts) - {"not-applicable"} or set(verdicts)
    if len(counted) == 1:
        return counted.pop()
    return next((verdict for verdict in ("error", "refuted", "unknown") if verdict in counted), "mixed")


def _in_words(verdicts: Sequence[str]) -> str:
    counts = [f"{count} {verdict}" for verdict, count in Counter(verdicts).items()]
    return _overall(verdicts) + f" ({', '.join(counts)})" * (len(counts) > 1)


def _look_up(data: Any, path: str) -> Any:
    for key in path.split("."):
        entries = {str(i): item for i, item in enumerate(data)} if isinstance(data, list) else data
        if not isinstance(entries, Mapping) or key not in entries:
            raise unknown_name(
                f"field in expect.{path}:", key, entries if isinstance(entries, Mapping) else ()
            )
        data = entries[key]
    if isinstance(data, list | Mapping):
        raise InputError(f"{path} holds several values. Claim one of them, by its name or its place from 0")
    return data


def _agrees(claimed: str, found: Any) -> bool:
    """A decimal agrees with any number that rounds to it. Anything else must be equal."""
    try:
        number, truth = exact(claimed), exact(found)
    except InputError:
        return claimed.lower() == ("null" if found is None else str(found).lower())
    last_digit = Fraction(10) ** int(Decimal(claimed).as_tuple().exponent) if "." in claimed else 0
    return abs(number - truth) <= last_digit / 2
