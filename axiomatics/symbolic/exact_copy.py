"""A candidate's exact copy: its own source, rewritten to compute exactly on numbers or on symbols.

Everything that the code can reach from outside passes through `admit`. The user's functions and
classes are copied too, library functions are looked up in a table, and data is copied and watched.
"""

import ast
import dataclasses
import functools
import math
import operator
import sys
import traceback
import warnings
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable
from fractions import Fraction
from types import FunctionType, ModuleType
from typing import Any, cast

import numpy as np

from axiomatics.core.candidates import Candidate
from axiomatics.core.forms import Form
from axiomatics.core.partitions import Partition
from axiomatics.core.undecorated import Clusterer, Undecorated
from axiomatics.expressions import exact
from axiomatics.symbolic import constants, paths, source
from axiomatics.symbolic.anonymous import AnonymousMatrix
from axiomatics.symbolic.arrays import Array, boxed, plain_array
from axiomatics.symbolic.library import BUILTINS, listed
from axiomatics.symbolic.number_types import BITS, FLOAT, FRACTION
from axiomatics.symbolic.paths import HOOKS, MODULE, NotFollowed, SymbolicRun
from axiomatics.symbolic.rewriting import Rewriter
from axiomatics.symbolic.rounding import rounded
from axiomatics.symbolic.runtime import Hooks
from axiomatics.symbolic.values import Real

_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "sklearn", "pandas", "numba"}
_ERRATIC = {"random", "_random", "secrets", "uuid", "time", "datetime", "os", "posix", "itertools"}
_MUTABLE = (list, dict, set, deque, defaultdict, Counter, OrderedDict)
_AS_THEY_ARE = (bool, int, str, range, ModuleType, Partition, np.bool_, np.int32, np.int64, type(None))
#: Members of a class that followed code cannot reach.
_UNREACHED = ("__repr__", "__annotate__", "__annotate_func__", "_abc_impl")
_OF_A_DATACLASS = ("init", "eq", "order", "unsafe_hash", "frozen")


class ExactCopy:
    def __init__(self, candidate: Candidate, rounds: bool = False) -> None:
        """With `rounds`, it rounds as floats do and bounds the errors. Raises NotFollowed."""
        self.candidate, self.rounds = candidate, rounds
        self._hooks = Hooks(self._admit)
        self._admitted: dict[int, tuple[Any, Any]] = {}
        self._watched: list[tuple[Any, list[Any]]] = []
        self._refused: dict[str, NotFollowed] = {}
        #: Whether it holds arrays that outlive a run, which are made read-only.
        self._has_arrays = False
        self._function = self._admit(candidate)

    def call(self, run: SymbolicRun, read: Callable[[Any], Any], *args: Any) -> Any:
        """`read(candidate(*args))` within a run. Raises NotFollowed, Unsure, or what the code raises."""
        paths.current, run.rounds = run, self.rounds
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                return read(self._function(*(plain_array(x) if type(x) is np.ndarray else x for x in args)))
        except NameError as error:
            if error.name is None:  # A local name, which the real run does not have either.
                raise
            why = self._refused.get(error.name, NotFollowed(f"uses {error.name}"))
            frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
            raise NotFollowed(str(why), why.erratic, why.site or (frame.f_code.co_filename, line)) from None
        except ValueError as error:
            if self._has_arrays and "read-only" in str(error):
                raise NotFollowed("writes to an array that it did not make") from None
            raise
        finally:
            for container, before in self._watched:
                now = _contents(container)
                if len(now) != len(before) or not all(map(operator.is_, now, before)):
                    raise NotFollowed("keeps hidden state from one call to the next", erratic=True)
            if run.failure is not None:
                raise run.failure

    def _admit(self, value: Any) -> Any:
        """What rewritten code gets in place of a value from outside."""
        if type(value) in _AS_THEY_ARE:
            return value
        if type(value) in (float, np.float64):
            return self._number(constants.meant_by(float(value)), BITS[type(value)])
        if type(value) is Fraction:
            return Real(exact.rational(value), FRACTION)
        if (stand_in := listed(value)) is not None:
            return stand_in
        if id(value) not in self._admitted:
            self._admitted[id(value)] = value, self._copy(value)
        return self._admitted[id(value)][1]

    def _number(self, x: Any, types: int = FLOAT) -> Real:
        return Real(rounded(exact.rational(x)) if self.rounds else exact.rational(x), types)

    def _copy(self, value: Any) -> Any:
        kind, home = type(value), str(getattr(value, "__module__", None) or type(value).__module__)
        if kind in (tuple, frozenset):
            return kind(map(self._admit, value))
        if kind in (list, set):
            return self._note(kind(map(self._admit, value)))
        if kind is dict:
            return self._note({self._admit(key): self._admit(item) for key, item in value.items()})
        if kind is np.ndarray and value.dtype.type in BITS:
            data = (
                boxed(list(map(self._admit, value.flat)), value.shape)
                if value.dtype == float
                else value.copy()
            )
            return self._watch(Array(data, value.dtype))
        if isinstance(value, Candidate):
            return self._candidate(value)
        if kind is functools.partial:
            return functools.partial(*self._admit((value.func, *value.args)), **self._admit(value.keywords))
        if kind in (staticmethod, classmethod):
            return kind(self._admit(value.__func__))
        if kind is property:
            return property(*self._admit((value.fget, value.fset, value.fdel)))
        if isinstance(value, functools._lru_cache_wrapper):
            return self._cached(value)
        if _is_users(value):
            return self._rewrite(value)
        if kind is type and home.partition(".")[0] not in _LIBRARIES:
            return self._class(value)
        owner = type(getattr(value, "__self__", value)).__module__
        erratic = any(_ERRATIC & set(place.split(".")) for place in (home, owner))
        if not hasattr(value, "__name__"):
            raise NotFollowed(f"uses a {kind.__name__} from outside the function", erratic)
        package = ".".join(part for part in home.split(".") if part[:1] != "_" and part != "builtins")
        name = f"{package}.{value.__name__}".lstrip(".")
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
        elif isinstance(value, Array):
            value.data.flags.writeable, self._has_arrays = False, True
        elif type(value).__module__ == MODULE or hasattr(value, "__next__") or callable(value):
            raise NotFollowed("keeps an object from one call to the next", erratic=True)
        return value

    def _cached(self, cached: Any) -> Callable[..., Any]:
        def compute(*args: Any, **options: Any) -> Any:
            before = paths.current.position
            value = self._admit(cached.__wrapped__)(*args, **options)
            if paths.current.position != before:
                paths.refuse("caches a value that depends on the distances")
            return self._watch(value)

        return functools.cache(compute)

    def _candidate(self, candidate: Candidate) -> Callable[..., Any]:
        """It hands on its arguments as calling the candidate does."""
        if isinstance(candidate, Clusterer):
            raise NotFollowed("is an estimator")
        function, as_array = self._admit(candidate.function), listed(np.asarray)
        chosen = {
            name: self._number(x) if type(x) is Fraction else self._admit(x)
            for name, x in candidate.chosen.items()
        }
        own_copy, takes = isinstance(candidate, Undecorated), candidate.takes

        def call(d: Any, *args: Any, **params: Any) -> Any:
            if type(d) is not AnonymousMatrix:
                d = d if type(d) is Array else as_array(d)
                d = d if own_copy or takes[0] is Form.LABELS or d.dtype == float else as_array(d, float)
                d = d.__copy__() if own_copy else d
            if args and takes[1:] == (Form.LABELS,) and type(args[0]) is not Array and not own_copy:
                args = as_array(args[0]), *args[1:]
            return function(d, *args, **{**chosen, **params})

        return call

    def _class(self, original: type) -> type:
        members = {name: x for name, x in vars(original).items() if name not in _UNREACHED}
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
        if not all(isinstance(base, type) and not issubclass(base, int) for base in bases):
            raise NotFollowed(f"uses {original.__name__}, which is a subclass of a number or of text")
        twin = type(original.__name__, bases, {"__module__": MODULE, "__doc__": "A copy."})
        self._admitted[id(original)] = original, twin
        generates = "__dataclass_fields__" in members
        try:
            for name, member in members.items():
                special = name.startswith("__") or name in getattr(original, "__slots__", ())
                if _is_users(member) or not special or (callable(member) and not generates):
                    setattr(twin, name, self._admit(member))
                elif name == "__hash__" and not generates:
                    setattr(twin, name, member)
            return self._dataclass(original, twin) if generates else twin
        except NotFollowed:
            del self._admitted[id(original)]
            raise

    def _dataclass(self, original: Any, twin: type) -> type:
        """Python generates the methods afresh, from the copied defaults."""
        fields = dataclasses.fields(original)
        if len(fields) < len(original.__dataclass_fields__):
            raise NotFollowed(f"uses {original.__name__}, a dataclass with a ClassVar or an InitVar")
        twin.__annotations__ = {field.name: object for field in fields}
        for field in fields:
            options = {name: getattr(field, name) for name in ("init", "compare", "hash", "kw_only")}
            defaults = {name: getattr(field, name) for name in ("default", "default_factory")}
            options |= {name: self._admit(x) for name, x in defaults.items() if x is not dataclasses.MISSING}
            setattr(twin, field.name, dataclasses.field(**options))
        settings = {name: getattr(original.__dataclass_params__, name) for name in _OF_A_DATACLASS}
        return dataclasses.dataclass(twin, repr=False, **settings)

    def _rewrite(self, original: FunctionType) -> FunctionType:
        code, text, definition = original.__code__, source.text_of(original), source.definition_of(original)
        outside = dict(original.__globals__)
        for name, cell in zip(code.co_freevars, original.__closure__ or ()):
            outside[name] = cell.cell_contents
        rewriter = Rewriter(definition, text, code, "sum" not in outside)
        namespace: dict[str, Any] = {"__builtins__": dict(BUILTINS), "__name__": MODULE, HOOKS: self._hooks}
        # An import inside the function finds what it finds in the original.
        real_import = cast(Any, original).__builtins__["__import__"]
        namespace["__builtins__"]["__import__"] = lambda name, _, *rest: real_import(
            name, original.__globals__, *rest
        )
        made: dict[str, FunctionType] = {}
        exec(compile(rewriter.rewritten(), code.co_filename, "exec", dont_inherit=True), namespace, made)
        namespace.update({name: self._number(x) for name, x in rewriter.literals.items()})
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
        if type(value) in (float, np.float64) and node is not None:
            spelled = constants.arithmetic(node, text)
            if spelled is not None and math.isclose(exact.plain(spelled), value, rel_tol=1e-14):
                return self._number(spelled, BITS[type(value)])
        if type(value) is tuple and isinstance(node, ast.Tuple) and len(node.elts) == len(value):
            return tuple(self._spelled(item, part, text) for item, part in zip(value, node.elts))
        return self._admit(value)


def _is_users(value: Any) -> bool:
    """Whether this is a Python function that someone outside the known libraries wrote."""
    if type(value) is not FunctionType or value.__code__.co_qualname.startswith("__create_fn__"):
        return False
    home = str(value.__globals__.get("__name__"))
    return home.partition(".")[0] not in _LIBRARIES and not home.startswith("namedtuple_")


def _contents(container: Any) -> list[Any]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)
