"""A user's folder of claims, and the command run on it as a process that can be stopped half way."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

NEIGHBOUR = '''
import os, time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

@dataclass
class Limits:
    per_pair: int = 1

@cache
def triangle(n):
    return n and n + triangle(n - 1)

def pause(case):
    """While the file $HOLD exists, a process that reaches the chosen MDP leaves its id, and waits."""
    hold = Path(os.environ.get("HOLD", "/nonexistent"))
    here = hold.with_name(f"at-{case.mdp.name}")
    if hold.exists() and here.exists():
        hold.with_name(f"held-{os.getpid()}").touch()
        while hold.exists() and here.exists():
            time.sleep(0.05)
'''

PAPER = """
from neighbour import Limits, pause, triangle
from verify import Agent, at_most, claim, example

class Once(Agent):
    @staticmethod
    def sample_size(s):
        return triangle(4)

    def wants(self):
        return ~self.known

    def learn(self, event):
        self.known[event.x, event.a] = True
        self.adopt(event.x, event.a, event.batch)
        return True

@claim("few-updates", agent=Once, any_vmax=True, examples=[example("shop.csv")])
def few_updates(case):
    pause(case)
    yield at_most(len(case.run.updates), Limits().per_pair * case.mdp.N * case.mdp.K)

@claim("small-rewards", any_vmax=True)
def small_rewards(case):
    yield at_most(case.mdp.R.sum(), 2)

@claim("broken", examples=[example("coin")], only_examples=True)
def broken(case):
    yield at_most(case.setting.no_such_thing, 1)
"""

SHOP = "state,action,next_state,probability,reward\n0,0,0,1/3,1\n0,0,1,2/3,1\n1,0,0,1,0\n"


def write(folder):
    folder.mkdir(exist_ok=True)
    for name, text in {"paper.py": PAPER, "neighbour.py": NEIGHBOUR, "shop.csv": SHOP}.items():
        (folder / name).write_text(text)
    return folder


def results(out):
    document = json.loads((out / "audit.json").read_bytes())
    del document["timings"]
    return document, {path.name: path.read_bytes() for path in (out / "witnesses").iterdir()}


@contextmanager
def started(*words, cwd, env=None, **options):
    """``python -m WORDS`` in a process group of its own, of which nothing is left afterwards."""
    with (cwd / "log").open("a") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", *words],
            cwd=cwd,
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | (env or {}),
            start_new_session=True,
            **{"stdout": log, "stderr": log} | options,
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, 9)
        process.wait()


def audit(folder, *options, **more):
    return started("verify", "audit", "--claims", "paper.py", "--effort", "0.1", *options, cwd=folder, **more)


def wait_for(condition, seconds=300):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return value


def hold(folder, at):
    """From now on, a process whose $HOLD is in this folder waits when it reaches an MDP of this name."""
    for old in [*folder.glob("at-*"), *folder.glob("held-*")]:
        old.unlink()
    for name in ("hold", f"at-{at}"):
        (folder / name).touch()


def held(folder):
    """The processes that are waiting in ``pause``."""
    return [int(path.name.removeprefix("held-")) for path in folder.glob("held-*")]


def stop_twice_and_resume(folder, holder, *options):
    """Interrupt an audit among the families and kill it in the search. Return what it then gives."""
    for at, number, code in ("chain", signal.SIGINT, 130), ("search", signal.SIGKILL, -signal.SIGKILL):
        hold(holder, at)
        with audit(folder, *options, env={"HOLD": str(holder / "hold")}) as process:
            wait_for(lambda: held(holder) and any(folder.glob("audit/saved/*.json")))
            os.killpg(process.pid, number)
            assert process.wait(60) == code
        (holder / "hold").unlink()
    with audit(folder, *options) as process:
        assert process.wait(300) == 0
    log = (folder / "log").read_text()
    assert "saved earlier" in log and "Traceback" not in log
    return results(folder / "audit")


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
