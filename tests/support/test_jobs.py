"""Jobs give the same results in this process, on several cores and on a cluster."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from distributed import Client, LocalCluster

from tests.helpers.checks import check_game
from tests.helpers.planted import write_out
from tests.helpers.race import race
from verify.checking.plan import Plan
from verify.model.workspace import Workspace
from verify.support.errors import VerifyError
from verify.support.jobs import Jobs

PLAN = Plan(use_cache=False)


def without_times(checked):
    return [replace(verdict, seconds=0) for verdict in checked.verdicts]


@pytest.fixture(scope="module")
def local():
    return without_times(check_game(race(), "sample", PLAN))


def test_several_cores_give_the_local_result(local):
    with Jobs(2) as jobs:
        assert without_times(check_game(race(), "sample", PLAN, jobs)) == local


def test_a_cluster_gives_the_local_result_though_a_worker_is_killed(local, cli, tmp_path):
    """The workers are processes in an empty folder, so they have no copy of the workspace."""
    (empty := tmp_path / "empty").mkdir()
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, **loopback) as cluster, Client(cluster) as client:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--nthreads=1", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        workers = [subprocess.Popen([*command, f"--name={n}"], cwd=empty) for n in "ab"]
        killed = []

        def kill_a_busy_worker(label, done, total):
            if done and not killed:
                busy = [one for one in cluster.scheduler.workers.values() if one.processing]
                killed.append(workers["ab".index(busy[0].name)])
                os.kill(killed[0].pid, signal.SIGKILL)

        try:
            client.wait_for_workers(2, timeout=120)
            with Jobs(cluster=address, progress=kill_a_busy_worker) as jobs:
                assert without_times(check_game(race(), "sample", PLAN, jobs)) == local
            assert killed[0].wait() == -signal.SIGKILL
            write_out(race(), tmp_path)
            for out, where in (("here", "--jobs=1"), ("there", f"--cluster={address}")):
                assert cli("report", "--out", out, where, "--policy=random").status == 0
            reports = [(tmp_path / out / "sample.json").read_text() for out in ("here", "there")]
            assert reports[0] == reports[1]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_worker_gets_the_data_files_and_must_agree_on_the_rest(tmp_path, monkeypatch):
    head = "import os\nN = int(open('n.txt').read()) + int(os.getenv('MORE', 0))\nfrom enum"
    folder = write_out(race(("from enum", head), ("setting(8,", "setting(N,")), tmp_path / "games")
    (folder / "n.txt").write_text("5")
    plan = replace(PLAN, players=2, engines=("z3",))
    workspace, other = Workspace.at(folder), Workspace.at(folder)
    local = without_times(check_game(workspace, "sample", plan))
    with monkeypatch.context() as only_here:
        only_here.setenv("MORE", "1")
        other.load("sample")
    shutil.rmtree(folder)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--nthreads=1", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        worker = subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)})
        try:
            cluster.wait_for_workers(1, timeout=120)
            with Jobs(cluster=address) as jobs:
                assert without_times(check_game(workspace, "sample", plan, jobs)) == local
                with pytest.raises(VerifyError, match="other constants on a worker"):
                    check_game(other, "sample", plan, jobs)
        finally:
            worker.kill()
            worker.wait()


def test_a_cluster_that_does_not_answer_gets_a_message(monkeypatch):
    monkeypatch.setattr("verify.support.jobs._CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(VerifyError, match="No Dask cluster"), Jobs(cluster=address) as jobs:
            jobs.map(abs, [(-1,)], "Working")


def test_a_dead_process_is_an_error_and_no_hang():
    with pytest.raises(VerifyError, match="A worker died"), Jobs(2) as jobs:
        jobs.map(os._exit, [(1,), (1,)], "Working")
