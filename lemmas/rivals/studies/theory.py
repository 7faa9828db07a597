"""At each algorithm's own constants: mistakes measured and allowed, and where Mormax's m beats R-max's."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

import numpy as np
from typer import Option

from verify import Online, Study, series

FAMILIES = ("riverswim", "sixarms", "chain", "lock", "random", "lower-bound", "rare-state", "random:n=32,k=2")
AGENTS = ("mormax", "mormax-fresh", "rmax", "delayed-q", "e3")


def main(
    study: Study, runs: Annotated[int, Option("--runs", help="Runs of each agent on each family.")] = 10
) -> None:
    """Count each algorithm's mistakes at its own theory's constants."""
    standings = study.compare(FAMILIES, AGENTS, runs=runs)
    study.write("theory", standings.table())
    study.draw("theory", standings)
    draw_batch_sizes(study)
    print(standings, end="\n\n")
    for agent in ("mormax", "mormax-fresh"):
        print(f"With K = 2, {agent}'s m is below R-max's from N = {crossover(agent):,}.")


def batch_size(name: str) -> Callable[[int], float]:
    """The agent's m as a function of N, with K = 2 and the default γ, ε/Vmax and δ."""
    agent = Online("lock", name).agent
    return lambda N: agent.sample_size(replace(agent.setting, N=N))


def crossover(agent: str, rival: str = "rmax") -> int:
    """The least N at which the agent's m is below the rival's."""
    m, rival_m = batch_size(agent), batch_size(rival)
    return 1 + bisect_left(range(1, 10**9), True, key=lambda N: m(N) < rival_m(N))


def draw_batch_sizes(study: Study) -> None:
    sizes, meet = [round(N) for N in np.geomspace(2, 1e6, 61)], crossover("mormax")
    with study.figure("theory-m") as drawing:
        axes = drawing.subplots()
        for i, agent in enumerate(AGENTS):
            axes.loglog(sizes, list(map(batch_size(agent), sizes)), label=agent, markevery=10, **series(i))
        axes.annotate(
            f"N = {meet:,}", (meet, batch_size("rmax")(meet)), (25, -25), textcoords="offset points",
            arrowprops={"arrowstyle": "-", "lw": 0.7},
        )  # fmt: skip
        axes.set(
            xlabel="states, N", ylabel="samples in a batch, m", title="K = 2, γ = 0.95, ε = Vmax/200, δ = 0.1"
        )
        axes.legend()
