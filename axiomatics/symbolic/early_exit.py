"""Ending a loop over a sorted list once no item that is left would change anything.

Kruskal's algorithm without a `break` reads all the edges, which can come in 10! orders at n = 5. But if the
body leaves the state as it is for each remaining item, it does so in any order. So before each fork the body
is tried on all of them. If that changes the state, forks or leaves the loop, the run is thrown away and
repeated without the trial.
"""

import ast
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from axiomatics.core.partitions import Partition
from axiomatics.symbolic import paths
from axiomatics.symbolic.arrays import Array
from axiomatics.symbolic.library.table import LIBRARY, Entry
from axiomatics.symbolic.ordering import LazyList
from axiomatics.symbolic.paths import HOOKS, MODULE
from axiomatics.symbolic.patterns import bound_names
from axiomatics.symbolic.values import Real, Truth

_VALUES = (type(None), bool, int, str, range, Partition)
_UNBOUND = frozenset({"unbound"})
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def state_names(function: ast.AST, loop: ast.For) -> list[str] | None:
    """The names through which the body can change anything, or None if the loop cannot end early.

    A name is left out if each pass binds it before reading it, and nothing else reads it.
    """
    if any(
        isinstance(x, ast.ClassDef | ast.Nonlocal | ast.Yield | ast.YieldFrom) for x in ast.walk(function)
    ):
        return None
    if not all(isinstance(x, ast.Name | ast.Tuple | ast.Store) for x in ast.walk(loop.target)):
        return None
    if any(isinstance(x, ast.FunctionDef | ast.alias | ast.ExceptHandler) for x in ast.walk(loop)):
        return None
    fresh, seen = bound_names(loop.target), set[str]()
    for statement in loop.body:
        if isinstance(statement, ast.Assign):
            seen |= {x.id for x in _names(statement) if not isinstance(x.ctx, ast.Store)}
            fresh |= {name for target in statement.targets for name in bound_names(target)} - seen
        seen |= {x.id for x in _names(statement)}
    fresh -= set(_other_reads(function, loop, fresh, set(), set()))
    return sorted(seen - fresh) if fresh >= bound_names(loop.target) else None


def _names(tree: ast.AST) -> Iterator[ast.Name]:
    return (node for node in ast.walk(tree) if isinstance(node, ast.Name))


def _other_reads(
    node: ast.AST, loop: ast.For, fresh: set[str], own: set[str], new: set[str]
) -> Iterator[str]:
    """The reads that may see a value from an earlier pass of the loop.

    `own` names belong to an inner scope. `new` ones were just bound, which helps no code that runs later.
    """
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        yield from {node.target.id} - own - new
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
        yield from {node.id} - own - new
    inner: list[Any] = []
    inner_own, inner_new = own, new
    if node is loop:
        inner, inner_new = loop.body, fresh
    elif isinstance(node, ast.For | ast.FunctionDef | ast.Lambda) and loop in ast.walk(node):
        inner_new = new = set()
    elif isinstance(node, ast.For):
        inner, inner_new = node.body, new | bound_names(node.target)
    elif isinstance(node, ast.FunctionDef | ast.Lambda):
        inner = node.body if isinstance(node.body, list) else [node.body]
        inner_own, inner_new = own | {x.arg for x in node.args.args}, set()
    elif isinstance(node, _COMPREHENSIONS):
        yield from _other_reads(node.generators[0].iter, loop, fresh, own, new)
        own = own | {name for part in node.generators for name in bound_names(part.target)}
        new = set() if isinstance(node, ast.GeneratorExp) else new
    for child in ast.iter_child_nodes(node):
        yield from _other_reads(
            child, loop, fresh, *((inner_own, inner_new) if child in inner else (own, new))
        )


class _Opaque(Exception):
    """A value whose state cannot be read, such as an iterator."""


def _snapshot(root: Any) -> list[Any]:
    """All that can be reached from a value. It holds the objects, so that none of their ids is used again."""
    found: list[Any] = []
    entered, stack = set[int](), [root]
    while stack:
        value = stack.pop()
        found.append(value)
        if type(value) not in _VALUES and id(value) not in entered and id(value) not in LIBRARY:
            entered.add(id(value))
            parts = _parts(value)
            stack += [*parts, len(parts)]
    return found


def _parts(value: Any) -> list[Any]:
    kind = type(value)
    if kind in (Real, Truth, Entry) or isinstance(value, np.generic):
        return []
    if kind in (list, tuple, set, frozenset, deque):
        return list(value)
    if kind in (dict, defaultdict, Counter, OrderedDict):
        return [*value, *value.values(), getattr(value, "default_factory", None)]
    if kind is Array:
        return value.data.ravel().tolist()
    if kind is ModuleType and value.__name__.partition(".")[0] in sys.stdlib_module_names | {"numpy"}:
        return []
    if kind is FunctionType and HOOKS in value.__globals__:
        named = [value.__globals__.get(name) for name in _global_names(value.__code__)]
        defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        return [*map(_content, value.__closure__ or ()), *named, *defaults]
    if kind is type and value.__module__ == MODULE and "__slots__" not in vars(value):
        members = [x for name, x in vars(value).items() if name not in ("__dict__", "__weakref__")]
        return [*members, *value.__bases__]
    if kind.__module__ == MODULE and all(base.__module__ == MODULE for base in kind.__mro__[:-1]):
        return [kind, getattr(value, "__dict__", None)]
    raise _Opaque


def _global_names(code: CodeType) -> list[str]:
    inner = [name for x in code.co_consts if isinstance(x, CodeType) for name in _global_names(x)]
    return [name for name in (*code.co_names, *inner) if name != HOOKS]


def _content(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # The name is not bound yet.
        return _UNBOUND


def _same(x: Any, y: Any) -> bool:
    return x is y or (type(x) is type(y) and type(x) in _VALUES and x == y)


def until_idle(items: Any, state: FunctionType) -> Any:
    """What a loop runs over. `state` is never called: it closes over the names that the body uses."""
    return _until_idle(items, state) if type(items) is LazyList else items


def _until_idle(items: LazyList, state: FunctionType) -> Iterator[Any]:
    run, position = paths.current, 0
    while position < len(items):
        rest = items.undecided_from(position)
        if len(rest) > 2 and run.begin_trial():
            watched = (state, rest)
            try:
                before = _snapshot(watched)
                for item in rest:
                    yield item
                    after = _snapshot(watched)
                    if len(after) != len(before) or not all(map(_same, before, after)):
                        raise _Opaque
            except _Opaque:
                paths.abandon_trial()
            run.trial = None
            return
        yield items[position]
        position += 1
