"""Where a policy can go, how soon it can come back, and where it ends up."""

import numpy as np

from verify.base.arithmetic import Array
from verify.base.compiled import compiled
from verify.base.kernel import Kernel

LOOKS = 170  # for a way back to a state: an edge takes one, and a step further takes ten


def quiet_classes(P: Kernel, taken: Array, waited: Array) -> Array | None:
    """The closed classes, under an (N, K) mask of pairs, in which no pair of ``waited`` is taken.

    Returns (N,) a label for each of their states and −1 for the others, or None if there is no such class.
    """
    work = np.zeros((7, P.N), np.int64)
    return work[0] if _label(P.offsets, P.succ, taken, waited, work) else None


def soonest_returns(P: Kernel, taken: Array) -> Array:
    """(N,) for each state, a number of steps in fewer than which these pairs cannot lead back to it."""
    used = taken.take(P.pair).nonzero()[0]
    work = np.zeros((3, P.N + 2), np.int64)
    _look_back(used.searchsorted(P.offsets[:: P.K]), P.succ[used], work)
    return work[0, : P.N]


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


@compiled
def _label(offsets: Array, succ: Array, taken: Array, waited: Array, work: Array) -> bool:
    """Tarjan's search, which leaves the labels in ``work[0]``. SciPy's set-up alone would take longer."""
    N, K = taken.shape
    low, order, label, leaks = work[0], work[1], work[2], work[3]  # A class leaks if it is left or not quiet.
    cursor, path, pending = work[4], work[5], work[6]
    for x in range(N):
        order[x], label[x], cursor[x] = -1, -1, offsets[x * K]
    seen = waiting = 0
    for root in range(N):
        depth, path[0] = int(order[root] < 0), root
        while depth:
            x = path[depth - 1]
            if order[x] < 0:
                order[x] = low[x] = seen
                pending[waiting] = x
                seen, waiting = seen + 1, waiting + 1
            a = 0
            while a < K and not (taken[x, a] and cursor[x] < offsets[x * K + a + 1]):
                a += 1
            if a == K:
                depth -= 1
                while low[x] == order[x] and label[x] < 0:
                    waiting -= 1
                    label[pending[waiting]] = x
                    leaks[x] |= leaks[pending[waiting]]
                continue
            cursor[x] = max(cursor[x], offsets[x * K + a])
            y = succ[cursor[x]]
            if order[y] < 0:
                path[depth] = y
                depth += 1
                continue
            cursor[x] += 1
            leaks[x] |= waited[x, a] or label[y] >= 0
            if label[y] < 0:
                low[x] = min(low[x], low[y])
    found = False
    for x in range(N):
        low[x] = -1 if leaks[label[x]] else label[x]
        found |= low[x] >= 0
    return found


@compiled
def _look_back(first: Array, succ: Array, work: Array) -> None:
    """A short breadth-first search from each state, which leaves the depth that it reached in ``work[0]``."""
    depth, queue, seen_from = work[0], work[1], work[2]
    for x in range(len(first) - 1):
        depth[x], queue[0], done, level, found, looks = 1, x, 0, 1, 1, LOOKS
        while done < found and looks > 0 and seen_from[x] != x + 1:
            if done == level:
                depth[x], level, looks = depth[x] + 1, found, looks - 10
            y = np.uint64(queue[done])
            done, looks = done + 1, looks - (first[y + np.uint64(1)] - first[y])
            for e in range(np.uint64(first[y]), np.uint64(first[y + np.uint64(1)])):
                queue[np.uint64(found)], z = succ[e], np.uint64(succ[e])
                found += seen_from[z] != x + 1
                seen_from[z] = x + 1
