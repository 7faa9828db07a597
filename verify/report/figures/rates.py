"""The figure of a claim that diverges: measured ÷ claimed along the family that was found."""

from pathlib import Path

import numpy as np

from verify.audits.records import Entry
from verify.report.figures.style import figure, literal, series
from verify.search.families import Divergence


def draw_divergence(claim: Entry, found: Divergence, path: Path, pdf: bool) -> None:
    x, ratios = np.array(found.points).T
    fitted = np.exp(np.log(ratios).mean()) * (x / np.exp(np.log(x).mean())) ** found.exponent
    with figure(path, (6.4, 3.3), pdf) as drawing:
        axes = drawing.subplots()
        axes.loglog(x, ratios, **series(1) | {"linestyle": ""}, label="measured, at cases new to the search")
        axes.loglog(x, fitted, color="k", linewidth=1, label=f"fit, with exponent {found.exponent:.2f}")
        axes.loglog(x[[0, -1]], ratios[[0, 0]], ":", color="0.4", label="what the claimed rate allows")
        axes.set(xlabel=literal(found.variable), ylabel="measured ÷ claimed")
        axes.set_title(literal(f"{claim.name[:48]}: diverges"), loc="left", size=11)
        axes.legend(loc="upper left")
