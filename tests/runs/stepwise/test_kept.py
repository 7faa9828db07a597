"""Machine code on disk. Each test has a folder of its own, which is empty at first."""

import json
import os
import subprocess
import sys
from enum import IntEnum

import numba
import numpy as np
import pytest
from numba.core.typing.templates import builtin_registry

import verify
from verify.agents.load import load_agent
from verify.base.work import Meter
from verify.runs.stepwise import kept, machines
from verify.runs.stepwise.kept import Kept, _is_extended


@pytest.fixture
def files(monkeypatch, tmp_path):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kept, "_is_extended", lambda: False)  # An earlier test's imports may have done that.
    mask = os.umask(0o022)
    yield lambda: sorted(tmp_path.glob("*/agents-*/*"))
    os.umask(mask)


@pytest.fixture
def afresh(monkeypatch, files):
    """Call a function as a new process would. That gives its result, its work, and how often it compiled."""
    compiled, compile_together = [], machines.compile_together
    monkeypatch.setattr(machines, "compile_together", lambda *x: compiled.append(1) or compile_together(*x))

    def call(function):
        monkeypatch.setattr(machines, "_results", {})
        compiled.clear()
        with Meter(function, np.inf) as meter:
            return function(), meter.spent, len(compiled)

    return call


@pytest.fixture
def save(files):
    def call(sources):
        function = numba.njit("int64(int64)")(lambda x: x + 1)
        Kept(sources).save(*function.overloads.values())

    return call


def test_an_entry_serves_only_its_own_sources_and_compiler(save, monkeypatch):
    save("a")
    assert Kept("a").load().entry_point(1) == 2 and Kept("b").load() is None
    codegen = type(kept.cpu_target.target_context.codegen())
    for owner, name, other in [
        (numba, "__version__", "0"),
        (sys, "version", "0"),
        (numba.config, "BOUNDSCHECK", 1),
        (codegen, "magic_tuple", lambda _: ("another processor",)),
        (kept, "installation", dict),
        (kept, "_AS_IMPORTED", ""),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, other)
            assert Kept("a").load() is None


def test_a_damaged_entry_is_passed_over_and_replaced(save, files):
    save("a")
    [file] = files()
    whole = file.read_bytes()
    for damaged in (b"", whole[:-9], whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]):
        file.write_bytes(damaged)
        assert Kept("a").load() is None
    save("a")
    assert Kept("a").load()


def test_the_least_recently_used_go_when_there_is_no_room(save, files, monkeypatch):
    save("a")
    save("b")
    monkeypatch.setattr(kept, "ROOM", 2.5 * files()[0].stat().st_size)
    for file in files():
        os.utime(file, (0, 0))
    Kept("a").load()
    save("c")
    assert [bool(Kept(name).load()) for name in "abc"] == [True, False, True]


@pytest.mark.skipif(os.name != "posix", reason="It sets a folder's mode.")
@pytest.mark.parametrize("level", [0, 1])
def test_a_folder_that_others_may_write_to_is_not_used(save, files, level):
    save("a")
    files()[0].parents[level].chmod(0o777)
    save("b")
    assert Kept("a").load() is None and len(files()) == 1


def test_a_folder_that_cannot_be_made_is_no_error(save, files):
    save("a")
    [file] = files()
    file.unlink()
    file.parent.rmdir()
    file.parent.write_text("in the way")
    save("a")
    assert Kept("a").load() is None


def test_nothing_is_used_once_other_code_has_extended_numba(save, monkeypatch):
    save("a")
    monkeypatch.setattr(kept, "_is_extended", _is_extended)
    theirs = type("Template", (), {"_overload_func": staticmethod(lambda: None)})
    monkeypatch.setattr(builtin_registry, "attributes", [*builtin_registry.attributes, theirs])
    monkeypatch.setattr(kept.cpu_target.target_context, "refresh", lambda: None)
    assert Kept("a").load() is None


class Drawing(verify.RandomAgent):
    def start(self, s, step=1):
        self.step, self.total, self.drawn = step, 1.0, np.zeros(2)

    def act(self, h, x):
        return self.drawn.argmax()

    def update(self, h, x, a, r, y):
        self.total += self.step * self.step
        self.drawn = self.rng.normal(np.zeros(2), 1.0)


class Paid(verify.StepInstrument):
    def start(self, s, mdp):
        self.paid = 0.0

    def after(self, agent, step):
        self.paid += step.r * agent.drawn[0]


@pytest.mark.slow
def test_results_work_and_errors_are_the_same_from_disk(afresh):
    def totals(step=1):
        run = verify.run("chain", f"{__file__}:Drawing:step={step}", horizon=1, steps=50)
        return run.regret, run.total, step == 1 and run.measure(Paid).paid

    load_agent(f"{__file__}:Drawing")  # The lines of this file are counted as it is imported.
    cold, warm = afresh(totals), afresh(totals)
    assert cold[:2] == warm[:2] and (cold[2], warm[2]) == (2, 0)
    with pytest.raises(verify.InputError, match=r"line \d+ of test_kept.py makes a whole number"):
        totals(2**32)
    assert totals(0.5)[1] == 1 + 50 / 4  # An option of another type needs other code.


Arm = IntEnum("Arm", {"best": 1})
LARGE = np.ones(200_000)


def is_even(n):
    if n == 0:
        return True
    return is_odd(n - 1)


def is_odd(n):
    if n == 0:
        return False
    return is_even(n - 1)


class Counting(verify.StepAgent):
    def start(self, s):
        self.n = 0

    def act(self, x):
        return 0


class WithAnEnum(Counting):
    def update(self, x, a, r, y):
        self.n += Arm.best.value


class WithALargeArray(Counting):
    def update(self, x, a, r, y):
        self.n += int(LARGE[x])


class Recursive(Counting):
    def update(self, x, a, r, y):
        self.n += is_even(2 * x)


@pytest.mark.slow
@pytest.mark.parametrize("agent", [WithAnEnum, WithALargeArray, Recursive])
def test_code_that_would_not_be_sure_in_another_process_is_not_kept(afresh, files, agent):
    n, _, compiled = afresh(lambda: verify.run("chain", agent, steps=5).n)
    assert (n, compiled, files()) == (5, 1, [])


class Rounding(Counting):
    def update(self, x, a, r, y):
        self.n = 0.5


def test_refused_code_is_not_kept(afresh, files):
    with pytest.raises(verify.InputError, match="stores a float"):
        afresh(lambda: verify.run("chain", Rounding, steps=5))
    assert not files()


AGENT = """
import helper, verify

class Mine(verify.StepAgent):
    def start(self, s):
        self.total = 0
    def act(self, x):
        return 0
    def update(self, x, a, r, y):
        self.total += helper.gain(x + 2)
"""
HELPER = """
GAIN = 1

def gain(n):
    if n < 2:
        return GAIN * n
    return min(gain(n - 1), gain(n // 2))
"""
PROGRAM = """
import json, sys, helper, mine, verify
from verify.runs.stepwise import machines

compiled, compile_together, totals = [], machines.compile_together, []
machines.compile_together = lambda *x: compiled.append(1) or compile_together(*x)
for helper.GAIN in json.loads(sys.argv[1]) or [helper.GAIN]:
    totals.append(verify.run("chain", mine.Mine, steps=100).total)
print(json.dumps([totals, len(compiled)]))
"""


@pytest.mark.slow
def test_a_second_process_compiles_nothing_unless_the_agent_was_edited(tmp_path):
    def process(*gains):
        command = [sys.executable, "-B", tmp_path / "program.py", json.dumps(gains)]
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return json.loads(subprocess.check_output(command, env=env, text=True, umask=0o022))

    for name, text in {"mine": AGENT, "helper": HELPER, "program": PROGRAM}.items():
        (tmp_path / f"{name}.py").write_text(text)
    assert process() == [[100], 1]
    status = (helper := tmp_path / "helper.py").stat()
    helper.write_text(HELPER.replace("GAIN = 1", "GAIN = 2"))
    os.utime(helper, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert process() == [[200], 1]
    assert process(3) == [[300], 1]
    assert process(2, 3) == [[200, 300], 0]  # Neither is linked to the other's helper, which is not inlined.
