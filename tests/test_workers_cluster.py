"""`--scheduler`, on clusters that these tests start on loopback."""

import os
import shutil
import signal
import socket
import time
from dataclasses import replace
from functools import partial

import pytest
from sklearn.datasets import load_iris

from axiomatics import InputError
from axiomatics.checking.api import carry_out, plan
from axiomatics.cli.app import run
from axiomatics.reports.stability_export import objects_csv, stability_data
from axiomatics.stability import assess
from axiomatics.system.saving import result_json
from axiomatics.workers import Lost, run_tasks

distributed = pytest.importorskip("distributed")
Packer = pytest.importorskip("axiomatics.workers.parcels").Packer

FILES = {
    "mine.py": """
import json, pathlib, threading, typing
from dataclasses import dataclass
import remote_spans
from axiomatics import clustering, measure
from axiomatics.axioms import DISTANCE, PARTITION, axiom, forall, implies

WEIGHT = json.loads(pathlib.Path(__file__).with_name("weight.json").read_text())
LOCK = threading.Lock()

@dataclass
class Ratio:
    top: object
    bottom: object

class Spans(typing.NamedTuple):
    between: list
    within: list

class Scale:
    def __init__(self, factor):
        self.factor = factor

@measure(better="higher")
def gap(d, clusters):
    spans = Spans(remote_spans.between(d, clusters), remote_spans.within(d, clusters))
    ratio = Ratio(min(spans.between), max(spans.within))
    return Scale(WEIGHT).factor * ratio.top / ratio.bottom

@measure(better="higher")
def late(d, clusters):
    from remote_package.late import SIGN
    return SIGN * max(remote_spans.within(d, clusters))

@clustering
def locked(d):
    with LOCK:
        return [0] * len(d)

@axiom(of="measures")
def at_most_one(m):
    return forall(DISTANCE, PARTITION, lambda d, p: implies(m.defined(d, p), m(d, p) <= 1))
""",
    "remote_spans.py": """
import functools, itertools

@functools.cache
def pairs(n):
    return tuple(itertools.combinations(range(n), 2))

def within(d, clusters):
    return [d[i, j] for i, j in pairs(len(d)) if any(i in c and j in c for c in clusters)]

def between(d, clusters):
    return [d[i, j] for i, j in pairs(len(d)) if not any(i in c and j in c for c in clusters)]
""",
    "remote_package/__init__.py": "",
    "remote_package/late.py": "SIGN = 1",
    "weight.json": "2",
    "estimator.py": "from sklearn.cluster import KMeans\nclass Mine(KMeans): pass\n",
}

SAME_NAMES = """
import helper
from axiomatics import measure

@measure(better="higher", name="v{}")
def f(d, clusters):
    import late
    from statistics import C
    return d[0, 1] ** (helper.A + late.B + C) / d[0, 2] ** 3
"""


def local_cluster(**options):
    return distributed.LocalCluster(
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=60,
        **options,
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(n_workers=1, threads_per_worker=2) as started:
        yield started


@pytest.fixture
def folder(tmp_path, cluster):
    """The user's files. The worker started before them, so they are not on its path."""
    for name, text in FILES.items():
        (tmp_path / "own" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "own" / name).write_text(text)
    return tmp_path / "own"


def outcomes(tasks, **where):
    found = dict(carry_out(tasks, **where))
    return [result_json(replace(found[i], seconds=0)) for i in range(len(tasks))]


def test_catalogue_results_are_those_of_one_core(cluster):
    tasks = plan("complete-linkage", None, 3) + plan("relative-margin", None, 3)
    tasks += plan("sklearn.metrics:silhouette_score", "non-negativity", 3, better="higher")
    here = outcomes(tasks, jobs=1)
    assert {"proved", "refuted"} <= {result["verdict"] for result in here}
    assert outcomes(tasks, scheduler=cluster.scheduler_address) == here


def test_users_code_reaches_a_worker_that_cannot_read_its_files(cluster, folder, monkeypatch):
    tasks = plan(f"{folder}/mine.py:gap", ["consistency", f"{folder}/mine.py:at_most_one"], 3)
    tasks += plan(f"{folder}/mine.py:late", "consistency", 3)
    here = outcomes(tasks, jobs=1)
    assert [result["verdict"] for result in here] == ["proved", "refuted", "refuted"]

    # The client packs while the files exist, and they are gone before the worker sees a task.
    parcels = dict(zip(map(id, tasks), map(Packer().pack, tasks)))
    monkeypatch.setattr(Packer, "pack", lambda _, task: parcels[id(task)])
    shutil.rmtree(folder)
    assert outcomes(tasks, scheduler=cluster.scheduler_address) == here


def test_each_folders_modules_go_with_its_own_tasks(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for power in (1, 2):
        (folder := tmp_path / f"v{power}").mkdir()
        (folder / "helper.py").write_text(f"A = {power}")
        (folder / "late.py").write_text(f"B = {power}")
        (folder / "statistics.py").write_text(f"C = {power}")
        (folder / "m.py").write_text(SAME_NAMES.format(power))
    arguments = ["atlas", "v1/m.py:f", "v2/m.py:f", "--axiom", "scale-invariance", "--n", "3"]
    arguments += ["--scheduler", cluster.scheduler_address]
    assert run(arguments).verdicts == ["proved", "refuted"]
    assert run(arguments).data["resumed"] == 2
    (tmp_path / "v2" / "late.py").write_text("B = 0")
    (tmp_path / "v2" / "statistics.py").write_text("C = 1")
    assert run(arguments).verdicts == ["proved", "proved"]


def test_a_result_that_rests_on_a_workers_file_is_not_saved(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "power").write_text("2")
    (tmp_path / "m.py").write_text(
        "from axiomatics import measure\n"
        f"f = measure('higher')(lambda d, clusters: d[0, 1] ** int(open(r'{tmp_path}/power').read()))"
    )
    arguments = ["atlas", "m.py:f", "--axiom", "scale-invariance", "--n", "3"]
    reports = [run([*arguments, "--scheduler", cluster.scheduler_address]) for _ in range(2)]
    assert [(r.data["resumed"], r.verdicts) for r in reports] == [(0, ["refuted"])] * 2


def test_what_cannot_be_sent_is_named(cluster, folder):
    with pytest.raises(InputError, match=r"cannot send .*lock"):
        outcomes(plan(f"{folder}/mine.py:locked", "richness", 3), scheduler=cluster.scheduler_address)


@pytest.mark.parametrize("method", ["k-means", "{}/estimator.py:Mine"])
@pytest.mark.slow
def test_stability_is_that_of_one_core(cluster, folder, method):
    def everything(**where):
        settings = {"samples": 6, "null_sets": 2, "references": 2, **where}
        found = assess(load_iris().data[::3], 4, method=method.format(folder), **settings)
        return stability_data(found), objects_csv(found)

    assert everything(scheduler=cluster.scheduler_address) == everything(jobs=1)


def test_limits_deaths_and_exceptions_act_as_on_one_machine(cluster):
    running = partial(run_tasks, limit=3, scheduler=cluster.scheduler_address)
    found = dict(running([partial(time.sleep, 60), partial(os._exit, 1), partial(pow, 2, 3)]))
    assert found == {0: Lost(timed_out=True), 1: Lost(timed_out=False), 2: 8}
    with pytest.raises(ZeroDivisionError):
        list(running([partial(divmod, 1, 0)]))


def test_a_worker_of_another_version_is_refused(cluster, monkeypatch):
    parcel = replace(Packer().pack(int), version="Axiomatics 0.0.0")
    monkeypatch.setattr(Packer, "pack", lambda *_: parcel)
    with pytest.raises(InputError, match=r"a dask worker has .* this is Axiomatics 0\.0\.0"):
        list(run_tasks([int], scheduler=cluster.scheduler_address))


def test_a_killed_worker_costs_no_result(cluster):
    tasks = plan("silhouette", None, [3, 4])
    found = {}
    for position, result in carry_out(tasks, scheduler=cluster.scheduler_address):
        if not found:
            [nanny] = cluster.workers.values()
            os.kill(killed := nanny.pid, signal.SIGKILL)
        found[position] = result.verdict
    assert found == dict.fromkeys(range(len(tasks)), "proved") and nanny.pid != killed


def test_a_cluster_without_workers_is_not_waited_on_for_ever(monkeypatch):
    monkeypatch.setattr("axiomatics.workers.cluster.WORKER_SECONDS", 0.3)
    with local_cluster(n_workers=0) as empty, pytest.raises(InputError, match="has no workers"):
        list(run_tasks([int], scheduler=empty.scheduler_address))


def test_tasks_left_when_the_last_worker_goes_are_lost_and_not_missing(monkeypatch):
    monkeypatch.setattr("axiomatics.workers.cluster.WORKER_SECONDS", 0.3)
    found = {}
    with local_cluster(n_workers=1, threads_per_worker=1) as shrinking:
        for position, outcome in run_tasks([int] * 9, scheduler=shrinking.scheduler_address):
            if not found:
                shrinking.sync(shrinking.workers[0].close)
            found[position] = outcome
    assert sorted(found) == list(range(9)) and set(found.values()) == {0, Lost(timed_out=False)}


@pytest.mark.slow
def test_losing_the_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr("axiomatics.workers.cluster.CONNECT_SECONDS", 1)
    with local_cluster(n_workers=1, threads_per_worker=1) as doomed:
        running = run_tasks([int] * 9, scheduler=doomed.scheduler_address)
        next(running)
    with pytest.raises(InputError, match="lost the connection"):
        list(running)


def test_an_address_where_nothing_listens_is_bad_input(monkeypatch):
    monkeypatch.setattr("axiomatics.workers.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as silent, pytest.raises(InputError, match="cannot reach the dask scheduler"):
        silent.bind(("127.0.0.1", 0))
        list(run_tasks([int], scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}"))
