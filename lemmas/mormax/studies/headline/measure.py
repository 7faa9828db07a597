"""For each N, the smallest m that meets each goal in 90% of runs; and the two laws fitted to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, TypedDict

import numpy as np

from lemmas.mormax.studies.headline.endings import Dense
from lemmas.mormax.studies.headline.goals import GOALS
from lemmas.mormax.studies.headline.threshold import Threshold, threshold
from verify import InputError, Study, configure, load_mdp

SMALLEST, LARGEST = 16, 2048  # states; the next doubling would pass the limit on an MDP's edges
FIRST_GUESS = 256
MORMAX_SHARE = 0.3  # of R-max's runs, which cost a tenth as much
WRONG_ACTION = 1.1  # costs this many ε


@dataclass(frozen=True)
class Case:
    """A member of the family ``halves`` for each N."""

    name: str
    gamma: float
    epsilon: float
    stay: float
    mormax_lag: int  # Mormax stops at this fraction of the largest N, as it walks every step

    @property
    def gap(self) -> float:
        spread = 1 / (1 - self.gamma * (2 * self.stay - 1))  # V* in the paying half, less V* in the other
        return WRONG_ACTION * self.epsilon / (self.gamma * spread)


CASES = (Case("mixing", 0.5, 0.1, 0.5, mormax_lag=1), Case("sticky", 0.8, 0.4, 0.85, mormax_lag=4))


class Curve(TypedDict):
    case: str
    goal: str
    agent: str


class Point(Curve, Threshold):
    N: int
    theory_m: int


class Law(TypedDict):
    a: float
    b: float
    rms_miss: float


class Laws(TypedDict):
    log: Law
    linear: Law
    better: Literal["log", "linear"]


class Fit(Curve, Laws):
    """The two laws, fitted to one curve."""


def thresholds(study: Study, largest: int, runs: int) -> list[Point]:
    """Double N from 16 to ``largest``.

    A threshold of R-max's at the largest N takes ``runs`` runs. Smaller MDPs are cheaper and their
    thresholds less sharp, so the runs double each time that N is quartered.
    """
    if not 4 * SMALLEST <= largest <= LARGEST:
        raise InputError(f"largest must be from {4 * SMALLEST} to {LARGEST}, not {largest}")
    sizes = [2**i for i in range(largest.bit_length()) if 2**i >= SMALLEST]
    asked = [(case, goal, N) for N in reversed(sizes) for case in CASES for goal in GOALS]

    def runs_at(N: int, share: float = 1, lag: int = 1) -> int:
        return round(share * runs * (sizes[-1] / lag / N) ** 0.5)

    tasks = [("rmax", case, goal, N, runs_at(N), FIRST_GUESS, study.seed) for case, goal, N in asked]
    points = study.map(measure, tasks, "R-max")
    tasks = [
        ("mormax", case, goal, N, runs_at(N, MORMAX_SHARE, case.mormax_lag), point["m"], study.seed)
        for (case, goal, N), point in zip(asked, points, strict=True)
        if goal != "rows" and largest >= N * case.mormax_lag
    ]
    return sorted(points + study.map(measure, tasks, "Mormax"), key=lambda p: (_curve(p), p["N"]))


def measure(agent: str, case: Case, goal: str, N: int, runs: int, guess: int, seed: int) -> Point:
    """One threshold, beside the m that the agent's theory asks for."""
    dense = Dense(load_mdp(f"halves:n={N},k=2,gap={case.gap},stay={case.stay}"), case.gamma)
    setting = configure(dense.mdp, agent, gamma=case.gamma, epsilon=case.epsilon)
    rng = np.random.default_rng([seed, N, *f"{agent} {case.name} {goal}".encode()])
    run = {"rmax": dense.rmax, "mormax": dense.mormax}[agent]

    def succeeds(m: int) -> bool:
        s = replace(setting, m=m)
        return GOALS[goal](run(s, rng), dense, s)

    found = threshold(succeeds, runs, guess)
    return Point(case=case.name, goal=goal, agent=agent, N=N, theory_m=setting.theory_m, **found)


def fit(N: Sequence[int], m: Sequence[float]) -> Laws:
    """m = a + b·ln N against m = a + b·N, each by least squares on the relative misses."""

    def law(x: np.ndarray) -> Law:
        b, a = np.polyfit(x, m, 1, w=1 / np.array(m))
        return Law(a=a, b=b, rms_miss=float(np.sqrt(np.mean(((a + b * x) / m - 1) ** 2))))

    log, linear = law(np.log(N)), law(np.array(N))
    return Laws(log=log, linear=linear, better="log" if log["rms_miss"] <= linear["rms_miss"] else "linear")


def fits(points: list[Point]) -> list[Fit]:
    """Two points would fit either law, so a curve needs three."""
    curves = [list(curve) for _, curve in groupby(points, _curve)]
    return [
        Fit(
            case=c[0]["case"],
            goal=c[0]["goal"],
            agent=c[0]["agent"],
            **fit([p["N"] for p in c], [p["m"] for p in c]),
        )
        for c in curves
        if len(c) >= 3
    ]


def _curve(point: Point) -> tuple[str, int, str]:
    return point["case"], list(GOALS).index(point["goal"]), point["agent"]
