"""Episodic agents' regret as T grows, beside a bound and beside T itself."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from verify.agents.load import load_agent
from verify.claims.claim import NO_PAPER
from verify.domains.episodic.setting import configure_episodes
from verify.domains.running import run
from verify.mdp.episodic import with_horizon
from verify.mdp.load import load_mdp
from verify.parallel.workers import Workers
from verify.report.figures.style import literal, series

BOUND = "bound"  # in place of an agent's name
BEYOND = 100  # the factor by which a bound is drawn further than the longest run


class Regret(NamedTuple):
    mdp: str
    horizon: int
    agent: str
    T: int
    regret: float  # with rewards in [0, 1], as bounds have them


def measure_regret(
    mdps: Mapping[str, int],
    agents: Mapping[str, int],
    bound: Callable[[Any], float],
    workers: Workers,
    seed: int,
) -> list[Regret]:
    """An agent is told T, so each point is a run of its own."""
    names = {agent: load_agent(agent).name for agent in agents}
    tasks = [
        (mdp, H, agent, T)
        for mdp, H in mdps.items()
        for agent, most in agents.items()
        for T in _lengths(H, most)
    ]
    regrets = workers.map(_regret, [(*task, seed) for task in tasks], "Running")
    rows = [
        Regret(mdp, H, names[agent], T, regret)
        for (mdp, H, agent, T), regret in zip(tasks, regrets, strict=True)
    ]
    for mdp, H in mdps.items():
        episodic = with_horizon(load_mdp(mdp, episodes="absorb"), H)
        for T in _lengths(H, BEYOND * max(agents.values())):
            rows.append(
                Regret(mdp, H, BOUND, T, float(bound(configure_episodes(episodic, T, None, NO_PAPER))))
            )
    return rows


def draw_regret(drawing: Figure, rows: list[Regret], label: str) -> None:
    cases = list(dict.fromkeys((row.mdp, row.horizon) for row in rows))
    panels = drawing.subplots(1, len(cases), sharey=True, squeeze=False)[0]
    for axes, (mdp, H) in zip(panels, cases, strict=True):
        _panel(axes, [row for row in rows if row.mdp == mdp], label)
        axes.set(title=literal(f"{mdp}, H = {H}"), xlabel="steps T", xscale="log", yscale="log")
    panels[0].set(ylabel="regret, with rewards in [0, 1]")
    drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, fontsize=8)


def _panel(axes: Axes, rows: list[Regret], label: str) -> None:
    T, bound = zip(*((row.T, row.regret) for row in rows if row.agent == BOUND), strict=True)
    axes.plot(T, bound, color="k", label=literal(label))
    axes.plot(T, T, color="0.5", linestyle=":", label="T, which no regret can pass")
    last = np.exp(
        np.interp(0, np.maximum.accumulate(np.log(np.array(T, float) / bound)), np.log(np.array(T, float)))
    )
    axes.axvspan(T[0], last, color="0.93", linewidth=0, zorder=0, label="the bound is above T")
    axes.set_xlim(T[0], T[-1])
    for i, agent in enumerate(dict.fromkeys(row.agent for row in rows if row.agent != BOUND)):
        points = [(row.T, row.regret or math.nan) for row in rows if row.agent == agent]
        axes.plot(*zip(*points, strict=True), **series(i), label=literal(agent))


def _lengths(H: int, most: int) -> list[int]:
    """Two in each decade."""
    return [H * round(10 ** (i / 2)) for i in range(2, 64) if H * round(10 ** (i / 2)) <= most]


def _regret(mdp: str, H: int, agent: str, T: int, seed: int) -> float:
    played: Any = run(mdp, agent, horizon=H, steps=T, seed=seed)
    return float(played.regret / played.mdp.unit)
