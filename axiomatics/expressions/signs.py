"""The rule of signs, on sets of signs held as bits."""

from collections.abc import Callable, Sequence
from typing import Any

NEGATIVE, ZERO, POSITIVE = 1, 2, 4
ANY = NEGATIVE | ZERO | POSITIVE

# Enough members of each sign to show every sign that a sum or a product can take.
_SAMPLES = {NEGATIVE: (-2, -1), ZERO: (0,), POSITIVE: (1, 2)}


def of_number(number: Any) -> int:
    return POSITIVE if number.numerator > 0 else NEGATIVE if number.numerator else ZERO


def _table(operation: Callable[[int, int], int]) -> list[list[int]]:
    members = [[x for sign, xs in _SAMPLES.items() if sign & signs for x in xs] for signs in range(8)]
    return [[sum({of_number(operation(x, y)) for x in xs for y in ys}) for ys in members] for xs in members]


SUM, PRODUCT = _table(int.__add__), _table(int.__mul__)
_LEAST, _GREATEST = _table(min), _table(max)


def sign_of(op: str, value: Any, args: Sequence[int]) -> int:
    """The signs that an operation can give, from those of its arguments."""
    if op == "pow":
        if value.denominator == 2:
            return _GREATEST[args[0]][ZERO]
        return args[0] if value % 2 else (args[0] & ZERO) | (POSITIVE if args[0] & ~ZERO else 0)
    if op == "apply":
        return {"exp": POSITIVE, "log": ANY, "tanh": args[0]}.get(value, _GREATEST[args[0]][ZERO])
    if op == "ite":
        return args[1] | args[2]
    if op == "rank" and 0 < value < len(args) - 1:
        return sum(sign for sign in _SAMPLES if any(arg & sign for arg in args))
    if op not in ("add", "mul", "rank"):
        return ANY
    table = SUM if op == "add" else PRODUCT if op == "mul" else _GREATEST if value else _LEAST
    sign = args[0]
    for arg in args[1:]:
        sign = table[sign][arg]
    return sign


def slope_of_power(base: int, exponent: Any) -> int:
    """The signs that the change of x ** exponent can take when x grows within the signs `base`."""
    if exponent > 0:
        return POSITIVE if exponent.denominator == 2 or exponent % 2 else base
    if base == POSITIVE or (base == NEGATIVE and exponent % 2):
        return NEGATIVE
    return POSITIVE if base == NEGATIVE else ANY
