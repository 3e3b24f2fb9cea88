"""A task packed with the user's code, for a machine that has the libraries but not the user's files.

The user's functions travel by value, with the values that they use, so no top-level code runs twice.
Their source travels too: the prover reads it, and some imports only happen when a function runs.
"""

import ast
import dataclasses
import linecache
import marshal
import pickle
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from axiomatics import __version__
from axiomatics.core.errors import InputError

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

    def unpack(self, folder: Path) -> Callable[[], Any]:
        """The task. This changes what the process imports, so the process must serve no other task."""
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        sys.path.insert(0, str(folder))
        for filename, lines in self.sources.items():
            linecache.cache[filename] = (0, None, lines, filename)
        try:
            return pickle.loads(self.pickled)
        except Exception as error:
            raise InputError(f"a dask worker cannot load the code: {type(error).__name__}: {error}") from None


def _is_users(name: str, path: object) -> bool:
    if not isinstance(path, str) or name.partition(".")[0] == "axiomatics":
        return False
    installed = {"site-packages", "dist-packages"}.intersection(Path(path).parts)
    return not installed and not Path(path).is_relative_to(sysconfig.get_path("stdlib"))


class _Pickler(cloudpickle.Pickler):
    """Notes the modules and the source files of what it pickles."""

    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()
        self.sources: dict[str, list[str]] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops the file's name, by which the source is found.
            return marshal.loads, (marshal.dumps(value),)
        if value is dataclasses.MISSING:  # A copy of it would count as a field's default.
            return getattr, (dataclasses, "MISSING")
        reduced = super().reducer_override(value)
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if isinstance(home, str):
            self.modules.add(home)
        if isinstance(value, FunctionType) and reduced is not NotImplemented:
            filename = value.__code__.co_filename
            self.sources[filename] = linecache.getlines(filename, value.__globals__)
        return reduced


class Packer:
    def __init__(self) -> None:
        self._users = {
            name: module
            for name, module in list(sys.modules.items())
            if type(module) is ModuleType
            and module.__name__ == name
            and _is_users(name, vars(module).get("__file__"))
        }
        self._files: dict[frozenset[str], dict[str, bytes]] = {}

    def pack(self, task: Callable[[], Any]) -> Parcel:
        pickler = _Pickler(pickled := BytesIO())
        try:
            with self._by_value():
                pickler.dump(task)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"cannot send the code to the dask workers: {error}. Make that object inside the function."
            ) from None
        own = frozenset(pickler.modules & self._users.keys())
        if own not in self._files:
            self._files[own] = self._gather(own)
        libraries = tuple(sorted(pickler.modules - own - {"__main__"}))
        return Parcel(pickled.getvalue(), libraries, pickler.sources, self._files[own])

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

    def _gather(self, names: frozenset[str]) -> dict[str, bytes]:
        """The files of these modules, and of all the user's modules that they can import."""
        files: dict[str, bytes] = {}
        waiting, seen = [name.partition(".")[0] for name in names], set()
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for place, path in self._paths(name):
                    with suppress(OSError, SyntaxError, ValueError):
                        files[place] = path.read_bytes()
                        waiting += _imports(files[place])
        return files

    def _paths(self, name: str) -> Iterator[tuple[str, Path]]:
        """The source files of a top-level module or package, if it is the user's."""
        if (module := self._users.get(name)) is not None:
            origin, folders = module.__file__, getattr(module, "__path__", None)
        elif name not in sys.modules or sys.modules[name].__spec__ is not None:
            if (spec := find_spec(name)) is None:
                return
            origin, folders = spec.origin, spec.submodule_search_locations
        else:
            return
        for folder in folders or ():
            if _is_users(name, folder):
                for path in Path(folder).rglob("*.py"):
                    yield str(name / path.relative_to(folder)), path
        if not folders and origin and origin.endswith(".py") and _is_users(name, origin):
            yield f"{name}.py", Path(origin)


def _imports(source: bytes) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
