"""Where a policy can go, and where it ends up."""

import numpy as np

from verify.base.arithmetic import Array
from verify.base.compiled import compiled
from verify.base.kernel import Kernel


def closed_classes(P: Kernel, taken: Array) -> Array:
    """(N,) a label for each state's closed class under an (N, K) mask of pairs, or −1 if it is transient."""
    return _closed(P.offsets[:: P.K].copy(), P.succ, taken.ravel()[P.pair])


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
def _closed(first: Array, succ: Array, used: Array) -> Array:
    """Tarjan's search. It runs at every change of policy, where SciPy's set-up would cost more than it."""
    N = len(first) - 1
    order, low, label, cursor = np.full(N, -1), np.zeros(N, np.int64), np.full(N, -1), first[:-1].copy()
    path, pending, leaks = np.empty(N, np.int64), np.empty(N, np.int64), np.zeros(N, np.bool_)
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
            elif used[e] and order[succ[e]] < 0:
                path[depth] = succ[e]
                depth += 1
            else:
                cursor[x] += 1
                if used[e] and label[succ[e]] < 0:
                    low[x] = min(low[x], low[succ[e]])
                elif used[e]:
                    leaks[x] = True
    for x in range(N):
        if leaks[label[x]]:
            low[x] = -1
        else:
            low[x] = label[x]
    return low
