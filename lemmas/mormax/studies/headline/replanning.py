"""Keep a dense model's optimal Q up to date as its rows change, without solving it again.

This is the simplex method. For the greedy policy it stores W[i, y], the gain in row i's value for each
unit of bonus paid in state y. A change of action in one state is a pivot, which changes W by rank one.
Those changes are held back and added a block at a time, so a pivot seldom touches all of W.
"""

from functools import partial

import numpy as np

from verify import Array, Batch, Setting, compiled

BLOCK = 48  # pivots held back
STRIP = 64  # rows of W added to at once, so that the product stays in the cache


class Replanner:
    """It starts as an agent's model does, with self-loops worth Vmax. It holds N²K floats."""

    def __init__(self, s: Setting) -> None:
        pairs = s.N * s.K
        self._gamma, self._noise = s.gamma, s.tolerance / 8
        self._row = np.arange(pairs).reshape(s.K, s.N)  # [a, x]: where the pair's row is kept
        self._spare, self._greedy = pairs, self._row[0].copy()
        self._value = np.full(pairs + 1, s.vmax)
        self._W = np.zeros((pairs + 1, s.N))  # the true W is this plus Uᵀ·Z
        self._W[self._row, np.arange(s.N)] = s.gamma / (1 - s.gamma)
        self._U, self._Z, self._held = np.empty((BLOCK, pairs + 1)), np.empty((BLOCK, s.N)), 0

    def with_row(self, x: int, a: int, batch: Batch) -> Array:
        """Make the batch the row of (x, a), and return the new (N, K) optimal Q."""
        new, rows, weights = self._spare, self._greedy[batch.succ], self._gamma * batch.prob
        self._value[new] = batch.reward + weights @ self._value[rows]
        _mix(self._W, self._U[: self._held], new, rows, batch.succ, weights)
        self._spare, self._row[a, x] = self._row[a, x], new
        if self._greedy[x] == self._spare:
            self._pivot(x)
        while True:
            Q = self._value[self._row]
            gain = Q.max(axis=0) - self._value[self._greedy]
            if gain.max() <= self._noise:
                return Q.T
            self._pivot(int(gain.argmax()))

    def _pivot(self, x: int) -> None:
        """Switch state x to its best row."""
        U, Z, W = self._U[: self._held], self._Z[: self._held], self._W
        old, new = self._greedy[x], self._row[self._value[self._row[:, x]].argmax(), x]
        column = W[:, x] + Z[:, x] @ U
        column /= 1 + column[old] - column[new]
        self._value += (self._value[new] - self._value[old]) * column
        self._U[self._held], self._Z[self._held] = column, W[new] - W[old] + (U[:, new] - U[:, old]) @ Z
        self._greedy[x], self._held = new, (self._held + 1) % BLOCK
        if self._held == 0:
            for i in range(0, len(W), STRIP):
                W[i : i + STRIP] += self._U[:, i : i + STRIP].T @ self._Z


@partial(compiled, fastmath={"reassoc", "contract"})
def _mix(W: Array, U: Array, new: int, rows: Array, succ: Array, weights: Array) -> None:
    """Row ``new`` feels a bonus in each successor, and whatever that successor's own row feels."""
    total = np.zeros(W.shape[1])
    for i in range(len(rows)):
        row, weight = W[rows[i]], weights[i]
        for y in range(len(total)):
            total[y] += weight * row[y]
        total[succ[i]] += weight
    W[new] = total
    for j in range(len(U)):
        share = 0.0
        for i in range(len(rows)):
            share += weights[i] * U[j, np.uint64(rows[i])]
        U[j, new] = share
