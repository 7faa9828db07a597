r"""Lemma 4.1, on the weights $\alpha_t^i = \alpha_i \prod_{j=i+1}^t (1 - \alpha_j)$."""

from math import inf, sqrt

import numpy as np

from lemmas.ucb_h.agent import alpha
from verify import Array, Case, Checks, at_most, claim


def weights(H: int, t: int) -> tuple[Array, Array]:
    """i from 1 to t, and α_t^i."""
    i = np.arange(1, t + 1)
    later = np.append(np.cumprod(1 - alpha(i, H)[:0:-1])[::-1], 1)
    return i, alpha(i, H) * later


@claim("lemma-4-1a", source="Lemma 4.1(a)", domain="plain", quantity="Σ α_t^i / √i")
def lemma_4_1a(case: Case) -> Checks:
    r"""$1/\sqrt t \le \sum_{i=1}^t \alpha_t^i / \sqrt i \le 2/\sqrt t$ for all $H, t \ge 1$."""
    H, t = case.integer(1, inf), case.integer(1, inf)
    i, weight = weights(H, t)
    total = (weight / np.sqrt(i)).sum()
    yield at_most(1 / sqrt(t), total, where="the lower bound")
    yield at_most(total, 2 / sqrt(t), where="the upper bound")


@claim("lemma-4-1b", source="Lemma 4.1(b)", domain="plain", constant=2, quantity="max α_t^i, and Σ (α_t^i)²")
def lemma_4_1b(case: Case) -> Checks:
    r"""$\max_i \alpha_t^i \le 2H/t$ and $\sum_{i=1}^t (\alpha_t^i)^2 \le 2H/t$ for all $H, t \ge 1$."""
    H, t = case.integer(1, inf), case.integer(1, inf)
    _, weight = weights(H, t)
    yield at_most(weight.max(), 2 * H / t, where="the largest")
    yield at_most((weight**2).sum(), 2 * H / t, where="the squares")


@claim("lemma-4-1c", source="Lemma 4.1(c)", domain="plain", quantity="Σ_t α_t^i")
def lemma_4_1c(case: Case) -> Checks:
    r"""$\sum_{t \ge i} \alpha_t^i = 1 + 1/H$ for all $H, i \ge 1$.

    We check that no partial sum is larger, which is all that the proof uses. We also check that the sum up to
    n falls short by just $(n/H)\,\alpha_n^i$, which tends to 0.
    """
    H, i, terms = case.integer(1, inf), case.integer(1, inf), case.integer(1, inf)
    t = i + np.arange(terms)
    weight = alpha(t[0], H) * np.append(1, np.cumprod(1 - alpha(t[1:], H)))
    yield at_most(weight.sum(), 1 + 1 / H, where="a partial sum")
    yield at_most(abs(weight.sum() + t[-1] / H * weight[-1] - (1 + 1 / H)), 0, where="the remainder")
