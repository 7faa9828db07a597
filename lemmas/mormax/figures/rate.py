"""Theorem 1 against the rare-state MDP as ε falls: measured mistakes, the bound, and the closed form m/q."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from verify import load_mdp, run
from verify.studies import Study, configure, series

EPSILONS = [float(f"{lead}e-{power}") for power in range(1, 7) for lead in (3, 1)][1:]
RARITY = Fraction(11, 10)  # q ÷ ε
PARAMETERS: Any = {"gamma": 0.5, "delta": 0.1, "ties": "first"}


@dataclass(frozen=True)
class Row:
    """One run, for infinite time at the paper's m."""

    epsilon: float
    q: float
    m: int
    mistakes_low: int
    mistakes_high: int
    closed_form: float  # m/q
    bound: float


def measure(epsilon: float, seed: int) -> Row:
    result = run(f"rare-state:q={_q(epsilon)}", epsilon=epsilon, seed=seed, **PARAMETERS)
    m, bound = result.setting.m, result.setting.escape_bound
    low, high = result.mistakes
    return Row(epsilon, _q(epsilon), m, low, high, m / _q(epsilon), bound)


def sweep(study: Study) -> list[Row]:
    tasks = [(epsilon, study.seed * len(EPSILONS) + i) for i, epsilon in enumerate(EPSILONS)]
    return study.map(measure, tasks, "Sweeping  ")


def exponent(rows: list[Row], column: str) -> float:
    """The power of 1/ε in a column ÷ m. Fitted on the count itself, m's logarithm would inflate it."""
    x, y = zip(*((1 / row.epsilon, getattr(row, column) / row.m) for row in rows), strict=True)
    return float(np.polyfit(np.log(x), np.log(y), 1)[0])


def formulas() -> tuple[np.ndarray, ...]:
    """ε, m, m/q and the bound on a fine grid, with no simulation. The bound climbs in steps, with H."""
    grid, mdp = np.geomspace(EPSILONS[0], EPSILONS[-1], 501), load_mdp("rare-state")
    settings = [configure(mdp, epsilon=epsilon, **PARAMETERS) for epsilon in grid.tolist()]
    m = np.array([float(s.m) for s in settings])
    return grid, m, m / (float(RARITY) * grid), np.array([s.escape_bound for s in settings])


def draw_rate(rows: list[Row], study: Study) -> None:
    """The figure, and its numbers in a CSV file beside it."""
    grid, m, closed, bound = formulas()
    crossing = grid[closed <= bound].min()
    with study.figure("theorem-1-rate", (8, 4)) as drawing:
        drawing.suptitle(
            "Mormax on two states, one of them rare, at the paper's m and for infinite time\n"
            f"(entered with chance q = {float(RARITY):g}ε; "
            + "γ = {gamma}, δ = {delta}, ties to the {ties} action)".format(**PARAMETERS),
            size=10,
        )
        counts, batches = drawing.subplots(1, 2)
        for axes, unit, units in [(counts, 1, [1] * len(rows)), (batches, m, [row.m for row in rows])]:
            measured = [row.mistakes_low / u for row, u in zip(rows, units, strict=True)]
            axes.loglog(
                [row.epsilon for row in rows],
                measured,
                "o",
                color=series(1)["color"],
                label="measured",
                zorder=3,
            )
            axes.loglog(grid, closed / unit, color=series(1)["color"], linewidth=1, label="closed form, m/q")
            axes.loglog(grid, bound / unit, "--", color="k", label="Theorem 1's bound")
            axes.axvspan(grid[-1] / 1.5, crossing, color="0.91", linewidth=0, zorder=0)
            axes.set(xlabel="accuracy ε", xlim=(grid[0] * 1.5, grid[-1] / 1.5))
            axes.minorticks_off()
        counts.set(ylabel="mistakes")
        counts.legend(loc="upper left")
        batches.set(ylabel="mistakes ÷ m, where m = Õ(ε⁻²)")
        _annotate(batches, rows, crossing)
    _write_rows(rows, study)


def _annotate(axes: Axes, rows: list[Row], crossing: float) -> None:
    def note(x: float, y: float, text: str, **style: Any) -> None:
        axes.text(x, y, text, transform=axes.transAxes, size=8.5, **style)

    measured, claimed = exponent(rows, "mistakes_low"), exponent(rows, "bound")
    note(0.03, 0.7, f"bound: exponent {claimed:.2f},\nall from logarithms")
    note(
        0.16,
        0.035,
        f"measured: exponent {measured:.2f},\nso mistakes grow as $ε^{{-{2 + measured:.2f}}}$",
        color="#A04400",
    )
    mantissa, power = f"{crossing:.1e}".split("e")
    note(0.985, 0.36, f"bound fails\nbelow ε =\n${mantissa}×10^{{{int(power)}}}$", ha="right")
    last = rows[-1]
    times = f"{last.mistakes_low / last.bound:.0f} × bound"
    axes.annotate(
        times,
        (last.epsilon, last.mistakes_low / last.m),
        (-8, 0),
        textcoords="offset points",
        ha="right",
        va="center",
        size=8.5,
    )


def _write_rows(rows: list[Row], study: Study) -> None:
    table = [asdict(row) | {"mistakes_over_bound": row.mistakes_low / row.bound} for row in rows]
    study.write(
        "theorem-1-rate",
        [{k: f"{x:.6g}" if isinstance(x, float) else x for k, x in row.items()} for row in table],
    )


def _q(epsilon: float) -> float:
    return float(RARITY * Fraction(str(epsilon)))
