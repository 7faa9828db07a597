"""The last stretch of a climb, by optimisers that move many numbers at once."""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.optimize import minimize

from verify.base.numbers import Array
from verify.claims.questions.question import OutOfRange
from verify.claims.scenario import Scenario
from verify.claims.space import Space, with_answers

MOST_MAGNITUDES = 8
FEWEST_COORDINATES = 4
WORST = 1e3  # the depth of a case that is out of range


class Done(Exception):
    """The work for polishing is spent."""


def polish(space: Space, start: Scenario, score: Callable[[Scenario], float]) -> None:
    """``score`` keeps the best case that it is shown, and may raise ``Done``."""

    def depth(case: Callable[[Array], Scenario]) -> Callable[[Array], float]:
        def at(x: Array) -> float:
            with suppress(OutOfRange, OverflowError):
                return min(-score(case(x)), WORST)
            return WORST

        return at

    parts = [pick.question.coordinates(pick.answer) for pick in start.picks]
    with suppress(Done):
        if sum(map(len, parts)) >= FEWEST_COORDINATES:
            _by_gradient(start, parts, depth)
        if sum(map(len, parts)) <= MOST_MAGNITUDES:
            _along_ridges(space, start, depth)


def _by_gradient(start: Scenario, parts: list[list[tuple[float, float, float]]], depth: Callable) -> None:
    """Each number is measured in units of the largest of its name."""
    sizes: dict[str, float] = {}
    for pick, own in zip(start.picks, parts, strict=True):
        sizes[pick.name] = max([sizes.get(pick.name, 0), *(abs(x) for x, _, _ in own)])
    units = np.array(
        [sizes[pick.name] or 1 for pick, own in zip(start.picks, parts, strict=True) for _ in own]
    )
    first, low, high = np.array([part for own in parts for part in own]).T / units
    ends = np.cumsum(list(map(len, parts))).tolist()

    def case(x: Array) -> Scenario:
        values = (x * units).tolist()
        pieces = {
            i: values[end - len(own) : end]
            for i, (own, end) in enumerate(zip(parts, ends, strict=True))
            if own
        }
        return with_answers(start, {i: start.picks[i].question.at(piece) for i, piece in pieces.items()})

    if np.isfinite([first, low, high]).all():
        options = {"eps": 1e-7, "maxls": 8, "ftol": 1e-7}
        minimize(
            depth(case), first, method="L-BFGS-B", bounds=list(zip(low, high, strict=True)), options=options
        )


def _along_ridges(space: Space, start: Scenario, depth: Callable) -> None:
    """Nelder and Mead's simplex stretches along a curve on which the bound is tight, on logarithmic axes."""
    names = list(space.magnitudes(start))[:MOST_MAGNITUDES]

    def case(x: Array) -> Scenario:
        return space.scaled(
            start, {name: math.exp(each) for name, each in zip(names, x, strict=True) if each}
        )

    if len(names) > 1:
        signs = [-1 if size > 1 else 1 for size in list(space.magnitudes(start).values())[: len(names)]]
        corners = np.vstack([np.zeros(len(names)), 0.7 * np.diag(signs)])
        options = {"initial_simplex": corners, "maxfev": 50 * len(names), "xatol": 1e-4, "fatol": 1e-7}
        minimize(depth(case), corners[0], method="Nelder-Mead", options=options)
