"""The slip of treating a quantity that depends on the data as if it were fixed."""

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt


def check_mean_bonus(case: Case, *, fresh: bool) -> Checks:
    delta = case.setting.delta
    require(10 * delta <= 1, "δ ≤ 1/10")
    N, n = case.integer(2, 100), case.integer(1, 10**6)
    p = case.simplex(N)
    counts = case.sample(p, n)
    bonus = np.array([1 / sqrt(1 + case.number(count)) for count in counts])
    estimate = np.array([case.number(count) / n for count in (case.sample(p, n) if fresh else counts)])
    yield at_most((p - estimate) @ bonus, sqrt(log(1 / delta) / (2 * n)), scale=1)


@claim("mean-bonus", domain="plain", probability=lambda s: s.delta)
def mean_bonus(case: Case) -> Checks:
    r"""Give an outcome that $n$ draws see $c$ times the bonus $b = 1 / \sqrt{1 + c}$. With probability
    $1 - \delta$, the average of $b$ over $n$ fresh draws is at most $\sqrt{\ln(1/\delta) / 2n}$ below its
    mean."""
    yield from check_mean_bonus(case, fresh=True)


@claim("mean-bonus.slip", domain="plain", probability=lambda s: s.delta)
def mean_bonus_slip(case: Case) -> Checks:
    r"""Give an outcome that $n$ draws see $c$ times the bonus $b = 1 / \sqrt{1 + c}$. With probability
    $1 - \delta$, the average of $b$ over the same draws is at most $\sqrt{\ln(1/\delta) / 2n}$ below its
    mean.

    The bonus is made from the draws that it is averaged over, and is treated as fixed.
    """
    yield from check_mean_bonus(case, fresh=False)
