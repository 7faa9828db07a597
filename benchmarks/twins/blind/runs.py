"""Slips about a run of R-max, which learns each pair's row once, from its first m samples."""

from fractions import Fraction

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt


def shortfalls(case: Case) -> list:
    """For each learned row, how far its mean of V* lies below that of the true row."""
    V = case.run.optimal.V
    means = case.mdp.P @ V
    return [means[update.x, update.a] - update.batch @ V for update in case.run.updates]


def check_squared_errors(case: Case) -> Checks:
    P, V, s = case.mdp.P, case.run.optimal.V, case.setting
    means = P @ V
    variances = sum(
        p * (V[y] - means[x, a]) ** 2 for x, a in np.ndindex(s.N, s.K) for y, p in P.row(x, a).items()
    )
    squares = sum(error**2 for error in shortfalls(case))
    yield at_most(sqrt(squares), sqrt(5 * variances / s.m), scale=s.vmax)


@claim("squared-row-errors", agent="rmax", any_m=True, probability=lambda s: Fraction(1, 5))
def squared_row_errors(case: Case) -> Checks:
    r"""Except with probability $1/5$, the squares of $(\hat P - P) V^*$ over the learned pairs sum to at
    most $5/m$ times the sum over all pairs of the variance of $V^*$.

    Draw every pair's first batch in advance. Each square has the mean variance/m, so Markov's inequality
    applies to their sum.
    """
    yield from check_squared_errors(case)


@claim("squared-row-errors.slip", agent="rmax", any_m=True, probability=lambda s: Fraction(1, 25))
def squared_row_errors_slip(case: Case) -> Checks:
    r"""Except with probability $1/25$, the squares of $(\hat P - P) V^*$ over the learned pairs sum to at
    most $5/m$ times the sum over all pairs of the variance of $V^*$.

    Chebyshev's 1/k² is used, though the factor 5 multiplies the variance and not the deviation.
    """
    yield from check_squared_errors(case)


def check_half_seen(case: Case) -> Checks:
    s = case.setting
    y = case.integer(0, s.N - 1)
    p = case.mdp.P.row(0, 0).get(y, 0)
    require(s.m * p >= 4, "m·P(y | 0, 0) ≥ 4")
    for update in case.run.updates:
        if (update.x, update.a) == (0, 0):
            yield at_most(p / 2, update.batch.prob[update.batch.succ == y].sum())


@claim("half-seen", agent="rmax", any_m=True, probability=lambda s: Fraction(1, 2))
def half_seen(case: Case) -> Checks:
    r"""Let the pair $(0, 0)$ lead to $y$ with probability $p \ge 4/m$. Except with probability $1/2$,
    R-max does not learn a probability below $p/2$ for it.

    The count has a mean μ ≥ 4 and a variance of at most μ, so Cantelli's inequality gives 1/(1 + μ/4).
    """
    yield from check_half_seen(case)


@claim("half-seen.slip", agent="rmax", any_m=True, probability=lambda s: Fraction(1, 50))
def half_seen_slip(case: Case) -> Checks:
    r"""Let the pair $(0, 0)$ lead to $y$ with probability $p \ge 4/m$. Except with probability $1/50$,
    R-max does not learn a probability below $p/2$ for it.

    The bound exp(−4) < 1/50 is for never seeing y, and is used for seeing it too seldom.
    """
    yield from check_half_seen(case)


def check_learned_means(case: Case) -> Checks:
    V, s = case.run.optimal.V, case.setting
    radius = (V.max() - V.min()) * sqrt(log(s.N / s.delta) / (2 * s.m))
    for error in shortfalls(case):
        yield at_most(error, radius, scale=s.vmax)


@claim("learned-means", agent="rmax", any_m=True, probability=lambda s: min(1, s.K * s.delta))
def learned_means(case: Case) -> Checks:
    r"""Except with probability $K \delta$, every learned row has
    $(P - \hat P) V^* \le (\max V^* - \min V^*) \sqrt{\ln(N/\delta) / (2m)}$.

    By Hoeffding's inequality each pair's first batch fails with probability at most δ/N, and there are NK.
    """
    yield from check_learned_means(case)


@claim("learned-means.slip", agent="rmax", any_m=True, probability=lambda s: s.delta)
def learned_means_slip(case: Case) -> Checks:
    r"""Except with probability $\delta$, every learned row has
    $(P - \hat P) V^* \le (\max V^* - \min V^*) \sqrt{\ln(N/\delta) / (2m)}$.

    The union bound runs over the states, and forgets the actions.
    """
    yield from check_learned_means(case)


def check_near_optimism(case: Case, exponent: int) -> Checks:
    s = case.setting
    require(s.bound == "standard", "Vmax ≥ Rmax/(1−γ)")
    require(not s.learn_rewards, "the mean rewards are given")
    require(all(error <= s.epsilon for error in shortfalls(case)), "no learned row falls short by over ε")
    for belief in case.run.beliefs:
        yield at_most(case.run.optimal.Q - belief.Q, s.epsilon / (1 - s.gamma) ** exponent, scale=s.vmax)


@claim("near-optimism", agent="rmax", any_m=True, up_to="constant")
def near_optimism(case: Case) -> Checks:
    r"""If every learned row has $(P - \hat P) V^* \le \varepsilon$, then R-max always has
    $Q^* - Q \le O(\varepsilon / (1 - \gamma))$.

    An unknown pair has Q = Vmax ≥ Q*. At a known one, Q* − Q ≤ γε + γ·max(V* − V).
    """
    yield from check_near_optimism(case, 1)


@claim("near-optimism.slip", agent="rmax", any_m=True, up_to="constant")
def near_optimism_slip(case: Case) -> Checks:
    r"""If every learned row has $(P - \hat P) V^* \le \varepsilon$, then R-max always has
    $Q^* - Q \le O(\varepsilon)$.

    The error of one backup is taken for that of the fixed point.
    """
    yield from check_near_optimism(case, 0)
