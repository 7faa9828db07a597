"""A chain's values over H steps, in floats, for two columns of rewards at once."""

from operator import index

import numpy as np
from numba import njit

from verify.base.compiled import quick
from verify.base.numbers import Array
from verify.base.work import spend

CHUNK = 10**8  # edges backed up between two returns to Python, where Ctrl-C is heard
DENSE = 200  # the most states of a chain whose powers may fill up


def backups(edges: Array, succ: Array, prob: Array, reward: Array, gamma: float, V: Array, H: int) -> None:
    """Make H backups in V. Where that is quicker, the chain is squared to take many steps at once."""
    n, H = len(V), index(H)
    width = 1 if len(succ) == n else n  # of a row, in any power of the chain
    stepping, squaring = H * (len(succ) + 2 * n), H.bit_length() * n * (width**2 + 8)
    if squaring < stepping and width <= DENSE and H < 2**63:
        spend(30 + squaring / 1500)
        _backups(edges, succ, prob, reward, gamma, V, H, n * width)
        return
    spend(30 + stepping / 1500)
    chunk = max(1, CHUNK // len(succ))
    for done in range(0, H, chunk):
        if _backups(edges, succ, prob, reward, gamma, V, min(chunk, H - done), 0):
            return


@quick
def _backups(
    edges: Array, succ: Array, prob: Array, reward: Array, gamma: float, V: Array, H: int, room: int
) -> bool:
    """With ``room`` for the edges of its powers, the chain is squared, and ``reward`` is overwritten.

    Returns whether it met a backup that changed nothing, as then neither will the rest.
    """
    reward, V = reward.ravel().view(np.complex128), V.ravel().view(np.complex128)  # Two floats move as one.
    now, spare, is_fixed = V, np.zeros(len(V), np.complex128), False
    while H and not is_fixed:
        if room and H % 2 == 0:
            _back_up(edges, succ, prob, reward, gamma, reward, spare)
            reward, spare = spare, reward
            edges, succ, prob = _squared(edges, succ, prob, room)
            gamma, H = gamma * gamma, H // 2
        else:
            _back_up(edges, succ, prob, reward, gamma, now, spare)
            now, spare, H = spare, now, H - 1
            x = 0
            while not room and x < len(V) and now[x] == spare[x]:
                x += 1
            is_fixed = x == len(V)
    for x in range(len(V)):
        V[x] = now[x]
    return is_fixed


@njit(no_cfunc_wrapper=True, fastmath={"contract"})
def _back_up(
    edges: Array, succ: Array, prob: Array, reward: Array, gamma: float, V: Array, new: Array
) -> None:
    """Put the backup of V in ``new``. Unsigned indices make this a third quicker."""
    e = np.uint64(0)
    for x in range(len(V)):
        first, second, end = 0.0, 0.0, np.uint64(edges[x + 1])
        while e < end:
            value = V[np.uint64(succ[e])]
            first, second, e = first + prob[e] * value.real, second + prob[e] * value.imag, e + np.uint64(1)
        new[x] = complex(reward[x].real + gamma * first, reward[x].imag + gamma * second)


@njit(no_cfunc_wrapper=True)
def _squared(edges: Array, succ: Array, prob: Array, room: int) -> tuple[Array, Array, Array]:
    """The chain of two steps."""
    to, weight, n = np.zeros(room, np.int64), np.zeros(room), 0
    if room == len(edges) - 1:  # Each state has one successor.
        for x in range(room):
            to[x], weight[x] = succ[np.uint64(succ[x])], prob[x] * prob[np.uint64(succ[x])]
        return edges, to, weight
    first, place = np.zeros(len(edges), np.int64), np.zeros(len(edges), np.int64)
    for x in range(len(edges) - 1):
        for e in range(edges[x], edges[x + 1]):
            for f in range(edges[succ[e]], edges[succ[e] + 1]):
                y = succ[f]
                if place[y] <= first[x]:  # ``place`` is one past y's entry in the last row that had it.
                    to[n], place[y] = y, n + 1
                    n += 1
                weight[place[y] - 1] += prob[e] * prob[f]
        first[x + 1] = n
    return first, to, weight
