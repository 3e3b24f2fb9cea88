"""Prove or refute the axioms of clustering theory for ordinary Python code."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Names load on first use, so that `axiomatics --help` imports neither NumPy nor a solver.
_HOMES = {
    "Candidate": "core.candidates",
    "Distances": "core.distances",
    "InputError": "core.errors",
    "Partition": "core.partitions",
    "Result": "core.results",
    "Verdict": "core.verdicts",
    "Witness": "core.results",
    "check": "checking.api",
    "clustering": "core.candidates",
    "comparison": "core.candidates",
    "measure": "core.candidates",
    "partitions": "core.partitions",
    "verify": "replay.verify",
}
__all__ = sorted(_HOMES)

if TYPE_CHECKING:
    from axiomatics.checking.api import check as check
    from axiomatics.core.candidates import Candidate as Candidate
    from axiomatics.core.candidates import clustering as clustering
    from axiomatics.core.candidates import comparison as comparison
    from axiomatics.core.candidates import measure as measure
    from axiomatics.core.distances import Distances as Distances
    from axiomatics.core.errors import InputError as InputError
    from axiomatics.core.partitions import Partition as Partition
    from axiomatics.core.partitions import partitions as partitions
    from axiomatics.core.results import Result as Result
    from axiomatics.core.results import Witness as Witness
    from axiomatics.core.verdicts import Verdict as Verdict
    from axiomatics.replay.verify import verify as verify


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'axiomatics' has no attribute {name!r}")
    return getattr(import_module(f"axiomatics.{_HOMES[name]}"), name)
