import json
import os
import socket
from contextlib import ExitStack, chdir, contextmanager

import cloudpickle
import psutil
import pytest

import verify
from tests.parallel import paper
from verify import InputError
from verify.parallel import cluster
from verify.parallel.workers import Workers

pytest.importorskip("distributed")

# Given no address, a dashboard would listen on every interface even when it shows nothing.
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def scheduler(folder):
    file = folder / "scheduler.json"
    with paper.started(
        "dask", "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", file, cwd=folder
    ) as process:
        paper.wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        yield json.loads(file.read_text())["address"], process


def worker(address, folder):
    options = "--no-nanny", "--nthreads", "1", "--local-directory", folder
    return paper.started(
        "dask", "worker", address, *LOOPBACK, *options, cwd=folder, env={"HOLD": str(folder / "hold")}
    )


@pytest.mark.slow
def test_a_cluster_from_no_workers_to_no_scheduler(folder, expected, tmp_path, monkeypatch):
    remote = tmp_path / "remote"
    remote.mkdir()
    with ExitStack() as stack:
        address, head = stack.enter_context(scheduler(remote))
        with monkeypatch.context() as patch, pytest.raises(InputError, match="has no workers"):
            patch.setattr(cluster, "PATIENCE", 0.2)
            Workers(scheduler=address).map(abs, [(-1,)])

        workers = {stack.enter_context(worker(address, remote)).pid for _ in range(2)}
        paper.hold(remote, "search")
        with paper.audit(folder, "--scheduler", address, "--jobs", "1") as process:
            victim = psutil.Process(paper.wait_for(lambda: paper.held(remote))[0]).ppid()
            assert victim in workers
            for name in ("paper.py", "neighbour.py", "shop.csv"):
                (folder / name).rename(folder / f"{name}.away")  # so that no worker can read them
            os.kill(victim, 9)
            (remote / "hold").unlink()
            assert process.wait(300) == 0
        assert paper.results(folder / "audit") == expected

        with (
            monkeypatch.context() as patch,
            pytest.raises(InputError, match=r"a worker has mormax-verify .* you have 0\.0"),
        ):
            patch.setattr("verify.parallel.workers.installation", lambda: {"mormax-verify": "0.0"})
            Workers(scheduler=address).map(abs, [(-1,)])

        with pytest.raises(InputError, match=r"a worker lacks a package.*no_such_package"):
            Workers(scheduler=address).map(__import__, [("no_such_package",)])

        with pytest.raises(InputError, match="lost the Dask scheduler"):
            Workers(scheduler=address).map(lambda pid: (os.kill(pid, 9), os._exit(0)), [(head.pid,)])


@pytest.mark.slow
def test_an_interrupt_and_a_kill_change_no_result(folder, expected, tmp_path):
    (remote := tmp_path / "remote").mkdir()
    with scheduler(remote) as (address, _), worker(address, remote):
        assert paper.stop_twice_and_resume(folder, remote, "--scheduler", address, "--jobs", "1") == expected


def test_an_unreachable_scheduler(folder, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT", 0.3)
    with socket.socket() as closed, chdir(folder):
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler at"):
            verify.audit(claims="paper.py", scheduler=f"127.0.0.1:{closed.getsockname()[1]}")


def test_a_tasks_own_error_and_a_worker_lost_with_its_result(tmp_path, monkeypatch):
    class Fatal:
        """A result that kills its worker as it is sent."""

        def __reduce__(self):
            (tmp_path / "fetched").touch()
            os._exit(1)

    class Task:
        def __reduce__(self):
            return Fatal, ()

    with scheduler(tmp_path) as (address, _), worker(address, tmp_path):
        with pytest.raises(
            InputError, match=r"a task failed on a worker, with FileNotFoundError.*absent\.csv"
        ):
            Workers(scheduler=address).map(os.stat, [("absent.csv",)])
        assert Workers(scheduler=address).map(abs, [(-1,), (2,)]) == [1, 2]

        monkeypatch.setattr(cluster, "PATIENCE", 0.5)
        with pytest.raises(InputError, match="has no workers"):
            list(cluster.on_cluster({0: cloudpickle.dumps(Task())}, address))
        assert (tmp_path / "fetched").exists()
