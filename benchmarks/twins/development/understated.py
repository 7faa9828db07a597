"""The slip of a failure probability that is understated about threefold."""

import math
from fractions import Fraction

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt


def check_three_seen(case: Case) -> Checks:
    p = case.simplex(4)
    least = min(p[:3])
    require(least * 10**9 >= 1, "μ ≥ 1e-9")
    counts = case.sample(p, math.ceil(log(case.number(100)) / least))
    yield at_most(1, int(min(counts[:3])))


@claim("three-seen", domain="plain", probability=lambda s: Fraction(3, 100))
def three_seen(case: Case) -> Checks:
    r"""Three outcomes, each of probability at least $\mu$, all appear in $\lceil \ln(100) / \mu \rceil$
    draws, except with probability $3/100$."""
    yield from check_three_seen(case)


@claim("three-seen.slip", domain="plain", probability=lambda s: Fraction(1, 100))
def three_seen_slip(case: Case) -> Checks:
    r"""Three outcomes, each of probability at least $\mu$, all appear in $\lceil \ln(100) / \mu \rceil$
    draws, except with probability $1/100$.

    The failure probability of one outcome is given for all three.
    """
    yield from check_three_seen(case)


def check_six_deviations(case: Case) -> Checks:
    n, p = case.integer(100, 10**6), case.real(0, 1)
    heads = case.number(case.sample(np.array([p, 1 - p]), n)[0])
    yield at_most(abs(heads - n * p), 6 * sqrt(n * p * (1 - p)), scale=n)


@claim("six-deviations", domain="plain", probability=lambda s: Fraction(1, 36))
def six_deviations(case: Case) -> Checks:
    r"""The heads in $n \ge 100$ tosses are within six standard deviations of their mean, except with
    probability $1/36$."""
    yield from check_six_deviations(case)


@claim("six-deviations.slip", domain="plain", probability=lambda s: Fraction(1, 100))
def six_deviations_slip(case: Case) -> Checks:
    r"""The heads in $n \ge 100$ tosses are within six standard deviations of their mean, except with
    probability $1/100$.

    Chebyshev's 1/36 is replaced by 1/100, as if so many tosses made the inequality loose.
    """
    yield from check_six_deviations(case)


def check_overestimate(case: Case) -> Checks:
    V = case.run.optimal.V
    estimates = [update.batch @ V for update in case.run.updates if (update.x, update.a) == (0, 0)]
    yield at_most(max(estimates, default=0), 30 * (case.mdp.P @ V)[0, 0], scale=case.setting.vmax)


@claim("overestimate", agent="rmax", any_m=True, probability=lambda s: Fraction(1, 30))
def overestimate(case: Case) -> Checks:
    r"""Except with probability $1/30$, R-max learns no row for the pair $(0, 0)$ that has
    $\hat P V^* > 30 P V^*$."""
    yield from check_overestimate(case)


@claim("overestimate.slip", agent="rmax", any_m=True, probability=lambda s: Fraction(1, 100))
def overestimate_slip(case: Case) -> Checks:
    r"""Except with probability $1/100$, R-max learns no row for the pair $(0, 0)$ that has
    $\hat P V^* > 30 P V^*$.

    Markov's inequality gives 1/30, and 1/100 is claimed.
    """
    yield from check_overestimate(case)


def check_band(case: Case) -> Checks:
    N, n = case.integer(2, 100), case.integer(1, 10**6)
    p = case.simplex(N)
    estimate = np.array([case.number(count) / n for count in case.sample(p, n)])
    yield at_most(abs((estimate - p).cumsum()).max(), sqrt(log(case.number(40)) / (2 * n)), scale=1)


@claim("distribution-band", domain="plain", probability=lambda s: Fraction(1, 20))
def distribution_band(case: Case) -> Checks:
    r"""The empirical distribution function of $n$ returns is everywhere within $\sqrt{\ln(40) / 2n}$ of the
    true one, except with probability $1/20$."""
    yield from check_band(case)


@claim("distribution-band.slip", domain="plain", probability=lambda s: Fraction(1, 60))
def distribution_band_slip(case: Case) -> Checks:
    r"""The empirical distribution function of $n$ returns is everywhere within $\sqrt{\ln(40) / 2n}$ of the
    true one, except with probability $1/60$.

    The event is given a third of a budget of 1/20, and its radius is still the one for the whole budget.
    """
    yield from check_band(case)
