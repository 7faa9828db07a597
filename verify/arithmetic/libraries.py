"""Call a library that we cannot follow. Numbers leave as floats, and come back as balls around floats."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from verify.arithmetic.complexes import Complex
from verify.arithmetic.judgement import current
from verify.arithmetic.numbers import LIBRARY_ERROR, NUDGE, Ball, Unresolved, number
from verify.base.numbers import to_float
from verify.base.work import spend

SOLVER_ERROR = 1e-8  # of the largest number returned, or of 1, as an integral or an optimum is no better
UNDERFLOW = 1e-280  # the error of any result, since a library's own steps may underflow
EMPTY_TAIL = 1e-15  # the error of a tail of 0, which may have been worked out as 1 less its complement


class Crossing:
    """One call. ``name`` says which it is and where, for a witness that trusts it."""

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self._function, self._name, self._judgement = function, name, current()
        self._is_at_a_pole = False  # an argument is exactly 0 or 1, where an infinite result may be right
        kind = getattr(function, "__name__", "")
        self._is_tail = kind in ("sf", "cdf")
        self._is_relative = self._is_tail or kind in ("pdf", "pmf") or isinstance(function, np.ufunc)

    def __call__(self, *args: Any, **named: Any) -> Any:
        spend(60)
        return self._returned(self._function(*self._leaving(args), **self._leaving(named)))

    def _leaving(self, x: Any) -> Any:
        if type(x) in (list, tuple):
            return type(x)(map(self._leaving, x))
        if type(x) is dict:
            return {key: self._leaving(value) for key, value in x.items()}
        if isinstance(x, np.ndarray) and x.dtype == object:
            spend(3 * x.size)
            entries = np.array([self._as_float(entry) for entry in x.flat]).reshape(x.shape)
            return self._nudged(entries) if entries.dtype == float else entries
        if isinstance(x, Fraction | Ball):
            return float(self._nudged(np.array(self._as_float(x))))
        if callable(x) and not isinstance(x, type) and hasattr(x, "__code__"):  # It may be an integrand.
            return lambda *args: self._leaving(x(*args))
        return x

    def _as_float(self, x: Any) -> Any:
        if isinstance(x, Complex):
            return complex(self._as_float(x.real), self._as_float(x.imag))
        if not isinstance(x, Fraction | Ball):
            return x
        self._judgement.trusted[self._name] = None
        value = to_float(x)
        if math.isinf(value) or (abs(value) < 1e-305 and not isinstance(x, Ball) and x != 0):
            raise Unresolved(f"{self._name} was given a number that no float can hold")
        self._is_at_a_pole |= not isinstance(x, Ball) and x in (0, 1)
        return value

    def _nudged(self, values: Any) -> Any:
        """A whole number may be a count, and stays. A symmetric matrix stays symmetric."""
        if not self._judgement.nudge:
            return values
        moves = self._judgement.rng.uniform(0.5, 1, values.shape) * self._judgement.rng.choice(
            [-1, 1], values.shape
        )
        if values.ndim == 2 and values.shape[0] == values.shape[1]:
            moves = np.triu(moves) + np.triu(moves, 1).T
        elif values.ndim < 2:
            moves = moves * (values % 1 != 0)
        return values * (1 + NUDGE * np.sign(self._judgement.nudge) * moves)

    def _returned(self, x: Any) -> Any:
        if type(x) in (list, tuple):
            return type(x)(map(self._returned, x))
        if isinstance(x, tuple) and hasattr(x, "_fields") and not hasattr(x, "__dict__"):
            return x._make(map(self._returned, x))  # type: ignore[attr-defined]
        if isinstance(x, dict):  # So is what an optimiser returns.
            x.update({key: self._returned(value) for key, value in x.items()})
        if (
            not isinstance(x, float | complex | np.inexact | np.ndarray)
            or np.asarray(x).dtype.kind not in "fc"
        ):
            return x
        self._judgement.trusted[self._name] = None
        values = np.asarray(x)
        spend(3 * values.size)
        if not np.isfinite(values).all():
            if not self._is_at_a_pole:
                raise Unresolved(f"{self._name} overflowed, or gave a NaN")
            self._judgement.unbounded = True
        size = abs(values[np.isfinite(values)]).max(initial=1)
        return np.frompyfunc(lambda value: self._ball(value, size), 1, 1)(values)

    def _ball(self, value: Any, size: float) -> Any:
        if isinstance(value, complex):
            return Complex(self._ball(value.real, size), self._ball(value.imag, size))
        if not math.isfinite(value):
            return number(value)
        error = LIBRARY_ERROR * abs(value) if self._is_relative else SOLVER_ERROR * size
        least = EMPTY_TAIL if self._is_tail and not value else UNDERFLOW
        return Ball(arb(float(value), float(error + least) * self._judgement.margin))
