"""The figure of a claim that diverges: measured ÷ claimed along the family that was found."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from verify.audits.records import Entry
from verify.report.figures.style import figure, literal, series
from verify.search.growth import Divergence


def draw_divergence(claim: Entry, found: Divergence, path: Path, pdf: bool) -> None:
    with figure(path, (6.4, 3.3), pdf) as drawing:
        axes = drawing.subplots()
        (_far_out if found.far else _within_floats)(axes, found)
        axes.set_title(literal(f"{claim.name[:48]}: diverges"), loc="left", size=11)
        axes.legend(loc="upper left")


def _within_floats(axes: Axes, found: Divergence) -> None:
    x, ratios = np.array(found.points).T
    fitted = np.exp(np.log(ratios).mean()) * (x / np.exp(np.log(x).mean())) ** found.exponent
    axes.loglog(x, ratios, **series(1) | {"linestyle": ""}, label="measured, at cases new to the search")
    axes.loglog(x, fitted, color="k", linewidth=1, label=f"fit, with exponent {found.exponent:.2f}")
    axes.loglog(x[[0, -1]], ratios[[0, 0]], ":", color="0.4", label="what the claimed rate allows")
    axes.set(xlabel=literal(found.variable), ylabel="measured ÷ claimed")


def _far_out(axes: Axes, found: Divergence) -> None:
    """Both numbers are far beyond the floats, so their digits are counted."""
    x, digits = np.array(found.far).T
    axes.plot(x, np.minimum(digits, 1e100), **series(1), label="worked out in checked numbers")
    axes.plot(x[[0, -1]], digits[[0, 0]], ":", color="0.4", label="a bounded ratio")
    axes.set(xscale="log", yscale="symlog" if digits.max() > 1000 else "linear")
    axes.set(xlabel=literal(f"log₁₀ of {found.variable}"), ylabel="log₁₀ of measured ÷ claimed")
