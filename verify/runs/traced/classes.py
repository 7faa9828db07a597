"""Where a policy can go, how soon it can come back, and where it ends up."""

import numpy as np
from numba import njit

from verify.base.compiled import quick
from verify.base.kernel import Kernel
from verify.base.numbers import Array

LOOKS = 170  # for a way back to a state: an edge takes one, and a step further takes ten


class PolicyGraph:
    """The moves between states that an (N, K) mask of pairs allows."""

    def __init__(self, P: Kernel, taken: Array, looks_back: bool = True) -> None:
        self.labels = np.empty(P.N, np.int64)  # of each state's closed class, or −1 if it is transient
        self.soonest_returns = np.empty(P.N, np.int64)  # No path leads back to a state in fewer steps.
        _study(P.offsets, P.succ, taken, LOOKS * looks_back, self.labels, self.soonest_returns)


def reachable(P: Kernel, start: int) -> Array:
    """(N,) a mask of the states that some policy can reach."""
    seen, todo = np.zeros(P.N, dtype=bool), [start]
    seen[start] = True
    while todo:
        x = todo.pop()
        succ = P.succ[P.offsets[x * P.K] : P.offsets[(x + 1) * P.K]]
        new = np.unique(succ[~seen[succ]])
        seen[new] = True
        todo += new.tolist()
    return seen


@quick
def _study(offsets: Array, succ: Array, taken: Array, looks: int, labels: Array, returns: Array) -> None:
    N, K = taken.shape
    first, to, n = np.zeros(N + 1, np.int64), np.zeros(len(succ), np.int64), 0
    for x in range(N):
        for a in range(K):
            for e in range(offsets[x * K + a], offsets[x * K + a + taken[x, a]]):
                to[n], n = succ[e], n + 1
        first[x + 1] = n
    _label(first, to, labels)
    _look_back(first, to, looks, returns)


@njit(no_cfunc_wrapper=True)
def _label(first: Array, succ: Array, low: Array) -> None:
    """Tarjan's search, which leaves the labels in ``low``. SciPy's set-up alone would take longer."""
    N = len(first) - 1
    order, label, leaks = np.zeros(N, np.int64), np.zeros(N, np.int64), np.zeros(N, np.int64)
    cursor, path, pending = np.zeros(N, np.int64), np.zeros(N, np.int64), np.zeros(N, np.int64)
    for x in range(N):
        order[x], label[x], cursor[x] = -1, -1, first[x]
    seen = waiting = 0
    for root in range(N):
        depth, path[0] = int(order[root] < 0), root
        while depth:
            x = path[depth - 1]
            if order[x] < 0:
                order[x] = low[x] = seen
                pending[waiting] = x
                seen, waiting = seen + 1, waiting + 1
            e = cursor[x]
            if e == first[x + 1]:
                depth -= 1
                while low[x] == order[x] and label[x] < 0:
                    waiting -= 1
                    label[pending[waiting]] = x
                    leaks[x] |= leaks[pending[waiting]]
            elif order[succ[e]] < 0:
                path[depth] = succ[e]
                depth += 1
            else:
                cursor[x] += 1
                if label[succ[e]] < 0:
                    low[x] = min(low[x], low[succ[e]])
                else:
                    leaks[x] = 1
    for x in range(N):
        low[x] = -1 if leaks[label[x]] else label[x]


@njit(no_cfunc_wrapper=True)
def _look_back(first: Array, succ: Array, most_looks: int, depth: Array) -> None:
    """A short breadth-first search from each state, which leaves the depth that it reached."""
    queue, seen_from = np.zeros(len(first) + 1, np.int64), np.zeros(len(first), np.int64)
    for x in range(len(first) - 1):
        depth[x], queue[0], done, level, found, looks = 1, x, 0, 1, 1, most_looks
        while done < found and looks > 0 and seen_from[x] != x + 1:
            if done == level:
                depth[x], level, looks = depth[x] + 1, found, looks - 10
            y = np.uint64(queue[done])
            done, looks = done + 1, looks - (first[y + np.uint64(1)] - first[y])
            for e in range(np.uint64(first[y]), np.uint64(first[y + np.uint64(1)])):
                queue[np.uint64(found)], z = succ[e], np.uint64(succ[e])
                found += seen_from[z] != x + 1
                seen_from[z] = x + 1
