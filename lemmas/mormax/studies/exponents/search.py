"""Climb through blueprints toward the most mistakes, or the most updates of one pair.

A climb works at one small ε, where a family with exponent 4 would outscore one with exponent 3 some
ten thousand times. Its best blueprint is then followed over a range of ε, on fresh seeds.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any, TypedDict

import numpy as np

from lemmas.mormax.studies.exponents.blueprint import Blueprint, random_blueprint, staircase
from lemmas.mormax.studies.exponents.measure import Cost, Curve, cost, curve

ACCURACY = 1e-4  # ε/Vmax in a climb
FOLLOWED = (10**3, 10**4, 10**5, 10**6, 10**7)  # Vmax/ε
SCOUTING = 4  # one try in this many, at the outset, is a new random blueprint
AIMS: dict[str, Callable[[Cost], tuple[float, float]]] = {
    "mistakes": lambda c: (round(c["low"], 1), c["updates"]),
    "updates": lambda c: (c["updates"], round(c["non_nice"], 2)),
}


class Climb(TypedDict):
    agent: str
    aim: str
    start: str
    tries: int
    unsettled: int
    endless: int
    most_mistakes: float  # in units of m·Vmax/ε
    most_non_nice: float
    most_updates: int
    blueprint: dict[str, Any]


class Find(Climb, Curve):
    """A climb, and how its best blueprint fares as ε shrinks."""


def climb(agent: str, aim: str, designed: bool, tries: int, seed: Sequence[int]) -> Climb:
    """Start from the staircase or from random blueprints, and keep each change that scores no less."""
    rng = np.random.default_rng(seed)

    def measured(plan: Blueprint) -> Cost:
        return _cost(plan, agent, ACCURACY, rng.integers(2**62, size=1).tolist())

    best = staircase() if designed else random_blueprint(rng)
    seen = [record := measured(best)]
    for done in range(1, tries):
        plan = best.mutated(rng) if designed or done > tries / SCOUTING else random_blueprint(rng)
        seen.append(measured(plan))
        if AIMS[aim](seen[-1]) >= AIMS[aim](record):
            best, record = plan, seen[-1]
    return {
        "agent": agent,
        "aim": aim,
        "start": "staircase" if designed else "random",
        "tries": tries,
        "unsettled": sum(not c["settled"] for c in seen),
        "endless": sum(c["settled"] and c["high"] is None for c in seen),
        "most_mistakes": max(c["low"] for c in seen) * ACCURACY,
        "most_non_nice": max(c["non_nice"] for c in seen),
        "most_updates": max(c["updates"] for c in seen),
        "blueprint": best.as_json(),
    }


def follow(agent: str, blueprint: dict[str, Any], seeds: Sequence[int], x: Sequence[int] = FOLLOWED) -> Curve:
    """Shrink ε for as long as runs settle within the limit on steps."""
    plan = Blueprint.from_json(blueprint)
    costs = list(takewhile(lambda c: c["settled"], (_cost(plan, agent, 1 / value, seeds) for value in x)))
    return curve(x[: len(costs)], costs, of_m=2)


def _cost(plan: Blueprint, agent: str, accuracy: float, seeds: Sequence[int]) -> Cost:
    return cost(plan.at(accuracy), agent, plan.gamma, accuracy / (1 - plan.gamma), seeds)
