"""An index of the pair counts as mathematics, and its proof for every n in sentences."""

from axiomatics.all_n.printing import filled, listing, symbol
from axiomatics.comparing.count_polynomials import NAMES, PAIR_COUNTS
from axiomatics.comparing.pair_counts import PairIndex
from axiomatics.core.results import Maths, Sentence
from axiomatics.expressions import graph
from axiomatics.expressions.graph import HALF, Node

_SUM, _PRODUCT, _ATOM = 3, 4, 6
_INFIX = {"or": (" or ", 1), "and": (" and ", 2), "eq": (" = ", 2), "lt": (" < ", 2), "le": (" ≤ ", 2)}


def _text(node: Node, context: int = 0) -> Maths:
    text, level = _spelt(node)
    return filled("(#0)", text) if level < context else text


def _spelt(node: Node) -> tuple[Maths, int]:
    """The text, and how tightly it binds."""
    op, args = node.op, node.args
    if op == "var":
        return symbol(NAMES[node]), _ATOM
    if not args:
        return filled(str(node.value) if op == "const" else op), _ATOM if str(node.value).isdigit() else _SUM
    if op in _INFIX:
        sign, level = _INFIX[op]
        ordered = sorted(args, key=lambda arg: op == "eq" and arg.op == "const")
        return listing((_text(arg, level) for arg in ordered), sign), level
    if op == "add":
        text = _text(args[0])
        for term in args[1:]:
            taken = _negated(term)
            text = (
                filled("#0 − #1", text, _text(taken, _PRODUCT))
                if taken
                else filled("#0 + #1", text, _text(term, _SUM))
            )
        return text, _SUM
    if op == "mul" and args[-1].op == "pow" and args[-1].value == -1:
        top, bottom = graph.mul(*args[:-1]), args[-1].args[0]
        plain = f"{_text(top, _PRODUCT).plain} / {_text(bottom, _ATOM).plain}"
        return Maths(plain, rf"\frac{{{_text(top).latex}}}{{{_text(bottom).latex}}}"), _PRODUCT
    if op == "mul":
        return listing((_text(arg, _PRODUCT) for arg in args), " · "), _PRODUCT
    if op == "pow":
        base = _text(args[0], _ATOM)
        if node.value is HALF:
            return Maths(f"√{base.plain}", rf"\sqrt{{{_text(args[0]).latex}}}"), _ATOM
        return Maths(f"{base.plain}^{node.value}", f"{{{base.latex}}}^{{{node.value}}}"), _PRODUCT
    if op == "ite":
        return filled("#1 if #0, else #2", _text(args[0]), _text(args[1], 1), _text(args[2])), 0
    if op == "not" and args[0].op == "eq":
        return listing(map(_text, sorted(args[0].args, key=lambda arg: arg.op == "const")), " ≠ "), 2
    name = "not" if op == "not" else "max" if node.value else "min"
    return filled(f"{name}(#0)", listing(map(_text, args))), _ATOM


def _negated(term: Node) -> Node | None:
    """Its negative, if it is written with a minus sign."""
    first, *rest = term.args if term.op == "mul" else (term,)
    if first.op != "const" or first.value >= 0:
        return None
    return graph.mul(*rest) if rest and first.value == -1 else graph.mul(graph.const(-first.value), *rest)


def formula_lines(name: str, index: PairIndex) -> tuple[Maths, ...]:
    return (filled("#0(a, b) = #1", symbol(name), _text(index.value)),)


def sentences(argument: str, by_z3: bool) -> tuple[Sentence, ...]:
    both, first, second, neither = map(_text, PAIR_COUNTS)
    counts = (
        "The index depends on four counts alone: ", both, " pairs of points are joined in both partitions, ",
        first, " in the first only, ", second, " in the second only, and ", neither, " in neither.",
    )  # fmt: skip
    ending = (
        "That leaves a claim about numbers that are 0 or at least 1, with the code's cases for 0/0 in it. "
        "For each choice of those that are 0, it follows from the signs of the coefficients of polynomials"
    )
    return counts, (argument,), (ending + (", or z3 proves it." if by_z3 else "."),)
