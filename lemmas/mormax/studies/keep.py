"""Does Mormax lose anything by throwing its samples away? It runs beside ``mormax-keep`` and R-max."""

from itertools import groupby, product
from typing import Annotated, TypedDict

from scipy.stats import binomtest
from typer import Option

from verify import Study, print_table, series

FAMILIES = ("riverswim", "sixarms", "chain")
AGENTS = ("mormax", "mormax-keep", "rmax")
SIZES = (4, 8, 16, 32, 64, 128, 256)


class Share(TypedDict):
    """The share of runs that settle on a policy that errs for ever, with its exact 95% interval."""

    mdp: str
    agent: str
    m: int
    runs: int
    endless: int
    share: float
    share_ci_low: float
    share_ci_high: float


def main(
    study: Study,
    runs: Annotated[int, Option("--runs", help="Runs of each agent on each family at each small m.")] = 200,
) -> None:
    """Measure what Mormax loses by throwing its samples away."""
    rows = at_small_m(study, runs)
    study.write("keep", rows)
    draw(study, rows)
    print("At the paper's m:\n", study.compare(FAMILIES, AGENTS[:2], runs=min(runs, 10)), sep="\n")
    print(f"\nAt small m, the runs out of {runs} that err for ever:\n")
    curves = groupby(rows, lambda row: (row["mdp"], row["agent"]))
    header = ["MDP", "agent", *(f"m={m}" for m in SIZES)]
    print_table(header, ([*name, *(row["endless"] for row in curve)] for name, curve in curves), left=2)
    print()


def at_small_m(study: Study, runs: int) -> list[Share]:
    specs = [f"{agent}:m={m}" for agent, m in product(AGENTS, SIZES)]
    shares = []
    for row in study.compare(FAMILIES, specs, runs=runs).table():
        low, high = binomtest(row["endless"], runs).proportion_ci()
        shares.append(
            Share(
                mdp=row["mdp"],
                agent=row["agent"].partition(":")[0],
                m=row["m"],
                runs=runs,
                endless=row["endless"],
                share=row["endless"] / runs,
                share_ci_low=low,
                share_ci_high=high,
            )
        )
    return shares


def draw(study: Study, rows: list[Share]) -> None:
    with study.figure("keep", (9, 3.2)) as drawing:
        panels = dict(zip(FAMILIES, drawing.subplots(1, len(FAMILIES), sharey=True), strict=True))
        for (mdp, agent), group in groupby(rows, lambda row: (row["mdp"], row["agent"])):
            style = series(AGENTS.index(agent))
            m, share, low, high = zip(
                *((r["m"], r["share"], r["share_ci_low"], r["share_ci_high"]) for r in group), strict=True
            )
            panels[mdp].plot(m, share, label=agent, **style)
            panels[mdp].fill_between(m, low, high, color=style["color"], alpha=0.13, lw=0)
        for mdp, axes in panels.items():
            axes.set(xscale="log", xlabel="samples in a batch, m", title=mdp, ylim=(-0.02, 1.02))
            axes.set_xticks(SIZES, map(str, SIZES))
            axes.minorticks_off()
        panels[FAMILIES[0]].set_ylabel("share of runs that err for ever")
        panels[FAMILIES[0]].legend(title=f"{rows[0]['runs']} runs, 95% bands")
