"""The library code that a followed candidate may call, one module for each library.

Whatever is not listed here ends the run, and so does a listed call with arguments of other types.
"""

import builtins
import importlib
from typing import Any

import numpy as np

from axiomatics.symbolic.library import numpy_arrays, numpy_numbers, numpy_orders, standard  # noqa: F401
from axiomatics.symbolic.library.table import LIBRARY

#: Libraries that are slow to import. Their entries are listed once a candidate uses something of theirs.
LATE = {
    "scipy.stats": "scipy_statistics",
    "scipy.special": "scipy_special",
    "scipy.optimize": "scipy_special",
    "scipy": "scipy_calls",
    "sklearn.metrics.pairwise": "sklearn_calls",
    "sklearn.metrics.cluster": "sklearn_clusters",
}

BUILTINS = {name: LIBRARY[id(value)] for name, value in vars(builtins).items() if id(value) in LIBRARY}
# The interpreter needs these two. Rewriting refuses code that names them.
BUILTINS |= {"__import__": __import__, "__build_class__": builtins.__build_class__}


def listed(value: Any) -> Any:
    """What a followed candidate gets for a library's object, or None if that is not listed."""
    if id(value) not in LIBRARY and callable(value):
        # SciPy's ufuncs do not say where they are from.
        home = f"{getattr(value, '__module__', 'scipy.special' if isinstance(value, np.ufunc) else '')}."
        if late := next((module for name, module in LATE.items() if home.startswith(f"{name}.")), None):
            importlib.import_module(f"{__name__}.{late}")
    return LIBRARY.get(id(value))
