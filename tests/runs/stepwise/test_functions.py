"""Our functions in compiled code."""

import numpy as np
import pytest
from numba import njit

import verify
from verify import exp, log, power, sqrt
from verify.runs.stepwise.functions import OURS


def compiled(function):
    assert function in OURS
    return njit(lambda *args: function(*args))


@pytest.mark.parametrize("x", [4, 0.3, np.array([1, 4]), np.array([[0.3, 2.0]])])
@pytest.mark.parametrize(
    ("function", "others", "expected"),
    [
        (sqrt, (), np.sqrt),
        (log, (), np.log),
        (exp, (), np.exp),
        (power, (-2,), lambda x: 1 / x**2),
        (power, (0.5,), np.sqrt),
    ],
)
def test_each_takes_numbers_and_arrays(function, others, expected, x):
    assert np.allclose(compiled(function)(x, *others), expected(x))


@pytest.mark.parametrize(
    ("function", "x", "others"), [(sqrt, -1, ()), (log, 0, ()), (power, 0, (-1,)), (power, -1, (0.5,))]
)
def test_each_refuses_what_the_plain_function_does(function, x, others):
    for form in (function, compiled(function)):
        for given in (x, np.array([1, x])):
            with pytest.raises(ValueError, match="is undefined"):
                form(given, *others)


class Calculating(verify.StepAgent):
    def start(self, s):
        self.result = 0.0

    def act(self, h, x):
        return 0

    def update(self, h, x, a, r, y):
        self.result = exp(log(sqrt(power(-3, 4))))


def test_an_agent_may_call_them():
    assert verify.run("chain", Calculating, horizon=1, steps=1).result == pytest.approx(9)
