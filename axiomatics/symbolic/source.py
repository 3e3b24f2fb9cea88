"""Finding the syntax tree of a running function."""

import ast
import linecache
import sys
from collections.abc import Hashable, Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from axiomatics.symbolic.paths import NotFollowed

Definition = ast.FunctionDef | ast.Lambda


def text_of(function: FunctionType) -> str:
    """The source of the file or notebook cell that defines the function."""
    filename = function.__code__.co_filename
    if filename == "<string>" and "-c" in sys.orig_argv[:-1]:
        return sys.orig_argv[sys.orig_argv.index("-c") + 1]
    return "".join(linecache.getlines(filename, function.__globals__))


@cache
def parse(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError:
        return ast.Module([], [])


def definition_of(function: FunctionType) -> Definition:
    """The function's syntax tree, checked to compile to the code that is running."""
    code, module = function.__code__, parse(text_of(function))
    for statement in module.body:
        found = [node for node in ast.walk(statement) if isinstance(node, Definition) and _spans(node, code)]
        # A notebook compiles each statement alone, which gives slightly different code.
        if found and any(_essence(code) in _compiled(unit) for unit in (module, statement)):
            return found[-1]
    raise NotFollowed(f"uses {code.co_name}, whose source is missing or has changed since it was loaded")


def _spans(node: Definition, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first_line = min([node.lineno, *(part.lineno for part in node.decorator_list)])
        return node.name == code.co_name and first_line == code.co_firstlineno
    body = node.body
    places = [(a, c, b, e) for a, b, c, e in code.co_positions() if a and b and c is not None and e]
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    inside = all(start <= place[:2] and place[2:] <= end for place in places)
    return code.co_name == "<lambda>" and node.lineno == code.co_firstlineno and inside


@cache
def _compiled(unit: ast.Module | ast.stmt) -> set[Hashable]:
    module = unit if isinstance(unit, ast.Module) else ast.Module([unit], [])
    code = compile(module, "<source>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return set(map(_essence, _nested(code)))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _essence(code: CodeType) -> Any:
    constants = tuple(_essence(c) if isinstance(c, CodeType) else (type(c), c) for c in code.co_consts)
    return code.co_firstlineno, code.co_code, code.co_names, code.co_varnames, constants
