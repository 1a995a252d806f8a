"""Jobs on a real Dask scheduler and workers, all on the loopback interface."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from in_process import lwcbench_here
from lwcbench.base.errors import UserError
from lwcbench.inputs.settings import Slurm
from lwcbench.run.executors.connection import connected, slurm_cluster, slurm_scheduler
from lwcbench.run.executors.dispatch import Dispatcher, Needs, Task
from lwcbench.run.executors.waiting import Wait
from lwcbench.run.executors.workers import Workers
from lwcbench.system import sandbox
from support import LWCBENCH, script
from toy_hash import add_settings, deterministic, lay_out, stored_runs

DASK = Path(sys.executable).with_name("dask")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextlib.contextmanager
def started(command, **options):
    with subprocess.Popen(command, **options) as child:
        try:
            yield child
        finally:
            with contextlib.suppress(psutil.Error):
                for each in psutil.Process(child.pid).children(recursive=True):
                    each.kill()
            child.kill()


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.workers = folder, stack, 0
        file = folder / "scheduler.json"
        command = [DASK, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", file]
        stack.enter_context(started(command, **QUIET))
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, host, *, hidden=None, path=None):
        """It has a cache of its own, and does not see the folder `hidden`."""
        cache, log = self.folder / host, self.folder / f"{host}.log"
        cache.mkdir()
        shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lwcbench"
        shared.mkdir(parents=True, exist_ok=True)
        (cache / "lwcbench").symlink_to(shared)
        environment = os.environ | {"LWCBENCH_HOST": host, "XDG_CACHE_HOME": str(cache)}
        environment["PATH"] = os.pathsep.join(map(str, filter(None, [path, os.environ["PATH"]])))
        command = [DASK, "worker", self.address, *LOOPBACK, "--no-nanny", "--nthreads", "1"]
        if hidden and sandbox.is_available():
            apart = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", hidden]
            command = [*apart, *command]
        output = self.stack.enter_context(log.open("w"))
        worker = self.stack.enter_context(started(command, env=environment, stderr=output))
        wait_for(lambda: "Registered to" in log.read_text())
        return worker


@pytest.fixture
def cluster(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


def test_a_lost_workers_jobs_run_elsewhere_and_records_equal_a_local_run(cluster, tmp_path):
    workspace = lay_out(tmp_path, ("ref", "b"), ["x86-64", "cortex-m4"])
    shutil.copytree(workspace / "implementations", workspace / "local/implementations")
    shutil.copy(workspace / "lwcbench.toml", workspace / "local")
    # The first by name is given the timed jobs, which then can run on no other while it lives.
    doomed = cluster.add_worker("alpha", hidden=workspace)
    survivor = cluster.add_worker("beta", hidden=workspace)
    command = [LWCBENCH, "bench", "--suite", "nightly", "--scheduler", cluster.address, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with started([*command, "--workspace", workspace], **pipes) as running:
        wait_for(lambda: any((cluster.folder / "alpha").glob("lwcbench-worker/programs/*")))
        doomed.kill()
        _, errors = running.communicate()
    assert "is lost; its jobs run elsewhere" in errors

    lwcbench_here("bench", "--suite", "nightly", workspace=workspace / "local")
    (remote,), (local,) = stored_runs(workspace), stored_runs(workspace / "local")
    assert deterministic(remote) == deterministic(local)
    assert [name.split()[0] for name in remote[0]["workers"]] == ["alpha", "beta"]
    timings = [record for record in remote if record.get("method") == "clock"]
    assert [record["machine"].split()[0] for record in timings] == ["beta"] * 2

    # What was done is not done again, even by a worker that has never seen it.
    survivor.kill()
    cluster.add_worker("gamma", hidden=workspace)
    untimed = ("-p", "cortex-m4", "--only", "*/b")
    again = lwcbench_here(*command[1:], *untimed, workspace=workspace)
    assert "1 pass; 0 done anew" in again.stderr


def test_a_job_goes_where_its_tool_is_and_without_a_worker_the_run_stops(cluster, tmp_path):
    workspace = lay_out(tmp_path, ("a", "b"))
    add_settings(workspace, '[platforms.x86-64.builds.rare]\ncc = "rare-cc"\n')
    (cluster.folder / "rare").mkdir()
    (cluster.folder / "rare/rare-cc").symlink_to(shutil.which("gcc"))
    command = ["check", "-p", "x86-64", "--build", "rare", "--scheduler", cluster.address]
    warnings = []
    with connected(cluster.address) as client:
        with pytest.raises(UserError, match="no worker has come"):
            Workers(client, [], Wait(0.3), warnings.append)
        cluster.add_worker("alpha")
        with (
            patch("lwcbench.run.executors.workers.harness_digest", lambda: "another"),
            pytest.raises(UserError, match="no worker can be"),
        ):
            Workers(client, [], Wait(60), warnings.append)
        assert "its lwcbench is not the same" in warnings[-1]
    with pytest.raises(UserError, match="rare-cc is missing"):
        lwcbench_here(*command, workspace=workspace)

    cluster.add_worker("beta", path=cluster.folder / "rare")
    verdicts = lwcbench_here(*command, workspace=workspace).records("verdict")
    assert [(v["status"], v["machine"].split()[0]) for v in verdicts] == [
        ("unverified", "beta")
    ] * 2

    with connected(cluster.address) as client:
        dispatcher = Dispatcher(
            client, workers := Workers(client, ["rare-cc"], Wait(60), warnings.append)
        )
        workers.wait = Wait(0.3)
        dispatcher.add(Task("its end", Needs(frozenset({"rare-cc"})), lambda: (os._exit, 1)))
        with pytest.raises(UserError, match="no worker is left for its end"):
            list(dispatcher.results())


def test_only_a_network_address_is_taken_for_a_scheduler():
    with pytest.raises(UserError, match="takes an address such as"), connected("inproc://x"):
        pass


def test_the_slurm_job_starts_a_worker_and_all_stays_on_the_loopback_interface(tmp_path):
    with slurm_cluster(Slurm(cores=1, queue="short", account="crypto")) as slurm:
        text = slurm.job_script()
        assert {"#SBATCH -p short", "#SBATCH -A crypto"} <= set(text.splitlines())
        with started(["bash", "-c", text], cwd=tmp_path, **QUIET) as job:
            wait_for(lambda: slurm.scheduler.workers)
            family = [psutil.Process(), psutil.Process(job.pid)]
            family += family[1].children(recursive=True)
            hosts = {each.laddr.ip for member in family for each in member.net_connections()}
    assert hosts == {"127.0.0.1"}


def test_time_in_slurms_queue_is_not_waiting(tmp_path, monkeypatch):
    (queued := tmp_path / "queued").write_text("7 short lwcbench PD")
    for name, text in (
        ("sbatch", "echo Submitted batch job 7"),
        ("scancel", ""),
        ("squeue", f"cat {queued}"),
    ):
        script(tmp_path / name, f'echo "$@" >{tmp_path}/{name}.words\n{text}')
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with slurm_scheduler(Slurm()) as (_, is_queued):
        wait = Wait(0.01, is_queued)
        time.sleep(0.02)
        assert not wait.is_over()
        assert "--jobs=7" in (tmp_path / "squeue.words").read_text().split()
        queued.write_text("")
        time.sleep(0.02)
        assert wait.is_over()
