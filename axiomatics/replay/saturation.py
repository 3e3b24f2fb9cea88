"""Watching a run on floats for values that underflow, overflow or saturate.

Such values tie where the real numbers differ, and the tie survives any slight change of the input.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

#: Past these arguments, a float holds tanh(x), or 1 + exp(-x), as exactly 1.
_REACH = {"exp": 36, "expm1": 36, "tanh": 18}


@contextmanager
def saturations(namespace: dict[str, Any]) -> Iterator[list[str]]:
    """The list grows with each such value. `namespace` may hold the watched functions under any names."""
    seen: list[str] = []

    def watched(real: Callable[..., Any], name: str) -> Callable[..., Any]:
        def call(x: Any, *args: Any, **options: Any) -> Any:
            if np.any((np.abs(x) > _REACH[name]) & np.isfinite(x)):
                seen.append(name)
            return real(x, *args, **options)

        return call

    reals = {id(getattr(module, name)): name for module in (math, np) for name in _REACH}
    places = [(x, key, x[key]) for x in (vars(math), vars(np), namespace) for key in x if id(x[key]) in reals]
    for place, key, real in places:
        place[key] = watched(real, reals[id(real)])
    try:
        with np.errstate(all="ignore", under="call", over="call", call=lambda kind, _: seen.append(kind)):
            yield seen
    finally:
        for place, key, real in places:
            place[key] = real
