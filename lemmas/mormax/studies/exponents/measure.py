"""Count a run's mistakes in batches, and fit an exponent to such counts."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from verify import MDP, run

STEP_LIMIT = 10**30  # no run is longer


class Cost(TypedDict):
    m: int
    low: float  # mistakes ÷ m; endless ones count as the longest run
    high: float | None  # None: infinite, or the run did not settle
    settled: bool
    non_nice: float  # steps on pairs that are not nice ÷ mNK
    updates: int  # the most considered for one pair


def cost(mdp: MDP, agent: str, gamma: float, epsilon: float, seeds: Sequence[int]) -> Cost:
    """The worst of some runs at the agent's own m, or their range. Rewards must lie in [0, 1]."""
    runs = [run(mdp, agent, gamma=gamma, epsilon=epsilon, vmax=1 / (1 - gamma), seed=seed) for seed in seeds]
    m, high = runs[0].setting.m, max(r.mistakes.high for r in runs)
    return Cost(
        m=m,
        low=min(STEP_LIMIT, *(r.mistakes.low for r in runs)) / m,
        high=high / m if high < math.inf else None,
        settled=all(r.settled for r in runs),
        non_nice=max(r.non_nice_visits.low for r in runs) / (m * mdp.N * mdp.K),
        updates=max(max(Counter((u.x, u.a) for u in r.updates).values(), default=0) for r in runs),
    )


def exponent(x: Sequence[float], costs: Sequence[Cost], of_m: int) -> list[float] | None:
    """The least and the greatest log-log slope that the brackets allow, each plus m's own exponent.

    None if there is no second point, or if a bracket reaches 0 or has no upper end.
    """
    if len(costs) < 2 or not all(c["low"] and c["high"] for c in costs):
        return None
    centred = np.log(x) - np.log(x).mean()
    terms = (
        np.log(np.array([[c["low"], c["high"]] for c in costs])) * (centred / (centred @ centred))[:, None]
    )
    return [of_m + float(terms.min(axis=1).sum()), of_m + float(terms.max(axis=1).sum())]


class Measured(Cost):
    x: int


class Curve(TypedDict):
    exponent: list[float] | None
    last_step: list[float] | None  # the exponent between the last two points alone
    points: list[Measured]


def curve(x: Sequence[int], costs: Sequence[Cost], of_m: int) -> Curve:
    return Curve(
        exponent=exponent(x, costs, of_m),
        last_step=exponent(x[-2:], costs[-2:], of_m),
        points=[Measured(x=value, **c) for value, c in zip(x, costs, strict=True)],
    )
