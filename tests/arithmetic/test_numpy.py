"""NumPy on checked numbers gives what NumPy's floats give, and takes nothing on trust."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from numpy import linalg

from verify import Kernel
from verify.arithmetic.arithmetics import CHECKED
from verify.arithmetic.judgement import Judgement
from verify.arithmetic.numbers import Ball, ends, middle
from verify.planning import backward, evaluate, solve, truncated

MATRIX = np.array([[0.5, -1.25, 2], [0.75, 3, -0.5], [-2, 0.25, 1.5]])


def filled(A):
    B, n = np.empty((3, 3)), np.zeros(3, dtype=int)
    row = B[0]
    B[:] = A
    row /= 3
    n[1] += 2
    np.fill_diagonal(B, 0.1)
    np.add.at(B, (n, n), 1 / 7)
    return B


USES = [
    filled,
    lambda A: A[np.arange(3), A.argmax(axis=1)] / np.arange(1, 4),
    lambda A: [
        A.mean(),
        A.var(ddof=1),
        A.std(),
        np.median(A),
        (A > 0).mean(),
        np.average(A[0], weights=[1, 2, 3]),
    ],
    lambda A: [A.trace(), A[0, 0].item(), A.astype(float).sum(), A.astype(int).sum(), np.ptp(A), A[0] @ A[1]],
    lambda A: (
        np.einsum("ij,j->i", A, A[0]) + np.dot(A, A[1]) + np.diag(A) + np.cumprod(A[2]) + np.cross(*A[:2])
    ),
    lambda A: (
        np.clip(A, -1, 1) + np.sign(A) + np.round(A / 7, 2) + A.round() + A // 0.3 + A % 0.3 + np.triu(A)
    ),
    lambda A: (
        np.divide(1, A, out=np.zeros_like(A), where=A > 0) + np.nan_to_num(np.sqrt(A)) + np.isnan(np.log(A))
    ),
    lambda A: np.kron(A, np.eye(2)) + np.ones((6, 6)) / 3 + np.identity(6) + np.tri(6),
    lambda A: np.concatenate(
        [np.arange(0, 1, 0.3), np.linspace(0, 1, 4), np.logspace(-2, 1, 3), np.geomspace(1, 5, 3)]
    ),
    lambda A: np.maximum.accumulate(A[0]) + np.add.reduce(A) + np.subtract.outer(A[0], A[1]).max(axis=0),
    lambda A: np.cov(A) + np.isclose(A, 0.5) + np.allclose(A, A) + np.where(A > 0, 1, np.inf),
    lambda A: [
        *np.diff(A[0]),
        *np.convolve(A[0], A[1]),
        np.polyval(A[0], 0.3),
        np.trapezoid(A[0]),
        *np.unique(A),
    ],
    lambda A: (
        np.vectorize(math.erf)(A)
        + np.fromiter(map(math.exp, A[0]), float)
        + np.fromfunction(lambda i: i / 3, (3,))
    ),
    lambda A: (
        linalg.solve(A, A[0]) + linalg.inv(A) + linalg.matrix_power(A, -2) + linalg.multi_dot([A, A, A.T])
    ),
    lambda A: [
        linalg.det(A),
        *linalg.slogdet(A),
        linalg.cond(A),
        linalg.cond(A, 1),
        linalg.matrix_rank(A[[0, 1, 0]]),
    ],
    lambda A: [linalg.norm(A, p) for p in (None, "fro", "nuc", 1, 2, np.inf, -1, -2)],
    lambda A: [linalg.norm(A[0], p) for p in (None, 0, 1, 2, 3, np.inf)] + [*linalg.norm(A, axis=1)],
    lambda A: linalg.eigvalsh(A + A.T) + linalg.svd(A, compute_uv=False) + linalg.cholesky(A @ A.T),
    lambda A: [
        np.sort(abs(linalg.eigvals(A))),
        np.sort(linalg.eigvals(A).real),
        np.sort(linalg.eigvals(A + A.T)),
    ],
    lambda A: linalg.pinv(A[:2]).T + linalg.pinv(A[[0, 1, 0]])[:2],
]


@pytest.mark.parametrize("is_rational", [True, False])
@pytest.mark.parametrize("use", USES)
def test_it_agrees_with_floats(use, is_rational):
    def scaled():
        return use(MATRIX * (1.0 if is_rational else math.sqrt(1.1)))

    with np.errstate(all="ignore"):
        expected = scaled()
        with CHECKED.following(scaled) as judgement:
            found = np.array(scaled(), dtype=object)
    assert not judgement.trusted and not any(type(x) is float and math.isfinite(x) for x in found.flat)
    assert np.allclose(found.astype(float), np.array(expected, dtype=float), rtol=1e-11)


@pytest.mark.parametrize(
    "use",
    [
        lambda A: linalg.eigh(A + A.T)[0],
        lambda A: np.interp([0.3], [0, 1], A[0, :2]),
        lambda A: linalg.qr(A).R,
    ],
)
def test_what_needs_floats_is_trusted(use):
    def called():
        return np.array(use(MATRIX))

    with CHECKED.following(called) as judgement:
        found = called()
    assert np.allclose(found.astype(float), called()) and "numpy" in next(iter(judgement.trusted))


def test_whole_numbers_do_not_wrap():
    def large():
        n = np.arange(10**6, 10**6 + 3)
        power = linalg.matrix_power(np.array([[1, 1], [1, 0]]), 100)
        return [(n**4)[0], np.prod([*n, *n]), (n**3) @ n, power[0, 1], n[0] ** -1, np.cumprod(n * n)[1]]

    with CHECKED.following(large):
        found = large()
    n = range(10**6, 10**6 + 3)
    assert found[:3] == [10**24, math.prod(n) ** 2, sum(k**4 for k in n)]
    assert found[3:] == [354224848179261915075, Fraction(1, 10**6), (n[0] * n[1]) ** 2]


@pytest.mark.parametrize("seed", range(5))
def test_eigenvalues_hold_mpmath_s_even_when_they_are_repeated(seed):
    squares = np.random.default_rng(seed).integers(1, 50, (5, 1 + seed)).tolist()

    def values():
        X = np.sqrt(squares)
        return linalg.eigvalsh(X @ X.T + np.eye(5))

    with CHECKED.following(values):
        found = values()
    with mpmath.workprec(1000):
        X = mpmath.matrix(squares).apply(mpmath.sqrt)
        for ball, truth in zip(found, mpmath.eigsy(X * X.T + mpmath.eye(5), eigvals_only=True), strict=True):
            low, high = (mpmath.mpf(end.numerator) / end.denominator for end in ends(ball))
            assert low <= truth <= high < low + 1e-70


def test_the_planners_carry_a_radius():
    """State 0 may stay for √2, or leave for a state that pays 2. At γ = 1/√3 it leaves."""

    def values():
        P, gamma = Kernel.from_rows(2, [{0: 1}, {1: 1}, {1: 1}, {1: 1}]), 3**-0.5
        R, stays = np.array([[2**0.5, 1], [2, 2]]), np.array([[1, 0], [1, 0]])
        found = [solve(P, R, gamma).V, evaluate(P, R, gamma, stays), truncated(P, R, gamma, stays, 3)]
        found.append(backward([P] * 2, np.array([R, R])).V[0])
        truths = [1 + 2 * gamma / (1 - gamma), 2**0.5 / (1 - gamma), 2**0.5 * (4 / 3 + gamma), 3]
        return [V[0] for V in found], truths

    with CHECKED.following(values, judgement=Judgement(64)):
        rough, _ = values()
    with CHECKED.following(values):
        _, truths = values()
    for ball, truth in zip(rough, truths, strict=True):
        low, high = ends(ball)
        assert low <= middle(truth) <= high < low + 1e-15
    assert isinstance(rough[0], Ball)
