"""Discounted sums, step sizes and the scalar inequalities of regret proofs."""

import math
from math import exp, log, sqrt

import numpy as np

from verify import at_most, claim, require

SMALL_STEP = 1e-6
LOG_LOG_CAP = 3.5
HALF_LOG_TWO_PI = 0.5 * math.log(2 * math.pi)


@claim("geometric-series", domain="plain")
def geometric_series(case):
    r"""For $0 \le \gamma < 1$, $\sum_{t<n} \gamma^t = (1 - \gamma^n) / (1 - \gamma)$.

    The sum telescopes once it is multiplied by $1 - \gamma$."""
    n = case.integer(1, 200)
    gamma = case.real(0, 1)
    require(gamma < 1, "gamma < 1")
    total = sum(gamma**t for t in range(n))
    closed = (1.0 - gamma**n) / (1.0 - gamma)
    yield at_most(total, closed)
    yield at_most(closed, total)


@claim("geometric-series.slip", domain="plain")
def geometric_series_slip(case):
    r"""For $0 \le \gamma < 1$, $\sum_{t<n} \gamma^t = (1 - \gamma^{n+1}) / (1 - \gamma)$.

    The slip is that the closed form counts one term too many."""
    n = case.integer(1, 200)
    gamma = case.real(0, 1)
    require(gamma < 1, "gamma < 1")
    total = sum(gamma**t for t in range(n))
    closed = (1.0 - gamma ** (n + 1)) / (1.0 - gamma)
    yield at_most(total, closed)
    yield at_most(closed, total)


def _rollout_length(case, rounded):
    gamma = case.real(0, 0.999)
    epsilon = case.real(0, 1)
    require(epsilon > 0, "epsilon > 0")
    steps = rounded(log(1 / (epsilon * (1 - gamma))) / (1 - gamma))
    yield at_most(gamma**steps / (1 - gamma), epsilon)


@claim("rollout-length", domain="plain")
def rollout_length(case):
    r"""With $H = \lceil \ln(1/(\epsilon(1-\gamma))) / (1-\gamma) \rceil$, $\gamma^H/(1-\gamma) \le \epsilon$.

    It holds because $\gamma \le e^{-(1-\gamma)}$."""
    yield from _rollout_length(case, math.ceil)


@claim("rollout-length.slip", domain="plain")
def rollout_length_slip(case):
    r"""With $H = \lfloor \ln(1/(\epsilon(1-\gamma)))/(1-\gamma) \rfloor$, $\gamma^H/(1-\gamma) \le \epsilon$.

    The slip is that the length is rounded down."""
    yield from _rollout_length(case, int)


@claim("small-step-log", domain="plain")
def small_step_log(case):
    r"""For a step size $0 \le \eta \le 10^{-6}$, $\ln(1 + \eta) \le \eta - \eta^2/2 + \eta^3/3$.

    The series alternates with shrinking terms, and this partial sum ends on a positive one."""
    eta = case.real(0, SMALL_STEP)
    yield at_most(math.log(1 + eta), eta - 0.5 * eta**2 + 1 / 3 * eta**3)


@claim("small-step-log.slip", domain="plain")
def small_step_log_slip(case):
    r"""For a step size $0 \le \eta \le 10^{-6}$, $\ln(1 + \eta) \le \eta - \eta^2/2$.

    The slip is that the cubic term is dropped as negligible, which leaves a lower bound."""
    eta = case.real(0, SMALL_STEP)
    yield at_most(math.log(1 + eta), eta - 0.5 * eta**2)


def _step_size_weights(case, factor):
    horizon = case.integer(1, 20)
    t = case.integer(1, 60)
    weights = np.zeros(t)
    for i in range(1, t + 1):
        alpha = (horizon + 1) / (horizon + i)
        weights *= 1 - alpha
        weights[i - 1] = alpha
    bonus = 0.0
    for i in range(t):
        bonus += weights[i] / sqrt(i + 1)
    yield at_most(weights.sum(), 1.0)
    yield at_most(1 / sqrt(t), bonus)
    yield at_most(weights.max(), factor * horizon / t)


@claim("step-size-weights", domain="plain")
def step_size_weights(case):
    r"""Steps $\frac{H+1}{H+i}$ give weights with $\sum w_i \le 1 \le \sum w_i\sqrt{t/i}$ and $w_i \le 2H/t$.

    The first step is 1, so the weights sum to 1, and the largest is the last, $(H+1)/(H+t)$."""
    yield from _step_size_weights(case, 2)


@claim("step-size-weights.slip", domain="plain")
def step_size_weights_slip(case):
    r"""Steps $\frac{H+1}{H+i}$ give weights with $\sum w_i \le 1 \le \sum w_i\sqrt{t/i}$ and $w_i \le H/t$.

    The slip is that the bound on the largest weight loses its factor 2."""
    yield from _step_size_weights(case, 1)


@claim("polynomial-epochs", domain="plain")
def polynomial_epochs(case):
    r"""Epochs of lengths $1^5, \dots, n^5$ last between $n^6/6$ and $(n+1)^6/6$ steps in all.

    The sum of an increasing function lies between its integrals over $[0, n]$ and $[0, n+1]$."""
    n = case.integer(1, 3000)
    steps = float(np.sum(np.arange(1, n + 1) ** 5))
    yield at_most(n**6 / 6, steps)
    yield at_most(steps, (n + 1) ** 6 / 6)


@claim("polynomial-epochs.slip", domain="plain")
def polynomial_epochs_slip(case):
    r"""Epochs of lengths $0^5, \dots, (n-1)^5$ last between $n^6/6$ and $(n+1)^6/6$ steps in all.

    The slip is that the epochs are numbered from 0."""
    n = case.integer(1, 3000)
    steps = float(np.sum(np.arange(n) ** 5))
    yield at_most(n**6 / 6, steps)
    yield at_most(steps, (n + 1) ** 6 / 6)


def _explore_then_commit(case, exponent):
    rounds = case.integer(1, 10**15)
    m = round(rounds**exponent)
    regret = m + 2 * rounds / sqrt(m)
    best = 3 * rounds ** (2 / 3)
    yield at_most(best, regret)
    yield at_most(regret, best + 0.5)


@claim("explore-then-commit", domain="plain")
def explore_then_commit(case):
    r"""If $m$ is the whole number nearest $T^{2/3}$, then $0 \le m + 2T/\sqrt{m} - 3T^{2/3} \le 1/2$.

    The minimum is at $T^{2/3}$, and for $T \ge 2$ the second derivative is below 3 within $1/2$ of it."""
    yield from _explore_then_commit(case, 2 / 3)


@claim("explore-then-commit.slip", domain="plain")
def explore_then_commit_slip(case):
    r"""If $m$ is the whole number nearest $T^{1/3}$, then $0 \le m + 2T/\sqrt{m} - 3T^{2/3} \le 1/2$.

    The slip is that the exploration phase has the exponent $1/3$ in place of $2/3$."""
    yield from _explore_then_commit(case, 1 / 3)


def centred_mgf(p, lam):
    """Return the moment generating function of a centred Bernoulli variable."""
    return p * exp(lam * (1 - p)) + (1 - p) * exp(-lam * p)


@claim("hoeffding-mgf", domain="plain")
def hoeffding_mgf(case):
    r"""A Bernoulli variable with mean $p$ has $E e^{\lambda(X - p)} \le e^{\lambda^2/8}$.

    This is Hoeffding's lemma: every tilted distribution has variance at most $1/4$."""
    p = case.real(0, 1)
    lam = case.real(-200, 200)
    yield at_most(centred_mgf(p, lam), exp(lam**2 / 8))


@claim("hoeffding-mgf.slip", domain="plain")
def hoeffding_mgf_slip(case):
    r"""A Bernoulli variable with mean $p$ has $E e^{\lambda(X - p)} \le e^{p(1-p)\lambda^2/2}$.

    The slip is that the variance is taken for a sub-Gaussian parameter."""
    p = case.real(0, 1)
    lam = case.real(-200, 200)
    yield at_most(centred_mgf(p, lam), exp(p * (1 - p) * lam**2 / 2))


def _likely_state_missed(case, rate):
    n = case.integer(2000, 100_000)
    p = case.real(0.5, 1)
    yield at_most((1 - p) ** n, math.exp(-rate * p * n))


@claim("likely-state-missed", domain="plain")
def likely_state_missed(case):
    r"""A state of probability $p \ge 1/2$ is missed in $n \ge 2000$ draws with chance at most $e^{-pn}$.

    It holds because $1 - p \le e^{-p}$."""
    yield from _likely_state_missed(case, 1.0)


@claim("likely-state-missed.slip", domain="plain")
def likely_state_missed_slip(case):
    r"""A state of probability $p \ge 1/2$ is missed in $n \ge 2000$ draws with chance at most $e^{-2pn}$.

    The slip is that the factor 2 of Hoeffding's exponent is carried over."""
    yield from _likely_state_missed(case, 2.0)


@claim("iterated-log", domain="plain")
def iterated_log(case):
    r"""For every $T \ge 3$, $\ln\ln T \le 3.5 + (\ln T)/90$.

    The logarithm lies below its tangent at 90, and $\ln 90 - 1 < 3.5$."""
    rounds = case.integer(3, math.inf)
    yield at_most(log(log(rounds)), LOG_LOG_CAP + log(rounds) / 90)


@claim("iterated-log.slip", domain="plain")
def iterated_log_slip(case):
    r"""For every $T \ge 3$, $\ln\ln T \le 3.5$.

    The slip is that the iterated logarithm is treated as a constant."""
    rounds = case.integer(3, math.inf)
    yield at_most(log(log(rounds)), LOG_LOG_CAP)


def _stirling_remainder(case, shift):
    n = case.integer(1000, 10**9)
    leading = (n + 0.5) * math.log(n) - n + HALF_LOG_TWO_PI
    yield at_most(math.lgamma(n + 1), leading + 1 / (12 * n + shift))


@claim("stirling-remainder", domain="plain")
def stirling_remainder(case):
    r"""For $n \ge 1000$, $\ln n! \le (n + 1/2)\ln n - n + \ln\sqrt{2\pi} + 1/(12n)$.

    This is Robbins's upper bound, which holds for every positive $n$."""
    yield from _stirling_remainder(case, 0)


@claim("stirling-remainder.slip", domain="plain")
def stirling_remainder_slip(case):
    r"""For $n \ge 1000$, $\ln n! \le (n + 1/2)\ln n - n + \ln\sqrt{2\pi} + 1/(12n + 1)$.

    The slip is that the remainder is the one from Robbins's lower bound."""
    yield from _stirling_remainder(case, 1)
