"""The three arithmetics: floats to search, fractions to confirm, intervals for logarithms and roots.

The same code serves floats and fractions: an exact array is a NumPy array of ``Fraction`` objects.
"""

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import arb, ctx, fmpq
from numpy.typing import NDArray

from verify.base.errors import InputError

Array: TypeAlias = NDArray[Any]
Number: TypeAlias = Any  # a float, or a Fraction in exact arithmetic

FRACTION = re.compile(r"-?[0-9]{1,1000}(/[1-9][0-9]{0,999})?")

ctx.prec = max(ctx.prec, 320)


def rational(x: Number) -> Fraction:
    """The fraction that a float was most likely meant to be: 1/3, 19/20, or its 15 leading digits."""
    if isinstance(x, Fraction):
        return x
    if isinstance(x, int | np.integer | np.bool_):
        return Fraction(int(x))
    simple = Fraction(float(x)).limit_denominator(10_000)
    if abs(simple - x) <= 1e-15 * abs(x):
        return simple
    return Fraction(Decimal(f"{x:.15g}"))


def read_fraction(text: Any) -> Fraction:
    """A stored number."""
    if not (isinstance(text, str) and FRACTION.fullmatch(text)):
        raise InputError(f'a stored number must be a fraction such as "1/3", not {text!r:.40}')
    return Fraction(text)


def rationals(values: Any) -> Array:
    """An exact array of the same shape."""
    return np.vectorize(rational, otypes=[object])(values)


def is_exact(values: Array) -> bool:
    return values.dtype == object


def real(x: Number) -> arb:
    """An interval around x, which has ``.log()`` and ``.sqrt()``."""
    return arb(fmpq(*rational(x).as_integer_ratio()))


def count_type(largest: int) -> Any:
    """The dtype for counts up to ``largest``: int64 while sums of two are safe, else Python's integers."""
    return np.int64 if largest < 2**62 else object


def log(x: Number) -> Number:
    """The natural logarithm: of a float as a float, and otherwise as a fraction good to 90 digits."""
    if x <= 0:
        raise ValueError(f"the logarithm of {x} is undefined")
    return math.log(x) if isinstance(x, float) else midpoint(real(x).log())


def sqrt(x: Number) -> Number:
    """The square root: of a float as a float, and otherwise as a fraction good to 90 digits."""
    if x < 0:
        raise ValueError(f"the square root of {x} is undefined")
    return math.sqrt(x) if isinstance(x, float) else midpoint(real(x).sqrt())


def midpoint(x: arb) -> Fraction:
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


class Bracket(NamedTuple):
    """low ≤ truth ≤ high, for a number or entry by entry. A count may be ``math.inf``."""

    low: Any
    high: Any
