"""Every entry of the table of followed calls, and every operator, beside the real thing.

The value, the type, the shape, what shares memory with an argument, what an argument holds afterwards and
the exception must all be the same. It is tried once on exact numbers, and once with each float as a symbol.
"""

import math
import operator
import warnings
from copy import deepcopy
from fractions import Fraction
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from axiomatics.expressions import exact, graph
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.signs import ANY
from axiomatics.symbolic import paths
from axiomatics.symbolic.arrays import Array, boxed, plain_array
from axiomatics.symbolic.library import (
    listed,
    scipy_calls,
    scipy_statistics,
    standard,
)
from axiomatics.symbolic.library.table import ARGUMENT_TYPES, ENTRIES, real_type
from axiomatics.symbolic.number_types import BITS, NP_FLOAT, members
from axiomatics.symbolic.ordering import LazyList
from axiomatics.symbolic.paths import NotFollowed, SymbolicRun
from axiomatics.symbolic.values import Real, Symbolic, Unwritten

SQUARE = np.array([[0, 1.5, 4], [1.5, 0, 1.5], [4, 1.5, 0]])
NUMBERS = [0, 1, 2, -3, True, 0.0, 0.5, 2.5, -1.5, math.inf, math.nan]
NUMBERS += [np.float64(0), np.float64(2.25), np.float64(-4), np.int64(3), np.int64(0), np.True_, np.False_]
VECTORS = [np.array(x) for x in ([1.5, 0.25, 4.0], [2.0, 2.0, -1.0], [3, 1, 2], [True, False, True])]
VECTORS += [
    np.array([0.0, np.inf, 1.0]),
    np.array([1.0, np.nan, 0.5]),
    np.array([]),
    [0.5, 2, 1.0],
    [2, 0, 2],
]
TABLES = [
    SQUARE,
    SQUARE.T[::-1],
    SQUARE > 1.5,
    np.arange(9).reshape(3, 3),
    SQUARE[:2],
    SQUARE[::2, ::2],
    [[1, 2.5], [0.5, 3]],
]
TABLES += [np.array([[0, 1e-9, 2], [1e-9, 0, np.inf], [2, np.inf, 0]]), np.arange(12.0).reshape(2, 3, 2)]
ARRAYS = [*VECTORS, *VECTORS[:3], *TABLES, SQUARE, SQUARE, *NUMBERS[1::4]]
LISTS = [
    [1.5, 0.25, 4.0],
    [2.0, 2.0, 1.0, 3.0],
    [3, 1, 2],
    [],
    [1, 2.5],
    [np.float64(1), np.float64(3)],
    [2.5],
]
EXAMPLES = {
    "array": ARRAYS,
    "arrays": [[x, y] for x in (*VECTORS[:4], SQUARE) for y in (VECTORS[0], [1, 0, 1], SQUARE)],
    "bound": [None, 1, 1.5, *VECTORS[:3], SQUARE],
    "graph": [*TABLES[:4], TABLES[6], SQUARE * (SQUARE > 1.5), np.triu(SQUARE)],
    "target": [x for x in ARRAYS if isinstance(x, np.ndarray)],
    "mask": [True, VECTORS[3], SQUARE > 1.5, VECTORS[4], [0, 2, 1]],
    "truths": [True, VECTORS[3], SQUARE > 1.5, VECTORS[2]],
    "text": ["", "words", 1],
    "warning": [RuntimeWarning, int],
    "wholes": [
        0,
        2,
        -1,
        7,
        [0, 2],
        [1, 1, 0],
        np.array([2, 0, 1]),
        VECTORS[3],
        np.array([[0], [2], [1]]),
        True,
    ],
    "axis": [None, 0, 1, -1, 0, 1, 2, (0, 1), np.int64(0)],
    "shape": [3, (3, 3), (1, 3), -1, 0, 1, (2,), (3, 1)],
    "count": [0, 1, 2, 3, -1, np.int64(2)],
    "flag": [True, False],
    "dtype": [float, int, bool, None, np.float64, np.int32, "float64", np.float32],
    "number": NUMBERS,
    "constant": [0, 1, 2, 0.25, 50, math.inf],
    "numbers": [*LISTS, [math.inf, 1.0]],
    "data": LISTS,
    "items": [
        *LISTS,
        VECTORS[0],
        [(2.0, 1), (2.0, 0), (0.5, 2)],
        [1.0, math.nan, 0.5],
        [math.inf, 2.0, 1],
        2,
        1.5,
    ],
    "key": [None, None, abs, operator.neg],
    "anything": [*NUMBERS[::3], "0.25", "inf", VECTORS[0], [1, 2], float, (int, np.ndarray), list],
}
CALLS_EACH = 60


class Guided(SymbolicRun):
    """A symbolic run that takes the path of one input."""

    def __init__(self):
        super().__init__(forks=[])
        self.point = Point({})

    def symbol(self, x):
        node = graph.var(1000 + len(self.point.known), ANY)
        self.point.known[node] = x
        return node

    def choose(self, question, guards, keys=(), descending=False):
        [taken] = [number for number, guard in enumerate(guards()) if self.point[guard]]
        return taken


def copied(x, run, constant=False):
    """An argument as the exact copy holds it."""
    if isinstance(x, float):
        value = exact.rational(Fraction(str(x))) if math.isfinite(x) else float(x)
        symbolic = run.symbolic and math.isfinite(x) and not constant
        return Real(run.symbol(value) if symbolic else value, BITS[type(x)])
    if isinstance(x, np.ndarray):
        data = np.empty_like(x, object if x.dtype == float else x.dtype)
        data[...] = boxed([copied(item, run) for item in x.flat], x.shape)
        return Array(data, x.dtype)
    if isinstance(x, list | tuple):
        return type(x)(copied(item, run) for item in x)
    return listed(x) or x if callable(x) else x


def assert_same(found, real, run):
    found = plain_array(found) if type(found) is np.ndarray else found
    if isinstance(found, Symbolic):
        assert type(real) in members(found.types)
        value = run.point[found.value] if isinstance(found.value, graph.Node) else found.value
        assert float(value) == pytest.approx(float(real), rel=1e-9, abs=1e-12, nan_ok=True)
    elif isinstance(found, Array):
        assert (type(real), real.dtype, real.shape) == (np.ndarray, found.dtype, found.shape)
        for x, y in zip(found.data.flat, real.flat):
            assert type(x) is Unwritten or assert_same(x, y, run) is None
    elif isinstance(found, list | tuple | LazyList):
        assert isinstance(real, tuple if isinstance(found, tuple) else list)
        for x, y in zip(found, real, strict=True):
            assert_same(x, y, run)
    elif isinstance(found, scipy_calls.SparseGraph):
        assert_same(found.toarray(), real.toarray(), run)
        assert_same(
            (found.data, found.nonzero(), found.sum(), found.max()),
            (real.data, real.nonzero(), real.sum(), real.max()),
            run,
        )
        assert_same((found.tocoo().row, found.tocoo().col), (real.tocoo().row, real.tocoo().col), run)
    elif isinstance(found, scipy_statistics.Correlation | SimpleNamespace):
        for name in vars(found):
            assert_same(getattr(found, name), getattr(real, name), run)
    elif not isinstance(found, np.errstate):
        assert (type(real_type(found)), real_type(found)) == (type(real), real)


def shares(result, argument):
    x, y = (z.data if isinstance(z, Array) else z for z in (result, argument))
    return isinstance(x, np.ndarray) and isinstance(y, np.ndarray) and np.shares_memory(x, y)


def outcome(function, args, options):
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return function(*args, **options), None
    except Exception as error:
        return None, error


def is_followed(real, stand_in, args, options, symbolic, constants=()):
    """Whether the call gave a value. It fails the test if the two differ."""
    paths.current = run = Guided() if symbolic else SymbolicRun()
    given = list(map(deepcopy, args)), {name: deepcopy(x) for name, x in options.items()}
    own = [copied(x, run, i in constants) for i, x in enumerate(args)]
    named = {name: copied(x, run, name in constants) for name, x in options.items()}
    try:
        found, error = outcome(stand_in, own, named)
        expected, real_error = outcome(real, *given)
        assert type(error) is type(real_error), (error, real_error)
        if error is None:
            assert_same(found, expected, run)
            for x, y in zip([*own, *named.values()], [*given[0], *given[1].values()]):
                assert shares(found, x) == shares(expected, y)
                assert not isinstance(y, np.ndarray) or assert_same(x, y, run) is None
    except NotFollowed:
        return False
    except AssertionError as failure:
        failure.add_note(f"on {args} and {options}")
        raise
    return error is None


def example(parameter, random):
    if parameter.type in EXAMPLES:
        return random.choice(EXAMPLES[parameter.type])
    word = random.choice(parameter.type.split("|"))
    return None if word == "None" else word


def calls(entry, random):
    """Optional arguments are given now and then, by position where those before them are."""
    while True:
        args, options, constants, by_name = [], {}, set(), False
        for p in entry.parameters:
            by_name |= not p.positional or (p.optional and random.random() < 0.6)
            if p.name.endswith("..."):
                args += [example(p, random) for _ in range(random.choice((1, 2, 2, 3)))]
            elif not by_name:
                constants |= {len(args)} if p.type == "constant" else set()
                args.append(example(p, random))
            elif p.name.startswith("_"):
                continue
            elif not p.optional or random.random() < 0.4:
                constants |= {p.name} if p.type == "constant" else set()
                options[p.name] = example(p, random)
        if not entry.name.startswith("the method") or isinstance(args[0], np.ndarray | np.generic):
            yield args, options, constants


def test_the_manual_names_every_call():
    page = (Path(__file__).parents[1] / "docs" / "followed.md").read_text()
    names = {
        entry.name.split()[-1].split(".")[-1] for entry in ENTRIES if "." in entry.name or " " in entry.name
    }
    general = {"nlargest", "nsmallest", "truediv", "simplefilter", "filterwarnings", "warn"}
    assert [name for name in sorted(names - general) if f"{name}`" not in page] == []


def test_every_type_of_argument_has_examples():
    assert EXAMPLES.keys() == ARGUMENT_TYPES.keys()


@pytest.mark.parametrize("entry", [x for x in ENTRIES if x.real is not np.ndarray], ids=repr)
def test_a_listed_call_does_what_the_real_one_does(entry):
    followed = 0
    for number, (args, options, constants) in enumerate(calls(entry, Random(entry.name))):
        followed += is_followed(entry.real, entry, args, options, number % 2, constants)
        if (number >= CALLS_EACH and followed >= 4) or number > 50 * CALLS_EACH:
            break
    assert followed >= 4


BINARY = "add sub mul floordiv mod matmul lt le eq ne gt ge and_ or_ xor iadd isub imul getitem contains"
OPERATORS = {name: (getattr(operator, name),) * 2 for name in BINARY.split()}
OPERATORS |= {"truediv": (operator.truediv, standard.divide), "pow": (operator.pow, standard.power)}


@pytest.mark.parametrize("name", OPERATORS)
def test_a_binary_operator_does_what_the_real_one_does(name):
    random, operands = Random(name), [*NUMBERS, *(x for x in ARRAYS if isinstance(x, np.ndarray))]
    pairs = [random.choices(operands, k=2) for _ in range(300)]
    assert sum(is_followed(*OPERATORS[name], pair, {}, i % 2) for i, pair in enumerate(pairs)) >= 4


@pytest.mark.parametrize("symbolic", [False, True])
@pytest.mark.parametrize(
    "function",
    [
        operator.neg,
        operator.pos,
        operator.invert,
        abs,
        bool,
        int,
        round,
        len,
        list,
        sum,
        math.floor,
        math.ceil,
    ],
)
def test_a_unary_operator_does_what_the_real_one_does(function, symbolic):
    assert sum(is_followed(function, function, [x], {}, symbolic) for x in (*NUMBERS, *ARRAYS)) >= 4


def test_assignment_converts_and_broadcasts_as_numpy_does():
    random, indices = (
        Random(0),
        [*EXAMPLES["wholes"], *EXAMPLES["mask"][:3], slice(1, None), ..., (0, 1), 1.0],
    )
    cases = [
        [random.choice(x) for x in (EXAMPLES["target"], indices, [*NUMBERS, *VECTORS])] for _ in range(600)
    ]
    assert (
        sum(is_followed(operator.setitem, operator.setitem, x, {}, i % 2) for i, x in enumerate(cases)) > 100
    )


@pytest.mark.parametrize("call", [sparse.csgraph.connected_components, sparse.csgraph.minimum_spanning_tree])
def test_a_sparse_graph_keeps_tiny_weights_as_edges(call):
    def through(function, make):
        return lambda matrix: function(make(matrix))

    real, stand_in = through(call, sparse.csr_matrix), through(listed(call), listed(sparse.csr_matrix))
    assert all(
        is_followed(real, stand_in, [x], {}, symbolic)
        for x in (SQUARE, SQUARE * 2.0**-40)
        for symbolic in (0, 1)
    )


def test_equal_numbers_have_one_hash():
    assert [hash(Real(exact.rational(Fraction(x)), NP_FLOAT)) for x in (3, -1, 0.25)] == [
        hash(x) for x in (3, -1, 0.25)
    ]
