"""The reader against Python, NumPy and SciPy themselves: each snippet is read, and is also run."""

import linecache
import math
import textwrap
import warnings
from random import Random

import numpy as np
import pytest

from axiomatics.all_n import reader
from axiomatics.all_n.reader import building, library
from axiomatics.all_n.reader.library.table import RULES, STAND_INS
from axiomatics.all_n.reader.statements import StatementReader
from axiomatics.all_n.reader.values import Family, Fixed, NotUnderstood
from axiomatics.core.forms import Form
from axiomatics.derivations.evaluation import NoValue, Unsettled, Valuation
from tests.candidates.formulas import random_partition
from tests.candidates.snippets import FOLLOWED, HEADER, REFUSED

FORMS = (Form.DISTANCES, Form.POINTS, Form.LABELS, Form.CLUSTERS)


def function_of(snippet):
    """Its last line is what it returns."""
    *statements, result = textwrap.dedent(snippet).strip().splitlines()
    body = textwrap.indent("\n".join(["n = len(d)", *statements, f"return {result}"]), "    ")
    source, name = f"{HEADER}\ndef snippet(d, X, labels, clusters):\n{body}\n", f"<snippet {hash(snippet)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), namespace := {"__name__": "snippets"})
    return namespace["snippet"]


def reading_of(function):
    m = StatementReader()
    content = m.peek(m.call(Fixed(function), [reader._input(m, form, None) for form in FORMS]))
    if content.formula.free:
        raise NotUnderstood("keeps an element of np.empty")
    return content, building.join(*m.faults)


def inputs(random, n):
    """Points on a line give ties, which no rounding can break."""
    dim = 1 + (n % 2 == 0 and random.random() < 0.7)
    X = np.array([random.sample(range(2 * n if dim == 1 else 4096), n) for _ in range(dim)], dtype=float).T
    return np.linalg.norm(X[:, None] - X, axis=2), X, random_partition(random, n)


def agree(found, real, kind):
    if real is None or found is None:
        return real is found and kind.optional
    if kind.family is Family.ARRAY:
        nested, *shape = found if kind.ndim > 1 else (found, len(found))
        exact_type = {Family.INT: "i", Family.BOOL: "b"}.get(kind.parts[0].family)
        fits = real.shape == tuple(shape) and (not real.size or exact_type in (None, real.dtype.kind))
        return fits and np.allclose(np.array(nested, float).reshape(shape), real, equal_nan=True)
    if kind.scalar:
        return math.isclose(found, real, abs_tol=1e-7) or (math.isnan(found) and math.isnan(real))
    kinds = kind.parts if kind.family is Family.RECORD else kind.parts * len(found)
    return len(found) == len(real := list(real)) and all(map(agree, found, real, kinds))


@pytest.mark.parametrize(
    "snippet", FOLLOWED, ids=lambda text: text.split("\n")[-1 - ("\n" in text)].strip()[:40]
)
def test_the_formula_is_what_python_computes(snippet):
    function, random, compared = function_of(snippet), Random(0), 0
    content, faults = reading_of(function)
    for n in (3, 4, 4, 5, 6, 7):
        d, X, partition = inputs(random, n)
        valuation = Valuation(d.tolist(), partition, X.tolist())
        try:
            with warnings.catch_warnings(action="ignore"):
                real = function(d.copy(), X.copy(), np.array(partition.labels), partition.clusters)
        except (ArithmeticError, LookupError, ValueError, TypeError, AssertionError):
            with pytest.raises((NoValue, IndexError, AssertionError)):
                assert not valuation.value(faults)
            continue
        try:
            assert agree(found := valuation.value(content.formula), real, content.type), (found, real)
            compared += 1
        except Unsettled:
            pass
    assert compared


@pytest.mark.parametrize("snippet", REFUSED, ids=lambda text: text.strip().split("\n")[0][:40])
def test_what_is_not_understood_is_refused(snippet):
    with pytest.raises(NotUnderstood):
        reading_of(function_of(snippet))


@pytest.mark.slow
def test_every_function_in_the_table_has_a_snippet(monkeypatch):
    used = set()

    class Recording(dict):
        def __getitem__(self, name):
            used.add(name)
            return super().__getitem__(name)

        def get(self, name):
            return self[name] if name in self else None  # noqa: SIM401

    monkeypatch.setattr(library, "RULES", Recording(RULES))
    monkeypatch.setattr(library, "STAND_INS", Recording(STAND_INS))
    for snippet in FOLLOWED:
        reading_of(function_of(snippet))
    assert sorted(name for name in {*RULES, *STAND_INS} - used if "not_followed" not in name) == []
