"""Tasks in forked processes: limits, deaths and clean ends."""

import os
import signal
import subprocess
import time
from functools import partial

import psutil
import pytest

from axiomatics import InputError
from axiomatics.workers import Lost, checkpoint, run_tasks


def die_until(marks, attempt):
    (marks / str(os.getpid())).touch()
    if len(list(marks.iterdir())) < attempt:
        checkpoint("so far")
        os.kill(os.getpid(), signal.SIGKILL)
    return "done"


def loop_with_a_child():
    checkpoint(subprocess.Popen(["sleep", "60"]).pid)
    while True:
        pass


def has_ended(pid):
    try:
        process = psutil.Process(pid)
        while process.status() != psutil.STATUS_ZOMBIE and time.time() < process.create_time() + 20:
            time.sleep(0.01)
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("jobs", [1, 3])
def test_each_task_gives_its_own_outcome(jobs):
    assert dict(run_tasks([partial(pow, i, 2) for i in range(7)], jobs=jobs)) == {i: i * i for i in range(7)}


@pytest.mark.parametrize(("attempt", "outcome"), [(2, "done"), (3, Lost(timed_out=False, last="so far"))])
def test_a_killed_process_costs_a_retry_and_then_its_task_alone(tmp_path, attempt, outcome):
    tasks = [partial(die_until, tmp_path, attempt), lambda: "other"]
    assert dict(run_tasks(tasks, jobs=2, retries=1)) == {0: outcome, 1: "other"}


def test_an_overrun_is_ended_with_all_that_it_started():
    [(_, lost)] = run_tasks([loop_with_a_child], limit=2, retries=1)
    assert lost.timed_out and has_ended(lost.last)


def test_an_exception_ends_the_other_tasks():
    def refuse():
        raise InputError("no good")

    before = psutil.Process().children()
    with pytest.raises(InputError, match="no good"):
        list(run_tasks([partial(time.sleep, 60), refuse], jobs=2))
    assert psutil.Process().children() == before
