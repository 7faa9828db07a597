"""The study's JSON, CSV and figure."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogFormatter

from lemmas.mormax.studies.headline.measure import Case, Fit, Point
from verify import Study, series

TITLES = {
    "rows": "(a) every row learned in L1",
    "nice": "(b) every known pair nice",
    "policy": "(c) an ε-optimal final policy",
}
AGENTS = {"rmax": "R-max", "mormax": "Mormax"}


def write(study: Study, cases: Sequence[Case], points: list[Point], fits: list[Fit]) -> None:
    study.write(
        "headline", {"cases": [asdict(c) | {"gap": c.gap} for c in cases], "fits": fits, "points": points}
    )
    study.write("headline", [{**point, "trials": len(point["trials"])} for point in points])
    with study.figure("headline", (9.6, 6)) as drawing:
        for case, row in zip(cases, drawing.subfigures(len(cases), squeeze=False).flat, strict=True):
            row.suptitle(f"{case.name}: γ = {case.gamma}, ε = {case.epsilon}", weight="bold")
            for goal, axes in zip(TITLES, row.subplots(1, len(TITLES)), strict=True):
                _panel(axes, {"case": case.name, "goal": goal}, points, fits)


def _panel(axes: Axes, which: dict[str, str], all_points: list[Point], all_fits: list[Fit]) -> None:
    """Each agent's thresholds with their intervals, and the two laws fitted to them."""
    for i, agent in enumerate(AGENTS):
        curve = (which | {"agent": agent}).items()
        points, fits = (
            [p for p in all_points if curve <= p.items()],
            [f for f in all_fits if curve <= f.items()],
        )
        if not points:
            continue
        N, m, low, high = np.array([[p["N"], p["m"], p["low"], p["high"]] for p in points]).T
        style, x = series(i), np.geomspace(N[0], N[-1])
        style["linestyle"] = "none"
        axes.errorbar(N * 1.06**i, m, [m - low, high - m], label=AGENTS[agent], elinewidth=0.8, **style)
        for fit in fits:
            for law, term, dash, label in [
                (fit["log"], np.log(x), "-", "a + b·ln N"),
                (fit["linear"], x, ":", "a + b·N"),
            ]:
                y = law["a"] + law["b"] * term
                axes.plot(x, y, dash, color=style["color"], linewidth=1, label=None if i else label)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter(LogFormatter(base=2))
    axes.set(title=TITLES[which["goal"]], xlabel="states N", ylabel="smallest m for 90% of runs")
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.legend(loc="upper left" if which["goal"] == "rows" else "lower right", ncols=2, fontsize=8)
