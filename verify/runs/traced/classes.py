"""Where a policy can go, how soon it can come back, and where it ends up."""

from functools import cached_property

import numpy as np

from verify.base.compiled import compiled
from verify.base.kernel import Kernel
from verify.base.numbers import Array

LOOKS = 170  # for a way back to a state: an edge takes one, and a step further takes ten


class PolicyGraph:
    """The moves between states that an (N, K) mask of pairs allows."""

    def __init__(self, P: Kernel, taken: Array) -> None:
        used = taken.take(P.pair).nonzero()[0]
        self._N, self._K = P.N, P.K
        self._first, self._succ = used.searchsorted(P.offsets[:: P.K]), P.succ[used]

    @cached_property
    def _labels(self) -> Array:
        """(N,) of each state's closed class, or −1 if it is transient."""
        work = np.zeros((7, self._N), np.int64)
        _label(self._first, self._succ, work)
        return work[0]

    def quiet_classes(self, waited: Array) -> Array | None:
        """(N,) a label for each state of a closed class with none of these pairs, and −1 for the others.

        None if there is no such class.
        """
        is_busy = np.zeros(self._N + 1, dtype=bool)
        is_busy[self._labels[waited.ravel().nonzero()[0] // self._K]] = is_busy[-1] = True
        is_busy = is_busy[self._labels]
        return None if np.count_nonzero(is_busy) == self._N else np.where(is_busy, -1, self._labels)

    def soonest_returns(self) -> Array:
        """(N,) for each state, a number of steps in fewer than which no path leads back to it."""
        work = np.zeros((3, self._N + 2), np.int64)
        _look_back(self._first, self._succ, work)
        return work[0, : self._N]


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
def _label(first: Array, succ: Array, work: Array) -> None:
    """Tarjan's search, which leaves the labels in ``work[0]``. SciPy's set-up alone would take longer."""
    N = len(first) - 1
    low, order, label, leaks = work[0], work[1], work[2], work[3]
    cursor, path, pending = work[4], work[5], work[6]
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
