"""The planning questions.

P is a kernel or an (N, K, N) array, and R is (N, K). A policy is (N, K) probabilities, or (N,) actions.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from verify.arithmetic.arithmetics import CHECKED, FLOATS, Arithmetic, arithmetic_of, in_use
from verify.base.compiled import suited
from verify.base.kernel import Kernel
from verify.base.numbers import Array, Number
from verify.base.work import charges_itself
from verify.planning import checked, floats, horizon
from verify.planning.bellman import Bellman


@dataclass(frozen=True, eq=False)
class Solution:
    V: Array  # (N,) the largest entry in each row of Q
    Q: Array  # (N, K)
    error: Number  # at least max|V − V*|, rounding included, and max|Q − Q*| if R ≥ 0; 0 in checked numbers


class Planner(NamedTuple):
    """How one arithmetic answers them."""

    optimum: Callable[[Bellman, Array | None, float], tuple[Array, Array, Number]]
    backups: Callable[..., None]


PLANNERS = {
    FLOATS: Planner(floats.optimum, horizon.backups),
    CHECKED: Planner(checked.optimum, checked.backups),
}


@charges_itself
def solve(
    P: Kernel | Array, R: Array, gamma: Number, guess: Array | None = None, *, tolerance: float = 0.0
) -> Solution:
    """The optimal values, within ``tolerance`` or as near as rounding allows. ``guess`` is a warm start."""
    P, arithmetic = with_arithmetic(P)
    R, gamma = _by_pair(P, R, arithmetic), arithmetic.number(gamma)
    problem = Bellman(np.arange(0, R.size + 1, P.K), P.offsets, P.succ, P.prob, R.ravel(), gamma)
    V, Q, error = _optimum(problem, guess, tolerance)
    return Solution(V, Q.reshape(-1, P.K), error)


@charges_itself
def evaluate(
    P: Kernel | Array, R: Array, gamma: Number, policy: Array, *, stop: Array | None = None
) -> Array:
    """(N,) a policy's values. A pair in the (N, K) mask ``stop`` is worth its reward alone."""
    edges, succ, prob, reward, gamma = _chain(P, np.asarray(R)[None], gamma, policy, stop)
    return _optimum(Bellman(np.arange(len(edges)), edges, succ, prob, reward[:, 0].copy(), gamma))[0][:-1]


def truncated(
    P: Kernel | Array,
    R: Array,
    gamma: Number,
    policy: Array,
    H: int,
    final: Array | None = None,
    *,
    stop: Array | None = None,
) -> Array:
    """(N,) a policy's values over H steps, after which ``final`` is paid. γ may be 1."""
    return truncated_each(P, np.asarray(R)[None], gamma, policy, H, final, stop)[0].copy()


@charges_itself
def truncated_each(
    P: Kernel | Array, R: Array, gamma: Number, policy: Array, H: int, final: Array | None, stop: Array | None
) -> Array:
    """``truncated`` for one or two tables of rewards at one cost. ``final`` may have two rows.

    The result has two rows, for the first table and for the last.
    """
    edges, succ, prob, reward, gamma = _chain(P, R, gamma, policy, stop)
    V = np.zeros(reward.shape, prob.dtype)
    by_table = V[:-1].T
    if final is not None:
        by_table[...] = final
    PLANNERS[arithmetic_of(prob)].backups(edges, succ, prob, reward, gamma, V, H)
    return by_table


def path_bound(P: Kernel, R: Array, gamma: Number) -> Number:
    """The largest discounted sum of R along any possible path: the optimum of one who picks successors."""
    P, arithmetic = with_arithmetic(P)
    R, gamma = _by_pair(P, R, arithmetic), arithmetic.number(gamma)
    possible = np.flatnonzero(P.prob > 0)
    rows = np.searchsorted(possible, P.offsets[:: P.K])
    sure = np.ones(len(possible), dtype=P.prob.dtype)
    reward = R.ravel()[P.pair[possible]]
    V, _, _ = _optimum(Bellman(rows, np.arange(len(sure) + 1), P.succ[possible], sure, reward, gamma))
    return max(V.tolist())


def with_arithmetic(P: Kernel | Array) -> tuple[Kernel, Arithmetic]:
    """It is the kernel's own, but while a case is judged even a kernel of floats is made a checked one."""
    if not isinstance(P, Kernel):
        P = Kernel.from_dense(arithmetic_of(P := np.asarray(P)).array(P))
    if in_use() is CHECKED:
        P = replace(P, prob=CHECKED.array(P.prob))
    return P, arithmetic_of(P.prob)


def as_probabilities(policy: Any, shape: tuple[int, ...]) -> Array:
    """A policy of this shape, whose last axis is the actions. It may be given as whole-number actions."""
    policy, K = np.asarray(policy), shape[-1]
    if policy.shape == shape[:-1] and (chosen := policy[..., None] == np.arange(K)).any(axis=-1).all():
        return chosen.astype(int)
    if policy.shape != shape:
        raise ValueError(
            f"a policy is probabilities of shape {shape}, or actions from 0 to {K - 1} of shape "
            f"{shape[:-1]}. This has shape {policy.shape}"
        )
    return policy


def _by_pair(P: Kernel, table: Array, arithmetic: Arithmetic, axes: int = 0) -> Array:
    """The table may have some ``axes`` before the pairs'."""
    if (table := arithmetic.array(table)).shape[axes:] != (P.N, P.K):
        raise ValueError(f"expected shape {(P.N, P.K)}, not {table.shape[axes:]}")
    return table


def _chain(
    P: Kernel | Array, R: Array, gamma: Number, policy: Array, stop: Array | None
) -> tuple[Array, Array, Array, Array, Number]:
    """The edges, successors, probabilities and rewards of a policy's chain, and γ.

    The stopped pairs lead to the last state, which is worth 0.
    """
    P, arithmetic = with_arithmetic(P)
    R, policy = _by_pair(P, R, arithmetic, axes=1), arithmetic.array(as_probabilities(policy, (P.N, P.K)))
    stop = np.zeros(policy.shape, dtype=bool) if stop is None else np.ascontiguousarray(stop, dtype=bool)
    if stop.shape != policy.shape:
        raise ValueError(f"expected shape {policy.shape}, not {stop.shape}")
    edges, reward = np.zeros(P.N + 2, np.int64), np.zeros((P.N + 1, 2), R.dtype)
    succ, prob = np.empty(len(P.succ) + 1, np.int64), np.empty(len(P.succ) + 1, P.prob.dtype)
    n = suited(floats.mix, prob)(P.offsets, P.succ, P.prob, R, policy, stop, edges, succ, prob, reward)
    return edges, succ[:n], prob[:n], reward, arithmetic.number(gamma)


def _optimum(
    problem: Bellman, guess: Array | None = None, tolerance: float = 0.0
) -> tuple[Array, Array, Number]:
    """Each state's value, each row's value, and a bound on the error of the first."""
    if not 0 <= problem.gamma < 1:
        raise ValueError(f"γ must lie in [0, 1), not {problem.gamma}")
    return PLANNERS[arithmetic_of(problem.prob)].optimum(problem, guess, tolerance)
