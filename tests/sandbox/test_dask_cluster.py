import json
import shutil
import socket
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import psutil
import pytest
from live_processes import digests_of, running_jobs, started, wait_until, workers_in
from support import environment

from authoring.errors import AuthoringError
from authoring.sandbox import cluster as cluster_module
from authoring.sandbox.choosing import available_sandbox
from authoring.sandbox.jobs import run_job
from authoring.sandbox.tasks import Executors
from authoring.version import __version__

distributed = pytest.importorskip("distributed")


class Node:
    def __init__(self, folder, *args):
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("dask_node.py"), *args],
            cwd=self.folder,
            env=environment(TMPDIR=str(self.folder)),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def ready(self):
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("tcp://127.0.0.1:")
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Cluster:
    def __init__(self, folder, hidden):
        self.folder, self.hidden = folder, str(hidden)
        self.scheduler, self.workers = Node(folder, self.hidden).ready(), []
        self.address = self.scheduler.address

    def add(self, *versions):
        added = [Node(self.folder, self.hidden, self.address, version) for version in versions]
        self.workers += added
        return [node.ready() for node in added]

    def remove(self, worker):
        worker.kill()
        self.workers.remove(worker)
        with distributed.Client(self.address, set_as_default=False) as client:
            wait_until(lambda: worker.address not in client.nthreads())

    def close(self):
        for node in (*self.workers, self.scheduler):
            node.kill()


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with tempfile.TemporaryDirectory() as folder:
        made = Cluster(Path(folder).resolve(), tmp_path_factory.getbasetemp())
        yield made
        made.close()


@pytest.fixture
def cluster(shared_cluster):
    """A scheduler without fm-author, and two workers that cannot see any test's workspace."""
    shared_cluster.add(*[__version__] * (2 - len(shared_cluster.workers)))
    return shared_cluster


@pytest.fixture
def empty_cluster(tmp_path):
    made = Cluster(tmp_path, tmp_path / "nothing")
    yield made
    made.close()


def fixtures_of(project):
    return [project.read(f"mechanisms/{name}/fixtures.json") for name in ("fee", "toll")]


def test_every_listener_is_on_loopback(cluster):
    for node in (cluster.scheduler, *cluster.workers):
        sockets = psutil.Process(node.process.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_mining_emitting_and_verifying_give_a_local_runs_results(cluster, undisturbed, unmined):
    there = ("--scheduler", cluster.address)
    unmined.run("mine-fixtures", *there)
    assert fixtures_of(unmined) == fixtures_of(undisturbed)
    unmined.run("emit", "--frozen", *there)
    assert digests_of(unmined) == digests_of(undisturbed)
    record = "generated/toll/free-period/case-02/case.json"
    unmined.write(record, unmined.read(record).replace("Rules matter", "Rules mutter"))
    report = json.loads(unmined.run("verify", "--json", *there, code=1).stdout)
    assert report["failed"] == [record]
    assert report == json.loads(unmined.run("verify", "--json", code=1).stdout)
    assert any(workers_in(worker.folder)[1:] for worker in cluster.workers), "the cluster did the work"


def test_batch_scoring_gives_a_local_runs_verdicts(cluster, undisturbed, project):
    shutil.copytree(undisturbed.root, project.root, dirs_exist_ok=True)
    rows = [
        {"task_id": record["id"], "solution": record["implementations"][stage]["source"]}
        for record in project.records()[3:7]
        for stage in ("fixed", "broken")
    ]
    project.write("in.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    project.run("score", "--samples", "in.jsonl", "--out", "there.jsonl", "--scheduler", cluster.address, code=None)
    project.run("score", "--samples", "in.jsonl", "--out", "here.jsonl", code=None)
    there, here = ([json.loads(row) for row in project.read(f"{at}.jsonl").splitlines()] for at in ("there", "here"))
    assert [row["verdict"] for row in there] == ["repaired", "failed"] * 4
    assert there == here


def test_a_worker_that_is_killed_midway_changes_no_digest_and_leaves_no_process(cluster, undisturbed, unmined):
    with started(unmined, "emit", "--scheduler", cluster.address) as process:
        busy = wait_until(lambda: [worker for worker in cluster.workers if running_jobs(worker.folder)])[0]
        cluster.remove(busy)
        _, said = process.communicate(timeout=300)
    assert process.returncode == 0, said
    assert (fixtures_of(unmined), digests_of(unmined)) == (fixtures_of(undisturbed), digests_of(undisturbed))
    assert wait_until(lambda: not workers_in(busy.folder))


@pytest.mark.parametrize(("version", "found"), [("0.0.1", "fm-author 0.0.1"), ("none", "no fm-author")])
def test_a_worker_of_another_version_is_refused_whenever_it_joins(shared_cluster, unemitted, version, found):
    if not shared_cluster.workers:
        shared_cluster.add(__version__)
    added = []

    def items():
        added.extend(shared_cluster.add(version))
        for worker in shared_cluster.workers[:-1]:
            shared_cluster.remove(worker)
        yield 1

    try:
        with pytest.raises(AuthoringError, match=f"a worker that joined later has {found}"):
            list(Executors(scheduler=shared_cluster.address).map(abs, items()))
        said = unemitted.run("emit", "--scheduler", shared_cluster.address, code=2).stderr
        assert f"the worker at {added[0].address} has {found}, but this is version {__version__}" in said
        assert unemitted.records() == []
    finally:
        for worker in added:
            shared_cluster.remove(worker)


def test_a_scheduler_without_workers_or_one_that_dies_is_an_error(empty_cluster, unmined):
    with pytest.raises(AuthoringError, match="has no workers"):
        list(Executors(scheduler=empty_cluster.address).map(abs, [1]))
    [worker] = empty_cluster.add(__version__)
    with started(unmined, "emit", "--scheduler", empty_cluster.address) as process:
        wait_until(lambda: running_jobs(worker.folder))
        empty_cluster.scheduler.kill()
        _, said = process.communicate(timeout=300)
    assert process.returncode == 1
    assert "its scheduler is gone" in said and "Traceback" not in said, said


def test_an_address_where_no_scheduler_answers_is_bad_input(monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and never listens
        for address in (f"tcp://127.0.0.1:{ours.getsockname()[1]}", "nonsense://127.0.0.1"):
            with pytest.raises(AuthoringError, match="no Dask scheduler answers"):
                list(Executors(scheduler=address).map(abs, [1]))


@pytest.mark.skipif(available_sandbox() == "none", reason="this machine has no sandbox")
def test_a_worker_confines_a_job(cluster, tmp_path):
    (secret := tmp_path / "secret").write_text("answer")
    look = f"__import__('subprocess').run(['cat', {str(secret)!r}], capture_output=True).stdout"
    executors = Executors(scheduler=cluster.address)
    for confined, expected in ((False, "b'answer'"), (True, "PermissionError")):
        [(_, result)] = executors.map(partial(run_job, "builtins:eval", confined=confined), [look])
        assert expected in str(result)
