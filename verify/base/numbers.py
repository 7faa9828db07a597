"""Numbers as a case holds them. An exact array is a NumPy array of ``Fraction`` objects."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.base.errors import InputError

Array: TypeAlias = NDArray[Any]
# A float or, while a case is judged, a checked number. Code is typed for floats, as it must work on both.
Number: TypeAlias = float
Operand: TypeAlias = Any  # for the code that tells fractions, balls and floats apart

FRACTION = re.compile(r"-?[0-9]{1,4200}(/[1-9][0-9]{0,4199})?")


def rational(x: Operand) -> Operand:
    """The fraction that a float was most likely meant to be: 1/3, 19/20, or its 15 leading digits."""
    if isinstance(x, Fraction):
        return x
    if isinstance(x, int | np.integer | np.bool_):
        return Fraction(int(x))
    return _meant(float(x))


@lru_cache(maxsize=1000)
def _meant(x: float) -> Fraction:
    simple = Fraction(x).limit_denominator(10_000)
    if abs(simple - x) <= 1e-15 * abs(x):
        return simple
    return Fraction(Decimal(f"{x:.15g}"))


def read_fraction(text: Any) -> Operand:
    """A stored number."""
    if not (isinstance(text, str) and FRACTION.fullmatch(text)):
        raise InputError(f'a stored number must be a fraction such as "1/3", not {text!r:.40}')
    return Fraction(text)


def rationals(values: Any) -> Array:
    """An exact array of the same shape."""
    return np.vectorize(rational, otypes=[object])(values)


def is_exact(values: Array) -> bool:
    return values.dtype.hasobject


def row_max(values: Array) -> Array:
    """``values.max(axis=1)``, which NumPy takes ten times as long over when the rows are many and short."""
    return np.maximum.reduce(values.T.copy())


def count_type(largest: int) -> Any:
    """The dtype for counts up to ``largest``: int64 while sums of two are safe, else Python's integers."""
    return np.int64 if largest < 2**62 else object


def bits(x: int | Fraction) -> int:
    """About how many it takes to write x."""
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def to_float(x: Operand) -> float:
    """A number too large for a float becomes infinite."""
    try:
        return float(x)
    except OverflowError:
        return math.inf if x > 0 else -math.inf


def log_weight(counts: Array, true: Array, drawn: Array) -> float:
    """ln of the likelihood ratio of these counts. If floats cannot be sure of it, it is −∞, which is safe."""
    differs = (counts > 0) & (true != drawn)
    counts, true, drawn = (x[differs].astype(float) for x in (counts, true, drawn))
    if counts.sum() > 1e14 or not true.all():
        return -math.inf
    return float(counts @ np.log(true / drawn) - 1e-15 * counts.sum())


class Bracket(NamedTuple):
    """low ≤ truth ≤ high, for a number or entry by entry. A count may be ``math.inf``."""

    low: Any
    high: Any
