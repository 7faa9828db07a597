"""The slip of a failure probability that is understated about threefold."""

from fractions import Fraction

import numpy as np

from verify import Case, Checks, at_most, claim, log, sqrt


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
