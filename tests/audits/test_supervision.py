"""What no exception can stop costs one claim too, and a debugger or a coverage tool sees a claim's lines."""

import json
import subprocess
import sys

import pytest

import verify

CLAIMS = """
import ctypes, os, time
import numba
from verify import Agent, at_most, claim

@claim("true")
def true(case):
    yield at_most(case.mdp.R, 1)

@claim("false")
def false(case):
    yield at_most(case.mdp.R, 0)

@numba.njit
def spin(x):
    while x >= 0:
        x = (x + 1) % 7
    return x

def segfaults(case):
    ctypes.string_at(0)

def aborts(case):
    os.abort()

def spins(case):
    spin(1)

def ignores(case):
    while True:
        try:
            time.sleep(0.01)
        except BaseException:
            pass

class Crashes(Agent):
    sample_size = staticmethod(lambda s: 2)

    def wants(self):
        return ~self.known

    def learn(self, event):
        ctypes.string_at(0)

def runs(case):
    yield at_most(len(case.run.updates), 10**6)
"""


def beside_others(folder, more, **options):
    (file := folder / "mine.py").write_text(CLAIMS + more)
    result = verify.audit("coin", claims=file, jobs=2, **options)
    assert (result.verdicts["true"], result.verdicts["false"]) == ("held", "refuted")
    return result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "how"),
    [("segfaults", "crashed"), ("aborts", "crashed"), ("spins", "was killed"), ("ignores", "was killed")],
)
def test_a_claim_that_takes_its_process_with_it(name, how, tmp_path, monkeypatch):
    monkeypatch.setenv("MORMAX_PATIENCE", "3")
    entry = beside_others(tmp_path, f"lost = claim('lost')({name})")["lost"]
    assert (entry["status"], entry["verdict"]) == ("error", None)
    assert how in entry["errors"][0] and f"in {name} at line" in entry["errors"][0]


@pytest.mark.slow
def test_an_agent_that_crashes_costs_the_claims_that_read_its_run(tmp_path):
    more = "a, b = claim('a')(runs), claim('b')(lambda case: runs(case))"
    result = beside_others(tmp_path, more, agent=f"{tmp_path / 'mine.py'}:Crashes")
    for id in "ab":
        assert "the agent Crashes was stopped: it crashed its process, in learn" in result[id]["errors"][0]


WATCHED = """import verify

@verify.claim("halves", domain="plain")
def halves(case):
    x = case.real(0, 1)
    if x > 0.5:
        x = 1 - x
    if x > 2:
        x = "never"
    yield verify.at_most(x, 0.5)

entry = verify.audit(claims=halves, effort=0.01)["halves"]
print("RESULT", entry["verdict"], entry["tried"], entry["worst_ratio"])
"""


def python(folder, *words, keys=""):
    (folder / "mine.py").write_text(WATCHED)
    done = subprocess.run([sys.executable, *words], cwd=folder, input=keys, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def result(output):
    return output[output.index("RESULT") :].splitlines()[0]


@pytest.mark.slow
def test_coverage_and_a_debugger_see_a_searched_claim_and_change_nothing(tmp_path):
    alone = result(python(tmp_path, "mine.py"))
    assert result(python(tmp_path, "-m", "coverage", "run", "--include", "mine.py", "mine.py")) == alone
    python(tmp_path, "-m", "coverage", "json")
    assert json.loads((tmp_path / "coverage.json").read_text())["files"]["mine.py"]["missing_lines"] == [9]

    stopped = python(tmp_path, "-m", "pdb", "mine.py", keys="break 7\ncontinue\np 'at', x > 0.5\nquit\n")
    assert "('at', True)" in stopped
