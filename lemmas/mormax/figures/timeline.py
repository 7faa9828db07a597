"""Runs from start to end, as the proof's instruments see them."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from verify import Run, Study, series, short

BRIEF = 1e-4  # of the time so far


def draw_timeline(run: Run, study: Study) -> None:
    """Time runs in batches of m steps, on a logarithmic axis: the last updates come long after the first."""
    s = run.setting
    t = _edges(run)
    with study.figure("timeline", (7, 7.4)) as drawing:
        drawing.suptitle(
            f"{run.agent} on {run.mdp.name}: γ = {s.gamma:g}, ε = {s.epsilon:g}, "
            f"m = {s.m:,}, {'settled after ' if run.settled else ''}{short(run.steps)} steps",
            size=10,
        )
        panels = drawing.subplots(5, sharex=True, height_ratios=[0.4, 1, 1.25, 0.9, 1])
        for draw, axes in zip([_updates, _sets, _values, _escape, _counts], panels, strict=True):
            draw(axes, run, t)
        for axes in panels[1:]:
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8)
        panels[-1].set(xscale="log", xlim=(0.7, t[-1]), xlabel="steps t ÷ m")
        panels[-1].xaxis.set_major_formatter("{x:g}")
        drawing.align_ylabels()


def draw_nice_sets(runs: dict[str, Run], study: Study) -> None:
    """A column for each run, by its title."""
    with study.figure("nice-set", (8, 4.2)) as drawing:
        grid = drawing.subplots(3, len(runs), sharex="col", height_ratios=[0.45, 1.3, 0.9])
        for (title, run), panels in zip(runs.items(), grid.T, strict=True):
            t = _edges(run)
            for draw, axes in zip([_updates, _sets, _escape], panels, strict=True):
                draw(axes, run, t)
            panels[0].set(title=f"{title}\n(N = {run.mdp.N}, K = {run.mdp.K}, m = {run.setting.m:,})")
            panels[-1].set(
                xscale="log" if t[-1] > 1000 else "linear", xlim=(0.7, t[-1]), xlabel="steps t ÷ m"
            )
        marks = {
            label: mark
            for axes in grid.flat
            for mark, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        shown = {label: mark for label, mark in marks.items() if "$" in label}
        drawing.legend(shown.values(), shown, loc="outside lower center", ncols=len(shown))
        drawing.align_ylabels()


def _edges(run: Run) -> np.ndarray:
    """The start of each span that ends, and the end of the last, in batches of m steps."""
    starts = [span.t for span in run.spans if span.steps < math.inf]
    return np.array([*starts, run.steps], dtype=float) / run.setting.m


def _updates(axes: Axes, run: Run, t: np.ndarray) -> None:
    for accepted, marker in [(True, "|"), (False, "x")]:
        times = [update.t / run.setting.m for update in run.updates if update.accepted == accepted]
        axes.plot(times, [accepted] * len(times), marker, color="k", markersize=8 if accepted else 5)
    axes.set_yticks([0, 1], ["rejected", "accepted"], size=8)
    axes.set(ylim=(-0.6, 1.6), ylabel="updates")


def _sets(axes: Axes, run: Run, t: np.ndarray) -> None:
    beliefs = [span.belief for span in run.spans[: len(t) - 1]]
    known, nice = [b.known.sum() for b in beliefs], [run.nice(b).sum() for b in beliefs]
    axes.stairs(nice, t, fill=True, color=series(5)["color"], alpha=0.55, label="nice, $|L_t|$")
    axes.stairs(known, t, baseline=nice, fill=True, color=series(1)["color"], label="known, not in $L_t$")
    axes.stairs(known, t, baseline=None, color="k", linewidth=1.3, label="known, $|K_t|$")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set(ylabel="pairs")


def _values(axes: Axes, run: Run, t: np.ndarray) -> None:
    start, vmax, spans = run.start, run.setting.vmax, run.spans[: len(t) - 1]
    V = np.array([span.belief.V for span in spans], dtype=float) / vmax
    for i, x in enumerate(x for x in range(run.mdp.N) if x != start):
        axes.stairs(
            V[:, x], t, baseline=None, color="0.65", linewidth=0.8, label=None if i else "$V_t$, other states"
        )
    axes.stairs(
        V[:, start], t, baseline=None, color=series(0)["color"], linewidth=1.8, label="$V_t$, start state"
    )
    axes.axhline(
        run.optimal.V[start] / vmax, color="k", linestyle="--", linewidth=1, label="$V^*$, start state"
    )
    axes.set(ylabel=r"value ÷ $V_{\max}$", ylim=(0, 1.05))


def _escape(axes: Axes, run: Run, t: np.ndarray) -> None:
    """Each span's bracket, over the states that it visits. A wide one too brief to see gets a mark."""
    spans = run.spans[: len(t) - 1]
    low = np.array([span.escape.low[span.states].min() for span in spans], dtype=float)
    high = np.array([span.escape.high[span.states].max() for span in spans], dtype=float)
    seen = np.diff(t) > BRIEF * t[1:]
    edges = [0, *t[1:][seen]]
    axes.stairs(high[seen], edges, baseline=low[seen], fill=True, color=series(2)["color"], alpha=0.35)
    axes.stairs(
        low[seen], edges, baseline=None, color=series(2)["color"], linewidth=1.6, label="escape, $e_t$"
    )
    if len(unsure := np.flatnonzero(~seen & (high - low > 0.01))):
        label = f"only bracketed, for\n{short(sum(spans[i].steps for i in unsure))} steps in all"
        axes.plot(t[unsure], (low + high)[unsure] / 2, "d", color="k", markersize=3.5, label=label)
    axes.set(ylabel="escape\nprobability", ylim=(-0.05, 1.05))


def _counts(axes: Axes, run: Run, t: np.ndarray) -> None:
    """Totals are known at the ends of spans. Between them the count is drawn as growing evenly."""
    fine = np.union1d(t[1:], np.geomspace(0.7, t[-1], 300))
    looks = [
        ("escape_steps", "escape steps", series(2)["color"], "--"),
        ("mistakes", "mistakes", series(1)["color"], "-"),
    ]
    for name, label, colour, dash in looks:
        brackets = np.array([(0, 0), *(getattr(span, name) for span in run.spans[: len(t) - 1])], dtype=float)
        low, high = (np.interp(fine, t, end.cumsum() / run.setting.m) for end in brackets.T)
        axes.fill_between(fine, low, high, color=colour, alpha=0.3, linewidth=0)
        axes.plot(fine, low, dash, color=colour, label=f"{label}:\n{short(getattr(run, name).low)} in all")
    axes.set(ylabel="count so far ÷ m", ylim=(0, None))
