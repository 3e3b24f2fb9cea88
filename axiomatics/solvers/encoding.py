"""Conditions of the expression graph as SMT-LIB."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction

from axiomatics.expressions import exact, graph
from axiomatics.expressions.graph import HALF, Node
from axiomatics.expressions.signs import NEGATIVE, POSITIVE, ZERO

_OPERATORS = {"add": "+", "mul": "*", "lt": "<", "le": "<=", "eq": "="}
_SIGNS = {
    POSITIVE: ">",
    POSITIVE | ZERO: ">=",
    NEGATIVE: "<",
    NEGATIVE | ZERO: "<=",
    ZERO: "=",
    POSITIVE | NEGATIVE: "distinct",
}


_FACTS = {
    "exp": "(and (> {y} 0.0) (>= {y} (+ 1.0 {x})) (= (< {x} 0.0) (< {y} 1.0)) (= (= {x} 0.0) (= {y} 1.0)))",
    "log": "(ite (> {x} 0.0) (and (<= {y} (- {x} 1.0)) (= (< {x} 1.0) (< {y} 0.0))"
    " (= (> {x} 1.0) (> {y} 0.0))) (= {y} 0.0))",
    "tanh": "(and (< (- 1.0) {y} 1.0) (= (< {x} 0.0) (< {y} 0.0)) (= (> {x} 0.0) (> {y} 0.0)))",
}
_OF_A_POWER = (
    "(and (>= {y} 0.0) (= (> {x} 0.0) (> {y} 0.0)) (= (< {x} 1.0) (< {y} 1.0)) (= (> {x} 1.0) (> {y} 1.0)))"
)


def name_of(variable: Node) -> str:
    return f"x{variable.value}"


def _numeral(x: Fraction) -> str:
    size = f"{abs(x.numerator)}.0" if x.denominator == 1 else f"(/ {abs(x.numerator)}.0 {x.denominator}.0)"
    return f"(- {size})" if x < 0 else size


def is_linear(node: Node) -> bool:
    return node.op not in ("pow", "apply") and (
        node.op != "mul" or sum(arg.op != "const" for arg in node.args) < 2
    )


def _of_constant(node: Node, name: str) -> list[str]:
    facts = [f"({_SIGNS[node.sign]} {name} 0.0)"]
    with suppress(exact.Unsure):
        low, high = map(_numeral, exact.bounds(node.value))
        facts.append(f"(<= {low} {name} {high})")
    return facts


class _Script:
    def __init__(self) -> None:
        self.bindings: list[tuple[str, str]] = []
        self.roots: list[tuple[str, str]] = []
        #: Unknowns that stand for numbers which the solvers lack, and what is known of those.
        self.stand_ins: dict[Node, str] = {}
        self.facts: list[str] = []
        self.names: dict[Node, str] = {}
        self._sorted: dict[tuple[Node, ...], list[str]] = {}

    def bind(self, text: str) -> str:
        self.bindings.append((f"t{len(self.bindings)}", text))
        return self.bindings[-1][0]

    def write(self, node: Node) -> str:
        op, args = node.op, [self.names[arg] for arg in node.args]
        if op in ("irrational", "apply"):
            name = f"f{len(self.stand_ins)}"
            self.facts += self._of_function(node, args[0], name) if args else _of_constant(node, name)
            self.stand_ins[node] = name
            return name
        if not args:
            return name_of(node) if op == "var" else _numeral(node.value) if op == "const" else op
        if op == "rank":
            return self._rank(node, args)
        if op == "pow":
            return self._power(node, args[0])
        return self.bind(f"({_OPERATORS.get(op, op)} {' '.join(args)})")

    def _of_function(self, node: Node, x: str, y: str) -> list[str]:
        """Its sign, some bounds, and that it rises."""
        facts = [_FACTS.get(node.value, _OF_A_POWER).format(x=x, y=y)]
        for other, y2 in self.stand_ins.items():
            if other.op == "apply" and other.value == node.value:
                x2 = self.names[other.args[0]]
                rises = f"(and (= (< {x} {x2}) (< {y} {y2})) (= (< {x2} {x}) (< {y2} {y})))"
                everywhere = node.value in ("exp", "tanh")
                facts.append(rises if everywhere else f"(=> (and (> {x} 0.0) (> {x2} 0.0)) {rises})")
        return facts

    def _power(self, node: Node, x: str) -> str:
        if node.value is HALF:
            self.roots.append((f"r{len(self.roots)}", x))
            return self.roots[-1][0]
        product = x if abs(node.value) == 1 else f"(* {' '.join([x] * abs(node.value))})"
        if node.value > 0:
            return self.bind(product)
        quotient = f"(/ 1.0 {product})"
        return self.bind(f"(ite (= {x} 0.0) 0.0 {quotient})" if node.args[0].sign & ZERO else quotient)

    def _pick(self, relation: str, x: str, y: str) -> str:
        return self.bind(f"(ite ({relation} {x} {y}) {x} {y})")

    def _rank(self, node: Node, args: list[str]) -> str:
        if node.value in (0, len(args) - 1):
            best = args[0]
            for other in args[1:]:
                best = self._pick(">=" if node.value else "<=", best, other)
            return best
        if node.args not in self._sorted:
            for end in range(1, len(args)):
                for i in range(end, 0, -1):
                    pair = args[i - 1 : i + 1]
                    args[i - 1 : i + 1] = self._pick("<=", *pair), self._pick(">=", *pair)
            self._sorted[node.args] = args
        return self._sorted[node.args][node.value]


def _ranges(variables: Sequence[Node]) -> list[str]:
    return [f"({_SIGNS[v.sign]} {name_of(v)} 0.0)" for v in variables if v.sign in _SIGNS]


def encode(condition: Node, universal: Collection[Node] = ()) -> str:
    """A script that is satisfiable if some values meet the condition, for all values of `universal`.

    With `exp`, `log` or an irrational constant it may be satisfiable though no values do.
    """
    nodes, script = graph.below([condition]), _Script()
    for node in nodes:
        script.names[node] = script.write(node)
    variables = sorted((node for node in nodes if node.op == "var"), key=lambda node: node.value)
    free, bound = ([v for v in variables if (v in universal) == wanted] for wanted in (False, True))
    roots = [f"(and (>= {r} 0.0) (= (* {r} {r}) (ite (< {x} 0.0) 0.0 {x})))" for r, x in script.roots]
    constants = [name_of(v) for v in free]
    claim = script.names[condition]
    if script.facts:
        claim = f"(and {' '.join(script.facts)} {claim})"
        constants += [] if bound else script.stand_ins.values()
    if bound:
        claim = f"(=> (and true {' '.join(_ranges(bound) + roots) or 'true'}) {claim})"
    elif roots:
        claim = f"(and {' '.join(roots)} {claim})"
        constants += [r for r, _ in script.roots]
    claim = "".join(f"(let (({name} {text}))\n" for name, text in script.bindings) + claim
    claim += ")" * len(script.bindings)
    if bound:
        if script.facts:
            claim = f"(exists ({' '.join(f'({name} Real)' for name in script.stand_ins.values())})\n{claim})"
        names = [name_of(v) for v in bound] + [r for r, _ in script.roots]
        claim = f"(forall ({' '.join(f'({name} Real)' for name in names)})\n{claim})"
    logic = ("" if bound else "QF_") + ("LRA" if all(map(is_linear, nodes)) else "NRA")
    lines = [f"(set-logic {logic})", *(f"(declare-fun {name} () Real)" for name in constants)]
    lines += [f"(assert {text})" for text in (*_ranges(free), claim)]
    return "\n".join([*lines, "(check-sat)", ""])
