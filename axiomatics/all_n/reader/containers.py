"""Python's lists, tuples, sets and dictionaries, and the operators on values of any type."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from axiomatics.all_n.reader import arrays, scalars
from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.arrays import Cut
from axiomatics.all_n.reader.machine import Machine, same
from axiomatics.all_n.reader.scalars import Operator
from axiomatics.all_n.reader.values import (
    BOOL,
    INT,
    NO_VALUE,
    NOTHING,
    NUMPY_BOOL,
    Content,
    Family,
    Fixed,
    Grid,
    Mutable,
    NotUnderstood,
    Pack,
    PyType,
    Spoilt,
    Typed,
    Value,
    constant,
    sequence,
    union,
)
from axiomatics.derivations.formula import CLUSTERS_OF, EMPTY, FALSE, NONE, TRUE, ZERO, Formula, Head

MAPPINGS = (Family.DICT, Family.GROUPS)
_INDEXED = (Family.LIST, Family.TUPLE, Family.RANGE)


def family(m: Machine, value: Value) -> Family | None:
    if isinstance(value, Fixed | Pack):
        return None if isinstance(value, Fixed) else Family.RECORD
    return m.peek(value).type.family


def scalar(m: Machine, value: Value) -> Typed:
    content = m.content(value)
    if not content.type.scalar:
        raise NotUnderstood(f"uses a {content.type.family} as a number")
    return Typed(content.formula, content.type)


def whole(m: Machine, value: Value) -> Formula:
    x = scalar(m, value)
    if x.type.family not in (Family.INT, Family.NOTHING):
        raise NotUnderstood(f"uses a {x.type.family} where a whole number is needed")
    return x.formula


def items(m: Machine, value: Value, in_any_order: bool = False) -> Typed:
    """The list of what a loop over the value would meet. An iterator is used up."""
    content = m.content(value)
    match content.type.family:
        case Family.RECORD:
            content = arrays.as_list(content)
        case Family.ARRAY if content.type.ndim > 1:
            grid = Grid.of(m.shared(value))  # The rows are views.
            rows = b.mapped(
                b.upto(grid.shape[0]),
                lambda p: Grid(grid.shape[1:], partial(grid.cell, p), grid.element).formula,
            )
            return sequence(rows, replace(grid.type, ndim=len(grid.shape) - 1))
        case Family.DICT | Family.GROUPS:
            return sequence(keys(content), content.element)
        case Family.COUNTER:
            return sequence(b.distinct(content.formula), content.element)
        case Family.ITERATOR:
            assert isinstance(value, Mutable)
            m.memory[value] = Spoilt("goes through an iterator twice")
        case Family.SET if not in_any_order and content.formula not in CLUSTERS_OF.values():
            # CPython keeps 0..k-1 in order, as each lies at its own place in the table.
            raise NotUnderstood("goes through a set, whose order is not defined")
        case Family.ARRAY | Family.SET | Family.VIEW | Family.LIST | Family.TUPLE | Family.RANGE:
            pass
        case other:
            raise NotUnderstood(f"loops over a {other}")
    return sequence(content.formula, content.element)


def length(m: Machine, value: Value) -> Formula:
    if isinstance(value, Pack):
        return b.number(len(value.items))
    content = m.content(value) if m.peek(value).type.optional else m.peek(value)
    if content.type.family is Family.COUNTER:
        return b.count(b.as_set(content.formula))
    if content.type.family in (Family.ARRAY, Family.RECORD):
        return Grid.of(content).shape[0] if content.type.ndim else b.number(len(content.type.parts))
    if content.type.family not in (*_INDEXED, *MAPPINGS, Family.SET, Family.VIEW):
        raise NotUnderstood(f"takes the length of a {content.type.family}")
    return b.count(keys(content) if content.type.family in MAPPINGS else content.formula)


def unpacked(m: Machine, value: Value, size: int | None = None) -> tuple[Value, ...]:
    """The parts of a value that must have so many, or by default a number that is plain to see."""
    if not isinstance(value, Pack) and family(m, value) is Family.RECORD:
        value = m.new(m.content(value))
    if isinstance(value, Pack):
        if size not in (None, len(value.items)):
            raise NotUnderstood(f"unpacks {len(value.items)} values into {size}")
        return value.items
    found = items(m, value)
    if size is None and found.formula.op is not Head.LIST:
        raise NotUnderstood("spreads a list of unknown length over arguments")
    size = len(found.formula.args) if size is None else size
    arrays.require_equal(m, b.count(found.formula), b.number(size))
    return tuple(m.part(b.at(found.formula, b.number(p)), found.element) for p in range(size))


def truth(m: Machine, value: Value) -> Formula:
    if isinstance(value, Pack) or (isinstance(value, Fixed) and isinstance(value.object, str)):
        return b.truth(bool(value.items if isinstance(value, Pack) else value.object))
    content = m.peek(value)
    present = b.negate(is_none(m, value))
    if content.type.scalar:
        return b.both(present, scalars.nonzero(Typed(content.formula, content.type)))
    if content.type.family is Family.RECORD:
        return b.both(present, b.truth(bool(content.type.parts)))
    if content.type.family not in (*_INDEXED, *MAPPINGS, Family.SET, Family.VIEW):
        raise NotUnderstood(f"uses a {content.type.family} as a condition")
    return b.both(present, b.some(content.formula))


def is_none(m: Machine, value: Value) -> Formula:
    if isinstance(value, Fixed | Pack) or not (content := m.peek(value)).type.optional:
        return FALSE
    return b.compare(Head.EQUAL, content.formula, NONE)


# Dictionaries


def keys(mapping: Content) -> Formula:
    return b.distinct(b.mapped(mapping.formula, lambda entry: b.get(entry, 0)))


def mapping_of(m: Machine, pairs: Typed, of_lists: bool = False) -> Mutable:
    """A dictionary of these keys and values. With `of_lists`, each value is a new empty list."""
    kinds = (
        pairs.element.parts
        if pairs.element.family is Family.RECORD
        else (NOTHING,) * 2 * (pairs.formula is EMPTY)
    )
    if len(kinds) != 2 or not hashable(kinds[0]) or pairs.element.optional:
        raise NotUnderstood("makes a dictionary whose keys are not whole numbers")
    kind = (
        PyType(Family.GROUPS, (kinds[0], PyType(Family.LIST, (NOTHING,))))
        if of_lists
        else PyType(Family.DICT, kinds)
    )
    return Mutable(Typed(pairs.formula, kind), owns=of_lists or pairs.formula is EMPTY)


def key_of(m: Machine, value: Value, like: PyType) -> Content:
    key = m.shared(value)
    if not hashable(union(key.type, like)):
        raise NotUnderstood("uses a key that is not a whole number or a tuple of them")
    return key


def hashable(kind: PyType) -> bool:
    return (
        kind.discrete
        and kind.family is not Family.LIST
        and not kind.optional
        and all(map(hashable, kind.parts))
    )


def occurrences(found: Formula, x: Formula) -> Formula:
    return b.count(b.keep(found, lambda y: b.compare(Head.EQUAL, y, x)))


def entries(mapping: Content, key: Formula) -> Formula:
    """The values that were given for the key."""

    def matching(entry: Formula) -> Formula:
        return b.choose(b.compare(Head.EQUAL, b.get(entry, 0), key), b.listed(b.get(entry, 1)), EMPTY)

    return b.each(mapping.formula, matching)


def looked_up(mapping: Content, key: Formula) -> Formula:
    found = entries(mapping, key)
    return b.each(found, lambda x: x) if mapping.type.family is Family.GROUPS else b.at(found, b.number(-1))


def enter(m: Machine, target: Value, key: Value, value: Content, kind: Family = Family.DICT) -> None:
    old = m.peek(target)
    name = key_of(m, key, old.element)
    if old.type.optional or (
        old.type.family is not kind and (old.element.family, kind) != (Family.NOTHING, Family.GROUPS)
    ):
        raise NotUnderstood("both sets the values of a dictionary and appends to them")
    log = b.join(old.formula, b.listed(b.tupled(name.formula, value.formula)))
    m.change(target, Typed(log, PyType(kind, tuple(map(union, old.type.parts, (name.type, value.type))))))


# Subscripts


def subscript(m: Machine, container: Value, index: Value) -> Value:
    if isinstance(container, Fixed):
        if type(container.object) is dict and constant(index) in container.object:
            return m.lift(container.object[constant(index)])
        raise NotUnderstood("looks something up in an object that is not followed")
    kind, cut = family(m, container), index.object if isinstance(index, Fixed) else None
    if kind is Family.ARRAY:
        return arrays.subscript(m, container, index)
    if kind is Family.RECORD:
        parts = unpacked(m, container)
        if isinstance(cut, Cut) and all(end.op in (Head.NONE, Head.NUMBER) for end in (cut.start, cut.stop)):
            start, stop = (None if end is NONE else int(end.value) for end in (cut.start, cut.stop))
            return Pack(parts[start : stop : -1 if cut.backwards else 1])
        if not cut and (p := whole(m, index)).op is Head.NUMBER and -len(parts) <= p.value < len(parts):
            return parts[int(p.value)]
    content = arrays.as_list(m.content(container)) if kind is Family.RECORD else m.content(container)
    if kind is Family.COUNTER:
        return Typed(occurrences(content.formula, key_of(m, index, content.element).formula), INT)
    if kind in MAPPINGS:
        key = key_of(m, index, content.element).formula
        if kind is Family.GROUPS and not m.shows(b.some(entries(content, key))):
            raise NotUnderstood("reads a key of a dictionary of lists that it may lack")
        m.raises_if(b.negate(b.some(entries(content, key))))
        return m.part(looked_up(content, key), content.type.parts[1])
    if content.type.family not in _INDEXED:
        raise NotUnderstood(f"indexes a {kind}")
    if isinstance(cut, Cut):
        return m.new(sequence(cut.of(content.formula), content.element, content.type.family))
    m.raises_if(arrays.outside(p := whole(m, index), b.count(content.formula)))
    return m.part(b.at(content.formula, p), content.element)


def with_item(m: Machine, old: Content, index: Value, item: Callable[[Typed], Content]) -> Typed:
    """The list with one element made anew from the old one."""
    if old.type.family is not Family.LIST or old.type.optional:
        raise NotUnderstood(f"assigns to an element of a {old.type.family}")
    size, p = b.count(old.formula), whole(m, index)
    m.raises_if(arrays.outside(p, size))
    kind = union(old.element, item(Typed(b.at(old.formula, p), old.element)).type)
    faults = len(m.faults)

    def element(q: Formula) -> Formula:
        here, hit = b.at(old.formula, q), b.compare(Head.EQUAL, q, arrays.position(p, size))
        return b.choose(hit, item(Typed(here, old.element)).formula, here)

    changed = sequence(b.mapped(b.upto(size), element), kind)
    del m.faults[faults:]  # They were noted for the element that does change.
    return changed


def set_item(m: Machine, container: Value, index: Value, value: Value) -> None:
    if family(m, container) is Family.ARRAY:
        arrays.assign(m, container, index, value)
    elif family(m, container) in MAPPINGS:
        enter(m, container, index, m.shared(value))
    else:
        new = m.shared(value)
        m.change(container, with_item(m, m.content(container), index, lambda _: new))


def extended(old: Content, more: Content) -> Typed:
    if old.type.family is not Family.LIST:
        raise NotUnderstood(f"appends to a {old.type.family}")
    return sequence(b.join(old.formula, more.formula), union(old.element, more.element))


# Operators


def note_faults(m: Machine, op: Operator, left: Value, right: Value) -> None:
    """Python raises on a zero divisor and leaves the reals for some powers. NumPy raises on 2 ** -1."""
    x, y = m.peek(left), m.peek(right)
    numbers = x.type.scalar and y.type.scalar
    if op in (ast.Div, ast.FloorDiv, ast.Mod) and numbers:
        m.raises_if(b.negate(scalars.nonzero(Typed(y.formula, y.type))))
    elif op is ast.Pow and not (y.type.scalar and b.natural(y.formula)):
        floats = any(Family.FLOAT in (z.type.family, *[part.family for part in z.type.parts]) for z in (x, y))
        root = y.type.scalar and y.formula.op is Head.NUMBER and y.formula.value > 0
        doubt = b.compare(Head.LESS if root else Head.AT_MOST, x.formula, ZERO) if numbers else FALSE
        m.raises_if(doubt if floats else TRUE)
        if numbers and y.type.family not in (Family.INT, Family.BOOL) and not _never_negative(x.formula):
            m.roots.append(m.occasions(b.compare(Head.LESS, x.formula, ZERO)))


def _never_negative(f: Formula) -> bool:
    if f.op in (Head.ADD, Head.MUL, Head.DIV):
        return all(map(_never_negative, f.args))
    return b.natural(f) or (f.op is Head.NUMBER and f.value >= 0)


def arithmetic(m: Machine, op: Operator, left: Value, right: Value) -> Value:
    x, y = m.content(left), m.content(right)
    families = x.type.family, y.type.family
    if op is ast.MatMult:
        return m.call(Fixed(np.dot), (left, right))
    note_faults(m, op, left, right)
    if Family.ARRAY in families:
        return m.new(arrays.elementwise(m, partial(scalars.arithmetic, op), left, right))
    if x.type.scalar and y.type.scalar:
        result = scalars.arithmetic(op, scalar(m, left), scalar(m, right))
        if op is ast.Mult and result.type.family is Family.BOOL:
            raise NotUnderstood("multiplies two truth values, which NumPy and Python do differently")
        m.raises_if(b.truth(result.formula.op is Head.WRAP))  # NumPy refuses a huge integer of Python's.
        return result
    if op is ast.Add and families == (Family.LIST, Family.LIST):
        return m.new(extended(x, y))
    if op is ast.Add and isinstance(left, Pack) and isinstance(right, Pack):
        return Pack(left.items + right.items)
    if op is ast.Mult and families == (Family.LIST, Family.INT):
        return m.new(sequence(b.each(b.upto(y.formula), lambda _: x.formula), x.element))
    if op in (ast.Sub, ast.BitAnd) and families == (Family.SET, Family.SET):
        inside = partial(_among, sequence(y.formula, union(x.element, y.element)))
        return m.new(
            Typed(b.keep(x.formula, lambda z: b.negate(inside(z)) if op is ast.Sub else inside(z)), x.type)
        )
    raise NotUnderstood(f"combines a {families[0]} and a {families[1]} in a way that is not followed")


def _among(found: Typed, x: Formula) -> Formula:
    return b.some(b.keep(found.formula, lambda y: b.compare(Head.EQUAL, y, x)))


def comparison(m: Machine, op: Operator, left: Value, right: Value) -> Value:
    if op in (ast.IsNot, ast.NotIn):
        return Typed(
            b.negate(truth(m, comparison(m, ast.Is if op is ast.IsNot else ast.In, left, right))), BOOL
        )
    if op is ast.Is:
        return Typed(_identical(m, left, right), BOOL)
    if isinstance(left, Fixed) and isinstance(left.object, str):
        if op is ast.In and isinstance(right, Pack):
            return Typed(b.truth(left.object in constant(right)), BOOL)
        if op in (ast.Eq, ast.NotEq) and isinstance(constant(right), str | None):
            return Typed(b.truth((left.object == constant(right)) == (op is ast.Eq)), BOOL)
    if op is ast.In:
        found, x = items(m, right, in_any_order=True), m.peek(left)
        if not union(found.element, x.type).discrete:
            raise NotUnderstood("looks for a float or an array in a collection")
        return Typed(_among(found, x.formula), BOOL)
    x, y = (m.peek(z) if op in (ast.Eq, ast.NotEq) else m.content(z) for z in (left, right))
    if Family.ARRAY in (x.type.family, y.type.family):
        if x.type.optional or y.type.optional:
            raise NotUnderstood("compares an array with what may be None")
        return m.new(arrays.elementwise(m, partial(scalars.comparison, op), left, right))
    if x.type.scalar and y.type.scalar:
        return scalars.comparison(op, Typed(x.formula, x.type), Typed(y.formula, y.type))
    numbers = [b.cluster_of(z.formula) for z in (x, y) if z.type.family is Family.LIST]
    if (
        len(numbers) == 2 and numbers[0] and numbers[1]
    ):  # Clusters are numbered in the order of their members.
        return scalars.comparison(op, Typed(numbers[0], INT), Typed(numbers[1], INT))
    if op not in (ast.Eq, ast.NotEq) or not union(x.type, y.type).discrete:
        raise NotUnderstood(
            f"compares a {x.type.family} with a {y.type.family} in a way that is not followed"
        )
    if x.type.scalar or y.type.scalar:
        raise NotUnderstood("compares a collection with None by ==")
    equal = b.compare(Head.EQUAL, x.formula, y.formula)
    return Typed(equal if op is ast.Eq else b.negate(equal), BOOL)


def _identical(m: Machine, left: Value, right: Value) -> Formula:
    if NO_VALUE in (left, right):
        return is_none(m, right if left == NO_VALUE else left)
    if isinstance(left, Fixed) and isinstance(right, Fixed) and callable(left.object):
        return b.truth(same(left, right))
    x, y = m.peek(left), m.peek(right)
    if not (x.type.given and y.type.given):
        raise NotUnderstood("asks whether two values are one object")
    return b.compare(Head.EQUAL, x.formula, y.formula)


def unary(m: Machine, op: Operator, value: Value) -> Value:
    def operation(x: Typed) -> Typed:
        if op is ast.Invert and x.type == NUMPY_BOOL and array:
            return Typed(b.negate(x.formula), x.type)
        if op is ast.Invert or x.type == NUMPY_BOOL:
            raise NotUnderstood("applies ~ to a number, or a sign to a truth value")
        x = scalars.numeric(x)
        return Typed(b.sub(ZERO, x.formula), x.type) if op is ast.USub else x

    array = family(m, value) is Family.ARRAY
    return m.new(arrays.elementwise(m, operation, value)) if array else operation(scalar(m, value))
