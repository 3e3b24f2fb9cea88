"""A candidate's twin: its own source, rewritten to compute exactly on rationals or on symbols.

Everything that the code can reach from outside passes through `admit`. The user's functions and
classes become twins too, library functions are looked up in a list, and data is copied and watched.
"""

import ast
import dataclasses
import functools
import math
import operator
import sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable
from fractions import Fraction
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from axiomatics.core.candidates import Candidate
from axiomatics.core.partitions import Partition
from axiomatics.symbolic import constants, paths, source
from axiomatics.symbolic.anonymous import AnonymousMatrix
from axiomatics.symbolic.library import BUILTINS, HOOKS, LIBRARY, MODULE
from axiomatics.symbolic.paths import NotFollowed, SymbolicRun
from axiomatics.symbolic.rewriting import Rewriter
from axiomatics.symbolic.runtime import Hooks

_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "sklearn", "pandas", "numba"}
_ERRATIC = {"random", "_random", "secrets", "uuid", "time", "datetime", "os", "posix", "itertools"}
_MUTABLE = (list, dict, set, deque, defaultdict, Counter, OrderedDict)
_GENERATED = ("__init__", "__eq__", "__hash__", "__lt__", "__le__", "__gt__", "__ge__")
_UNUSED = ("__repr__", "__replace__", "__annotate_func__", "__setattr__", "__delattr__")
#: A float of unknown origin counts as typed, and so as exact, if it has no more digits than this.
_TYPED_DIGITS = 12


class ExactCopy:
    def __init__(self, candidate: Candidate) -> None:
        """Raises NotFollowed if the candidate cannot be rewritten."""
        self.candidate = candidate
        self._hooks = Hooks(self._admit)
        self._admitted: dict[int, tuple[Any, Any]] = {}
        self._watched: list[tuple[Any, list[Any]]] = []
        self._refused: dict[str, NotFollowed] = {}
        self._inexact = False
        self._function = self._admit(candidate)

    def call(self, run: SymbolicRun, read: Callable[[Any], Any], *args: Any) -> Any:
        """`read(candidate(*args))` within a run. Raises NotFollowed, or whatever the candidate does."""
        paths.current = run
        try:
            return read(self._function(*args))
        except NameError as error:
            raise self._refused.get(error.name or "", NotFollowed(f"uses {error.name}")) from None
        finally:
            run.inexact |= self._inexact
            for container, before in self._watched:
                now = _contents(container)
                if len(now) != len(before) or not all(map(operator.is_, now, before)):
                    raise NotFollowed("keeps hidden state from one call to the next", erratic=True)
            if run.failure is not None:
                raise run.failure

    def _admit(self, value: Any) -> Any:
        """What rewritten code gets in place of a value from outside."""
        if id(value) in LIBRARY:
            return LIBRARY[id(value)]
        if value is None or type(value) in (bool, int, str, Fraction, range, ModuleType, Partition):
            return value
        if isinstance(value, np.integer | np.bool_):
            return value
        if isinstance(value, float):
            return self._float(float(value))
        if id(value) not in self._admitted:
            self._admitted[id(value)] = value, self._copy(value)
        return self._admitted[id(value)][1]

    def _float(self, x: float) -> Fraction | float:
        if not math.isfinite(x):
            return x
        if float(f"{x:.{_TYPED_DIGITS}g}") == x:
            return Fraction(repr(x))
        self._inexact |= abs(math.frexp(x)[0]) != 0.5  # A power of two is what it seems.
        return Fraction(x)

    def _copy(self, value: Any) -> Any:
        kind, home = type(value), str(getattr(value, "__module__", None) or type(value).__module__)
        if kind in (tuple, frozenset):
            return kind(map(self._admit, value))
        if kind in (list, set):
            return self._note(kind(map(self._admit, value)))
        if kind is dict:
            return self._note({self._admit(key): self._admit(item) for key, item in value.items()})
        if kind is np.ndarray:
            array = np.frompyfunc(self._admit, 1, 1)(value) if value.dtype.kind in "fO" else value.copy()
            array.flags.writeable = False
            return array
        if kind is Candidate:
            return self._candidate(value)
        if kind is functools.partial:
            return functools.partial(*self._admit((value.func, *value.args)), **self._admit(value.keywords))
        if kind in (staticmethod, classmethod, property):
            return kind(self._admit(value.fget if kind is property else value.__func__))
        if isinstance(value, functools._lru_cache_wrapper):
            return self._cached(value)
        if _is_users(value):
            return self._rewrite(value)
        if kind is type and home.partition(".")[0] not in _LIBRARIES:
            return self._class(value)
        owner = type(getattr(value, "__self__", value)).__module__
        erratic = any(_ERRATIC & set(place.split(".")) for place in (home, owner))
        name = getattr(value, "__name__", None) or f"a {kind.__name__} from outside the function"
        raise NotFollowed(f"uses {name}" + (", which can differ between runs" if erratic else ""), erratic)

    def _note(self, container: Any) -> Any:
        """Note a container's contents, to see later if a run has changed them."""
        self._watched.append((container, _contents(container)))
        return container

    def _watch(self, value: Any) -> Any:
        """Watch all that can change in a value that outlives the run."""
        for item in _contents(value) if isinstance(value, (*_MUTABLE, tuple)) else ():
            self._watch(item)
        if isinstance(value, _MUTABLE):
            self._note(value)
        elif isinstance(value, np.ndarray):
            value.flags.writeable = False
        elif type(value).__module__ == MODULE or hasattr(value, "__next__") or callable(value):
            raise NotFollowed("keeps an object from one call to the next", erratic=True)
        return value

    def _cached(self, cached: Any) -> Callable[..., Any]:
        def compute(*args: Any, **options: Any) -> Any:
            before = paths.current.position
            value = self._admit(cached.__wrapped__)(*args, **options)
            self._inexact |= paths.current.inexact
            if paths.current.position != before:
                paths.refuse("caches a value that depends on the distances")
            return self._watch(value)

        return functools.cache(compute)

    def _candidate(self, candidate: Candidate) -> Callable[..., Any]:
        function, chosen = self._admit(candidate.function), self._admit(dict(candidate.chosen))

        def call(d: Any, *args: Any, **params: Any) -> Any:
            return function(d if type(d) is AnonymousMatrix else np.asarray(d), *args, **{**chosen, **params})

        return call

    def _class(self, original: type) -> type:
        members = dict(vars(original))
        if issubclass(original, tuple) and "_fields" in members:
            defaults = self._admit(original.__new__.__defaults__)
            make: Any = namedtuple
            bases = (make(original.__name__, members["_fields"], rename=True, defaults=defaults),)
            given = {name for name in members if name in vars(bases[0]) or name.startswith("__")}
            members = {name: x for name, x in members.items() if _is_users(x) or name not in given}
            if not members:
                return bases[0]
        else:
            bases = self._admit(original.__bases__)
        twin = type(original.__name__, bases, {"__module__": MODULE})
        self._admitted[id(original)] = original, twin
        try:
            for name, member in members.items():
                special = name.startswith("__") or name in getattr(original, "__slots__", ())
                if _is_users(member) or not special:
                    setattr(twin, name, self._admit(member))
                elif name in _GENERATED and _is_plain_dataclass(original):
                    setattr(twin, name, member)
                elif callable(member) and name not in _UNUSED:
                    setattr(twin, name, self._admit(member))
        except NotFollowed:
            del self._admitted[id(original)]
            raise
        return twin

    def _rewrite(self, original: FunctionType) -> FunctionType:
        code, text, definition = original.__code__, source.text_of(original), source.definition_of(original)
        outside = dict(original.__globals__)
        for name, cell in zip(code.co_freevars, original.__closure__ or ()):
            outside[name] = cell.cell_contents
        rewriter = Rewriter(definition, text, code.co_freevars, "sum" not in outside)
        namespace: dict[str, Any] = {"__builtins__": dict(BUILTINS), "__name__": MODULE, HOOKS: self._hooks}
        # An import inside the function finds what it finds in the original.
        namespace["__builtins__"]["__import__"] = lambda name, _, *rest: original.__builtins__["__import__"](
            name, original.__globals__, *rest
        )
        made: dict[str, FunctionType] = {}
        exec(compile(rewriter.rewritten(), code.co_filename, "exec", dont_inherit=True), namespace, made)
        namespace.update(rewriter.literals)
        twin, arguments = made["twin"], definition.args
        twin.__defaults__ = tuple(
            self._spelled(value, node, text)
            for value, node in zip(
                original.__defaults__ or (), [*arguments.defaults, *[None] * code.co_argcount]
            )
        )
        written = {arg.arg: node for arg, node in zip(arguments.kwonlyargs, arguments.kw_defaults)}
        twin.__kwdefaults__ = {
            name: self._spelled(value, written.get(name), text)
            for name, value in (original.__kwdefaults__ or {}).items()
        }
        self._admitted[id(original)] = original, twin  # It may call itself.
        body = definition.body if isinstance(definition.body, list) else [definition.body]
        used = {node.id for part in body for node in ast.walk(part) if isinstance(node, ast.Name)}
        for name in sorted(used & outside.keys() - namespace.keys()):
            try:
                namespace[name] = self._spelled(outside[name], ast.Name(name), text)
            except NotFollowed as failure:
                # Left unbound, the name ends only a run that reaches it.
                self._refused[name] = failure
                namespace["__builtins__"].pop(name, None)
        return twin

    def _spelled(self, value: Any, node: ast.expr | None, text: str) -> Any:
        """Admit a constant, exactly as the source spells it: `1 / 3` is one third."""
        if isinstance(node, ast.Name):
            node = constants.assignments(text).get(node.id)
        if isinstance(value, float) and node is not None:
            spelled = constants.arithmetic(node, text)
            if spelled is not None and math.isclose(spelled, value, rel_tol=1e-14):
                return spelled
        if type(value) is tuple and isinstance(node, ast.Tuple) and len(node.elts) == len(value):
            return tuple(self._spelled(item, part, text) for item, part in zip(value, node.elts))
        return self._admit(value)


def _is_users(value: Any) -> bool:
    """Whether this is a Python function that someone outside the known libraries wrote."""
    if type(value) is not FunctionType or value.__code__.co_qualname.startswith("__create_fn__"):
        return False
    home = str(value.__globals__.get("__name__"))
    return home.partition(".")[0] not in _LIBRARIES and not home.startswith("namedtuple_")


def _is_plain_dataclass(kind: type) -> bool:
    """Whether the methods that `dataclass` generated can bring in nothing from outside."""
    return dataclasses.is_dataclass(kind) and all(
        field.default_factory in (dataclasses.MISSING, list, dict, set)
        and (field.default is dataclasses.MISSING or isinstance(field.default, int | str | None))
        for field in dataclasses.fields(kind)
    )


def _contents(container: Any) -> list[Any]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)
