"""The same tasks on a dask.distributed cluster."""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from axiomatics.core.errors import InputError
from axiomatics.workers.forked import Lost, run_forked

T = TypeVar("T")


def _run_one(task: Callable[[], T], limit: float | None) -> T | Lost:
    [(_, outcome)] = run_forked([task], limit, jobs=1)
    return outcome


def run_on_cluster(
    tasks: Sequence[Callable[[], T]], limit: float | None, address: str, tick: Callable[[], None] | None
) -> Generator[tuple[int, T | Lost], None, None]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            '--scheduler needs dask: run pip install ".[dask]" in a clone of Axiomatics'
        ) from None
    try:
        client = distributed.Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the dask scheduler at {address}: {error}") from None
    with client:
        positions = {client.submit(_run_one, task, limit, pure=False): i for i, task in enumerate(tasks)}
        for future in distributed.as_completed(positions, loop=client.loop):
            try:
                outcome = future.result()
            except distributed.KilledWorker:
                outcome = Lost(timed_out=False)
            yield positions[future], outcome
            if tick:
                tick()
