"""Whether a ratio grows as a power along a family. A logarithm's slope decays, and a power's does not."""

import math
from collections.abc import Sequence

import numpy as np

LEAST_SLOPE = 0.2
LEAST_LOGS = 10  # a slope that decays no faster than that of this power of a logarithm is taken as steady


def slope(x: Sequence[float], y: Sequence[float]) -> float:
    """On log-log axes, by least squares."""
    return float(np.polyfit(np.log(x), np.log(y), 1)[0])


def grows_as_a_power(x: Sequence[float], ratios: Sequence[float]) -> bool:
    """``x`` increases, and has an odd number of points from five up.

    The slope of (ln cx)^k is k/ln cx, whose inverse rises by 1/k for each unit of ln x, whatever c is.
    """
    middle = len(x) // 2
    pieces = [slope(x[i : i + 3], ratios[i : i + 3]) for i in range(0, len(x) - 2, 2)]
    early, late = slope(x[: middle + 1], ratios[: middle + 1]), slope(x[middle:], ratios[middle:])
    if min(*pieces, early, late) < LEAST_SLOPE:
        return False
    return 1 / late - 1 / early <= math.log(x[-1] / x[0]) / 2 / LEAST_LOGS


def tracks_ceiling(measured: Sequence[float], ceilings: Sequence[float]) -> bool:
    """Whether the measurement only keeps up with the most that it could be, as that grows."""
    if not all(0 < ceiling < math.inf for ceiling in ceilings) or ceilings[-1] < 2 * ceilings[0]:
        return False
    return slope(ceilings, measured) > 0.9
