"""Running tasks in processes that can be ended, on this machine's cores or on a dask cluster."""

import os
from collections.abc import Callable, Generator, Sequence
from importlib.util import find_spec
from typing import TypeVar

from axiomatics.core.errors import InputError
from axiomatics.workers.forked import Lost, checkpoint, renew_limit, run_forked

__all__ = ["Lost", "checkpoint", "cores", "renew_limit", "run_tasks"]

T = TypeVar("T")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_tasks(
    tasks: Sequence[Callable[[], T]],
    *,
    limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    tick: Callable[[], None] | None = None,
    retries: int = 0,
) -> Generator[tuple[int, T | Lost], None, None]:
    """Yield each task's position and outcome as it ends. Closing the generator ends all processes.

    A task gives `Lost` if it overruns `limit` seconds, or if its process dies more than `retries` times.
    An exception in a task is raised here. `tick` is called a few times a second meanwhile. Outcomes must
    pickle, and so must the tasks themselves when there is a scheduler.
    """
    if scheduler is not None:
        if find_spec("distributed") is None:
            raise InputError('--scheduler needs dask: run pip install ".[dask]" in a clone of Axiomatics')
        from axiomatics.workers.cluster import run_on_cluster

        return run_on_cluster(tasks, limit, scheduler, tick, retries)
    return run_forked(tasks, limit, jobs or cores(), tick, retries)
