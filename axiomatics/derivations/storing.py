"""Certificates as JSON data. Each part of a formula is listed once, after its own parts."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from axiomatics.core.numbers import exact
from axiomatics.derivations.behaviours import Behaviour
from axiomatics.derivations.checker import Certificate
from axiomatics.derivations.formula import Formula, Head
from axiomatics.derivations.intervals import Interval
from axiomatics.derivations.lemmas import LocalLemma

MOST_PARTS = 50_000
#: The number of parts of each operator that does not take any number of them.
_ARITY = {
    op: arity
    for arity, names in enumerate([
        "number infinity nan none true false bound n k dimension choices",
        "variable bind label abs apply wrap not some get range reverse distinct sort argsort count sum mean "
        "min max argmin argmax quantile",
        "distance coordinate pick partitions add sub mul div power less at-most equal for at rank",
        "if slice fold while",
    ])
    for op in names.split()
}  # fmt: skip
_OPTIONS: dict[Head, Any] = {
    Head.APPLY: ("exp", "log", "tanh", "floor", "round"),
    Head.BOUND: range(1000),
    Head.GET: range(1000),
    **dict.fromkeys((Head.SORT, Head.ARGSORT), ("python", "numpy", "unstable")),
    **dict.fromkeys((Head.MIN, Head.MAX, Head.ARGMIN, Head.ARGMAX), ("first", "last", "nan")),
}


def certificate_json(certificate: Certificate) -> dict[str, Any]:
    places: dict[Formula, int] = {}
    rows: list[list[Any]] = []

    def place(f: Formula) -> int:
        if f not in places:
            value = str(f.value) if isinstance(f.value, Fraction) else f.value
            rows.append([str(f.op), list(map(place, f.args)), *([] if value is None else [value])])
            places[f] = len(places)
        return places[f]

    def hint(key: Formula, given: Any) -> dict[str, Any]:
        if isinstance(given, Behaviour):
            return {"at": place(key), "invariant": _behaviour_json(given)}
        proofs = [[[str(weight), list(factors)] for weight, factors in proof] for proof in given.proofs]
        return {
            "at": place(key),
            "values": list(map(place, given.values)),
            "trend": given.trend,
            "proofs": proofs,
        }

    return {
        "axiom": certificate.axiom,
        "better": certificate.better,
        "total": certificate.total,
        "formula": place(certificate.formula),
        "faults": place(certificate.faults),
        "hints": [hint(*item) for item in certificate.hints.items()],
        "planted_hints": [hint(*item) for item in certificate.planted_hints.items()],
        "parts": rows,
    }


def certificate_from(data: Mapping[str, Any]) -> Certificate:
    """Data of the wrong shape raises ValueError, TypeError or LookupError."""
    if len(data["parts"]) > MOST_PARTS:
        raise ValueError(f"it has more than the limit of {MOST_PARTS:,} parts")
    made: dict[int, Formula] = {}
    for name, args, *rest in data["parts"]:
        op, value = Head(name), rest[0] if rest else None
        if op in (Head.NUMBER, Head.QUANTILE):
            value = exact(value)
        free = op in (Head.NUMBER, Head.VARIABLE) or (op is Head.QUANTILE and 0 <= exact(value) <= 1)
        if len(args) != _ARITY.get(op, len(args)) or not (free or value in _OPTIONS.get(op, [None])):
            raise ValueError(f"part {len(made)} is not a well-formed {op}")
        made[len(made)] = Formula(op, *[made[part] for part in args], value=value)

    def hint(given: Any) -> Any:
        if "invariant" in given:
            return _behaviour(given["invariant"])
        proofs = tuple(tuple((exact(x), tuple(map(int, hs))) for x, hs in proof) for proof in given["proofs"])
        return LocalLemma(tuple(made[part] for part in given["values"]), int(given["trend"]), proofs)

    hints, planted = ({made[x["at"]]: hint(x) for x in data[name]} for name in ("hints", "planted_hints"))
    formula, faults = made[data["formula"]], made[data["faults"]]
    return Certificate(data["axiom"], data["better"], formula, faults, hints, planted, data["total"] is True)


def _behaviour_json(known: Behaviour) -> dict[str, Any]:
    return {
        "span": [[str(x), side] for x, side in known.span],
        "trend": known.trend,
        "undefined": known.undefined,
        "element": known.element and _behaviour_json(known.element),
        "fields": list(map(_behaviour_json, known.fields)),
    }


def _behaviour(data: Any) -> Behaviour:
    (low, above), (high, below) = ((float(x) if "inf" in x else exact(x), side) for x, side in data["span"])
    if above not in (0, 1) or below not in (0, -1) or data["trend"] not in range(8):
        raise ValueError("an invariant is not well formed")
    element, fields = data["element"] and _behaviour(data["element"]), tuple(map(_behaviour, data["fields"]))
    span = Interval((low, above), (high, below))
    return Behaviour(span, int(data["trend"]), bool(data["undefined"]), element or None, fields)
