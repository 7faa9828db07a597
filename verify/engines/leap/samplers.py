"""Binomial, negative binomial and hypergeometric draws for counts of any size.

Each is an inversion or a rejection sampler, with no normal approximation. Two things keep the digits that
NumPy's samplers lose: a draw is made as an offset from its mean, and every probability is written as a
product of Poisson terms, whose logarithms can be had from that offset without cancellation.
"""

import math

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.compiling import entry, kernel
from verify.engines.leap.counts import Count, add, less
from verify.engines.leap.dice import Dice, normal, uniform

FEW = 40  # items, which are quicker to draw one by one


@kernel
def binomial(dice: Dice, n: Count, yes: float, no: float) -> Count:
    """Successes in n trials at odds of yes to no."""
    p = min(yes, no) / (yes + no)
    if p == 0:
        rarer = 0j
    elif n.real * p < 10:
        rarer = complex(_binomial_by_inversion(dice, n.real, p))
    else:
        rarer = _binomial_by_rejection(dice, n.real, p)
    return rarer if yes <= no else add(n, -rarer)


@entry
def multinomial(dice: Dice, n: Count, p: Array) -> Array:
    """The counts of n draws from the vector p."""
    counts, later = np.zeros(len(p), np.complex128), np.zeros(len(p))
    for i in range(len(p) - 1, 0, -1):
        later[i - 1] = later[i] + p[i]
    for i in range(len(p)):
        if p[i] > 0:
            counts[i] = binomial(dice, n, p[i], later[i])
            n = add(n, -counts[i])
    return counts


@kernel
def negative_binomial(dice: Dice, n: Count, odds: float) -> Count:
    """Failures before the n-th success, with ``odds`` failures to a success. Inexact past 2**104."""
    if n == 0 or odds == 0:
        return 0j
    mean = _gamma(dice, n.real) * odds
    return _by_ratio_of_uniforms(dice, mean, mean, math.inf, math.inf, math.inf)


@kernel
def hypergeometric(dice: Dice, good: Count, bad: Count, draws: Count) -> Count:
    """Good items among ``draws`` taken without replacement."""
    undrawn = add(add(good, bad), -draws)
    count_bad, count_undrawn = less(bad, good), less(undrawn, draws)
    kind, other_kind = (bad, good) if count_bad else (good, bad)
    side, other_side = (undrawn, draws) if count_undrawn else (draws, undrawn)
    k = 0j  # the smallest cell of the two-by-two table
    size = kind.real + other_kind.real
    if min(kind.real, side.real) <= FEW:
        marked = max(kind.real, side.real)
        for drawn in range(int(min(kind.real, side.real))):
            found = uniform(dice) * (size - drawn) < marked
            k, marked = k + found, marked - found
    else:
        mean = kind.real * side.real / size
        variance = mean * (other_kind.real / size) * (other_side.real / (size - 1))
        k = _by_ratio_of_uniforms(dice, mean, variance, kind.real, side.real, size)
    if count_undrawn:
        k = add(kind, -k)
    return add(draws, -k) if count_bad else k


@kernel
def _log_poisson(k: float, mean: float, excess: float) -> float:
    """ln(√(2π·mean)·P(Poisson(mean) = k)), where ``excess`` is k − mean to full precision."""
    if k < 16:
        if k < 0:
            return -math.inf
        return (k + 0.5) * math.log(mean) - mean - math.lgamma(k + 1) + 0.5 * math.log(2 * math.pi)
    x, y = excess / mean, 1 / k
    stirling = y * (1 / 12 - y * y * (1 / 360 - y * y * (1 / 1260 - y * y * (1 / 1680))))
    if abs(x) > 0.01:
        return excess - (k + 0.5) * math.log1p(x) - stirling
    rest = x * (1 / 2 - x * (1 / 3 - x * (1 / 4 - x * (1 / 5 - x * (1 / 6 - x * (1 / 7 - x * (1 / 8)))))))
    return (k + 0.5) * x * rest - (excess + 0.5) * x - stirling  # as ln(1 + x) = x·(1 − rest)


@kernel
def _binomial_by_inversion(dice: Dice, n: float, p: float) -> float:
    u = uniform(dice)
    if u < 1 - n * p:  # which is at most P(0)
        return 0.0
    k, mass, odds = 0.0, math.exp(n * math.log1p(-p)), p / (1 - p)
    while u >= mass and k < n and mass > 1e-18:
        u -= mass
        mass *= odds * (n - k) / (k + 1)
        k += 1
    return k


@kernel
def _binomial_by_rejection(dice: Dice, n: float, p: float) -> Count:
    """Hörmann's transformed rejection (BTRS), for p ≤ 1/2 and a mean of 10 or more."""
    mean = n * p
    whole = np.floor(mean)
    part = mean - whole
    spread = math.sqrt(mean * (1 - p))
    b = 1.15 + 2.53 * spread
    a = -0.0873 + 0.0248 * b + 0.01 * p
    while True:
        u, v = uniform(dice) - 0.5, uniform(dice)
        edge = 0.5 - abs(u)
        offset = np.floor((2 * a / edge + b) * u + part + 0.5)
        if edge >= 0.07 and v * b <= 0.92 * b - 4.2:
            break
        if not 0 <= whole + offset <= n:
            continue
        mode = np.floor(part + p)
        ratio = (
            _log_poisson(whole + offset, mean, offset - part)
            + _log_poisson(n - whole - offset, n - mean, part - offset)
            - _log_poisson(whole + mode, mean, mode - part)
            - _log_poisson(n - whole - mode, n - mean, part - mode)
        )
        if math.log(v * (2.83 + 5.1 / b) * spread / (a / edge**2 + b)) <= ratio:
            break
    return add(complex(whole), complex(offset))


@kernel
def _log_table(mean: float, offset: float, row: float, column: float, size: float) -> float:
    """ln P(a table's first cell is ⌊mean⌋ + offset), up to a constant. An infinite table is Poisson."""
    whole = np.floor(mean)
    k, excess = whole + offset, offset - (mean - whole)
    result = _log_poisson(k, mean, excess)
    if size < math.inf:
        rest = size - row - column
        result += _log_poisson(row - k, row - mean, -excess)
        result += _log_poisson(column - k, column - mean, -excess)
        result += _log_poisson(rest + k, rest + mean, excess)
    return result


@kernel
def _by_ratio_of_uniforms(
    dice: Dice, mean: float, variance: float, row: float, column: float, size: float
) -> Count:
    """Stadlober's sampler, for the first cell of a two-by-two table with these margins."""
    if mean == 0:
        return 0j
    whole = np.floor(mean)
    width = 2 * math.sqrt(2 / math.e * (variance + 0.5)) + 3 - 2 * math.sqrt(3 / math.e)
    peak = max(_log_table(mean, 0.0, row, column, size), _log_table(mean, 1.0, row, column, size))
    while True:
        u = 1 - uniform(dice)
        offset = np.floor(mean - whole + 0.5 + width * (uniform(dice) - 0.5) / u)
        if whole + offset >= 0 and 2 * math.log(u) <= _log_table(mean, offset, row, column, size) - peak:
            return add(complex(whole), complex(offset))


@kernel
def _gamma(dice: Dice, shape: float) -> float:
    """Marsaglia and Tsang's sampler, for a shape of 1 or more, with no cancellation in its test."""
    d = shape - 1 / 3
    while True:
        y = normal(dice) / math.sqrt(9 * d)
        if y <= -1:
            continue
        if abs(y) < 1e-3:
            rest = -(y**4) * (1 / 4 - y * (1 / 5 - y * (1 / 6 - y / 7)))
        else:
            rest = math.log1p(y) - y * (1 - y * (1 / 2 - y / 3))
        if math.log(1 - uniform(dice)) <= 3 * d * rest:
            return d * (1 + y) ** 3 if y < -0.5 else d + d * y * (3 + y * (3 + y))
