"""Filling in an atlas from saved results, and saving the new ones as they come."""

import hashlib
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from axiomatics.atlas.cells import Cell
from axiomatics.checking.api import carry_out
from axiomatics.checking.examination import Task
from axiomatics.core.verdicts import Verdict
from axiomatics.system.cache import Cache
from axiomatics.system.saving import result_from_json, result_json
from axiomatics.system.watching import PACKAGE, Stamps, Watch, is_library, stamp

#: An `unknown` or an error may be due to a busy machine or a lost worker, so it is tried again, unless it
#: says which sizes were proved.
_LASTING = (Verdict.PROVED, Verdict.REFUTED, Verdict.NOT_APPLICABLE)


class SavedResults:
    """Results under the working folder. Each is kept until Axiomatics or a file behind it changes.

    Enter it before users' code is loaded, so that it sees the files which that code reads.
    """

    def __init__(self) -> None:
        self._cache = Cache(Path.cwd(), "atlas")
        sources = [stamp(str(path)) for path in sorted(Path(PACKAGE).rglob("*.py"))]
        self._engine = hashlib.sha256(str(sources).encode()).hexdigest()

    def __enter__(self) -> "SavedResults":
        self._watch = Watch().__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._watch.__exit__()

    def restore(self, cells: Sequence[Cell]) -> int:
        """Fill in what is saved and still valid, and return how many results that is."""
        for cell in cells:
            for task in cell.tasks:
                with suppress(KeyError, TypeError, ValueError, AttributeError, IndexError):
                    saved = self._cache.get(_key(cell, task))
                    if saved is not None and saved["engine"] == self._engine:
                        result = result_from_json(saved["result"])
                        cell.found[task.size] = replace(result, params=task.candidate.parameters_shown)
        return sum(len(cell.found) for cell in cells)

    def complete(
        self,
        cells: Sequence[Cell],
        jobs: int | None,
        scheduler: str | None,
        progress: Callable[[int, int], None],
    ) -> None:
        """Compute the missing results, small n first. After an interrupt, the cells keep what has ended."""
        missing = [(cell, task) for cell in cells for task in cell.tasks if task.size not in cell.found]
        missing.sort(key=lambda pair: pair[1].n)
        if not missing:
            return
        done = 0
        tasks = [task for _, task in missing]
        running = carry_out(tasks, jobs=jobs, scheduler=scheduler, tick=lambda: progress(done, len(tasks)))
        with closing(running):
            for position, result in running:
                cell, task = missing[position]
                if result.verdict in _LASTING or result.proved_for:
                    outcome = {"engine": self._engine, "result": result_json(result)}
                    self._cache.put(_key(cell, task), outcome, self._files(cell))
                cell.found[task.size] = result
                done += 1

    def _files(self, cell: Cell) -> Stamps | None:
        """What users' code has read so far."""
        places = {reference.rpartition(":")[0] for reference in cell.references if ":" in reference}
        if not places:
            return {}
        stamps, _ = self._watch.so_far()
        named = {place.partition(".")[0] for place in places}
        return stamps and {key: found for key, found in stamps.items() if not _is_covered(key, named)}


def _is_covered(path: str, named: set[str]) -> bool:
    """Whether the engine's stamp, or that of a library's top-level file, changes with this one.

    A library that holds the named code may be edited where it is installed, so each of its files counts.
    """
    if not is_library(path):
        return path.startswith(PACKAGE)
    root = max((entry for entry in sys.path if path.startswith(os.path.join(entry, ""))), key=len, default="")
    top, *rest = Path(path[len(root) + 1 :]).parts
    return bool(root) and top not in named and rest not in ([], ["__init__.py"])


def _key(cell: Cell, task: Task) -> object:
    chosen = {name: repr(value) for name, value in sorted(task.candidate.chosen.items())}
    return [
        *cell.references,
        task.axiom.uses_own_k,
        chosen,
        task.candidate.better,
        task.candidate.stated,
        task.size,
        task.domain,
        task.dim,
        task.seed,
    ]
