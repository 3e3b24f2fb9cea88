"""Reading statements and calls."""

import ast
import importlib
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

from axiomatics.all_n.reader import arrays, containers, library, scalars
from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.expressions import Closure, ExpressionReader
from axiomatics.all_n.reader.loops import Loop, RoundEnd
from axiomatics.all_n.reader.machine import LocalName, Memory, Namespace, held, name_of
from axiomatics.all_n.reader.values import (
    NO_VALUE,
    NOTHING,
    Content,
    Family,
    Fixed,
    Grid,
    Mutable,
    NotUnderstood,
    Pack,
    Spoilt,
    Typed,
    Value,
    sequence,
    union,
)
from axiomatics.core.candidates import Candidate
from axiomatics.core.undecorated import Undecorated
from axiomatics.derivations.formula import EMPTY, FALSE, TRUE, Formula
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.symbolic.source import definition_of


class Departure(NamedTuple):
    """A way out of a block. It is taken if its condition holds and no earlier one was taken."""

    #: Return, Break or Continue. The end of a loop's body is a Continue.
    by: type[ast.stmt]
    condition: Formula
    memory: Memory
    value: Value = NO_VALUE


class StatementReader(ExpressionReader):
    def __init__(self) -> None:
        super().__init__()
        self.departures: list[Departure] = []
        #: The tests of the `if` statements around this place, within the present call or round.
        self.tests: list[Formula] = []
        self._running: list[ast.AST] = []

    # Calls

    def call(self, function: Value, args: Sequence[Value], keywords: Mapping[str, Value] = {}) -> Value:
        code = function.object if isinstance(function, Fixed) else None
        if isinstance(code, Closure):
            return self._enter(code, args, keywords)
        if (found := library.call(self, code, args, keywords)) is not None:
            return found
        if type(code) is partial:
            given = {name: self.lift(x) for name, x in code.keywords.items()}
            return self.call(Fixed(code.func), [*map(self.lift, code.args), *args], {**given, **keywords})
        if isinstance(code, Candidate) and not isinstance(code, Undecorated) and len(args) >= len(code.takes):
            inputs = [library.as_input(self, x, form) for x, form in zip(args, code.takes)]
            chosen = {name: self.lift(x) for name, x in code.chosen.items()}
            return self.call(Fixed(code.function), [*inputs, *args[len(inputs) :]], {**chosen, **keywords})
        if type(code) is not FunctionType or library.is_foreign(code):
            raise NotUnderstood(
                f"calls {name_of(code) if code else 'a value'}, which is not followed for every n"
            )
        try:
            node = definition_of(code)
        except NotFollowed as obstacle:
            raise NotUnderstood(str(obstacle)) from None
        named = code.__code__.co_varnames[: code.__code__.co_argcount]
        defaults = dict(zip(reversed(named), reversed(code.__defaults__ or ()))) | (code.__kwdefaults__ or {})
        lifted = {name: self.lift(x) for name, x in defaults.items()}
        return self._enter(Closure(node, Namespace(frozenset(), None, code), lifted), args, keywords)

    def _enter(self, closure: Closure, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        node, place = closure.node, self.place
        if self._running.count(node) > 2:
            raise NotUnderstood("calls itself")
        given = _arguments(closure, args, keywords)
        namespace = Namespace(frozenset(given) | _assigned(node), closure.outside, closure.outside.function)
        self.memory.update({LocalName(namespace, name): x for name, x in given.items()})
        self._running.append(node)
        with self.inside(namespace):
            body = (
                node.body
                if isinstance(node, ast.FunctionDef)
                else [ast.Return(node.body, lineno=node.lineno)]
            )
            ends = self._departures(body, ast.Return)
        self._running.pop()
        if not ends:
            raise NotUnderstood("always raises")
        self.memory, result = ends[-1].memory, ends[-1].value
        for end in reversed(ends[:-1]):
            result = self.either(end.condition, (end.memory, end.value), (self.memory, result))
            self.memory = self.merged(end.condition, end.memory, self.memory)
        self.place = place or self.place
        return result

    def _departures(self, body: Sequence[ast.stmt], at_the_end: type[ast.stmt]) -> list[Departure]:
        outer, self.departures, self.tests = (self.departures, self.tests), [], []
        with self.within(TRUE):
            if self.block(body):
                self._depart(at_the_end)
        found, (self.departures, self.tests) = self.departures, outer
        return found

    def _depart(self, by: type[ast.stmt], value: Value = NO_VALUE) -> None:
        self.departures.append(Departure(by, b.both(*self.tests), dict(self.memory), value))

    # Statements

    def block(self, body: Sequence[ast.stmt]) -> bool:
        """Read statements, and say whether their end can be reached."""
        return all(self._statement(node) for node in body)

    def _statement(self, node: ast.stmt) -> bool:
        self.arrive(node)
        match node:
            case ast.Expr():
                self._effect(node.value)
            case ast.Assign() | ast.AnnAssign() if node.value:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                unpacks = len(targets) == 1 and isinstance(targets[0], ast.Tuple)
                value = (unpacks and self.written_out(node.value)) or self.value(node.value)
                for target in targets:
                    self.store(target, value)
            case ast.AugAssign():
                self._update(node)
            case ast.If():
                return self._if(
                    self.test(node.test), lambda: self.block(node.body), lambda: self.block(node.orelse)
                )
            case ast.For() | ast.While() if not node.orelse:
                return self._loop(node)
            case ast.Return() | ast.Break() | ast.Continue():
                self._depart(type(node), self.value(x) if (x := getattr(node, "value", None)) else NO_VALUE)
                return False
            case ast.Raise():
                self.raises_if()
                return False
            case ast.Assert():
                self.raises_if(b.negate(self.test(node.test)))
            case ast.FunctionDef() if not node.decorator_list:
                self._bind(node.name, self.closure(node))
            case ast.With() if all(
                library.only_silences(self.value(x.context_expr)) and not x.optional_vars for x in node.items
            ):
                return self.block(node.body)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Delete(targets=[ast.Subscript() as target]):
                self.call(
                    library.attribute(self, self.value(target.value), "pop"), [self.value(target.slice)]
                )
            case ast.Pass() | ast.Nonlocal() | ast.AnnAssign():
                pass
            case _:
                word = (
                    "else after a loop"
                    if isinstance(node, ast.For | ast.While)
                    else ast.unparse(node).split()[0]
                )
                raise NotUnderstood(f"uses {word.strip(':')}, which is not followed for every n")
        return True

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        try:
            for alias in node.names:
                if isinstance(node, ast.Import):
                    name = alias.name if alias.asname else alias.name.partition(".")[0]
                    importlib.import_module(alias.name)
                    self._bind(alias.asname or name, Fixed(importlib.import_module(name)))
                else:
                    module = importlib.import_module("." * node.level + (node.module or ""))
                    self._bind(alias.asname or alias.name, self.lift(getattr(module, alias.name)))
        except (ImportError, AttributeError, TypeError):
            raise NotUnderstood("has an import that is not followed") from None

    def _if(self, c: Formula, then: Callable[[], bool], otherwise: Callable[[], bool]) -> bool:
        if c is TRUE or c is FALSE:
            return then() if c is TRUE else otherwise()
        before, reached = self.memory, {}
        for side, arm in ((c, then), (b.negate(c), otherwise)):
            self.memory = dict(before)
            self.tests.append(side)
            with self.within(side):
                if arm():
                    reached[side] = self.memory
            self.tests.pop()
        if len(reached) == 2:
            self.memory = self.merged(c, *reached.values())
        elif reached:
            [(side, self.memory)] = reached.items()
            self.path.append(side)  # It holds to the end of the enclosing block.
        return bool(reached)

    def _loop(self, node: ast.For | ast.While) -> bool:
        source = self.value(node.iter) if isinstance(node, ast.For) else NO_VALUE
        found = containers.items(self, source) if isinstance(node, ast.For) else None

        def round_(x: Formula) -> RoundEnd:
            test = TRUE
            if isinstance(node, ast.While):
                with self.unchanging():
                    test = self.test(node.test)
                self.raises_if()  # It is not shown to end.
            elif found:
                self.store(node.target, self.part(x, found.element))
            return self._round_end(self._departures(node.body, ast.Continue), test)

        stop = LocalName(Namespace(frozenset(), None, self.namespace.function), "break")
        loop = Loop(self, found.formula if found else None, round_, stop)
        returns = loop.read()
        self.arrive(node)
        changed = {*loop.carried, *loop.spoilt}
        if isinstance(source, Mutable) and changed & {source, *source.sources}:
            raise NotUnderstood("changes what it is looping over")

        for slot, value in self.memory.items():
            if isinstance(slot, LocalName) and isinstance(value, Typed | Mutable) and changed & {slot, value}:
                self._note_name(slot.name, value)

        def leave() -> bool:
            self.memory.update(
                dict.fromkeys(changed | loop.touched, Spoilt("uses what a loop changed before it returned"))
            )
            self._depart(ast.Return, self.part(b.first(returns.formula), returns.element))
            return False

        return self._if(b.some(returns.formula), leave, lambda: True)

    def _round_end(self, ends: list[Departure], test: Formula) -> RoundEnd:
        memory, breaks, returns, kind = None, FALSE, EMPTY, NOTHING
        for end in reversed(ends):
            c, given = TRUE if end is ends[-1] else end.condition, EMPTY
            if end.by is ast.Return:
                self.memory = end.memory
                content = self.shared(end.value)
                given, kind = b.listed(content.formula), union(kind, content.type)
            else:
                memory = end.memory if memory is None else self.merged(c, end.memory, memory)
            breaks, returns = b.choose(c, b.truth(end.by is ast.Break), breaks), b.choose(c, given, returns)
        if memory is None:
            raise NotUnderstood("has a loop that never reaches a second round")
        self.memory = memory
        return RoundEnd(breaks, sequence(returns, kind), [x.memory for x in ends if x.by is ast.Return], test)

    # Assignment

    def _bind(self, name: str, value: Value, named: bool = True) -> None:
        if (slot := self.slot(name)) is None:
            raise NotUnderstood(f"changes {name}, which outlives the call")
        self.memory[slot] = value
        if isinstance(value, Typed | Mutable) and named:
            self._note_name(name, value)

    def _note_name(self, name: str, value: Typed | Mutable) -> None:
        content = value if isinstance(value, Typed) else held(self.memory, value)
        plain = isinstance(content, Typed) or (isinstance(content, Grid) and len(content.shape) == 1)
        if plain and not library.is_stand_in(self.namespace.function):
            self.names.setdefault(content.formula, name)

    def store(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name():
                self._bind(target.id, value)
            case ast.Tuple() | ast.List() if not any(isinstance(x, ast.Starred) for x in target.elts):
                for inner, part in zip(target.elts, containers.unpacked(self, value, len(target.elts))):
                    self.store(inner, part)
            case ast.Subscript():
                container, index, row = self._element(target)
                if row is None:
                    containers.set_item(self, container, index, value)
                else:
                    new = containers.scalar(self, value)
                    self._change_row(
                        container, row, lambda old: containers.with_item(self, old, index, lambda _: new)
                    )
            case _:
                raise NotUnderstood("assigns to something that is not followed")

    def _element(self, target: ast.Subscript) -> tuple[Value, Value, Value | None]:
        """The object that an assignment changes, the index, and for a list of lists the row's index."""
        if not isinstance(target.value, ast.Subscript):
            return self.value(target.value), self.value(target.slice), None
        table, row, index = (self.value(x) for x in (target.value.value, target.value.slice, target.slice))
        if containers.family(self, table) is not Family.ARRAY:
            return table, index, row
        if not all(isinstance(x, Typed) and x.type.family is Family.INT for x in (row, index)):
            raise NotUnderstood("assigns to a part of a part of an array")
        return table, Pack((row, index)), None

    def _change_row(self, table: Value, row: Value, change: Callable[[Typed], Content]) -> None:
        if not (isinstance(table, Mutable) and table.owns):
            raise NotUnderstood("changes a list inside another, which something else may hold too")
        self.change(table, containers.with_item(self, self.peek(table), row, change))

    def _update(self, node: ast.AugAssign) -> None:
        op, target = type(node.op), node.target
        if not isinstance(target, ast.Subscript):
            old, operand = self.value(target), self.value(node.value)
            if containers.family(self, old) is Family.ARRAY:
                containers.note_faults(self, op, old, operand)
                arrays.assign(self, old, Fixed(...), operand, partial(scalars.arithmetic, op))
            elif (
                containers.family(self, old) is Family.LIST
                and op is ast.Add
                and containers.family(self, operand) is not Family.ARRAY
            ):
                self.call(library.attribute(self, old, "extend"), [operand])
            elif isinstance(old, Mutable) or not isinstance(target, ast.Name):
                raise NotUnderstood("changes a collection in a way that is not followed")
            else:
                self._bind(target.id, containers.arithmetic(self, op, old, operand), named=False)
            return
        container, index, row = self._element(target)
        with self.unchanging():
            operand = self.value(node.value)
            snapshot = self.peek(operand)
        operand = self.new(snapshot)

        def updated(old: Typed) -> Typed:
            return containers.scalar(
                self, containers.arithmetic(self, op, containers.scalar(self, old), operand)
            )

        if row is not None:
            self._change_row(container, row, lambda old: containers.with_item(self, old, index, updated))
        elif containers.family(self, container) is Family.ARRAY:
            containers.note_faults(self, op, container, operand)
            arrays.assign(self, container, index, operand, partial(scalars.arithmetic, op))
        elif containers.family(self, container) is Family.LIST:
            self.change(container, containers.with_item(self, self.content(container), index, updated))
        else:
            old = containers.scalar(self, containers.subscript(self, container, index))
            containers.set_item(self, container, index, updated(old))

    def _effect(self, node: ast.expr) -> None:
        """An expression that stands alone, such as `groups[key].append(x)`."""
        match node:
            case ast.Call(ast.Attribute(ast.IfExp(test, then, otherwise), method), args, keywords):

                def on(owner: ast.expr) -> bool:
                    function = ast.copy_location(ast.Attribute(owner, method), node)
                    self._effect(ast.copy_location(ast.Call(function, args, keywords), node))
                    return True

                self._if(self.test(test), partial(on, then), partial(on, otherwise))
                return
            case ast.Call(ast.Attribute(ast.Subscript(owner, key), "append"), [argument], []):
                defaulted = False
            case ast.Call(
                ast.Attribute(
                    ast.Call(ast.Attribute(owner, "setdefault"), [key, ast.List([])], []), "append"
                ),
                [argument],
                [],
            ):
                defaulted = True
            case _:
                self.value(node)
                return
        table, index = self.value(owner), self.value(key)
        with self.unchanging():
            more = self.listed([self.value(argument)])
        if containers.family(self, table) is Family.LIST and not defaulted and more.element.scalar:
            self._change_row(table, index, lambda old: containers.extended(old, more))
        elif containers.family(self, table) in containers.MAPPINGS and isinstance(table, Mutable):
            if not table.owns or not (defaulted or containers.family(self, table) is Family.GROUPS):
                raise NotUnderstood("appends to a list in a dictionary, which something else may hold too")
            self.raises_if(b.truth(not defaulted))  # A plain dictionary may lack the key.
            containers.enter(self, table, index, more, Family.GROUPS)
        else:
            raise NotUnderstood("appends to a part of a collection in a way that is not followed")


def _arguments(closure: Closure, args: Sequence[Value], keywords: Mapping[str, Value]) -> dict[str, Value]:
    spec, kinds = closure.node.args, inspect.Parameter
    groups: list[tuple[Sequence[ast.arg | None], Any]] = [
        (spec.posonlyargs, kinds.POSITIONAL_ONLY),
        (spec.args, kinds.POSITIONAL_OR_KEYWORD),
        ([spec.vararg], kinds.VAR_POSITIONAL),
        (spec.kwonlyargs, kinds.KEYWORD_ONLY),
        ([spec.kwarg], kinds.VAR_KEYWORD),
    ]
    parameters = [
        kinds(x.arg, kind, default=closure.defaults.get(x.arg, kinds.empty))
        for group, kind in groups
        for x in group
        if x
    ]
    try:
        bound = inspect.Signature(parameters).bind(*args, **keywords)
    except TypeError as error:
        name = getattr(closure.node, "name", "a function").strip("_")
        raise NotUnderstood(f"calls {name} in a way that is not followed: {error}") from None
    bound.apply_defaults()
    return {
        name: Pack(x) if type(x) is tuple else Fixed(x) if type(x) is dict else x
        for name, x in bound.arguments.items()
    }


def _assigned(function: ast.FunctionDef | ast.Lambda) -> frozenset[str]:
    """The names that are local because the function assigns to them."""
    names, outer = set(), set()
    for node in _own_nodes(function):
        match node:
            case ast.Name(ctx=ast.Store() | ast.Del()):
                names.add(node.id)
            case ast.FunctionDef() | ast.ClassDef() | ast.AsyncFunctionDef():
                names.add(node.name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.Nonlocal():
                outer.update(node.names)
            case ast.Yield() | ast.YieldFrom() | ast.Global():
                raise NotUnderstood(
                    f"calls a function that uses {'global' if isinstance(node, ast.Global) else 'yield'}"
                )
    return frozenset(names - outer)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All below a function, but for other functions' bodies and the targets of comprehensions."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield child
            if not isinstance(child, ast.FunctionDef | ast.Lambda | ast.ClassDef | ast.AsyncFunctionDef):
                yield from _own_nodes(child)
