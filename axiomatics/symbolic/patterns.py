"""Shapes of Python code that can be run with fewer forks than they seem to need."""

import ast
from dataclasses import dataclass

_PURE_NODES = (
    ast.Name | ast.Constant | ast.BinOp | ast.UnaryOp | ast.Compare | ast.BoolOp | ast.IfExp | ast.Subscript
    | ast.Tuple | ast.operator | ast.unaryop | ast.cmpop | ast.boolop | ast.expr_context
)  # fmt: skip


def is_pure(expression: ast.expr) -> bool:
    """Whether evaluating it changes nothing, provided that its names hold plain values."""

    def allowed(node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            return isinstance(node.func, ast.Name) and node.func.id in ("min", "max", "abs", "len")
        return isinstance(node, _PURE_NODES)

    return all(map(allowed, ast.walk(expression)))


def bound_names(tree: ast.AST) -> set[str]:
    """Every name that the code binds, in any scope."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler) and node.name:
            names.add(node.name)
    return names


@dataclass(frozen=True)
class Effect:
    """An `if` that only assigns to names, as the tuples of their new values on its two branches."""

    names: list[str]
    then: ast.expr
    otherwise: ast.expr
    only_counts: bool


def effect_of(statement: ast.If) -> Effect | None:
    names = sorted({name for part in statement.body + statement.orelse for name in bound_names(part)})
    then, otherwise = _new_values(statement.body, names), _new_values(statement.orelse, names)
    if not names or then is None or otherwise is None:
        return None
    return Effect(names, then, otherwise, not any(isinstance(x, ast.Assign) for x in ast.walk(statement)))


def _new_values(block: list[ast.stmt], names: list[str]) -> ast.expr | None:
    values: dict[str, ast.expr] = {}
    for statement in block:
        match statement:
            case ast.If(test, body, orelse) if len(block) == 1 and is_pure(test):
                then, otherwise = _new_values(body, names), _new_values(orelse, names)
                return then and otherwise and ast.IfExp(test, then, otherwise)
            case ast.Pass():
                continue
            case ast.Assign([ast.Name(name)], value):
                pass
            case ast.AugAssign(ast.Name(name), op, change):
                value = ast.BinOp(ast.Name(name, ast.Load()), op, change)
            case _:
                return None
        named = {name, *(x.id for x in ast.walk(value) if isinstance(x, ast.Name))}
        if not is_pure(value) or named & values.keys():
            return None
        values[name] = value
    return ast.Tuple([values.get(name, ast.Name(name, ast.Load())) for name in names], ast.Load())


def unfilter_sum(call: ast.Call) -> None:
    """Turn `sum(x for ... if test)` into `sum(x if test else 0 for ...)`, whose branches can merge."""
    match call:
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp() | ast.ListComp() as terms], []):
            tests = terms.generators[-1].ifs
            if tests and is_pure(terms.elt):
                terms.elt = ast.IfExp(tests.pop(), terms.elt, ast.Constant(0))


def unshared_sorts(function: ast.AST) -> dict[ast.stmt, tuple[str, ast.Call]]:
    """The statements `name.sort(...)` that can become `name = sorted(name, ...)`.

    That holds when the list was made here, no other name or running loop can refer to it, and the
    statement is in the function's outermost block.
    """
    body = function.body if isinstance(function, ast.FunctionDef) else []
    found: dict[ast.stmt, tuple[str, ast.Call]] = {}
    for position, statement in enumerate(body):
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "sort"), []) as call):
                if _is_unshared(name, [*body[:position], *call.keywords]):
                    found[statement] = name, call
    return found


def _is_unshared(name: str, before: list[ast.AST]) -> bool:
    made, harmless = False, set()
    for statement in before:
        match statement:
            case ast.Assign([ast.Name(target) as use], ast.List() | ast.ListComp()) if target == name:
                made = True
                harmless.add(use)
        for node in ast.walk(statement):
            match node:
                case ast.Call(ast.Attribute(ast.Name() as use, "append" | "extend")):
                    harmless.add(use)
    uses = [x for part in before for x in ast.walk(part) if isinstance(x, ast.Name) and x.id == name]
    return made and harmless.issuperset(uses)
