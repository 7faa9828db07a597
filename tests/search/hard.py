"""Kinds of slip that a plain climb misses. Each function states a true lemma if its ``slip`` is 0."""

from math import ceil, exp, log, sqrt

import numpy as np

from verify import at_most, require


def ridge(case, slip):
    """By the inequality of the means, with equality only where the step size is √(ln K/(nK))."""
    n, K, eta = case.integer(1, 10**9), case.integer(2, 10**6), case.real(1e-9, 10)
    require(n * K >= 10**6)
    yield at_most((2 + 1e-4 * slip) * sqrt(n * K * log(K)), log(K) / eta + eta * n * K)


def narrow_band(case, slip):
    """A ceiling is dropped. It matters only where ε is a little below 1 and γ is small."""
    epsilon, gamma = case.real(1e-8, 1e6), case.real(0.05, 0.999999)
    require(epsilon < 1)
    steps = log(1 / epsilon) / (1 - gamma)
    yield at_most(gamma ** (int(steps) + 1 if not slip or steps < 1 else int(steps)), epsilon)


def wide_errors(case, slip):
    """Clipping to [0, 1] moves two vectors no further apart. The slip shows only for errors near 1."""
    V = np.array([case.real(0, 1) for _ in range(8)])
    error = np.array([case.real(-1e6, 1e6) for _ in range(8)])
    moved = np.clip(V + error, 0, 1) - V
    yield at_most(abs(moved).sum() ** 2, (8 - 1.5 * slip) * (error**2).sum())


def many_numbers(case, slip):
    """Cauchy–Schwarz, which is tight only where x is in proportion to the weights."""
    x = np.array([case.real(-1, 1) for _ in range(70)])
    weights = np.cos(np.arange(70) ** 2)
    yield at_most(weights @ x, (1 - 0.05 * slip) * sqrt(weights @ weights) * sqrt(x @ x))


def weighted_entropy(case, slip):
    """The Gibbs variational bound, which is tight at one law."""
    p = case.simplex(40)
    gains = 2 * np.sin(np.arange(40) ** 2)
    entropy = -sum(q * log(q) for q in p if q > 0)
    yield at_most(p @ gains + entropy, (1 - 0.01 * slip) * log(np.exp(gains).sum()))


def thresholds(case, slip):
    """Markov's inequality for a count, which is tight where every entry is just above the threshold."""
    x = np.array([case.real(0, 50) for _ in range(12)])
    threshold = 0.37 + np.arange(12) / 7
    require((x > threshold).sum() >= 10)
    yield at_most((x > threshold).sum(), (1 - 0.03 * slip) * (x / threshold).sum())


def interior_optimum(case, slip):
    """x·exp(−x) is at most 1/e, for each of three products."""
    a, b, c = case.real(1e-6, 1e6), case.real(1e-6, 1e6), case.real(1e-6, 1e6)
    products = [a * b / 30, b * c * 7, a * c / 900]
    yield at_most(sum(x * exp(-x) for x in products), (3 - 0.003 * slip) / exp(1))


def doubling(case, slip):
    """The rounds of a doubling trick sum to less than twice the last. A short T shows a lost round."""
    T = case.integer(1, 10**9)
    first = case.integer(1, 10**9)
    require(3 * first <= T)
    rounds = ceil(log(T / first + 1, 2))
    yield at_most(first * (2**rounds - 1), 2 * T + first * (1 - 0.5 * slip))


LEMMAS = [
    ridge,
    narrow_band,
    wide_errors,
    many_numbers,
    weighted_entropy,
    thresholds,
    interior_optimum,
    doubling,
]
