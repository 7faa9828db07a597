"""Lemma 2's bound beside the exact binomial tails that it bounds."""

import numpy as np
from scipy.stats import binom

from verify import Study, series

SIZES = (5, 20, 80, 320)
CHANCES = np.arange(1, 21) / 40  # that V is Vmax and not 0


def worst_tail(m: int, gap: float) -> float:
    """The largest chance that the mean of m samples of such a V is ``gap``·Vmax or more from its own."""
    k, p = np.arange(m + 1)[:, None], CHANCES
    return float((binom.pmf(k, m, p) * (abs(k / m - p) >= gap)).sum(axis=0).max())


def draw_tails(study: Study) -> None:
    x = np.linspace(0, 8, 200)  # mε²/Vmax²
    with study.figure("lemma-2-exact", (6.4, 3.8)) as drawing:
        axes = drawing.subplots()
        axes.semilogy(x, np.minimum(1, 2 * np.exp(-x / 8)), color="k", label="Lemma 2's bound, with its 8")
        axes.semilogy(
            x, np.minimum(1, 2 * np.exp(-2 * x)), "--", color="k", label="the bound with 1/2 for the 8"
        )
        for i, m in enumerate(SIZES):
            tails = {at: tail for at in x[2 + i :: 8] if (tail := worst_tail(m, np.sqrt(at / m)))}
            look = series(i) | {"linestyle": "", "markerfacecolor": "none"}
            axes.semilogy(list(tails), list(tails.values()), label=f"exact, m = {m}", **look)
        axes.set(
            title=r"Lemma 2 against exact tails, for the worst $V$ with values 0 and $V_{\max}$",
            xlabel=r"$m\,ε^2 / V_{\max}^2$",
            ylabel=r"chance that $|(P - \hat P) \cdot V| \geq ε$",
            xlim=(0, x[-1]),
        )
        axes.legend(loc="lower left")
