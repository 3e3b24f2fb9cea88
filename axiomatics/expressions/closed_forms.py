"""Closed forms of irrational numbers, in which equal numbers mostly look the same.

A form is a sum of rational multiples of products. A product holds rational powers of atoms, and every
atom is a positive number. Equal forms are equal numbers. Nothing is concluded from forms that differ.
"""

from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpz

#: A multiplication is given up if it has more terms than this.
_MOST_TERMS = 4000
#: Whole numbers of more bits than this lose only their small prime factors.
_FACTORED_BITS = 64
_ONE = fmpq(1)


class Unsure(Exception):
    """Rounding may decide this case, so it shows nothing."""


class Atom(NamedTuple):
    """A `whole` number, a `sum`, `exp` of a product, the size of a `log`, `pi`, or `about` a float."""

    name: str
    of: Any = None


Product = frozenset[tuple[Atom, fmpq]]
Form = dict[Product, fmpq]

_EMPTY: Product = frozenset()


def constant(x: fmpq) -> Form:
    return {_EMPTY: x} if x else {}


def _single(atom: Atom) -> Form:
    return {frozenset({(atom, _ONE)}): _ONE}


PI = _single(Atom("pi"))


def about(x: float) -> Form:
    return _times(_single(Atom("about", abs(x))), _ONE if x > 0 else -_ONE)


def rational_value(form: Form) -> fmpq | None:
    return form.get(_EMPTY, fmpq(0)) if form.keys() <= {_EMPTY} else None


def add(*forms: Form) -> Form:
    total: Form = {}
    for form in forms:
        for product, coefficient in form.items():
            total[product] = total.get(product, 0) + coefficient
    return {product: coefficient for product, coefficient in total.items() if coefficient}


def _times(form: Form, factor: fmpq) -> Form:
    return {product: factor * coefficient for product, coefficient in form.items()}


def multiply(x: Form, y: Form) -> Form:
    if len(x) * len(y) > _MOST_TERMS:
        raise Unsure
    return add(*(_term(a * b, [*p, *q]) for p, a in x.items() for q, b in y.items()))


def _term(coefficient: fmpq, powers: list[tuple[Atom, fmpq]]) -> Form:
    """A product, with the whole powers of its whole numbers and of its sums multiplied out."""
    exponents: dict[Atom, fmpq] = {}
    for atom, exponent in powers:
        exponents[atom] = exponents.get(atom, 0) + exponent
    sums = []
    for atom, exponent in exponents.items():
        whole = exponent.floor()
        if atom.name == "whole" or (atom.name == "sum" and whole > 0):
            if abs(whole) > _MOST_TERMS:
                raise Unsure
            exponents[atom] -= whole
            if atom.name == "whole":
                coefficient *= fmpq(atom.of) ** whole
            else:
                sums.append(whole_power(dict(atom.of), int(whole)))
    form = {frozenset(item for item in exponents.items() if item[1]): coefficient}
    for factor in sums:
        form = multiply(form, factor)
    return form


def whole_power(form: Form, exponent: int) -> Form:
    if exponent < 2:
        return form if exponent else constant(_ONE)
    half = whole_power(form, exponent // 2)
    return multiply(multiply(half, half), whole_power(form, exponent % 2))


@lru_cache(maxsize=4096)
def _factors(x: fmpq) -> list[tuple[Atom, int]]:
    def of(whole: fmpz) -> Any:
        return whole.factor() if whole.bit_length() <= _FACTORED_BITS else whole.factor_smooth(16)

    return [
        (Atom("whole", p), way * int(times)) for part, way in ((x.p, 1), (x.q, -1)) for p, times in of(part)
    ]


def power(form: Form, exponent: fmpq) -> Form:
    """A power of a positive number."""
    unit = max(map(abs, form.values()))
    inner = (
        next(iter(form)) if len(form) == 1 else {(Atom("sum", frozenset(_times(form, 1 / unit).items())), 1)}
    )
    if exponent.q == 1:
        return _term(unit**exponent.p, [(atom, exponent * times) for atom, times in inner])
    return _term(_ONE, [(atom, exponent * times) for atom, times in (*inner, *_factors(unit))])


def exp(form: Form) -> Form:
    powers = []
    for product, coefficient in form.items():
        [(atom, exponent)] = product if len(product) == 1 else [(Atom(""), _ONE)]
        undone = atom.name == "log" and exponent == 1 and isinstance(atom.of, Atom)
        powers.append((atom.of if undone else Atom("exp", product), coefficient))
    return _term(_ONE, powers)


def log(form: Form, side: int) -> Form:
    """The logarithm of a positive number, which is above 1 if `side` is 1 and below it if it is -1."""
    product, coefficient = next(iter(form.items()))
    if len(form) > 1 or any(atom.name not in ("whole", "exp") for atom, _ in product):
        return _times(_single(Atom("log", frozenset(form.items()))), fmpq(side))
    parts: list[tuple[Atom, Any]] = [*product, *_factors(coefficient)]
    return add(
        *(
            _times({atom.of: _ONE} if atom.name == "exp" else _single(Atom("log", atom)), fmpq(times))
            for atom, times in parts
        )
    )


def without_quotients(form: Form) -> Form:
    """A positive multiple of the number, in which no sum is a divisor."""
    while divisors := {a for product in form for a, times in product if a.name == "sum" and times < 0}:
        form = multiply(form, _single(divisors.pop()))
        if len(form) > _MOST_TERMS // 8:
            raise Unsure
    return form


def enclosure(form: Form) -> arb:
    """An interval that holds the number, at Arb's present precision."""
    known: dict[Atom, arb] = {}

    def of_product(product: Product) -> arb:
        return prod((of_atom(atom) ** arb(times) for atom, times in product), start=arb(1))

    def of_terms(terms: Any) -> arb:
        return sum((coefficient * of_product(product) for product, coefficient in terms), arb(0))

    def of_atom(atom: Atom) -> arb:
        if atom not in known:
            known[atom] = computed(*atom)
        return known[atom]

    def computed(name: str, of: Any) -> arb:
        if name == "log":
            return abs((of_atom(of) if isinstance(of, Atom) else of_terms(of)).log())
        if name == "exp":
            return of_product(of).exp()
        if name == "about":
            return arb(of) * arb(1, 2.0**-48)
        return of_terms(of) if name == "sum" else arb(of) if name == "whole" else arb.pi()

    return of_terms(form.items())
