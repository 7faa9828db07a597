"""Logarithms, roots and powers, for a claim whose one body must serve both floats and fractions.

Each takes a number or an array. A float gives a float, and anything else a fraction good to 90 digits.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import wraps
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from verify.base.approximate import Approximate
from verify.base.arithmetic import Number, bits, rational
from verify.base.work import spend

MOST_BITS = 10**5  # of a fraction that ``exp`` or ``power`` gives

_precision = ContextVar("precision", default=320)  # in bits


@contextmanager
def precise() -> Iterator[None]:
    """Inside the block FLINT's intervals have our precision. That is global, so the user's is put back."""
    before, ctx.prec = ctx.prec, _precision.get()
    try:
        yield
    finally:
        ctx.prec = before


def _entry_by_entry(function: Callable[..., Number]) -> Callable[..., Number]:
    @wraps(function)
    def on_arrays(*args: Any, **named: Any) -> Number:
        if any(isinstance(x, np.ndarray) for x in args):
            spend(2 * max(map(np.size, args)))
            return np.array(np.frompyfunc(function, len(args), 1)(*args).tolist())
        return function(*args, **named)

    return on_arrays


@_entry_by_entry
def log(x: Number) -> Number:
    """The natural logarithm."""
    if x <= 0:
        raise ValueError(f"the logarithm of {x} is undefined")
    return math.log(x) if isinstance(x, float) else _midpoint(arb.log, x)


@_entry_by_entry
def sqrt(x: Number) -> Number:
    """The square root. That of a fraction's square is exact."""
    if x < 0:
        raise ValueError(f"the square root of {x} is undefined")
    if isinstance(x, float):
        return math.sqrt(x)
    root = Fraction(*map(math.isqrt, rational(x).as_integer_ratio()))
    return root if root * root == x else _midpoint(arb.sqrt, x)


@_entry_by_entry
def exp(x: Number) -> Number:
    return math.exp(x) if isinstance(x, float) else _midpoint(arb.exp, x)


@_entry_by_entry
def power(x: Number, y: Number) -> Number:
    """x to the power y. A small whole power of a fraction is exact."""
    if (x < 0 and y != int(y)) or (x == 0 and y < 0):
        raise ValueError(f"{x} to the power {y} is undefined")
    if isinstance(x, float) or isinstance(y, float):
        return math.pow(x, y)
    x, y = rational(x), rational(y)
    if x == 0:
        return Fraction(y == 0)
    if y.denominator == 1 and abs(y) * bits(x) <= 2000:
        return x**y
    return _midpoint(lambda base: base ** (int(y) if y.denominator == 1 else interval(y)), x)


def interval(x: Number) -> arb:
    spend(15)
    return arb(fmpq(*rational(x).as_integer_ratio()))


@contextmanager
def more_digits() -> Iterator[None]:
    """Inside the block, fractions are good to twice as many digits."""
    token = _precision.set(2 * _precision.get())
    try:
        with precise():
            yield
    finally:
        _precision.reset(token)


@contextmanager
def short_powers() -> Iterator[None]:
    """Inside the block, ``**`` on a fraction gives what ``power`` does if the exact result would be huge.

    A claim may well hold (1 − p)**n for an n of a billion, which would never finish.
    """
    exact: Any = Fraction.__pow__

    def shortened(x: Fraction, y: Any) -> Any:
        is_huge = isinstance(y, int) and abs(y) * (bits(x) - 1) > 3 * MOST_BITS
        return power(x, y) if is_huge else exact(x, y)

    setattr(Fraction, "__pow__", shortened)  # noqa: B010
    try:
        yield
    finally:
        setattr(Fraction, "__pow__", exact)  # noqa: B010


def _midpoint(function: Callable[[arb], arb], x: Number) -> Fraction:
    with precise():
        mantissa, exponent = function(interval(x)).mid().man_exp()
    if abs(exponent) > MOST_BITS:
        raise OverflowError("this number is too large or too small to be written as a fraction")
    return Approximate(int(mantissa) * Fraction(2) ** int(exponent))
