"""Random steps on a logarithmic scale, and round numbers."""

import math
from collections.abc import Iterator
from random import Random

SMALLEST, LARGEST = 1e-12, 1e12  # the search goes no nearer to an end of a range, and no further out
HUGE = 1e300  # beyond this, or below its inverse, a number's neighbours may not fit in a float


def log_uniform(rng: Random, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def step(rng: Random) -> float:
    """A factor. Some are within a thousandth of 1, to polish a case, and some span several decades."""
    spread = log_uniform(rng, 0.1, 5) if rng.random() < 0.7 else log_uniform(rng, 1e-3, 0.1)
    return math.exp(spread * rng.gauss())


def tiny(rng: Random) -> float:
    """A number from 1e-12 to 1. Each decade is a little less likely than the one above it."""
    return SMALLEST ** (rng.random() ** 2.5)


def rounder(x: float, toward: float = 1.0) -> Iterator[float]:
    """Numbers above 0 with fewer digits than x or, with as few, nearer to ``toward``, simplest first."""

    def complexity(y: float) -> tuple[int, float]:
        digits = f"{y:.9e}".partition("e")[0].replace(".", "").rstrip("0")
        return 0 if digits in ("1", "5") else len(digits), round(abs(math.log(y / toward)), 6)

    if not 1 / HUGE < x <= HUGE:
        return iter(())
    decade, home = math.floor(math.log10(x)), round(math.log10(toward))
    powers = {home, home - 1, (decade + home) // 2, decade - 1, decade, decade + 1}
    near = {float(f"{lead}e{power}") for power in powers for lead in (1, 5)}
    for digits in (1, 2, 3, 5):
        leading = math.floor(x / 10.0 ** (decade - digits + 1))
        near |= {float(f"{lead}e{decade - digits + 1}") for lead in (leading, leading + 1) if lead}
    return iter(sorted((y for y in near if complexity(y) < complexity(x)), key=complexity))
