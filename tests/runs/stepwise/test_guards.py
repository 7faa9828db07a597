"""A compiled agent computes what its Python says, or stops and names the line."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numba import njit

import verify


class Counting(verify.StepAgent):
    def start(self, s, fault=0):
        self.fault, self.n, self.table, self.results = fault, np.zeros(2, dtype=int), np.zeros(3), np.zeros(3)

    def act(self, h, x):
        return 0


class Powers(Counting):
    def update(self, h, x, a, r, y):
        self.n += 1
        t = self.n[0]
        self.results[0] += t**-1
        self.results[1] += 2**-t
        self.results[2] = t**3 + self.table.flat[-1] + (self.n**-2).sum()


@njit
def entry(table, i):
    return table[i]


class Faulty(Counting):
    def update(self, h, x, a, r, y):
        self.n[0] += 1
        t = self.n[0]
        if self.fault == 0:
            self.results[0] = t**7
        elif self.fault == 1:
            self.results[0] = t * t * t * t * t * t * t
        elif self.fault == 2:
            self.results[0] = (self.n**7).sum()
        elif self.fault == 3:
            self.n[1] += self.n[1] + (t > 100)
        elif self.fault == 4:
            self.results[0] = self.table.flat[4 * (t > 100)]
        elif self.fault == 5:
            self.results[0] = 2 ** (min(100 - t, 1))
        elif self.fault == 6:
            self.results[0] = entry(self.table, 4 * (t > 100))


def run(agent, steps=10_000):
    return verify.run("chain", agent, horizon=1, steps=steps)


def test_a_negative_power_of_a_whole_number_is_a_fraction():
    expected = [sum(1 / t for t in range(1, 51)), 1 - 2.0**-50, 50**3 + 2 / 50**2]
    assert run(Powers, 50).results == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(
    ("fault", "words"), [*((i, "64 bits") for i in range(4)), (4, "out of range"), (5, "negative power")]
)
def test_it_stops_and_names_the_line(fault, words):
    line = Faulty.update.__code__.co_firstlineno + 4 + 2 * fault
    with pytest.raises(verify.InputError, match=f"line {line} of test_guards.py .*{words}"):
        run(f"{__file__}:Faulty:fault={fault}")


def test_an_index_in_the_user_s_own_compiled_helper_is_checked():
    with pytest.raises(IndexError) as caught:
        run(f"{__file__}:Faulty:fault=6")
    assert caught.traceback[-1].name == "entry"


class Filling(Counting):
    def update(self, h, x, a, r, y):
        self.n.fill(0.5)


class Restless(Powers):
    def act(self, h, x):
        return self.choice()

    def choice(self):
        counts = self.n
        if counts[0] > 10**6:
            counts[1] = 0
        return 0


def bump(table):
    table[0] += 1


class Sly(Powers):
    def act(self, h, x):
        bump(self.table)
        return 0


class Unlike(Counting):
    """Numba gives a variable one type, so this whole number loses its last digit as a float."""

    def update(self, h, x, a, r, y):
        big = 2**53 + 1 if h == 0 else 0.5
        self.results[0] = big % 2


@pytest.mark.parametrize(
    ("agent", "words"),
    [
        (Filling, f"line {Filling.update.__code__.co_firstlineno + 1} of test_guards.py stores a float"),
        (Restless, f"changes itself in act, at line {Restless.choice.__code__.co_firstlineno + 3}"),
        (Sly, "changes Sly.table in act"),
        (Unlike, "computes another Unlike.results when it is compiled"),
    ],
)
def test_it_is_refused(agent, words):
    with pytest.raises(verify.InputError, match=words):
        run(agent, 10)


def test_with_numba_turned_off_it_runs_as_plain_python_and_is_still_guarded():
    script = (
        "import verify\n"
        f"print(verify.run('chain', {__file__!r} + ':Powers', horizon=1, steps=50).results[0])\n"
        f"verify.run('chain', {__file__!r} + ':Faulty', horizon=1, steps=1000)"
    )
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert float(done.stdout) == pytest.approx(sum(1 / t for t in range(1, 51))) and "64 bits" in done.stderr
