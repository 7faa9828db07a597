"""How near the entries of an inequality come to failing, in floats."""

import math
from typing import NamedTuple

from verify.arithmetic.arithmetics import ROUNDING
from verify.base.compiled import quick
from verify.base.numbers import Array, Number, to_float

NO_RATIO = -100.0  # the closeness of an entry that measures 0 or less
TIED = 1e-9  # two sides that are within this share of each other are tied, as far as floats can tell
TINY = 1e-290  # a float below this may have underflowed


class Nearness(NamedTuple):
    closeness: float  # what the search climbs on. It is ln(measured ÷ claimed) where that exists.
    closest: int  # the entry that gives it, or −1
    fullest: int  # the entry with the largest ratio, of those whose bound is above 0, or −1
    gap: float  # the least share of their size by which an entry is below its bound; 0 after an underflow


def nearness(measured: Array, claimed: Array, scale: Number, ties_count: bool) -> Nearness:
    """An entry that is tied, as many are whatever the case, would hide how the others are doing."""
    size = to_float(scale)
    return Nearness(*_nearness(measured, claimed, size, ROUNDING * size, ties_count))


def _of_entries(
    measured: Array, claimed: Array, scale: float, noise: float, ties_count: bool
) -> tuple[float, int, int, float]:
    closeness, closest, most, fullest, least_gap = -math.inf, -1, -math.inf, -1, math.inf
    for i in range(len(measured)):
        a, b = measured[i], claimed[i]
        gap, ratio, size = b - a, a / b, max(abs(a), abs(b), scale, TINY)
        if ties_count and not b > noise:
            score = -math.inf
        elif not ties_count and gap <= max(noise, TIED * abs(b)):
            score = NO_RATIO - 1
        elif a > noise and b > noise and 0 < ratio < math.inf:
            score = max(math.log(ratio), NO_RATIO + 1)
        else:
            score = NO_RATIO - math.asinh(gap / (scale or 1.0)) / 100
        if score > closeness:
            closeness, closest = score, i
        ratio = ratio if ratio < 1 else 1.0
        if b > noise and (fullest < 0 or ratio > most):
            most, fullest = ratio, i
        if (share := gap / size if size > TINY else 0.0) < least_gap:
            least_gap = share
    return closeness, closest, fullest, least_gap


_nearness = quick(_of_entries, error_model="numpy")  # A division by 0 then raises nothing.
