"""Tail bounds and confidence limits, compared with the distributions in SciPy."""

import math

import numpy as np
import scipy.special
from scipy import integrate, stats
from scipy.optimize import brentq
from scipy.stats import binom, chi2, norm

from verify import at_most, claim, require

HIGHEST_INDEX = 0.999


def _binomial_tail(case, constant):
    n = case.integer(1, 2000)
    k = case.integer(1, n)
    p = case.real(0, 1)
    require(k >= n * p, "k >= n p")
    yield at_most(binom.sf(k - 1, n, p), math.exp(-constant * (k - n * p) ** 2 / n))


@claim("binomial-tail", domain="plain")
def binomial_tail(case):
    r"""For a binomial $X$ and $k \ge np$, $P(X \ge k) \le e^{-2(k - np)^2/n}$.

    This is Hoeffding's inequality for variables in $[0, 1]$."""
    yield from _binomial_tail(case, 2)


@claim("binomial-tail.slip", domain="plain")
def binomial_tail_slip(case):
    r"""For a binomial $X$ and $k \ge np$, $P(X \ge k) \le e^{-4(k - np)^2/n}$.

    The slip is that the exponent divides by the variance bound instead of twice that bound."""
    yield from _binomial_tail(case, 4)


def _expected_improvement(case, power):
    x = case.real(0, 40)
    improvement, _ = integrate.quad(norm.sf, x, np.inf)
    yield at_most(norm.sf(x), 0.5 * np.exp(-(x**2) / 2))
    yield at_most(improvement, norm.pdf(x) / (1 + x**2) ** power)


@claim("expected-improvement", domain="plain")
def expected_improvement(case):
    r"""For $x \ge 0$ the normal tail has $Q(x) \le e^{-x^2/2}/2$ and $\int_x^\infty Q \le \phi(x)/(1+x^2)$.

    Shifting the density gives the first; the integral is $\phi - xQ$, and $Q \ge x\phi/(1+x^2)$."""
    yield from _expected_improvement(case, 1)


@claim("expected-improvement.slip", domain="plain")
def expected_improvement_slip(case):
    r"""For $x \ge 0$ the normal tail has $Q(x) \le e^{-x^2/2}/2$ and $\int_x^\infty Q \le \phi(x)/(1+x^2)^2$.

    The slip is that the denominator is squared once too often."""
    yield from _expected_improvement(case, 2)


@claim("poisson-lower-tail", domain="plain")
def poisson_lower_tail(case):
    r"""For Poisson visits with mean $\mu \ge k \ge 1$, $P(N \le k) \le e^{-\mu} (e\mu/k)^k$.

    This is Chernoff's bound at its best parameter, $\ln(\mu/k)$."""
    k = case.integer(1, 300)
    mu = case.real(1, 2000)
    require(k <= mu, "k <= mu")
    visits = stats.poisson(mu)
    yield at_most(visits.cdf(k), math.exp(-mu) * (math.e * mu / k) ** k)


@claim("poisson-lower-tail.slip", domain="plain")
def poisson_lower_tail_slip(case):
    r"""For Poisson visits with mean $\mu \ge k \ge 1$, $P(N \le k) \le e^{-\mu} (\mu/k)^k$.

    The slip is that the factor $e$ inside the power is lost."""
    k = case.integer(1, 300)
    mu = case.real(1, 2000)
    require(k <= mu, "k <= mu")
    visits = stats.poisson(mu)
    yield at_most(visits.cdf(k), math.exp(-mu) * (mu / k) ** k)


@claim("chi-square-radius", domain="plain")
def chi_square_radius(case):
    r"""With $x = \ln(1/\delta)$, $P(\chi^2_d \ge d + 2\sqrt{dx} + 2x) \le \delta$.

    This is the bound of Laurent and Massart, from the moment generating function."""
    d = case.integer(1, 200)
    delta = case.real(0, 1)
    require(delta > 0, "delta > 0")
    x = math.log(1 / delta)
    yield at_most(chi2.sf(d + 2 * math.sqrt(d * x) + 2 * x, df=d), delta)


@claim("chi-square-radius.slip", domain="plain")
def chi_square_radius_slip(case):
    r"""With $x = \ln(1/\delta)$, $P(\chi^2_d \ge d + 2\sqrt{dx}) \le \delta$.

    The slip is that the linear term is dropped, as if the tail were sub-Gaussian."""
    d = case.integer(1, 200)
    delta = case.real(0, 1)
    require(delta > 0, "delta > 0")
    x = math.log(1 / delta)
    yield at_most(chi2.sf(d + 2 * math.sqrt(d * x), df=d), delta)


def _thompson_posterior(case, extra):
    pulls = case.integer(1, 200)
    wins = case.integer(0, pulls)
    y = case.real(0, 1)
    posterior = stats.beta(wins + 1, pulls - wins + 1)
    tail = 1 - stats.binom.cdf(wins, pulls + extra, y)
    yield at_most(posterior.cdf(y), tail)
    yield at_most(tail, posterior.cdf(y))


@claim("thompson-posterior", domain="plain")
def thompson_posterior(case):
    r"""After $s$ wins in $n$ pulls, a uniform prior gives $P(\theta \le y) = P(\mathrm{Bin}(n+1, y) > s)$.

    The posterior is the law of order statistic $s + 1$ of $n + 1$ uniform variables."""
    yield from _thompson_posterior(case, 1)


@claim("thompson-posterior.slip", domain="plain")
def thompson_posterior_slip(case):
    r"""After $s$ wins in $n$ pulls, a uniform prior gives $P(\theta \le y) = P(\mathrm{Bin}(n, y) > s)$.

    The slip is that the binomial has one trial too few."""
    yield from _thompson_posterior(case, 0)


def bernoulli_kl(p, q):
    """Return the relative entropy between two Bernoulli distributions."""
    return scipy.special.rel_entr(p, q) + scipy.special.rel_entr(1 - p, 1 - q)


def _kl_ucb_index(case, variance):
    pulls = case.integer(5, 1000)
    t = case.integer(2, 100)
    mean = case.real(0, 0.5)
    level = math.log(t) / pulls
    # The level is below 1 and the divergence at the upper end is above 2, so the root is bracketed.
    index = brentq(lambda q: bernoulli_kl(mean, q) - level, mean, HIGHEST_INDEX)
    yield at_most(index, mean + math.sqrt(2 * variance(mean) * level))


@claim("kl-ucb-index", domain="plain")
def kl_ucb_index(case):
    r"""The root $q \ge p$ of $n\,\mathrm{kl}(p, q) = \ln t$ is at most $p + \sqrt{\ln t / (2n)}$.

    Pinsker's inequality gives $\mathrm{kl}(p, q) \ge 2(q - p)^2$."""
    yield from _kl_ucb_index(case, lambda p: 0.25)


@claim("kl-ucb-index.slip", domain="plain")
def kl_ucb_index_slip(case):
    r"""The root $q \ge p$ of $n\,\mathrm{kl}(p, q) = \ln t$ is at most $p + \sqrt{2p(1-p)\ln t / n}$.

    The slip is that the empirical variance replaces $1/4$ with no lower-order term."""
    yield from _kl_ucb_index(case, lambda p: p * (1 - p))
