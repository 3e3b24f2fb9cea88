"""The same tasks on a dask.distributed cluster. A worker forks for each, so that its time limit holds."""

import logging
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any, TypeVar

import distributed

from axiomatics.core.errors import InputError
from axiomatics.system.watching import UNSEEN, depends_on
from axiomatics.workers.forked import FORKING, Lost, run_forked
from axiomatics.workers.parcels import VERSION, Packer, Parcel

T = TypeVar("T")

#: Seconds to wait for the scheduler to answer, and for a cluster without workers to get one.
CONNECT_SECONDS, WORKER_SECONDS = 5, 30


def _run_parcel(parcel: Parcel, limit: float | None, retries: int) -> tuple[Any, bool]:
    if parcel.version != VERSION:
        raise InputError(f"a dask worker has {VERSION}, and this is {parcel.version}")
    # Libraries are imported once for all forks. The user's code stays out of the worker itself.
    with FORKING:
        for name in parcel.libraries:
            with suppress(ImportError):  # Unpacking reports it.
                import_module(name)
    with TemporaryDirectory(prefix="axiomatics-") as folder:
        [(_, outcome)] = run_forked([lambda: parcel.run(Path(folder))], limit, 1, retries=retries)
    return (outcome, bool(parcel.sources)) if isinstance(outcome, Lost) else outcome


@contextmanager
def _connection(address: str) -> Iterator[distributed.Client]:
    if not address.strip():
        raise InputError("--scheduler takes the address of a dask scheduler, such as tcp://HOST:8786")
    # The client logs a traceback for each failure that is reported here in one line.
    log = logging.getLogger("distributed.client")
    disabled, log.disabled = log.disabled, True
    try:
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot reach the dask scheduler at {address}: {error}") from None
        with client:
            try:
                yield client
            except Exception:
                stream = client.scheduler_comm
                if client.status == "running" and stream is not None and not stream.closed():
                    raise
                raise InputError(f"lost the connection to the dask scheduler at {address}") from None
    finally:
        log.disabled = disabled


def _outcome(future: distributed.Future) -> Any:
    try:
        outcome, used_local_input = future.result()
    except distributed.KilledWorker:
        return Lost(timed_out=False)
    except ImportError as error:
        raise InputError(f"the dask cluster lacks a package that must be installed there: {error}") from None
    if used_local_input:
        depends_on(UNSEEN)
    return outcome


def run_on_cluster(
    tasks: Sequence[Callable[[], T]],
    limit: float | None,
    address: str,
    tick: Callable[[], None] | None,
    retries: int,
) -> Generator[tuple[int, T | Lost], None, None]:
    waiting, packer = list(enumerate(tasks))[::-1], Packer()
    sent: dict[distributed.Future, int] = {}
    ended: SimpleQueue[distributed.Future] = SimpleQueue()
    with _connection(address) as client:
        staffed = monotonic()
        while waiting or sent:
            if threads := sum(client.nthreads().values()):
                staffed = monotonic()
            elif monotonic() - staffed > WORKER_SECONDS:
                if len(waiting) == len(tasks):
                    raise InputError(f"the dask scheduler at {address} has no workers")
                for position in [*sent.values(), *(position for position, _ in waiting)]:
                    yield position, Lost(timed_out=False)
                return
            # Only a few tasks wait at the scheduler, because each may hold a copy of a data set.
            while waiting and len(sent) < 2 * threads:
                position, task = waiting.pop()
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "Sending large graph")
                    future = client.submit(_run_parcel, packer.pack(task), limit, retries, pure=False)
                sent[future] = position
                future.add_done_callback(ended.put)
            try:
                future = ended.get(timeout=0.2)
            except Empty:
                pass
            else:
                if future.done():
                    yield sent.pop(future), _outcome(future)
                    future.release()
                else:  # Its worker died before the outcome was fetched, so it is being computed again.
                    future.add_done_callback(ended.put)
            if tick:
                tick()
