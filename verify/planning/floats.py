"""Policy iteration in floats, as Newton's method on the Bellman residual.

It stops on the residual, never on a stable policy, so tied actions cannot make it cycle. Each round
solves for a correction to V, which makes a warm start cheap and mends the last round's rounding.
"""

import math

import numpy as np
from numba import njit

from verify.base.compiled import compiled
from verify.base.numbers import Array
from verify.base.work import spend
from verify.planning.bellman import Bellman
from verify.planning.linear import correction

EPS = 2.0**-52
TINY = 2.0**-1022  # below this, rounding errors are no longer relative
HASTY_ROUNDS = 10  # these solve roughly, which is nearly always enough; later rounds are sure to converge


def optimum(problem: Bellman, guess: Array | None, tolerance: float) -> tuple[Array, Array, float]:
    """Each state's value, each row's value, and a bound on the error of the first."""
    spend(70 + len(problem.succ) / 8 + len(problem.rows) * 3)
    N = len(problem.rows) - 1
    V = np.zeros(N) if guess is None else np.array(guess, dtype=float)
    if V.shape != (N,):
        raise ValueError(f"expected a guess of shape {(N,)}, not {V.shape}")
    Q, best, residual = np.empty(len(problem.reward)), np.empty(N), np.empty(N)
    policy, noise = problem.rows[:-1].copy(), 0.0
    for done in range(1000 + 10 * len(Q)):
        worst, noise, error = _survey(*problem, V, Q, best, policy, residual, noise / 2)
        if not math.isfinite(error):
            raise FloatingPointError("the values are not finite")
        if worst <= noise or error <= tolerance:
            return best, Q, error
        if done < HASTY_ROUNDS:
            V += correction(problem, policy, residual, max(1e-3 * worst, noise / 4))
        else:
            residual[np.abs(residual) < noise / 2] = 0  # or tied classes would keep trading places
            V += correction(problem, policy, residual, max(1e-9 * worst, noise / 4))
            _sweep(*problem, V, policy, noise)
    raise FloatingPointError(f"the planner did not converge: its error may be {error:.3g}")


@njit(inline="always")
def _advantage(
    edges: Array, succ: Array, prob: Array, reward: Array, gamma: float, V: Array, x: int, i: int
) -> float:
    """Row i's value less V(x), summed over differences so that equal values cancel exactly."""
    drift = 0.0
    for e in range(edges[i], edges[i + 1]):
        drift += prob[e] * (V[np.uint64(succ[np.uint64(e)])] - V[x])
    return reward[i] - (1 - gamma) * V[x] + gamma * drift


@compiled
def _survey(
    rows: Array,
    edges: Array,
    succ: Array,
    prob: Array,
    reward: Array,
    gamma: float,
    V: Array,
    Q: Array,
    best: Array,
    policy: Array,
    residual: Array,
    margin: float,
) -> tuple[float, float, float]:
    """Fill in Q and each state's best Q; improve the policy, and fill in its residual.

    An action stays unless it is beaten by ``margin``: with γ near 1, dropping it for a self-loop that ties
    within rounding would break the cycle that the other states are just closing.

    Return the largest Bellman residual, the size below which that is noise, and a bound on best's error.
    """
    worst, low, high, widest, total = 0.0, np.inf, -np.inf, 0, 0.0
    for x in range(len(V)):
        most, greedy = -np.inf, rows[x]
        for i in range(rows[x], rows[x + 1]):
            gain = _advantage(edges, succ, prob, reward, gamma, V, x, i)
            Q[i] = V[x] + gain
            total += 0 * gain  # NaN if any is not finite
            widest = max(widest, edges[i + 1] - edges[i])
            if gain > most:
                most, greedy = gain, i
            if i == policy[x]:
                residual[x] = gain
        if most > residual[x] + margin:
            policy[x], residual[x] = greedy, most
        best[x] = V[x] + most
        worst, low, high = max(worst, abs(most)), min(low, V[x]), max(high, V[x])
    size = max(high, -low)
    noise = EPS * (4 * size + math.sqrt(widest) * (high - low)) + TINY
    # |V − V*| ≤ residual/(1−γ). A sum of n terms is off by at most n·EPS·size, and a row that misses 1
    # by its own rounding moves the residual by less than as much again.
    rounding = 2 * (widest + 8) * EPS * (size + worst)
    return worst, noise, total + (worst + rounding) / (1 - gamma)


@compiled
def _sweep(
    rows: Array,
    edges: Array,
    succ: Array,
    prob: Array,
    reward: Array,
    gamma: float,
    V: Array,
    policy: Array,
    noise: float,
) -> None:
    """Back up in place, up the states and down again: a gain then crosses a long corridor at once."""
    N = len(V)
    for turn in range(2 * N):
        x = min(turn, 2 * N - 1 - turn)
        for i in range(rows[x], rows[x + 1]):
            gain = _advantage(edges, succ, prob, reward, gamma, V, x, i)
            if gain > noise:
                leave = 0.0
                for e in range(edges[i], edges[i + 1]):
                    leave += prob[e] * (succ[e] != x)
                V[x] += gain / (1 - gamma + gamma * leave)
                policy[x] = i


@compiled
def mix(
    offsets: Array, succ: Array, prob: Array, R: Array, policy: Array, stop: Array
) -> tuple[Array, Array, Array, Array]:
    """The edges, successors, probabilities and rewards of a policy's chain, with a sink as state N.

    R holds one or two (N, K) tables. The rewards have a column for the first and one for the last.
    """
    N, K = policy.shape
    edges, reward = np.zeros(N + 2, np.int64), np.zeros((N + 1, 2), R.dtype)
    to, weight = np.empty(len(succ) + 1, np.int64), np.empty(len(succ) + 1, prob.dtype)
    n = 0
    for x in range(N):
        for a in range(K):
            if policy[x, a] == 0:
                continue
            reward[x, 0] += policy[x, a] * R[0, x, a]
            reward[x, 1] += policy[x, a] * R[-1, x, a]
            if stop[x, a]:
                to[n], weight[n] = N, policy[x, a]
                n += 1
                continue
            for e in range(offsets[x * K + a], offsets[x * K + a + 1]):
                to[n], weight[n] = succ[e], policy[x, a] * prob[e]
                n += 1
        if n == edges[x]:
            raise ValueError("the policy takes no action in some state")
        edges[x + 1] = n
    to[n], weight[n], edges[N + 1] = N, 1, n + 1
    return edges, to[: n + 1], weight[: n + 1], reward
