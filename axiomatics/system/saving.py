"""Results as JSON. Exact numbers are strings, and matrices are full."""

import json
import math
from collections.abc import Iterable
from fractions import Fraction
from operator import index
from pathlib import Path
from typing import Any

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.errors import InputError
from axiomatics.core.forms import read_forms
from axiomatics.core.numbers import exact
from axiomatics.core.pairings import Labelling, Pairing, Shuffle, Side, contingency_table
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.core.results import ALL, FORMAT, GeneralProof, Result, Sentence, Witness
from axiomatics.core.verdicts import Verdict
from axiomatics.system.files import file_stem, read_text, write_atomically

MOST_BYTES = 50 << 20


def to_json(value: Any) -> Any:
    if isinstance(value, Placement):
        return {"points": to_json(value.points)}
    if isinstance(value, Distances):
        return [[str(x) for x in row] for row in value.matrix]
    if isinstance(value, Partition):
        return value.clusters
    if isinstance(value, Labelling):
        return {"labels": list(value.labels)}
    if isinstance(value, Shuffle):
        return {"sizes": list(value.shape)}
    if isinstance(value, tuple | list):
        return [to_json(item) for item in value]
    return value if value is None or isinstance(value, bool | int | str) else str(value)


def _input_json(d: Distances | None, suffix: str = "") -> dict[str, Any]:
    """Points stand in for their distances, which need not be rational."""
    if isinstance(d, Placement):
        return {f"points{suffix}": to_json(d.points)}
    return {} if d is None else {f"d{suffix}": to_json(d)}


def _input(data: Any, suffix: str = "") -> Distances | None:
    points, d = data.get(f"points{suffix}"), data.get(f"d{suffix}")
    if points is not None and d is not None:
        raise InputError(f"it gives both points{suffix} and d{suffix}")
    return Placement(points) if points is not None else None if d is None else Distances.from_matrix(d)


def _witness_json(witness: Witness) -> dict[str, Any]:
    plain = ("partition", "partition2", "value", "value2", "tie_free", "tolerance", "rows")
    data = _input_json(witness.d) | _input_json(witness.d2, "2")
    data |= {name: to_json(getattr(witness, name)) for name in plain if getattr(witness, name) is not None}
    if not witness.replayable:
        del data["tie_free"]
    if witness.variables:
        data["variables"] = {name: to_json(value) for name, value in witness.variables.items()}
    if witness.rivals:
        data["rivals"] = [{"partition": p.clusters, "value": to_json(x)} for p, x in witness.rivals.items()]
    if pairings := [_pairing_json(call, x) for call, x in witness.calls if isinstance(call, Pairing)]:
        data["calls"] = pairings
    return data


def _pairing_json(call: Pairing, score: Fraction | float | None) -> dict[str, Any]:
    """A score that is irrational, or was computed on floats, is not `exact`."""
    a, b = call
    data = {"a": to_json(a), "b": to_json(b), "value": to_json(score), "exact": not isinstance(score, float)}
    if not (isinstance(a, Shuffle) or isinstance(b, Shuffle)):
        data["contingency_table"] = contingency_table(a, b)
    return data


def _pairing(data: Any) -> tuple[Pairing, Fraction | float | None]:
    a, b = _variable(data["a"]), _variable(data["b"])
    if not all(isinstance(side, Side) for side in (a, b)) or a.n != b.n:
        raise InputError("a call does not compare two partitions of the same points")
    score = None if data["value"] is None else exact(data["value"])
    call = Pairing(a, b), score if score is None or data.get("exact", True) else float(score)
    if "contingency_table" in data and data["contingency_table"] != _pairing_json(*call).get(
        "contingency_table"
    ):
        raise InputError(f"the contingency table of {a} and {b} is not the one given")
    return call


def _sentence_json(sentence: Sentence) -> dict[str, str]:
    return {
        "plain": "".join(x if isinstance(x, str) else x.plain for x in sentence),
        "latex": "".join(x if isinstance(x, str) else f"${x.latex}$" for x in sentence),
    }


def result_json(result: Result, explained: bool = False, certified: bool = False) -> dict[str, Any]:
    optional = {
        "takes": list(map(str, result.takes)),
        "dim": result.dim,
        "better": result.better,
        "tie_free": result.tie_free,
        "where_defined": result.where_defined,
        "data": result.data,
        "data_notes": list(result.data_notes),
        "witness": result.witness and _witness_json(result.witness),
        "reason": result.reason,
        "notes": list(result.notes),
        "examples": [{"partition": p.clusters, **_input_json(d)} for p, d in result.examples.items()],
        "proved_for": list(result.proved_for),
        "formula": explained and [line._asdict() for line in result.formula],
        "proof": explained and result.proof and list(map(_sentence_json, result.proof.sentences)),
        "certificate": certified and result.proof and result.proof.certificate,
    }
    return {
        "candidate": result.candidate,
        "params": {name: to_json(value) for name, value in result.params.items()},
        "axiom": result.axiom,
        "n": result.n,
        "domain": str(result.domain),
        "verdict": str(result.verdict),
        "method": result.method,
        "seconds": round(result.seconds, 3),
        "cases": result.cases,
        **({"total": result.proof.total} if result.proof else {}),
    } | {name: value for name, value in optional.items() if value}


def _variable(data: Any) -> Any:
    if isinstance(data, dict) and "labels" in data:
        return Labelling(tuple(map(index, data["labels"])))
    if isinstance(data, dict):
        return Shuffle(tuple(map(index, data["sizes"]))) if "sizes" in data else _input(data)
    if not isinstance(data, list):
        return exact(data) if isinstance(data, str) else data
    if not isinstance(data[0], list):
        return tuple(map(int, data))
    return Distances.from_matrix(data) if isinstance(data[0][0], str) else Partition.of(data)


def _partition(data: Any) -> Partition:
    return Partition.parse(data) if isinstance(data, str) else Partition.of(data)


_READERS = {
    "rows": lambda names: tuple(map(str, names)),
    "partition": _partition,
    "partition2": _partition,
    "value": exact,
    "value2": exact,
    "tie_free": bool,
    "tolerance": exact,
    "variables": lambda data: {name: _variable(value) for name, value in data.items()},
    "calls": lambda data: list(map(_pairing, data)),
    "rivals": lambda data: {_partition(x["partition"]): x["value"] and exact(x["value"]) for x in data},
}


def _witness(data: Any) -> Witness:
    read: dict[str, Any] = {
        name: _READERS[name](data[name]) for name in _READERS if data.get(name) is not None
    }
    return Witness(_input(data), _input(data, "2"), **read)


def result_from_json(data: Any) -> Result:
    return Result(
        candidate=str(data["candidate"]),
        params=dict(data.get("params", {})),
        axiom=str(data["axiom"]),
        n=ALL if data["n"] == ALL else int(data["n"]),
        domain=Domain(data.get("domain", "positive")),
        verdict=Verdict(data["verdict"]),
        method=str(data.get("method", "")),
        seconds=float(data.get("seconds", 0)),
        witness=_witness(data["witness"]) if "witness" in data else None,
        reason=data.get("reason"),
        notes=tuple(data.get("notes", ())),
        cases=int(data.get("cases", 0)),
        examples={_partition(x["partition"]): d for x in data.get("examples", ()) if (d := _input(x))},
        dim=data.get("dim") and int(data["dim"]),
        better=data.get("better") and str(data["better"]),
        data=data.get("data") and str(data["data"]),
        data_notes=tuple(data.get("data_notes", ())),
        tie_free=data.get("tie_free") is True,
        where_defined=data.get("where_defined") is True,
        takes=read_forms(data["takes"]) if data.get("takes") else (),
        proved_for=tuple(map(int, data.get("proved_for", ()))),
        proof=GeneralProof(data["total"] is True, certificate=data.get("certificate"))
        if "total" in data
        else None,
    )


def _witness_size(data: Any) -> int:
    """Its number of points, by the word of the file or by its longest list."""
    witness = data.get("witness") or {}
    parts = [
        *(witness.get(name) for name in ("d", "d2", "points", "points2")),
        *witness.get("variables", {}).values(),
    ]
    return max([int(data["n"]) if witness else 0, *(len(x) for x in parts if isinstance(x, list))])


def load_results(path: Path, most_points: float = math.inf) -> list[Result]:
    """A witness of more than `most_points` is refused before its numbers are read."""
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over the limit of {MOST_BYTES >> 20} MB")
    text = read_text(path)
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise InputError(f"it has format {document['format']}, and this version reads format {FORMAT}")
        entries = document["results"]
        entries = [*entries, *(x for x in document.get("answers", ()) if "witness" in x and x not in entries)]
        largest = max(map(_witness_size, entries), default=0)
        results = list(map(result_from_json, entries)) if largest <= most_points else []
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except KeyError as error:
        raise InputError(f"{path} is not a file of results: the field {error} is missing") from None
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError) as error:
        raise InputError(f"{path} is not a file of results: {error}") from None
    if largest > most_points:
        raise InputError(f"{path} has a witness of {largest:,} points, over the limit of {most_points:,}")
    if not results:
        raise InputError(f"{path} holds no results")
    return results


def save_results(path: Path, results: Iterable[Result]) -> None:
    def spread(value: Any, indent: str) -> str:
        """One line a field, so that a matrix can be read and a change shows in a diff."""
        if not isinstance(value, dict) or not value:
            return json.dumps(value)
        lines = (f"{indent}  {json.dumps(key)}: {spread(item, indent + '  ')}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"

    body = ", ".join(spread(result_json(result, certified=True), "") for result in results)
    write_atomically(path, f'{{"format": {FORMAT}, "results": [{body}]}}\n')


def file_name(result: Result, params: Iterable[str] = ()) -> str:
    """The name that `--save` gives a result. It includes the values of these parameters."""
    settings = [f"{name}={value}" for name, value in result.params.items() if name in params]
    where = [
        result.domain,
        *([f"dim{result.dim}"] if result.dim else []),
        "all-n" if result.n == ALL else f"n{result.n}",
    ]
    source = [Path(result.data).stem] if result.data else []
    return file_stem("-".join([result.candidate, *settings, result.axiom, *source, *where])) + ".json"
