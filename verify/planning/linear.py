"""Solve (I − γP)·d = r in floats, where P holds the row that a policy picks in each state.

It is iterated, which is quick when the chain mixes fast or drifts one way. A chain that does neither has
narrow cuts, so its sparse factors stay small.
"""

import numpy as np
from numba import njit

from verify.base.compiled import compiled
from verify.base.numbers import Array
from verify.planning.bellman import Bellman

DIRECTIONS = 30  # kept by the iteration before it restarts


def correction(problem: Bellman, policy: Array, r: Array, slack: float) -> Array:
    """A d that leaves at most about ``slack`` in each entry of r."""
    _, edges, succ, prob, _, gamma = problem
    system: tuple[Array, Array, Array, Array] = _system(edges, succ, prob, gamma, policy)
    unit = max(np.abs(r).max(), slack)
    d, converged = _iterate(*system, _downstream_first(*system[:3]), r / unit, slack / unit)
    return d * unit if converged else _factor(*system, r)


@compiled
def _system(
    edges: Array, succ: Array, prob: Array, gamma: float, policy: Array
) -> tuple[Array, Array, Array, Array]:
    """I − γP as a diagonal less sparse rows of flows between different states."""
    N, n = len(policy), 0
    for i in policy:
        n += edges[i + 1] - edges[i]
    first, to, flow, diagonal = np.zeros(N + 1, np.uint32), np.empty(n, np.uint32), np.empty(n), np.empty(N)
    n = 0
    for x in range(N):
        diagonal[x] = 1 - gamma
        for e in range(edges[policy[x]], edges[policy[x] + 1]):
            if succ[e] != x:
                to[n], flow[n] = succ[e], gamma * prob[e]
                diagonal[x] += flow[n]
                n += 1
        first[x + 1] = n
    return first, to[:n], flow[:n], diagonal


@compiled
def _downstream_first(first: Array, to: Array, flow: Array) -> Array:
    """The states, each after its likeliest successor except where that closes a cycle."""
    N = len(first) - 1
    order, path, seen, n = np.empty(N, np.uint32), np.empty(N, np.uint32), np.zeros(N, np.bool_), 0
    for root in range(N):
        x, depth = root, 0
        while not seen[x]:
            seen[x], path[depth], most = True, x, 0.0
            depth += 1
            for e in range(first[x], first[x + 1]):
                if flow[e] > most:
                    x, most = np.int64(to[e]), flow[e]  # type: ignore[assignment]
        for back in range(depth):
            order[n + back] = path[depth - 1 - back]
        n += depth
    return order


@njit(fastmath={"reassoc", "contract"})
def _dot(u: Array, v: Array) -> float:
    total = 0.0
    for x in range(len(u)):
        total += u[x] * v[x]
    return total


@njit
def _add(u: Array, times: float, v: Array) -> None:
    for x in range(len(u)):
        u[x] += times * v[x]


@compiled
def _iterate(
    first: Array, to: Array, flow: Array, diagonal: Array, order: Array, r: Array, slack: float
) -> tuple[Array, bool]:
    """Generalised conjugate residuals along Gauss–Seidel steps, for as long as they gain quickly."""
    N = len(r)
    d, steps, images = np.zeros(N), np.empty((DIRECTIONS, N)), np.empty((DIRECTIONS, N))
    norms, before = np.empty(DIRECTIONS), np.inf
    while _dot(r, r) < before / 4:
        before = _dot(r, r)
        for k in range(DIRECTIONS):
            worst = 0.0
            for x in range(N):
                worst = max(worst, abs(r[x]))
            if worst <= slack:
                return d, True
            step, image = steps[k], images[k]
            step[:] = 0
            for x in order:
                total = r[x]
                for e in range(first[x], first[x + 1]):
                    total += flow[e] * step[to[e]]
                step[x] = total / diagonal[x]
            for x in range(N):
                total = diagonal[x] * step[x]
                for e in range(first[x], first[x + 1]):
                    total -= flow[e] * step[to[e]]
                image[x] = total
            whole = _dot(image, image)
            for j in range(k):
                overlap = _dot(image, images[j]) / norms[j]
                _add(image, -overlap, images[j])
                _add(step, -overlap, steps[j])
            norms[k] = _dot(image, image)
            if norms[k] <= 1e-20 * whole:  # no new direction is left
                break
            length = _dot(r, image) / norms[k]
            _add(d, length, step)
            _add(r, -length, image)
    return d, False


def _factor(first: Array, to: Array, flow: Array, diagonal: Array, r: Array) -> Array:
    from scipy.sparse import csr_array, diags_array  # slow to import, and seldom needed
    from scipy.sparse.linalg import splu

    flows = csr_array((flow, to.astype(np.int32), first.astype(np.int32)), shape=(len(r), len(r)))
    return splu((diags_array(diagonal) - flows).tocsc()).solve(r)
