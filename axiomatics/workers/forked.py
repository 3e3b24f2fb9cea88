"""One forked process a task, so that a time limit holds whatever the task does."""

import gc
import os
import signal
import sys
import threading
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from time import monotonic
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")

#: Held while forking. A dask worker forks from several threads, and a child must inherit neither a
#: half-imported module nor the open end of another child's pipe.
FORKING = threading.RLock()

_to_parent: Connection | None = None


@dataclass(frozen=True)
class Lost:
    """A task that gave no outcome."""

    timed_out: bool
    #: The task's last checkpoint, if it made one.
    last: Any = None


def checkpoint(value: object) -> None:
    """From inside a task: leave a value to stand in for the outcome if the task is lost."""
    if _to_parent is not None:
        _to_parent.send(("checkpoint", value))


@dataclass
class _Child:
    position: int
    pid: int
    deadline: float
    last: Any = None


def _die_with_parent(limit: float | None) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG
    elif limit is not None:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(limit) + 5)


def _serve(task: Callable[[], Any], pipe: Connection, limit: float | None) -> NoReturn:
    global _to_parent
    try:
        # A collection would write to every inherited object, and so copy all the memory of the parent.
        gc.freeze()
        os.setpgid(0, 0)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
        _die_with_parent(limit)
        _to_parent = pipe
        # Whatever a candidate prints must not reach the report.
        null = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(null, stream)
        sys.stdout = sys.stderr = os.fdopen(null, "w")
        try:
            pipe.send(("outcome", task()))
        except Exception as error:
            error.add_note(traceback.format_exc())
            pipe.send(("raised", error))
    finally:
        os._exit(0)


def _end(child: _Child, pipe: Connection) -> None:
    """Kill the child with all that it started."""
    for kill in (os.killpg, os.kill):
        with suppress(ProcessLookupError, PermissionError):
            kill(child.pid, signal.SIGKILL)
    with suppress(ChildProcessError):
        os.waitpid(child.pid, 0)
    pipe.close()


def run_forked(
    tasks: Sequence[Callable[[], T]],
    limit: float | None,
    jobs: int,
    tick: Callable[[], None] | None = None,
    retries: int = 0,
) -> Generator[tuple[int, T | Lost], None, None]:
    waiting = list(enumerate(tasks))[::-1]
    running: dict[Any, _Child] = {}
    deaths: Counter[int] = Counter()

    def start(position: int, task: Callable[[], T]) -> None:
        # Ctrl-C waits until the child is on record, or it would be left behind.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            with FORKING, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                reader, writer = Pipe(duplex=False)
                if pid := os.fork():
                    writer.close()
            if pid == 0:
                _serve(task, writer, limit)
            running[reader] = _Child(position, pid, monotonic() + (limit or float("inf")))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                start(*waiting.pop())
            ready = wait(list(running), timeout=0.1)
            for pipe, child in list(running.items()):
                kind, value = "checkpoint", child.last
                if pipe in ready:
                    try:
                        kind, value = pipe.recv()
                    except (EOFError, OSError):
                        kind, value = "died", Lost(False, child.last)
                if kind == "checkpoint":
                    child.last = value
                    if monotonic() < child.deadline or pipe.poll():
                        continue
                    value = Lost(True, child.last)
                _end(running.pop(pipe), pipe)
                if kind == "raised":
                    raise value
                if kind == "died" and deaths[child.position] < retries:
                    deaths[child.position] += 1
                    waiting.append((child.position, tasks[child.position]))
                else:
                    yield child.position, value
            if tick:
                tick()
    finally:
        for pipe, child in running.items():
            _end(child, pipe)
