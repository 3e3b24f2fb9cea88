"""Reading expressions."""

import ast
import builtins
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader import containers, library
from axiomatics.all_n.reader.arrays import Cut
from axiomatics.all_n.reader.machine import LocalName, Machine, Namespace
from axiomatics.all_n.reader.values import (
    BOOL,
    NO_VALUE,
    NOTHING,
    Family,
    Fixed,
    Mutable,
    NotUnderstood,
    Pack,
    Typed,
    Value,
    constant,
    sequence,
    union,
)
from axiomatics.derivations.formula import EMPTY, FALSE, NONE, TRUE, Formula

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


@dataclass(frozen=True)
class Closure:
    """A function that the reader can go into."""

    node: ast.FunctionDef | ast.Lambda
    #: The namespace in which it was made.
    outside: Namespace
    defaults: dict[str, Value]


class ExpressionReader(Machine):
    namespace: Namespace

    def __init__(self) -> None:
        super().__init__()
        #: The line that is being read. It stays where it is when the reader refuses.
        self.place = ""
        self.places: dict[Formula, str] = {}
        self.names: dict[Formula, str] = {}
        self._home = ""

    def store(self, target: ast.expr, value: Value) -> None:
        raise NotImplementedError

    def arrive(self, node: ast.expr | ast.stmt) -> None:
        function = self.namespace.function
        if not library.is_stand_in(function):
            file = function.__code__.co_filename
            self._home = self._home or file
            self.place = f"line {node.lineno}" + f" of {Path(file).name}" * (file != self._home)

    @contextmanager
    def inside(self, namespace: Namespace) -> Iterator[None]:
        outer, self.namespace = getattr(self, "namespace", namespace), namespace
        yield
        self.namespace = outer

    def slot(self, name: str) -> LocalName | None:
        namespace: Namespace | None = self.namespace
        while namespace and name not in namespace.names:
            namespace = namespace.parent
        return LocalName(namespace, name) if namespace else None

    def value(self, node: ast.expr) -> Value:
        self.arrive(node)
        found = self._value(node)
        self.arrive(node)
        if isinstance(found, Typed):
            self.places.setdefault(found.formula, self.place)
        return found

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant():
                return self.lift(node.value)
            case ast.Name():
                return self.load(slot) if (slot := self.slot(node.id)) else self.lift(self._global(node.id))
            case ast.Tuple():
                return Pack(self.spread(node.elts))
            case ast.List():
                return self._owning(self.new(self.listed(self.spread(node.elts))), node.elts)
            case ast.Dict() if not node.keys:
                return containers.mapping_of(self, sequence(EMPTY, NOTHING))
            case ast.Set():
                return self.call(Fixed(set), [Pack(self.spread(node.elts))])
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.BinOp():
                return containers.arithmetic(
                    self, type(node.op), self.value(node.left), self.value(node.right)
                )
            case ast.UnaryOp(op=ast.Not()):
                return Typed(self.test(node), BOOL)
            case ast.UnaryOp():
                return containers.unary(self, type(node.op), self.value(node.operand))
            case ast.Compare():
                return self._chain(self.value(node.left), node.ops, node.comparators)
            case ast.BoolOp():
                return self._junction(node.op, node.values)
            case ast.IfExp():
                return self.branch(
                    self.test(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse)
                )
            case ast.Subscript():
                return self._subscript(node)
            case ast.Slice():
                return Fixed(self._cut(node))
            case ast.Attribute():
                return library.attribute(self, self.value(node.value), node.attr)
            case ast.Call():
                return self._call(node)
            case ast.NamedExpr():
                self.store(node.target, found := self.value(node.value))
                return found
            case ast.Lambda():
                return self.closure(node)
        raise NotUnderstood(f"uses {_CONSTRUCTS.get(type(node), 'an expression that is not followed')}")

    def _global(self, name: str) -> Any:
        function = self.namespace.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or ()))
        try:
            if name in cells:
                return cells[name].cell_contents
            return function.__globals__[name] if name in function.__globals__ else vars(builtins)[name]
        except (KeyError, ValueError):
            raise NotUnderstood(f"uses {name}, which is not defined") from None

    def spread(self, nodes: Sequence[ast.expr]) -> tuple[Value, ...]:
        values: list[Value] = []
        for node in nodes:
            starred = isinstance(node, ast.Starred)
            found = self.value(node.value if isinstance(node, ast.Starred) else node)
            values += containers.unpacked(self, found) if starred else [found]
        return tuple(values)

    def closure(self, node: ast.FunctionDef | ast.Lambda) -> Value:
        named, spec = [*node.args.posonlyargs, *node.args.args], node.args
        given = [
            *zip(named[len(named) - len(spec.defaults) :], spec.defaults),
            *zip(spec.kwonlyargs, spec.kw_defaults),
        ]
        return Fixed(Closure(node, self.namespace, {arg.arg: self.value(x) for arg, x in given if x}))

    def _call(self, node: ast.Call) -> Value:
        function = self.value(node.func)
        match node.args:
            case [ast.Starred(lists)] if library.is_product(function) and not node.keywords:
                return library.choices(self, self.value(lists))
        args, keywords = self.spread(node.args), dict[str, Value]()
        for keyword in node.keywords:
            given = self.value(keyword.value)
            more = {keyword.arg: given} if keyword.arg else constant(given)
            if type(more) is not dict or more.keys() & keywords.keys():
                raise NotUnderstood("passes keywords that are not followed")
            keywords |= {name: self.lift(x) for name, x in more.items()}
        self.arrive(node)
        return self.call(function, args, keywords)

    def _subscript(self, node: ast.Subscript) -> Value:
        container = (
            self.value(node.value) if not isinstance(node.value, ast.Subscript) else self._row(node.value)
        )
        return containers.subscript(self, container, self.value(node.slice))

    def _row(self, node: ast.Subscript) -> Value:
        """`table[i]` in `table[i][j]`. The row is used at once, so the table still has it to itself."""
        table, index = self.value(node.value), self.value(node.slice)
        if not (isinstance(table, Mutable) and table.owns and isinstance(index, Typed)):
            return containers.subscript(self, table, index)
        since = len(self.reads)
        row = containers.subscript(self, self.new(self.peek(table)), index)
        return self.reading(self.peek(row), since) if isinstance(row, Mutable) else row

    def _cut(self, node: ast.Slice) -> Cut:
        ends = [NO_VALUE if end is None else self.value(end) for end in (node.lower, node.upper)]
        start, stop = (NONE if end == NO_VALUE else containers.whole(self, end) for end in ends)
        step = None if node.step is None else constant(self.value(node.step))
        if step not in (None, 1) and (step, start, stop) != (-1, NONE, NONE):
            raise NotUnderstood("uses a slice with a step")
        return Cut(start, stop, step == -1)

    # Conditions

    def test(self, node: ast.expr) -> Formula:
        """The truth of an expression."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return b.negate(self.test(node.operand))
        if not isinstance(node, ast.BoolOp):
            return containers.truth(self, self.value(node))
        both, found = isinstance(node.op, ast.And), self.test(node.values[0])
        for part in node.values[1:]:
            if (goes_on := found if both else b.negate(found)) is not FALSE:
                with self.within(goes_on), self.unchanging():
                    found = (b.both if both else b.either)(found, self.test(part))
        return found

    def branch(self, c: Formula, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        if c is TRUE or c is FALSE:
            return then() if c is TRUE else otherwise()
        before, ends = self.memory, []
        for side, arm in ((c, then), (b.negate(c), otherwise)):
            self.memory = dict(before)
            with self.within(side):
                found = arm()
            ends.append((self.memory, found))
        self.memory = self.merged(c, ends[0][0], ends[1][0])
        return self.either(c, *ends)

    def _junction(self, op: ast.boolop, nodes: Sequence[ast.expr]) -> Value:
        first = self.value(nodes[0])
        return (
            first
            if len(nodes) == 1
            else self._unless_decided(op, first, lambda: self._junction(op, nodes[1:]))
        )

    def _unless_decided(self, op: ast.boolop, first: Value, rest: Callable[[], Value]) -> Value:
        c, both = containers.truth(self, first), isinstance(op, ast.And)
        if isinstance(first, Typed) and first.type.family is Family.BOOL:
            first = Typed(b.truth(not both), first.type)
        elif isinstance(first, Typed) and not both:
            first = Typed(first.formula, replace(first.type, optional=False))
        return self.branch(c if both else b.negate(c), rest, lambda: first)

    def _chain(self, left: Value, ops: Sequence[ast.cmpop], nodes: Sequence[ast.expr]) -> Value:
        right = self.value(nodes[0])
        first = containers.comparison(self, type(ops[0]), left, right)
        if len(ops) == 1:
            return first
        return self._unless_decided(ast.And(), first, lambda: self._chain(right, ops[1:], nodes[1:]))

    # Comprehensions

    def _comprehension(self, node: Comprehension) -> Value:
        if any(clause.is_async for clause in node.generators):
            raise NotUnderstood("uses async")
        since, kinds = len(self.reads), [NOTHING]
        element = (
            ast.Tuple([node.key, node.value], lineno=node.lineno)
            if isinstance(node, ast.DictComp)
            else node.elt
        )
        names = [name for clause in node.generators for name in _bound_by(clause)]
        used = {x.id for x in ast.walk(node) if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Load)}
        if any(names.count(name) > 1 for name in used):
            raise NotUnderstood("gives one name to two variables of a comprehension")

        def looping(found: Typed, clauses: Sequence[ast.comprehension]) -> Formula:
            def body(x: Formula) -> Formula:
                with self.inside(self._below(_bound_by(clauses[0]))):
                    self.store(clauses[0].target, self.part(x, found.element))
                    return filtering(clauses[0].ifs, clauses[1:])

            return self.each(found.formula, body)

        def filtering(tests: Sequence[ast.expr], clauses: Sequence[ast.comprehension]) -> Formula:
            if tests:
                with self.within(c := self.test(tests[0])):
                    return EMPTY if c is FALSE else b.choose(c, filtering(tests[1:], clauses), EMPTY)
            if clauses:
                return looping(containers.items(self, self.value(clauses[0].iter)), clauses)
            content = self.shared(self.value(element))
            kinds.append(content.type)
            return b.listed(content.formula)

        first = containers.items(self, self.value(node.generators[0].iter))
        with self.inside(namespace := self._below(names)):
            found = sequence(looping(first, node.generators), union(*kinds))
        self.reads[since:] = [slot for slot in self.reads[since:] if slot.serial < namespace.serial]
        match node:
            case ast.GeneratorExp():
                return self.reading(sequence(found.formula, found.element, Family.ITERATOR), since)
            case ast.ListComp():
                return self._owning(self.new(found), [element])
            case ast.SetComp():
                return self.call(Fixed(set), [self.new(found)])
        return containers.mapping_of(self, found, isinstance(node.value, ast.List) and not node.value.elts)

    def written_out(self, node: ast.expr) -> Pack | None:
        """The values of `(f(x) for x in (p, q, r))`, which may differ in type, if they are taken at once."""
        if not isinstance(node, ast.GeneratorExp | ast.ListComp) or len(node.generators) > 1:
            return None
        [clause] = node.generators
        if clause.ifs or clause.is_async or not isinstance(clause.iter, ast.Tuple):
            return None
        sources, found = self.spread(clause.iter.elts), []
        with self.inside(self._below(_bound_by(clause))):
            for source in sources:
                self.store(clause.target, source)
                found.append(self.value(node.elt))
        return Pack(tuple(found))

    def _below(self, names: Sequence[str]) -> Namespace:
        return Namespace(frozenset(names), self.namespace, self.namespace.function)

    def _owning(self, table: Value, rows: Sequence[ast.expr]) -> Value:
        """Mark a list whose rows were each made on the spot, and hold only numbers."""
        assert isinstance(table, Mutable)
        row = table.initial.element
        fresh = all(isinstance(x, ast.List | ast.ListComp | ast.BinOp) for x in rows)
        table.owns = fresh and row.family is Family.LIST and row.parts[0].scalar
        return table


def _bound_by(clause: ast.comprehension) -> list[str]:
    return [x.id for x in ast.walk(clause.target) if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)]


_CONSTRUCTS: dict[type, str] = {
    ast.JoinedStr: "a formatted text",
    ast.Dict: "a dictionary that is written out",
    ast.Starred: "* in a place where it is not followed",
}
