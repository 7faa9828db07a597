"""The study's JSON, CSV and figure."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lemmas.mormax.studies.exponents.search import FOLLOWED, Find
from lemmas.mormax.studies.exponents.sweeps import FAMILIES, SWEEPS, Swept
from verify import Study, series

MARKS: dict[str, dict[str, Any]] = {
    "mormax": {"markersize": 3.5},
    "mormax-fresh": {"markersize": 8, "fillstyle": "none", "linestyle": "none"},
}


def write(study: Study, sweeps: list[Swept], climbs: list[Find]) -> None:
    study.write("exponents", {"sweeps": sweeps, "climbs": climbs})
    rows = [_about(s["sweep"], s["family"], s) | point for s in sweeps for point in s["points"]]
    for i, climb in enumerate(climbs):
        rows += [_about("epsilon", f"climb-{i}", climb) | point for point in climb["points"]]
    study.write("exponents", rows)
    with study.figure("exponents", (9.6, 6.2)) as drawing:
        *panels, last = drawing.subplots(2, 3).flat
        for name, axes in zip(SWEEPS, panels, strict=True):
            _sweep(axes, [s for s in sweeps if s["sweep"] == name])
        _search(last, climbs)
        drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)


def _about(sweep: str, family: str, curve: Swept | Find) -> dict[str, Any]:
    low, high = curve["exponent"] or (None, None)
    return {
        "sweep": sweep,
        "family": family,
        "agent": curve["agent"],
        "exponent_low": low,
        "exponent_high": high,
    }


def _sweep(axes: Axes, sweeps: list[Swept]) -> None:
    for s in sweeps:
        x, y = [p["x"] for p in s["points"]], [p["low"] for p in s["points"]]
        style = series(list(FAMILIES).index(s["family"])) | MARKS[s["agent"]]
        axes.loglog(x, y, label=f"{s['agent']}, {s['family']}", **style)
        if s["agent"] == "mormax" and s["exponent"]:
            slope = s["exponent"][0] - s["of_m"]
            text = f"slope {abs(round(slope, 2)):.2f}" + (f" + {s['of_m']} from m" if s["of_m"] else "")
            axes.annotate(text, (x[-1], y[-1]), (4, 7), textcoords="offset points", ha="right")
    axes.set(title=f"{s['variable']}, at {s['held']}", xlabel=s["variable"], ylabel="mistakes ÷ m")
    axes.set_xticks(x, [f"{v:g}" for v in x] if x[-1] < 10**4 else None)
    axes.set_xticks([], minor=True)
    axes.margins(y=0.15)


def _search(axes: Axes, climbs: list[Find]) -> None:
    """Scaled so that exponent 3 is level."""
    for climb in climbs:
        x, y = [p["x"] for p in climb["points"]], [p["low"] / p["x"] or np.nan for p in climb["points"]]
        dash = "-" if climb["agent"] == "mormax" else "--"
        axes.plot(x, y, dash, color="0.35", marker=".", linewidth=0.8, label=climb["agent"])
    x, top = list(FOLLOWED[:3]), max(1, *(climb["most_mistakes"] for climb in climbs))
    axes.loglog(x, [top * value / x[0] for value in x], ":", color="black")
    axes.annotate("exponent 4", (x[-1], top * x[-1] / x[0]), (4, -8), textcoords="offset points")
    axes.set(title="The search: level is exponent 3", xlabel="Vmax/ε", ylabel="mistakes ÷ (m·Vmax/ε)")
    axes.legend(handles=list({line.get_label(): line for line in axes.lines[:-1]}.values()), loc="lower left")
