"""Policy iteration in floats, as Newton's method on the Bellman residual.

It stops on the residual, never on a stable policy, so tied actions cannot make it cycle. Each round
solves for a correction to V, which makes a warm start cheap and mends the last round's rounding.
"""

import math

import numpy as np
from numba import njit

from verify.base.compiled import lean, quick
from verify.base.numbers import Array
from verify.base.work import spend
from verify.planning.bellman import Bellman
from verify.planning.linear import correction

EPS = 2.0**-52
TINY = 2.0**-1022  # below this, rounding errors are no longer relative
SMALL = 100  # states, up to which each round's system is eliminated
HASTY_ROUNDS = 10  # these solve roughly, which is nearly always enough; later rounds are sure to converge


def optimum(problem: Bellman, guess: Array | None, tolerance: float) -> tuple[Array, Array, float]:
    """Each state's value, each row's value, and a bound on the error of the first."""
    spend(70 + len(problem.succ) / 8 + len(problem.rows) * 3)
    N, tolerance = len(problem.rows) - 1, float(tolerance)
    V = np.zeros(N) if guess is None else np.array(guess, dtype=float)
    if V.shape != (N,):
        raise ValueError(f"expected a guess of shape {(N,)}, not {V.shape}")
    Q, best, residual = np.empty(len(problem.reward)), np.empty(N), np.empty(N)
    policy, noise, done = problem.rows[:-1].copy(), 0.0, 0
    while done < 1000 + 10 * len(Q):
        done, worst, noise, error = _improve(*problem, V, Q, best, policy, residual, noise, tolerance, done)
        if not math.isfinite(error):
            raise FloatingPointError("the values are not finite")
        if worst <= noise or error <= tolerance:
            return best, Q, error
        if done < HASTY_ROUNDS:
            V += correction(problem, policy, residual, max(1e-3 * worst, noise / 4))
        else:
            residual[np.abs(residual) < noise / 2] = 0  # or tied classes would keep trading places
            if N <= SMALL:
                _eliminate(problem.edges, problem.succ, problem.prob, problem.gamma, policy, residual, V)
            else:
                V += correction(problem, policy, residual, max(1e-9 * worst, noise / 4))
            _sweep(*problem, V, policy, noise)
        done += 1
    raise FloatingPointError(f"the planner did not converge: its error may be {error:.3g}")


@quick
def _improve(
    rows: Array, edges: Array, succ: Array, prob: Array, reward: Array, gamma: float, V: Array, Q: Array,
    best: Array, policy: Array, residual: Array, noise: float, tolerance: float, done: int,
) -> tuple[int, float, float, float]:  # fmt: skip
    """Make all the hasty rounds of a small problem. Return the rounds done, and then the last survey."""
    while True:
        worst, noise, error = _survey(
            rows, edges, succ, prob, reward, gamma, V, Q, best, policy, residual, noise / 2
        )
        if len(V) > SMALL or done >= HASTY_ROUNDS or worst <= noise or not tolerance < error < np.inf:
            return done, worst, noise, error
        _eliminate(edges, succ, prob, gamma, policy, residual, V)
        done += 1


@quick
def _eliminate(
    edges: Array, succ: Array, prob: Array, gamma: float, policy: Array, r: Array, V: Array
) -> None:
    """Add the correction to V, by Gaussian elimination. Each pivot is a sum, so that none loses digits."""
    N = len(r)
    flow, d, pivot = np.zeros((N, N + 1)), r.copy(), np.empty(N)  # column N is the discount's outflow
    for x in range(N):
        flow[x, N] = 1 - gamma
        for e in range(edges[policy[x]], edges[policy[x] + 1]):
            flow[x, succ[e]] += gamma * prob[e]
    for k in range(N):
        out = flow[k, k + 1 :]
        pivot[k] = out.sum()
        for x in range(k + 1, N):
            if flow[x, k] != 0:
                share, into = flow[x, k] / pivot[k], flow[x, k + 1 :]
                d[x] += share * d[k]
                for y in range(len(out)):
                    into[y] += share * out[y]
    for k in range(N - 1, -1, -1):
        for y in range(k + 1, N):
            d[k] += flow[k, y] * d[y]
        d[k] /= pivot[k]
        V[k] += d[k]


@njit(inline="always")
def _advantage(
    edges: Array, succ: Array, prob: Array, reward: Array, gamma: float, V: Array, x: int, i: int
) -> float:
    """Row i's value less V(x), summed over differences so that equal values cancel exactly."""
    drift = 0.0
    for e in range(edges[i], edges[i + 1]):
        drift += prob[e] * (V[np.uint64(succ[np.uint64(e)])] - V[x])
    return reward[i] - (1 - gamma) * V[x] + gamma * drift


@njit(no_cfunc_wrapper=True)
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


@quick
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


@lean
def mix(
    offsets: Array, succ: Array, prob: Array, R: Array, policy: Array, stop: Array,
    edges: Array, to: Array, weight: Array, reward: Array,
) -> int:  # fmt: skip
    """Fill in the last four with a policy's chain, which has a sink as state N. Return its number of edges.

    R holds one or two (N, K) tables. The rewards have a column for the first and one for the last.
    """
    N, K = policy.shape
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
    return n + 1
