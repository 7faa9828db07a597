"""Whether measured ÷ claimed grows without bound along a family."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

LEAST_SLOPE = 0.2
MOST_LOGS = 30  # the highest power of a logarithm that is never taken for a power of t, however it begins
FAR = 10**7  # decades, beyond which no constant of a claim's can hold a logarithm back
LEAST_LOGS = 10  # a slope that decays no faster than that of this power of a logarithm is taken as steady


class Divergence(Struct):
    regime: str
    variable: str  # which grows
    exponent: float
    points: list[tuple[float, float]]  # the variable, and measured ÷ claimed
    family: str  # its first case, and how that changes
    far: list[tuple[float, float]] = []  # For a rate in closed form, log₁₀ of both, out beyond the floats.


def outgrows_logs(points: Sequence[tuple[float, float]]) -> bool:
    """Each point is log₁₀ t and ln(ratio).

    Against ln ln t, the slope of (c + ln t)^k rises toward k, and may do so for long if c is large. So a
    slope must rise, and must also pass any likely k or be that of a steady power of t.
    """
    if len(points) > 1 and points[-1][1] > 1e100 and points[-1][1] >= points[-2][1]:
        return True
    by_logs, by_powers = _slopes([(math.log(x), y) for x, y in points]), _slopes(points)
    if not (_steepen(by_logs, 1.5) and points[-1][1] > points[-2][1] + 3):
        return False
    return by_logs[-1] > MOST_LOGS or by_powers[-1] > 0.75 * by_powers[-2]


def outgrows_constants(points: Sequence[tuple[float, float]]) -> bool:
    """The same points. A ratio that keeps up with ln ln ln t passes, and one that levels off does not."""
    heights = [(math.log(math.log(x)), y) for x, y in points]
    ratios = [(x, math.exp(min(y - points[-1][1], 1))) for x, y in heights]  # These may underflow.
    if not (_steepen(_slopes(heights), 1) or _steepen(_slopes(ratios), 0.95)):
        return False
    *_, early, late = _slopes([(math.log(x), y) for x, y in points])
    may_level_off = points[-1][0] < FAR and late < 0.7 * early  # as ln t/(c + ln t) does
    return points[-1][1] > points[-2][1] + 0.01 and not may_level_off


def _slopes(points: Sequence[tuple[float, float]]) -> list[float]:
    return [(y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in pairwise(points)]


def _steepen(slopes: Sequence[float], factor: float) -> bool:
    return len(slopes) >= 3 and all(0 < factor * early <= late for early, late in pairwise(slopes))


def slope(x: Sequence[float], y: Sequence[float]) -> float:
    """On log-log axes, by least squares."""
    return float(np.polyfit(np.log(x), np.log(y), 1)[0])


def grows_as_a_power(x: Sequence[float], ratios: Sequence[float], least: float = LEAST_SLOPE) -> bool:
    """``x`` increases, and has an odd number of points from five up.

    The slope of (ln cx)^k is k/ln cx, whose inverse rises by 1/k for each unit of ln x, whatever c is.
    """
    middle = len(x) // 2
    pieces = [slope(x[i : i + 3], ratios[i : i + 3]) for i in range(0, len(x) - 2, 2)]
    early, late = slope(x[: middle + 1], ratios[: middle + 1]), slope(x[middle:], ratios[middle:])
    if min(*pieces, early, late) < least:
        return False
    return 1 / late - 1 / early <= math.log(x[-1] / x[0]) / 2 / LEAST_LOGS


def tracks_ceiling(measured: Sequence[float], ceilings: Sequence[float]) -> bool:
    """Whether the measurement only keeps up with the most that it could be, as that grows."""
    if not all(0 < ceiling < math.inf for ceiling in ceilings) or ceilings[-1] < 2 * ceilings[0]:
        return False
    return slope(ceilings, measured) > 0.9
