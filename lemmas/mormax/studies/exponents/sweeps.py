"""Vary one parameter at a time, on families that are retuned at each point to stay hard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lemmas.mormax.studies.exponents.measure import Cost, Curve, cost, curve
from verify import MDP, load_mdp

LOSS = 1.1  # while no door opens, state 0 loses this many ε


class Point(NamedTuple):
    accuracy: float = 0.01  # ε/Vmax
    horizon: float = 10  # 1/(1−γ), which is Vmax
    N: int = 4
    K: int = 2


def tuned_doors(p: Point) -> MDP:
    """The doors are as rare as they can be while ignoring them is still a mistake."""
    share = LOSS * p.accuracy  # V*(0)/Vmax = γq/(1 − γ + γq)
    return load_mdp(f"rare-doors:n={p.N},k={p.K},q={share / ((1 - share) * (p.horizon - 1))}")


def tuned_bandits(p: Point) -> MDP:
    """A fair coin falls short of the sure arm by 4ε(1−γ), on every second step."""
    return load_mdp(f"lower-bound:n={p.N - 2},k={p.K},gap={4 * p.accuracy}")


FAMILIES: dict[str, Callable[[Point], MDP]] = {"rare-doors": tuned_doors, "lower-bound": tuned_bandits}


@dataclass(frozen=True)
class Sweep:
    variable: str
    held: str
    points: dict[int, Point]  # by the variable's value
    of_m: int  # the variable's exponent in m, the same for both agents
    claimed: dict[str, int]  # its exponent in Theorem 1, and in our theorem for the repair


def _claims(printed: int, ours: int) -> dict[str, int]:
    return {"mormax": printed, "mormax-fresh": ours}


HORIZONS = (30, 100, 300, 1000)
SWEEPS = {
    "epsilon": Sweep(
        "Vmax/ε", "γ = 0.9", {10**i: Point(accuracy=10.0**-i) for i in range(2, 7)}, 2, _claims(2, 3)
    ),
    "horizon": Sweep("1/(1−γ)", "ε = Vmax/100", {h: Point(horizon=h) for h in HORIZONS}, 2, _claims(4, 3)),
    "horizon-fixed-epsilon": Sweep(
        "1/(1−γ)", "ε = 0.3, Rmax = 1", {h: Point(0.3 / h, h) for h in HORIZONS}, 4, _claims(6, 6)
    ),
    "states": Sweep("N", "K = 2", {n: Point(N=n) for n in (32, 64, 128, 256)}, 0, _claims(1, 1)),
    "actions": Sweep("K", "N = 4", {k: Point(K=k) for k in (16, 32, 64, 128)}, 0, _claims(1, 1)),
}


def cost_at(family: str, agent: str, p: Point, seeds: Sequence[int]) -> Cost:
    return cost(FAMILIES[family](p), agent, 1 - 1 / p.horizon, p.accuracy * p.horizon, seeds)


class Swept(Curve):
    sweep: str
    variable: str
    held: str
    family: str
    agent: str
    of_m: int
    claimed: int


def sweep(name: str, family: str, agent: str, seeds: list[int]) -> Swept:
    plan = SWEEPS[name]
    costs = [cost_at(family, agent, p, seeds) for p in plan.points.values()]
    return Swept(
        sweep=name,
        variable=plan.variable,
        held=plan.held,
        family=family,
        agent=agent,
        of_m=plan.of_m,
        claimed=plan.claimed[agent],
        **curve(list(plan.points), costs, plan.of_m),
    )
