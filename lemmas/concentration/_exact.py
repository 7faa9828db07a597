"""Exact laws and tails."""

from math import comb

import numpy as np

from verify import Array, Case, Number

RADIUS = "the least radius that would do"


def least_radius(deviations: Array, chances: Array, delta: Number) -> Number:
    """The least r with P(deviation > r) ≤ δ. So a radius fails too often exactly when it is below this."""
    order = np.argsort(-deviations, kind="stable")
    return deviations[order[(np.cumsum(chances[order]) > delta).argmax()]]


def bounded_variable(case: Case) -> tuple[Array, Array]:
    """The values and the law of any variable on 2 to 4 evenly spaced points from 0 to 1."""
    points = case.integer(2, 4)
    p = case.simplex(points)
    return np.linspace(0, 1, points), p


def law_of_mean(p: Array, n: int) -> tuple[Array, Array]:
    """The values and the law of the mean of n draws of such a variable."""
    law = p
    for bit in f"{n:b}"[1:]:
        law = np.convolve(law, law)
        law = np.convolve(law, p) if bit == "1" else law
    return np.linspace(0, 1, len(law)), law


def law_of_counts(p: Array, n: int) -> tuple[Array, Array]:
    """Every vector of counts that n draws from p can give, one to a row, and the chance of each."""
    rest = np.indices([n + 1] * (len(p) - 1)).reshape(len(p) - 1, -1).T
    rest = rest[rest.sum(axis=1) <= n]
    counts = np.column_stack([rest, n - rest.sum(axis=1)])
    ways = np.frompyfunc(comb, 2, 1)(counts.cumsum(axis=1), counts).astype(float)
    return counts, (ways * p**counts).prod(axis=1)
