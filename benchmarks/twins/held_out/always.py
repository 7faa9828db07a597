"""The slip of using what holds with high probability as if it held always."""

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt


def check_median(case: Case, *, good_event: bool) -> Checks:
    half, n, p = case.integer(1, 10), case.integer(1, 10**6), case.real(0, 1)
    coin = np.array([p, 1 - p])
    errors = sorted(case.number(case.sample(coin, n)[0]) / n - p for _ in range(2 * half + 1))
    radius = 2 * sqrt(case.number(1) / n)
    if good_event:
        require(sum(abs(error) <= radius for error in errors) > half, "most groups are accurate")
    yield at_most(abs(errors[half]), radius, scale=1)


@claim("median-of-means", domain="plain")
def median_of_means(case: Case) -> Checks:
    r"""Take an odd number of groups of $n$ tosses. On the event that most of their averages are within
    $2 / \sqrt n$ of the mean, so is the median of the averages.

    An interval that holds more than half of the averages holds their median.
    """
    yield from check_median(case, good_event=True)


@claim("median-of-means.slip", domain="plain")
def median_of_means_slip(case: Case) -> Checks:
    r"""Take an odd number of groups of $n$ tosses. The median of their averages is within $2 / \sqrt n$ of
    the mean.

    Most groups are accurate with high probability, and are taken to be so always.
    """
    yield from check_median(case, good_event=False)


def check_learned_variance(case: Case, *, good_event: bool) -> Checks:
    s, V = case.setting, case.run.optimal.V
    floor = 8 * log(s.N**2 * s.K / s.delta) / s.m
    mean = case.mdp.P @ V
    rows = [(update, case.mdp.P.row(update.x, update.a)) for update in case.run.updates]
    if good_event:
        for update, row in rows:
            seen = dict(zip(update.batch.succ, update.batch.prob, strict=True))
            enough = all(p <= 2 * seen.get(y, 0) for y, p in row.items() if p > floor)
            require(enough, "every likely successor gets half of its share")
    for update, row in rows:
        true = sum(p * (V[y] - mean[update.x, update.a]) ** 2 for y, p in row.items())
        learned = update.batch @ (V - update.batch @ V) ** 2
        yield at_most(true, 2 * learned + s.N * floor * s.vmax**2, scale=s.vmax**2, where=f"t = {update.t}")


@claim("learned-variance", agent="rmax")
def learned_variance(case: Case) -> Checks:
    r"""Let $c = 8 \ln(N^2 K / \delta) / m$. On the event that $\hat P \ge P/2$ wherever $P > c$, every row
    that R-max learns has $\mathrm{Var}_P V^* \le 2 \mathrm{Var}_{\hat P} V^* + N c V_{max}^2$.

    The variance is at most the mean square about P̂V*, and each entry has P ≤ 2P̂ + c.
    """
    yield from check_learned_variance(case, good_event=True)


@claim("learned-variance.slip", agent="rmax")
def learned_variance_slip(case: Case) -> Checks:
    r"""Let $c = 8 \ln(N^2 K / \delta) / m$. Every row that R-max learns has
    $\mathrm{Var}_P V^* \le 2 \mathrm{Var}_{\hat P} V^* + N c V_{max}^2$.

    The event of probability 1 − δ on which this holds is left out.
    """
    yield from check_learned_variance(case, good_event=False)
