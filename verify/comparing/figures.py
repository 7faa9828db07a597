"""A comparison's figures: a panel for each MDP, with a line for each agent."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from verify.report.figures.style import COLOURS, figure, literal

Rows: TypeAlias = Sequence[dict[str, Any]]

MEASURED = "measured: mean, 95% interval"
REFERENCES = [
    ("lower_bound", ":", "NK/ε²·ln(N/δ), the lower bound's order"),
    ("phased_q", "--", "phased Q-learning's samples from an oracle"),
]


def draw(rows: Rows, out: Path, pdf: bool) -> Iterator[Path]:
    if rows[0]["mistakes_low"] is not None:
        draw_mistakes(rows, out / "mistakes.png", pdf)
        yield out / "mistakes.png"
    if steps := rows[0]["steps"]:
        with panels(rows, out / "reward.png", f"total reward in {steps:,} steps", pdf) as each:
            for axes, group in each:
                plot_rewards(axes, group)
        yield out / "reward.png"


@contextmanager
def panels(rows: Rows, path: Path, quantity: str, pdf: bool) -> Iterator[list[tuple[Axes, Rows]]]:
    """Each MDP's axes and rows. Its i-th agent stands at height i. One legend serves all."""
    groups = [list(group) for _, group in groupby(rows, lambda row: row["mdp"])]
    columns = min(2, len(groups))
    lines = math.ceil(len(groups) / columns)
    height = 0.7 + lines * (0.85 + 0.22 * max(map(len, groups)))
    with figure(path, (6.5 if columns == 1 else 9, height), pdf) as drawing:
        each = [(drawing.add_subplot(lines, columns, i), group) for i, group in enumerate(groups, 1)]
        for axes, group in each:
            axes.set_yticks(range(len(group)), [_label(row["agent"]) for row in group])
            axes.set(ylim=(len(group) - 0.5, -0.5), xlabel=quantity, title=_label(group[0]["mdp"]))
        yield each  # type: ignore[misc]
        legend = {
            label: handle
            for axes, _ in each
            for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        drawing.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=2)


def draw_mistakes(rows: Rows, path: Path, pdf: bool) -> None:
    quantity = (
        f"mistakes in {rows[0]['steps']:,} steps" if rows[0]["steps"] else "mistakes over infinite time"
    )
    with panels(rows, path, quantity, pdf) as each:
        for axes, group in each:
            plot_mistakes(axes, group)


def plot_mistakes(axes: Axes, rows: Rows) -> None:
    """The scale is logarithmic, so a count below 1 is drawn at 1. Counts with no end are said in words."""
    keys = "mistakes_ci_low", "mistakes_low", "mistakes_high", "allowed", "lower_bound", "phased_q"
    keys = keys[:4] if rows[0]["steps"] else keys  # type: ignore[assignment]
    finite = [max(1, row[key]) for row in rows for key in keys if row[key] not in (None, math.inf)] or [1]
    left, right = min(finite) / 4, max(finite) * 4
    axes.set(xscale="log", xlim=(left, right))
    axes.xaxis.set_major_locator(LogLocator(numticks=8))
    axes.xaxis.set_minor_locator(NullLocator())
    for y, row in enumerate(rows):
        ends = [min(max(1, row[f"mistakes_{end}"]), right) for end in ("ci_low", "low", "high", "ci_high")]
        if row["mistakes_low"] == math.inf or row["mistakes_high"] == 0:
            words = f"infinite in {row['endless']} of {row['runs']} runs" if row["endless"] else "none"
            axes.text(left * 1.5, y, words, va="center")
        else:
            axes.plot(ends[::3] if row["runs"] > 1 else ends[1:3], [y, y], color=COLOURS[0])
            axes.plot(ends[1:3], [y, y], "o-", color=COLOURS[0], markersize=6, lw=4, label=MEASURED)
        if row["allowed"]:
            axes.plot(
                row["allowed"], y, "s", color=COLOURS[1], mfc="white", ms=6, label="allowed by its theory"
            )
    for key, dashes, label in REFERENCES:
        if key in keys and rows[0][key]:
            axes.axvline(max(1, rows[0][key]), color="0.35", linestyle=dashes, lw=1, label=label)


def plot_rewards(axes: Axes, rows: Rows) -> None:
    for y, row in enumerate(rows):
        if row["reward"] is None:
            axes.text(0.02, y, "ended early", va="center", transform=axes.get_yaxis_transform())
        else:
            half = row["reward_ci_high"] - row["reward"] if row["runs"] > 1 else None
            axes.errorbar(row["reward"], y, xerr=half, fmt="o", color=COLOURS[0], capsize=2, label=MEASURED)


def _label(name: str) -> str:
    return literal(name if len(name) <= 40 else f"{name[:18]}…{name[-21:]}")
