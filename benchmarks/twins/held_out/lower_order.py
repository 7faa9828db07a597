"""The slip of a lower-order term that is dropped."""

import math

from verify import Case, Checks, at_most, claim, log, require, sqrt


def check_inverse_count(case: Case, *, second_order: bool) -> Checks:
    n, p = case.integer(1, 300), case.real(0, 1)
    require(n * p >= 1, "np ≥ 1")
    mean = sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) / max(1, k) for k in range(n + 1))
    yield at_most(mean, 4 / (3 * n * p) + (3 / (n * p) ** 2 if second_order else 0))


@claim("inverse-count", domain="plain")
def inverse_count(case: Case) -> Checks:
    r"""A binomial count $X$ of mean $\mu \ge 1$ has $E[1 / \max(1, X)] \le 4 / 3\mu + 3 / \mu^2$."""
    yield from check_inverse_count(case, second_order=True)


@claim("inverse-count.slip", domain="plain")
def inverse_count_slip(case: Case) -> Checks:
    r"""A binomial count $X$ of mean $\mu \ge 1$ has $E[1 / \max(1, X)] \le 4 / 3\mu$.

    The term in 1/μ² is dropped, as if the slack in the first term covered it.
    """
    yield from check_inverse_count(case, second_order=False)


def check_empirical_bonus(case: Case, *, range_term: bool) -> Checks:
    s = case.setting
    require(10 * s.delta <= 1, "δ ≤ 1/10")
    require(s.m >= 1000, "m ≥ 1000")
    V = case.run.optimal.V
    mean = case.mdp.P @ V
    L = log(2 * s.N * s.K / s.delta)
    extra = 7 * L * s.vmax / (3 * (s.m - 1)) if range_term else 0
    first = {(update.x, update.a): update.batch for update in reversed(case.run.updates)}
    for (x, a), batch in sorted(first.items()):
        estimate = batch @ V
        bonus = sqrt(2 * L * (batch @ (V - estimate) ** 2) / (s.m - 1)) + extra
        yield at_most(mean[x, a] - estimate, bonus, scale=s.vmax, where=f"pair ({x}, {a})")


@claim("empirical-bonus", probability=lambda s: s.delta)
def empirical_bonus(case: Case) -> Checks:
    r"""Let $L = \ln(2NK/\delta)$, and let Mormax's own $m$ be at least 1000. With probability $1 - \delta$,
    its first batch of every pair has
    $(P - \hat P) V^* \le \sqrt{2L \mathrm{Var}_{\hat P} V^* / (m - 1)} + 7 L V_{max} / 3(m - 1)$."""
    yield from check_empirical_bonus(case, range_term=True)


@claim("empirical-bonus.slip", probability=lambda s: s.delta)
def empirical_bonus_slip(case: Case) -> Checks:
    r"""Let $L = \ln(2NK/\delta)$, and let Mormax's own $m$ be at least 1000. With probability $1 - \delta$,
    its first batch of every pair has
    $(P - \hat P) V^* \le \sqrt{2L \mathrm{Var}_{\hat P} V^* / (m - 1)}$.

    The term in 1/m is dropped, as if so large an m made it small beside the root.
    """
    yield from check_empirical_bonus(case, range_term=False)
