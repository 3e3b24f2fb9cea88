"""Rewriting a function so that it computes exactly and can do nothing unseen.

The new code calls the hooks of `runtime.py` through the name `__hooks__`.
"""

import ast
import math
from copy import deepcopy
from fractions import Fraction
from types import CodeType
from typing import Any, NoReturn

from axiomatics.symbolic import patterns
from axiomatics.symbolic.constants import literal
from axiomatics.symbolic.early_exit import state_names
from axiomatics.symbolic.paths import HOOKS, NotFollowed
from axiomatics.symbolic.source import Definition


def _hook(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load()), list(args), [])


def _thunk(body: ast.expr) -> ast.Lambda:
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), body)


class Rewriter(ast.NodeTransformer):
    def __init__(self, definition: Definition, text: str, code: CodeType, sum_is_builtin: bool) -> None:
        self.definition, self.text, self.code = deepcopy(definition), text, code
        self.sum_is_builtin = sum_is_builtin and "sum" not in patterns.bound_names(definition)
        self.unshared = patterns.unshared_sorts(self.definition)
        loops = (node for node in ast.walk(self.definition) if isinstance(node, ast.For))
        self.states = {loop: state_names(self.definition, loop) for loop in loops}
        #: The exact values of the float literals, by the global names that now stand for them.
        self.literals: dict[str, Fraction | float] = {}
        self.looking_ahead, self.line = False, definition.lineno

    def rewritten(self) -> ast.Module:
        """A module that binds the new function, without decorators or defaults, to `twin`."""
        old = self.definition
        old.args.defaults, old.args.kw_defaults = [], [None] * len(old.args.kwonlyargs)
        body: Any = [ast.Return(old.body)] if isinstance(old, ast.Lambda) else old.body
        [new] = ast.parse("def twin(): pass").body
        assert isinstance(new, ast.FunctionDef)
        new.args, new.body = old.args, body
        return ast.fix_missing_locations(ast.Module([self.visit(ast.copy_location(new, old))], []))

    def visit(self, node: Any) -> Any:
        """What replaces an expression stays on its line, which errors then name."""
        self.line = getattr(node, "lineno", self.line)
        new = super().visit(node)
        return ast.copy_location(new, node) if isinstance(new, ast.expr) and hasattr(node, "lineno") else new

    def _refuse(self, reason: str, erratic: bool = False) -> NoReturn:
        raise NotFollowed(reason, erratic, (self.code.co_filename, self.line))

    # Annotations are not part of what the code computes.
    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.visit(ast.copy_location(plain, node))

    # Exact arithmetic.
    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, float):
            return self._refuse("uses a complex number") if isinstance(node.value, complex) else node
        name = f"__literal{len(self.literals)}__"
        self.literals[name] = literal(node, self.text) if math.isfinite(node.value) else node.value
        return ast.Name(name, ast.Load())

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        hook = {ast.Div: "divide", ast.Pow: "power", ast.Mod: "modulo"}.get(type(node.op))
        return node if hook is None else _hook(hook, node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div | ast.Pow):
            node.value = _hook("exactly", node.value)
        if isinstance(node.op, ast.Add) and not isinstance(node.value, ast.Constant):
            node.value = _hook("addend", node.value)
        if isinstance(node.op, ast.Mod):
            node.value = _hook("spellable", node.value)
        return node

    # Ways to tell a symbol from a number, or to reach code that was not rewritten.
    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id.startswith("__") and node.id.endswith("__"):
            self._refuse(f"uses {node.id}")
        return _hook("plain", node) if self.looking_ahead else node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        self.generic_visit(node)
        node.value = _hook("spellable", node.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        return _hook("plain", node) if self.looking_ahead else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if node.attr.startswith("__"):
            self._refuse(f"uses the attribute {node.attr}")
        if isinstance(node.ctx, ast.Load):
            return _hook("attribute", node.value, ast.Constant(node.attr))
        node.value = _hook("own", node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if not any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            return node
        if len(node.ops) > 1:
            self._refuse("chains `is` with another comparison")
        same = _hook("identical", node.left, node.comparators[0])
        return same if isinstance(node.ops[0], ast.Is) else ast.UnaryOp(ast.Not(), same)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        names = [alias.asname or alias.name for alias in node.names]
        admit = [
            ast.Assign([ast.Name(x, ast.Store())], _hook("admit", ast.Name(x, ast.Load()))) for x in names
        ]
        return [node, *(ast.copy_location(statement, node) for statement in admit)]

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(_hook("caught")))
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        leaving = ast.Return | ast.Break | ast.Continue
        if any(isinstance(inner, leaving) for part in node.finalbody for inner in ast.walk(part)):
            self._refuse("leaves a `finally` block early, which can hide an exception")
        return self.generic_visit(node)

    def visit_withitem(self, node: ast.withitem) -> ast.AST:
        self.generic_visit(node)
        node.context_expr = _hook("context", node.context_expr)
        return node

    def visit_Match(self, node: ast.Match) -> NoReturn:
        self._refuse("uses `match`, which can ask for a distance's type")

    def visit_TryStar(self, node: ast.AST) -> NoReturn:
        self._refuse("uses `except*`")

    def visit_Global(self, node: ast.Global) -> NoReturn:
        self._refuse(f"keeps hidden state in the global {node.names[0]}", erratic=True)

    def visit_Nonlocal(self, node: ast.Nonlocal) -> ast.AST:
        if shared := [name for name in node.names if name in self.code.co_freevars]:
            self._refuse(f"keeps hidden state in {shared[0]}", erratic=True)
        return node

    # Branches that can be merged instead of forked, and sorts that can be lazy.
    def _ahead(self, body: ast.expr) -> ast.Lambda:
        before, self.looking_ahead = self.looking_ahead, True
        thunk = _thunk(self.visit(deepcopy(body)))
        self.looking_ahead = before
        return thunk

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        if not (patterns.is_pure(node.body) and patterns.is_pure(node.orelse)):
            return self.generic_visit(node)
        return _hook("either", self.visit(node.test), self._ahead(node.body), self._ahead(node.orelse))

    def visit_If(self, node: ast.If) -> Any:
        effect = patterns.effect_of(node)
        if effect is None:
            return self.generic_visit(node)
        then, otherwise = self._ahead(effect.then), self._ahead(effect.otherwise)
        self.generic_visit(node)
        test = ast.NamedExpr(ast.Name("__test__", ast.Store()), node.test)
        merged = _hook("merged", test, then, otherwise, ast.Constant(effect.only_counts))
        targets = ast.Tuple([ast.Name(name, ast.Store()) for name in effect.names], ast.Store())
        node.test = ast.Name("__test__", ast.Load())
        assign = ast.Assign([targets], ast.Name("__merged__", ast.Load()))
        found = ast.NamedExpr(ast.Name("__merged__", ast.Store()), merged)
        return ast.copy_location(ast.If(found, [assign], [node]), node)

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        if (names := self.states.get(node)) is not None:
            state = ast.Tuple([ast.Name(name, ast.Load()) for name in names], ast.Load())
            node.iter = _hook("until_idle", node.iter, _thunk(state))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if self.sum_is_builtin:
            patterns.unfilter_sum(node)
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if node not in self.unshared:
            return self.generic_visit(node)
        name, call = self.unshared[node]
        lazy = _hook("sort", ast.Name(name, ast.Load()))
        lazy.keywords = [self.visit(keyword) for keyword in call.keywords]
        return ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], lazy), node)
