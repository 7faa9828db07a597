import os
import resource
import signal

import psutil
import pytest

from tests.parallel import paper
from verify import InputError
from verify.parallel.workers import Workers


def saved(folder):
    return {path.name: path.stat().st_ino for path in folder.glob("audit/saved/*.json")}


def stop_half_way(folder, stop):
    """Start on two jobs, stop that, and return the exit code once every process of the audit has gone."""
    paper.hold(folder, "chain")
    with paper.audit(folder, "--jobs", "2", env={"HOLD": str(folder / "hold")}) as process:
        paper.wait_for(lambda: paper.held(folder) and len(saved(folder)) >= 2)
        children = psutil.Process(process.pid).children(recursive=True)
        assert len(children) >= 2
        stop(process)
        code = process.wait(60)
        paper.wait_for(lambda: not any(map(paper.alive, children)), 60)
    assert not (folder / "audit/audit.json").exists()
    return code


def test_ctrl_c_ends_everything_quietly(folder):
    assert stop_half_way(folder, lambda process: os.killpg(process.pid, signal.SIGINT)) == 130
    assert "Traceback" not in (folder / "log").read_text()


@pytest.mark.slow
def test_after_a_kill_and_a_full_disk_two_jobs_resume_and_give_the_results_of_one(folder, expected):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    assert stop_half_way(folder, lambda process: process.kill()) == -signal.SIGKILL
    after_kill = saved(folder)

    (folder / "log").unlink()
    with paper.audit(folder, "--jobs", "1", preexec_fn=small_disk) as process:
        assert process.wait(300) == 2
    log = (folder / "log").read_text()
    assert f"({len(after_kill)} saved earlier)" in log
    assert "Error: cannot write audit/saved/" in log and "Traceback" not in log
    before = saved(folder)

    with paper.audit(folder, "--jobs", "2") as process:
        assert process.wait(300) == 0
    assert after_kill.items() < before.items() < saved(folder).items()  # not one was written again
    assert paper.results(folder / "audit") == expected


@pytest.mark.parametrize("jobs", "12")
@pytest.mark.slow
def test_an_interrupt_and_a_kill_change_no_result(folder, expected, jobs):
    assert paper.stop_twice_and_resume(folder, folder, "--jobs", jobs) == expected


def test_a_worker_that_dies_is_reported():
    with pytest.raises(InputError, match="a worker process died"):
        Workers(2).map(os._exit, [(1,), (1,)])
