"""The planning questions. P is a kernel, R is (N, K), and a policy is (N, K) probabilities."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verify.base.arithmetic import Array, Number, is_exact, rational, rationals
from verify.base.kernel import Kernel
from verify.base.work import charges_itself, spend
from verify.planning import exact, floats, horizon
from verify.planning.problem import Problem


@dataclass(frozen=True, eq=False)
class Solution:
    V: Array  # (N,) the largest entry in each row of Q
    Q: Array  # (N, K)
    error: Number  # at least max|V − V*|, rounding included, and max|Q − Q*| if R ≥ 0; 0 in fractions


@charges_itself
def solve(
    P: Kernel, R: Array, gamma: Number, guess: Array | None = None, *, tolerance: float = 0.0
) -> Solution:
    """The optimal values, within ``tolerance`` or as near as rounding allows. ``guess`` is a warm start."""
    R, gamma = _in_arithmetic_of(P, R, gamma)
    problem = Problem(np.arange(0, R.size + 1, P.K), P.offsets, P.succ, P.prob, R.ravel(), gamma)
    V, Q, error = _optimum(problem, guess, tolerance)
    return Solution(V, Q.reshape(-1, P.K), error)


@charges_itself
def evaluate(P: Kernel, R: Array, gamma: Number, policy: Array, *, stop: Array | None = None) -> Array:
    """(N,) a policy's values. A pair in the (N, K) mask ``stop`` is worth its reward alone."""
    edges, succ, prob, reward, gamma = _chain(P, R[None], gamma, policy, stop)
    return _optimum(Problem(np.arange(len(edges)), edges, succ, prob, reward[:, 0].copy(), gamma))[0][:-1]


def truncated(
    P: Kernel,
    R: Array,
    gamma: Number,
    policy: Array,
    H: int,
    final: Array | None = None,
    *,
    stop: Array | None = None,
) -> Array:
    """(N,) a policy's values over H steps, after which ``final`` is paid. γ may be 1."""
    return truncated_each(P, R[None], gamma, policy, H, final, stop)[0]


@charges_itself
def truncated_each(
    P: Kernel, R: Array, gamma: Number, policy: Array, H: int, final: Array | None, stop: Array | None
) -> Array:
    """``truncated`` for one or two tables of rewards at one cost. ``final`` may have a row for each."""
    edges, succ, prob, reward, gamma = _chain(P, R, gamma, policy, stop)
    V = np.zeros((P.N + 1, 2), dtype=prob.dtype)
    if final is not None:
        V.T[:, :-1] = final
    if not is_exact(prob):
        horizon.backups(edges, succ, prob, reward, gamma, V, H)
        return V.T[: len(R), :-1].copy()
    chains = [
        Problem(np.arange(len(edges)), edges, succ, prob, column, gamma) for column in reward.T[: len(R)]
    ]
    return np.array([exact.backups(chain, rationals(V[:, i]), H)[:-1] for i, chain in enumerate(chains)])


def path_bound(P: Kernel, R: Array, gamma: Number) -> Number:
    """The largest discounted sum of R along any possible path: the optimum of one who picks successors."""
    R, gamma = _in_arithmetic_of(P, R, gamma)
    possible = np.flatnonzero(P.prob > 0)
    rows = np.searchsorted(possible, P.offsets[:: P.K])
    sure = np.ones(len(possible), dtype=P.prob.dtype)
    reward = R.ravel()[P.pair[possible]]
    V, _, _ = _optimum(Problem(rows, np.arange(len(sure) + 1), P.succ[possible], sure, reward, gamma))
    return max(V.tolist())


def _in_arithmetic_of(P: Kernel, R: Array, gamma: Number, axes: int = 0) -> tuple[Array, Number]:
    """R may have some ``axes`` before the pairs'."""
    if R.shape[axes:] != (P.N, P.K):
        raise ValueError(f"expected shape {(P.N, P.K)}, not {R.shape[axes:]}")
    if is_exact(P.prob):
        return rationals(R), rational(gamma)
    return np.ascontiguousarray(R, dtype=float), float(gamma)


def _chain(
    P: Kernel, R: Array, gamma: Number, policy: Array, stop: Array | None
) -> tuple[Array, Array, Array, Array, Number]:
    """What ``floats.mix`` gives, and γ. The stopped pairs lead to the last state, which is worth 0."""
    R, gamma = _in_arithmetic_of(P, R, gamma, axes=1)
    policy, _ = _in_arithmetic_of(P, policy, gamma)
    stop = np.zeros(policy.shape, dtype=bool) if stop is None else np.ascontiguousarray(stop, dtype=bool)
    if stop.shape != policy.shape:
        raise ValueError(f"expected shape {policy.shape}, not {stop.shape}")
    mix = floats.mix.__wrapped__ if is_exact(P.prob) else floats.mix  # Uncompiled, it keeps fractions.
    return *mix(P.offsets, P.succ, P.prob, R, policy, stop), gamma


def _optimum(
    problem: Problem, guess: Array | None = None, tolerance: float = 0.0
) -> tuple[Array, Array, Number]:
    """Each state's value, each row's value, and a bound on the error of the first."""
    if not 0 <= problem.gamma < 1:
        raise ValueError(f"γ must lie in [0, 1), not {problem.gamma}")
    if is_exact(problem.prob):
        return *exact.optimum(problem, guess), Fraction(0)
    spend(70 + len(problem.succ) / 8 + len(problem.rows) * 3)
    return floats.optimum(problem, guess, tolerance)
