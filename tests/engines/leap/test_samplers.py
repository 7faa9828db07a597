"""A correct sampler fails each comparison here with a chance of about 1e-6, and the file with about 2e-4."""

import math
from fractions import Fraction

import numpy as np
import pytest
from numba import njit
from scipy import stats

from verify.engines.leap.counts import to_count
from verify.engines.leap.dice import new_dice
from verify.engines.leap.samplers import binomial, hypergeometric, negative_binomial

DRAWS = 200_000
SIZES = [10**3, 10**9, 10**13, 10**16, 10**17 + 1, 10**23, 10**30 - 1]


@njit
def _draw(rng, law, a, b, c):
    counts = np.empty(DRAWS, np.complex128)
    for i in range(DRAWS):
        if law == 0:
            counts[i] = binomial(rng, a, b.real, c.real)
        elif law == 1:
            counts[i] = negative_binomial(rng, a, b.real)
        else:
            counts[i] = hypergeometric(rng, a, b, c)
    return counts


def draw(sampler, a, b, c=0):
    law = [binomial, negative_binomial, hypergeometric].index(sampler)
    counts = [to_count(x) if isinstance(x, int) else complex(x) for x in (a, b, c)]
    return _draw(new_dice(np.random.default_rng([law, a])), law, *counts)


def assert_moments(counts, mean, variance, third):
    """The mean, variance and skew, each to five standard errors; and last digits that are evenly spread."""
    centre = to_count(math.floor(mean))
    z = ((counts.real - centre.real) + (counts.imag - centre.imag) - float(mean % 1)) / math.sqrt(variance)
    skew = float(third) / float(variance) ** 1.5
    for moment, expected in [(z, 0), (z**2, 1), (z**3 - 3 * z, skew)]:
        assert abs(moment.mean() - expected) < 5 * moment.std() / math.sqrt(DRAWS)
    if variance > 100 and abs(skew) < 1:
        digits = (counts.real % 4 + counts.imag % 4).astype(int) % 4
        assert stats.chisquare(np.bincount(digits, minlength=4)).pvalue > 1e-6


@pytest.mark.parametrize("n", SIZES)
def test_binomial_moments(n):
    for yes, no in [(0.375, 0.625), (3.0, float(n)), (float(n), 40.0)]:
        p = Fraction(yes) / (Fraction(yes) + Fraction(no))
        variance = n * p * (1 - p)
        mean = n * p if variance < 1e26 else Fraction(float(n) * float(p))  # rounded, as ``departure`` allows
        assert_moments(draw(binomial, n, yes, no), mean, variance, variance * (1 - 2 * p))


@pytest.mark.parametrize("size", SIZES)
def test_negative_binomial_moments(size):
    for n, odds in [(int(float(size)), 0.25), (size, 20 / size), (1, size / 64), (7, size / 64)]:
        variance = n * Fraction(odds) * (1 + Fraction(odds))
        counts = draw(negative_binomial, n, odds)
        assert_moments(counts, n * Fraction(odds), variance, variance * (1 + 2 * Fraction(odds)))


@pytest.mark.parametrize("size", SIZES)
def test_hypergeometric_moments(size):
    size = 2 ** size.bit_length()  # so that the means are floats
    for good, draws in [(size // 4, size // 8), (size - 50, size // 4), (size // 8, size - 30)]:
        p = Fraction(good, size)
        variance = draws * p * (1 - p) * Fraction(size - draws, size - 1)
        third = variance * (1 - 2 * p) * Fraction(size - 2 * draws, size - 2)
        assert_moments(draw(hypergeometric, good, size - good, draws), draws * p, variance, third)


@pytest.mark.parametrize(
    ("sampler", "arguments", "law"),
    [
        *[
            (binomial, (n, p, 1 - p), stats.binom(n, p))
            for n, p in [(1, 0.3), (19, 0.5), (20, 0.5), (60, 0.8), (10**4, 0.002), (10**6, 0.4)]
        ],
        *[
            (negative_binomial, (n, odds), stats.nbinom(n, 1 / (1 + odds)))
            for n, odds in [(1, 0.01), (1, 30.0), (4, 1.5), (10**6, 1e-5), (10**6, 2.0)]
        ],
        *[
            (hypergeometric, (good, bad, draws), stats.hypergeom(good + bad, good, draws))
            for good, bad, draws in [(1, 1, 1), (1, 999, 9), (7, 5, 8), (40, 300, 250), (9000, 20_000, 5000)]
        ],
    ],
)
def test_whole_law_agrees_with_scipy(sampler, arguments, law):
    cuts = np.unique(law.ppf([1e-4, 1e-3, *np.linspace(0.01, 0.99, 50), 0.999]))
    cuts = cuts[law.sf(cuts) > 1e-4]
    seen = np.bincount(np.searchsorted(cuts, draw(sampler, *arguments).real), minlength=len(cuts) + 1)
    assert stats.chisquare(seen, DRAWS * np.diff([0, *law.cdf(cuts), 1])).pvalue > 1e-6


def test_sure_outcomes():
    n = 10**30 - 1
    assert (draw(binomial, n, 1.0, 0.0) == to_count(n)).all()
    assert (draw(binomial, n, 0.0, 1.0) == 0).all()
    assert (draw(negative_binomial, n, 0.0) == 0).all()
    assert (draw(hypergeometric, n, 5, n + 5) == to_count(n)).all()
    assert (draw(hypergeometric, n, 0, n - 5) == to_count(n - 5)).all()
