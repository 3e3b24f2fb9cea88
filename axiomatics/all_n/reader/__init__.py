"""The reader, which turns a candidate's Python into a formula, or refuses it with the line that stops it.

It runs the syntax tree on formulas in place of values. A loop is read once, for a general element. The
formula equals what the code returns wherever the code returns, in exact arithmetic.
"""

import sys
from dataclasses import dataclass

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.scalars import numeric
from axiomatics.all_n.reader.statements import StatementReader
from axiomatics.all_n.reader.values import (
    FLOAT,
    INT,
    NUMPY_INT,
    Content,
    Family,
    Fixed,
    Grid,
    NotUnderstood,
    PyType,
    Typed,
    Value,
    sequence,
)
from axiomatics.core.candidates import Candidate
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.forms import Form
from axiomatics.derivations.directions import Situation, Tracking
from axiomatics.derivations.formula import CLUSTERS, DIMENSION, Formula, Head, N
from axiomatics.derivations.steps import Rejected


@dataclass(frozen=True)
class Reading:
    formula: Formula
    #: A list that is empty only where the code does not raise.
    faults: Formula
    #: Where each formula was first the value of an expression, as "line 12" or "line 3 of terms.py".
    places: dict[Formula, str]
    #: The variable that each formula was first assigned to.
    names: dict[Formula, str]


def read(candidate: Candidate) -> Reading:
    """Raises NoGeneralProof if any part of the code is not understood."""
    if not candidate.has_source:
        raise NoGeneralProof("it is not a Python function, so there is no source to read")
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
    m = StatementReader()
    try:
        m.non_trivial = candidate.kind.reads_distances
        sides = (None, None) if candidate.kind.reads_distances else "ab"
        m.inputs = [_input(m, form, side) for form, side in zip(candidate.takes, sides)]
        chosen = {name: m.lift(x) for name, x in candidate.chosen.items()}
        result = m.peek(m.call(Fixed(candidate.function), m.inputs, chosen))
        formula = _score(result) if candidate.kind.scores else _partition(result)
        if formula.free:
            raise NotUnderstood("may depend on an element of np.empty that was never set")
        if m.roots and not (m.non_trivial and _never(b.join(*dict.fromkeys(m.roots)))):
            m.place = ""
            raise NotUnderstood("takes a root with ** of what may be negative, and so complex. Try np.sqrt")
    except NotUnderstood as reason:
        raise NoGeneralProof(f"{m.place or 'the code'} {reason}") from None
    except RecursionError:
        raise NoGeneralProof(f"{m.place or 'the code'} is nested too deeply") from None
    faults = b.join(*dict.fromkeys(m.faults))
    return Reading(formula, faults, m.places, m.names)


def _never(occasions: Formula) -> bool:
    try:
        return Tracking({}).infer(occasions, Situation()).claim.element is None
    except Rejected:
        return False


def _input(m: StatementReader, form: Form, side: str | None) -> Value:
    match form:
        case Form.DISTANCES:
            return m.new(Grid((N, N), b.distance, FLOAT))
        case Form.POINTS:
            return m.new(Grid((N, DIMENSION), lambda i, axis: Formula(Head.COORDINATE, i, axis), FLOAT))
        case Form.LABELS:
            return m.new(Grid((N,), lambda i: b.label(i, side), NUMPY_INT))
        case Form.CLUSTERS:
            return m.new(sequence(b.mapped(CLUSTERS, b.members), PyType(Family.LIST, (INT,), given=True)))
    raise NotUnderstood(f"is given {form}")


def _score(result: Content) -> Formula:
    if not result.type.scalar:
        raise NotUnderstood(f"returns a {result.type.family}, and not a number")
    return numeric(Typed(result.formula, result.type)).formula


def _partition(result: Content) -> Formula:
    if result.type.scalar or result.type.family in (Family.DICT, Family.GROUPS) or result.type.ndim > 1:
        raise NotUnderstood(f"returns a {result.type.family}, and not a partition")
    return result.formula
