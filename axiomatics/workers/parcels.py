"""A task packed with the user's code, for a machine that has the libraries but not the user's files.

The user's functions travel by value, with the values that they use, so no top-level code runs twice.
Their source travels too: the prover reads it, and some imports only happen when a function runs.
"""

import ast
import builtins
import dataclasses
import functools
import linecache
import marshal
import os
import pickle
import sys
import sysconfig
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from axiomatics import __version__
from axiomatics.core.errors import InputError
from axiomatics.system.watching import PACKAGE, depends_on, stamp
from axiomatics.system.workspaces import USER_PREFIX, Workspace, is_users, remember_source, workspace_of

#: Both ends need the same, because compiled code travels.
VERSION = f"Axiomatics {__version__} on Python {sysconfig.get_python_version()}"


@dataclass(frozen=True)
class Parcel:
    pickled: bytes
    #: The installed modules that it refers to.
    libraries: tuple[str, ...]
    #: The lines of each file that one of its functions was defined in.
    sources: dict[str, list[str]]
    #: The user's modules, by their paths below a folder on `sys.path`.
    files: dict[str, bytes]
    version: str = VERSION

    def run(self, folder: Path) -> tuple[Any, bool]:
        """The task's outcome, and whether it used an input of this machine that was not sent with it.

        This changes what the process imports, so the process must serve no other task.
        """
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        for filename, lines in self.sources.items():
            remember_source("".join(lines), filename)
        workspace = Workspace([str(folder), *sys.path], str(folder))
        usual = builtins.__import__

        def import_name(name: str, globals: Any = None, *rest: Any, **options: Any) -> Any:
            sent = globals is not None and globals.get("__file__") in self.sources
            return (workspace.import_name if sent else usual)(name, globals, *rest, **options)

        vars(builtins)["__import__"] = import_name
        with workspace.entered():
            try:
                task = pickle.loads(self.pickled)
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                raise InputError(f"a dask worker cannot load the code: {cause}") from None
            outcome = task()
        local = (key for key in workspace.inputs.read if not key.startswith((str(folder), PACKAGE)))
        return outcome, any(not key.endswith(".py") or stamp(key) for key in local)


def _is_users(module: object) -> bool:
    if type(module) is not ModuleType:
        return False
    if (spec := vars(module).get("__spec__")) is not None:
        return is_users(spec)
    return module.__name__.startswith(USER_PREFIX)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)


class _Pickler(cloudpickle.Pickler):
    """Notes the modules and the source files of what it pickles."""

    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()
        self.sources: dict[str, list[str]] = {}
        #: For each file of the user's: its workspace, if it has one, and its package.
        self.homes: dict[str, tuple[Workspace | None, str]] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, by which the source is found.
            return marshal.loads, (marshal.dumps(value),)
        if value is dataclasses.MISSING:  # A copy of it would count as a field's default.
            return getattr, (dataclasses, "MISSING")
        if isinstance(value, functools._lru_cache_wrapper) and workspace_of(value.__wrapped__):
            return _cached, (value.__wrapped__, value.cache_parameters())  # It would go by its name.
        reduced = super().reducer_override(value)
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if isinstance(home, str):
            self.modules.add(home)
        if isinstance(value, FunctionType) and reduced is not NotImplemented:
            filename = value.__code__.co_filename
            self.sources[filename] = linecache.getlines(filename, value.__globals__)
            self.homes[filename] = workspace_of(value), value.__globals__.get("__package__") or ""
        return reduced


class Packer:
    def __init__(self) -> None:
        self._users = {
            name: module
            for name, module in list(sys.modules.items())
            if _is_users(module) and module.__name__ == name
        }
        self._files: dict[Hashable, dict[str, bytes]] = {}

    def pack(self, task: Callable[[], Any]) -> Parcel:
        pickler = _Pickler(pickled := BytesIO())
        try:
            with self._by_value():
                pickler.dump(task)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"cannot send the code to the dask workers: {error}. Make that object inside the function."
            ) from None
        files: dict[str, bytes] = {}
        for filename, (workspace, package) in pickler.homes.items():
            if (key := (filename, workspace)) not in self._files:
                with workspace.entered() if workspace else nullcontext():
                    names = [package.partition(".")[0], *_imports("".join(pickler.sources[filename]))]
                    self._files[key] = _gather(names, workspace.folder if workspace else None)
            for place, content in self._files[key].items():
                if files.setdefault(place, content) != content:
                    raise InputError(
                        f"cannot send two different files {place} to the dask workers in one task"
                    )
        installed = (pickler.modules & sys.modules.keys()) - self._users.keys() - {"__main__"}
        return Parcel(pickled.getvalue(), tuple(sorted(installed)), pickler.sources, files)

    @contextmanager
    def _by_value(self) -> Iterator[None]:
        added = [
            self._users[name] for name in self._users.keys() - cloudpickle.list_registry_pickle_by_value()
        ]
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)


def _gather(waiting: list[str], neighbours: str | None) -> dict[str, bytes]:
    """The files of those top-level modules that are the user's, and of all that these can import."""
    files: dict[str, bytes] = {}
    seen = {""}
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            for place, path in _paths(name, neighbours):
                with suppress(OSError):
                    files[place] = path.read_bytes()
                    waiting += _imports(files[place])
    return files


def _paths(name: str, neighbours: str | None) -> Iterator[tuple[str, Path]]:
    spec = None
    with suppress(ValueError):  # A module that was made by hand has no spec.
        spec = find_spec(name)
    if neighbours and not (spec and is_users(spec)):
        spec = PathFinder.find_spec(name, [neighbours])
    if spec is None or not is_users(spec):
        return
    for folder in spec.submodule_search_locations or ():
        depends_on(os.path.join(folder, ""))
        for path in Path(folder).rglob("*.py"):
            depends_on(os.path.join(path.parent, ""))
            yield str(name / path.relative_to(folder)), path
    if not spec.submodule_search_locations and str(spec.origin).endswith(".py"):
        yield f"{name}.py", Path(str(spec.origin))


def _imports(source: str | bytes) -> Iterator[str]:
    """The top-level names that the source imports, by a statement or by a call with a literal name."""
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Import(names):
                    yield from (alias.name.partition(".")[0] for alias in names)
                case ast.ImportFrom(str(name), _, 0):
                    yield name.partition(".")[0]
                case ast.Call(function, [ast.Constant(str(name)), *_]):
                    if ast.unparse(function).endswith(("import_module", "__import__")):
                        yield name.partition(".")[0]
