"""One forked process a task, so that a time limit holds whatever the task does."""

import faulthandler
import gc
import os
import re
import select
import signal
import sys
import threading
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from time import monotonic
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")

#: Held while forking. A dask worker forks from several threads, and a child must inherit neither a
#: half-imported module nor the open end of another child's pipe.
FORKING = threading.RLock()

_to_parent: Connection | None = None
#: Seconds after which a child ends itself, where the system cannot end it with its parent.
_backstop = 0


@dataclass(frozen=True)
class Lost:
    """A task that gave no outcome."""

    timed_out: bool
    #: The task's last checkpoint, if it made one.
    last: Any = None
    #: What its process did, such as "exited with status 3" or "was still importing torch", if that is known.
    cause: str | None = field(default=None, compare=False)


def checkpoint(value: object) -> None:
    """From inside a task: leave a value to stand in for the outcome if the task is lost."""
    if _to_parent is not None:
        _to_parent.send(("checkpoint", value))


def renew_limit() -> None:
    """From inside a task: start its time limit anew, so that the limit applies to each of its parts."""
    if _to_parent is not None:
        _to_parent.send(("renewal", None))
        if _backstop:
            signal.alarm(_backstop)


@dataclass
class _Child:
    position: int
    pid: int
    deadline: float
    #: Where it writes its stack when it is asked to.
    stack: int
    last: Any = None


def _die_with_parent(limit: float | None) -> None:
    global _backstop
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG
    elif limit is not None:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_backstop := int(limit) + 5)


def _has_gnu_openmp() -> bool:
    with suppress(OSError):
        return b"/libgomp" in Path("/proc/self/maps").read_bytes()
    return False


def _thread_pools() -> Any:
    """GNU OpenMP's threads do not survive a fork, and a child that counted on them would wait for ever."""
    if not _has_gnu_openmp():
        return None
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")


def _serve(
    task: Callable[[], Any], pipe: Connection, limit: float | None, stack: int, pools: Any
) -> NoReturn:
    global _to_parent
    try:
        # A collection would write to every inherited object, and so copy all the memory of the parent.
        gc.freeze()
        os.setpgid(0, 0)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
        _die_with_parent(limit)
        _to_parent = pipe
        faulthandler.register(signal.SIGUSR1, stack, all_threads=False)
        if pools is not None:
            pools.limit(limits=1)
            os.environ["OMP_NUM_THREADS"] = "1"  # If it is set, scikit-learn goes by it.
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
    except BaseException as error:
        pipe.send(("ended", f"raised {traceback.format_exception_only(error)[0].strip()[:300]}"))
    finally:
        os._exit(0)


def _import_under_way(child: _Child) -> str | None:
    """What an overrunning child is importing, if anything. Its stack comes with the innermost call first."""
    os.kill(child.pid, signal.SIGUSR1)
    text, patience = b"", 0.3
    while select.select([child.stack], [], [], patience)[0] and (more := os.read(child.stack, 1 << 16)):
        text, patience = text + more, 0.02
    own = os.fsdecode(text).partition(f" in {_serve.__name__}\n")[0]
    files = re.findall(r'File "(.*)", line \S+ in <module>', own)
    if not files:
        return None
    path = Path(files[-1])
    return f"was still importing {path.parent.name if path.stem == '__init__' else path.stem}"


def _end(child: _Child, pipe: Connection) -> str | None:
    """Kill the child with all that it started, and say how it ended."""
    for kill in (os.killpg, os.kill):
        with suppress(ProcessLookupError, PermissionError):
            kill(child.pid, signal.SIGKILL)
    pipe.close()
    os.close(child.stack)
    try:
        status = os.waitstatus_to_exitcode(os.waitpid(child.pid, 0)[1])
    except ChildProcessError:
        return None
    if status == -signal.SIGKILL:
        return "was killed, as happens when memory runs out"
    return f"exited with status {status}" if status >= 0 else f"died of a signal: {signal.strsignal(-status)}"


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
    pools = _thread_pools()

    def start(position: int, task: Callable[[], T]) -> None:
        # Ctrl-C waits until the child is on record, or it would be left behind.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            with FORKING, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                reader, writer = Pipe(duplex=False)
                stack, to_stack = os.pipe()
                if pid := os.fork():
                    writer.close()
                    os.close(to_stack)
            if pid == 0:
                _serve(task, writer, limit, to_stack, pools)
            running[reader] = _Child(position, pid, monotonic() + (limit or float("inf")), stack)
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
                        kind, value = "died", None
                if kind == "renewal":
                    child.deadline = monotonic() + (limit or float("inf"))
                    continue
                if kind == "checkpoint":
                    child.last = value
                    if monotonic() < child.deadline or pipe.poll():
                        continue
                    value = Lost(True, child.last, _import_under_way(child))
                ending = _end(running.pop(pipe), pipe)
                if kind in ("died", "ended"):
                    value = Lost(False, child.last, value or ending)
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
