"""Whether measured ÷ claimed grows without bound along a family."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

LEAST_SLOPE = 0.2
LEAST_LOGS = 10  # a slope that decays no faster than that of this power of a logarithm is taken as steady


class Divergence(Struct):
    regime: str
    variable: str  # which grows
    exponent: float
    points: list[tuple[float, float]]  # the variable, and measured ÷ claimed
    family: str  # its first case, and how that changes
    far: list[tuple[float, float]] = []  # For a rate in closed form, log₁₀ of both, out beyond the floats.


def outgrows_logs(points: Sequence[tuple[float, float]]) -> bool:
    """Each point is log t and ln(ratio). Against ln ln t, the ratio (ln t)^k has the steady slope k."""
    if len(points) > 1 and points[-1][1] > 1e100 and points[-1][1] >= points[-2][1]:
        return True
    return _steepens([(math.log(x), y) for x, y in points], 1.5) and points[-1][1] > points[-2][1] + 1


def outgrows_constants(points: Sequence[tuple[float, float]]) -> bool:
    """The same points. A ratio that keeps up with ln ln ln t passes, and one that levels off does not."""
    heights = [(math.log(math.log(x)), y) for x, y in points]
    ratios = [(x, math.exp(min(y - points[-1][1], 1))) for x, y in heights]  # These may underflow.
    return (_steepens(heights, 1) or _steepens(ratios, 0.95)) and points[-1][1] > points[-2][1] + 0.01


def _steepens(points: Sequence[tuple[float, float]], factor: float) -> bool:
    slopes = [(y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in pairwise(points)]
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
