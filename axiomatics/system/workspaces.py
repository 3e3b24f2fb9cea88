"""Keeping the modules of one folder apart from those of another, and from the calling program's.

Python has one table of modules for a process, so `v1/helper.py` would stand in for `v2/helper.py`, and
an old text for an edited one. A workspace has a table and a search path of its own for the user's
modules, and puts them in place of Python's while its code loads or imports. Libraries are shared.
"""

import builtins
import importlib
import linecache
import os
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from itertools import count
from types import CodeType, FrameType, ModuleType
from typing import Any

from axiomatics.system.watching import Inputs, depends_on, is_library

#: The start of the names under which users' files are modules.
USER_PREFIX = "axiomatics_user_"
_NUMBERS = count()
_import = builtins.__import__
#: Packages with compiled parts cannot be loaded twice, so they are shared like libraries.
_compiled: set[str] = set()


class Workspace:
    def __init__(self, path: Sequence[str], folder: str | None = None) -> None:
        """`folder` holds the neighbours, which the code may call by the name of a library."""
        self.path, self.folder = list(path), folder
        self.name = f"{USER_PREFIX}{next(_NUMBERS)}"
        self.inputs = Inputs()
        #: The globals of each of its modules have these, so that an import finds its way back here.
        self.builtins = {**vars(builtins), "__import__": self.import_name, "__workspace__": self}
        self._modules: dict[str, ModuleType] = {}
        self._imported: dict[Hashable, Any] = {}
        self._host_path = set(_host_path())

    @contextmanager
    def entered(self) -> Iterator[None]:
        outer = _current
        if outer is self:
            yield
            return
        # A function may have extended the path just before an import of its own.
        added = [entry for entry in _host_path() if entry not in self._host_path]
        self._host_path.update(added)
        self.path[:0] = added
        _switch_to(self)
        try:
            with self.inputs:
                yield
        finally:
            _switch_to(outer)

    def run(self, module: ModuleType, code: CodeType) -> None:
        vars(module)["__builtins__"] = self.builtins
        with self.entered():
            exec(code, vars(module))

    def import_name(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """`__import__` for the workspace's code, whenever that runs."""
        key = name, tuple(fromlist or ()), level and (level, globals.get("__package__"))
        if key not in self._imported or _current is self:
            with self.entered():
                top = name.partition(".")[0]
                if level or not self._shadows(top, (globals or {}).get("__file__")):
                    found = _import(name, globals, locals, fromlist, level)
                else:
                    found = _import(f"{self._as_package()}.{name}", globals, locals, fromlist)
                    found = found if fromlist else getattr(found, top)
            self._imported[key] = self._own_importlib() if found is importlib else found
        if fromlist == [] and name not in sys.modules:
            _import(name)  # Compiled code, such as pickle's, goes on to look in Python's table.
        return self._imported[key]

    def _shadows(self, name: str, importer: str | None) -> bool:
        """Whether a neighbour has the name of a library. As in a script, the neighbour is what is meant."""
        if self.folder is None or name == "axiomatics" or name in sys.builtin_module_names:
            return False
        _look_for(name, [self.folder])
        near = PathFinder.find_spec(name, [self.folder])
        if near is None or near.origin in (None, importer) or not is_users(near):
            return False
        usual = _spec_of(sys.modules.get(name)) or _Finder.find_spec(name)
        shared = usual is not None and (name in _compiled or not is_users(usual))
        return shared and usual is not None and usual.origin not in (near.origin, "frozen")

    def _as_package(self) -> str:
        if self.name not in sys.modules:
            sys.modules[self.name] = ModuleType(self.name)
            sys.modules[self.name].__path__ = [str(self.folder)]
        return self.name

    def _own_importlib(self) -> ModuleType:
        def inside(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
            with self.entered():
                return function(*args, **options)

        own = ModuleType("importlib")
        vars(own).update(
            __getattr__=partial(getattr, importlib),
            import_module=partial(inside, importlib.import_module),
            reload=partial(inside, importlib.reload),
        )
        return own


def _host_path() -> list[str]:
    return sys.path if _current is _host else _host.path


#: The calling program's own modules wait here while a workspace is entered.
_host = _current = object.__new__(Workspace)
_workspaces: dict[Hashable, Workspace] = {}


def workspace_for(folder: str | None) -> Workspace:
    """The workspace for the files of a folder, or else for modules named from the working folder.

    It is the same one, with the same objects in it, until something that its code has read changes.
    """
    here = os.getcwd()
    usual = [os.path.abspath(entry) for entry in _host_path()]
    path = (*usual, here) if folder is None else (folder, *usual)
    known = _workspaces.get((folder, here, path))
    if known is None or not (known is _current or known.inputs.unchanged()):
        importlib.invalidate_caches()
        known = _workspaces[folder, here, path] = Workspace(path, folder)
    return known


def workspace_of(function: object) -> Workspace | None:
    found = getattr(function, "__builtins__", None)
    return found.get("__workspace__") if isinstance(found, dict) else None


def _spec_of(module: object) -> ModuleSpec | None:
    return vars(module).get("__spec__") if issubclass(type(module), ModuleType) else None


def is_users(spec: ModuleSpec) -> bool:
    """Whether this is the user's own module or package, and not a library or Axiomatics."""
    if spec.name.partition(".")[0] in ("axiomatics", "__main__"):
        return False
    if spec.has_location:
        return not _is_library(str(spec.origin))
    folders = spec.submodule_search_locations if spec.origin is None else None
    return bool(folders) and not any(_is_library(os.path.join(folder, "")) for folder in folders or ())


_is_library = cache(is_library)


def _switch_to(workspace: Workspace) -> None:
    global _current
    if _Finder not in sys.meta_path[:1]:
        sys.meta_path[:] = [_Finder, *(finder for finder in sys.meta_path if finder is not _Finder)]
    specs = {name: _spec_of(module) for name, module in list(sys.modules.items())}
    tops = {name for name, spec in specs.items() if "." not in name and spec and is_users(spec)}
    names = [name for name in specs if name.partition(".")[0] in tops] if tops else []
    compiled = (name for name in names if isinstance(getattr(specs[name], "loader", 0), ExtensionFileLoader))
    _compiled.update(name.partition(".")[0] for name in compiled)
    leaving = {name: sys.modules.pop(name) for name in names if name.partition(".")[0] not in _compiled}
    _current._modules = {name: module for name, module in leaving.items() if name not in _Lender.lent}
    _Lender.lent.clear()
    _current.path, _current = sys.path[:], workspace
    sys.modules.update(workspace._modules)
    sys.path[:] = workspace.path


def _look_for(name: str, folders: Sequence[str]) -> None:
    """A module that is made later, in one of these folders, would change what an import gives."""
    for folder in folders:
        place = os.path.join(os.path.abspath(folder), name.rpartition(".")[2])
        for key in (f"{place}.py", os.path.join(place, "__init__.py")):
            depends_on(key)


def remember_source(source: str, filename: str) -> None:
    """Keep the text that is run, for the prover and for tracebacks, whatever becomes of the file."""
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)


class _SourceOnly(SourceFileLoader):
    """Python takes a .pyc file as current if the source kept its length and its second of last change."""

    def get_code(self, fullname: str | None) -> CodeType:
        source = decode_source(self.get_data(self.path))
        remember_source(source, self.path)
        return compile(source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        _current.run(module, self.get_code(None))


class _Lender:
    """Gives a library, such as pickle or numba, the module of the user's code that called it."""

    lent: set[str] = set()  # noqa: RUF012

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self._module
        self.lent.add(module.__name__)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: Any = None) -> ModuleSpec | None:
        if _current is _host:
            return _lent(name)
        spec = _usual_spec(name, path, target)
        if spec is not None and not is_users(spec):
            return spec
        if path is None:
            if spec is not None and (library := _library_spec(name)) is not None:
                return library
            folders = [entry for entry in sys.path if spec is None or not is_library(os.path.join(entry, ""))]
        _look_for(name, folders if path is None else path)
        if spec is not None and type(spec.loader) is SourceFileLoader:
            spec.loader = _SourceOnly(name, str(spec.origin))
        elif spec is not None and spec.origin is None:
            # The folders of a namespace package would be worked out anew from whatever path is in place.
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
        return spec


def _usual_spec(name: str, path: Sequence[str] | None, target: Any) -> ModuleSpec | None:
    finders = (finder for finder in sys.meta_path if finder is not _Finder and hasattr(finder, "find_spec"))
    return next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)


def _library_spec(name: str) -> ModuleSpec | None:
    """Libraries import one another, and must not get a neighbour of the same name."""
    spec = PathFinder.find_spec(name, [entry for entry in sys.path if entry != _current.folder])
    return spec if spec is not None and spec.has_location and not is_users(spec) else None


def _lent(name: str) -> ModuleSpec | None:
    frame: FrameType | None = sys._getframe()
    while frame is not None and "__workspace__" not in frame.f_builtins:
        frame = frame.f_back
    module = frame and frame.f_builtins["__workspace__"]._modules.get(name)
    loader: Any = module and _Lender(module)
    return ModuleSpec(name, loader) if module else None
