"""Where the next walk of a run must stop."""

from verify.base.compiled import lean
from verify.base.numbers import Array


@lean
def set_limits(
    labels: Array, returns: Array, taken: Array, wait: Array, filled: Array, watched: Array,
    m: int, margin: int, batches: int, limits: Array, halt: Array, near: Array, scratch: Array,
) -> int:  # fmt: skip
    """Fill in an order's ``limits`` and ``halt``, and list the ``near`` pairs. Returns how many those are.

    ``labels`` and ``returns`` are a ``PolicyGraph``'s. A pair that the agent waits for stops the walk so
    many visits early as take ``margin`` steps or more. From then on it is near.

    A watched pair may fill so many ``batches``. But the walk must not pass the step at which the run settles.
    So in each closed class that the agent is done with, one watched pair stops it at its first full batch. A
    class with none is settled, and halts the walk.

    Uncompiled, it takes counts of any size. That is what each ``int`` is for.
    """
    N, K = wait.shape
    is_awaited, stopper = scratch[0], scratch[1]  # (N + 1,) by class, and last for no class
    for label in range(N + 1):
        is_awaited[label], stopper[label] = label == N, -1
    for x in range(N):
        for a in range(K):
            if taken[x, a] and wait[x, a] > 0:
                is_awaited[labels[x]] = True
            if taken[x, a] and watched[x, a]:
                stopper[labels[x]] = x * K + a
    found = 0
    for x in range(N):
        is_done, reserve = not is_awaited[labels[x]], -(-margin // int(returns[x]))
        halt[x] = is_done and stopper[labels[x]] < 0
        for a in range(K):
            limit = int(wait[x, a])
            if limit > margin:
                limit -= reserve
            elif limit and taken[x, a]:
                near[found], found = x * K + a, found + 1
            if watched[x, a]:
                room = (1 if is_done and stopper[labels[x]] == x * K + a else batches) * m - int(filled[x, a])
                limit = min(limit, room) if limit else room
            limits[x, a] = limit
    return found
