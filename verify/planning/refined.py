"""Optimal values to more digits than one float holds, by iterative refinement.

V is kept in fractions. What it lacks is the optimal value of the same MDP with the advantages as rewards.
Those are worked out exactly, and the float planner solves for that correction.
"""

from fractions import Fraction
from typing import Any

import numpy as np

from verify.base.kernel import Kernel
from verify.base.numbers import Array, Operand
from verify.planning.values import solve

_exactly: Any = np.frompyfunc(Fraction, 1, 1)


def refined(P: Kernel, reward: Array, gamma: Operand, tolerance: float) -> tuple[Array, Array]:
    """V within ``tolerance`` of V*, and (N, K) advantages, for a float kernel and a reward on each edge.

    It raises FloatingPointError if γ is so near 1 that the corrections do not shrink.
    """
    prob = _exactly(P.prob)
    exact = Kernel(P.K, P.offsets, P.succ, prob / P.total(prob).ravel()[P.pair])
    R, V = exact.total(exact.prob * _exactly(reward)), _exactly(np.zeros(P.N))
    before = None
    while True:
        advantage = R + gamma * (exact @ V) - V[:, None]
        error = abs(advantage.max(axis=1)).max() / (1 - gamma)
        if error <= tolerance:
            return V.astype(float), advantage.astype(float)
        step = solve(P, advantage.astype(float), gamma).V
        if before is not None and abs(step).max() >= before / 2:
            raise FloatingPointError("the corrections do not shrink")
        V, before = V + _exactly(step), abs(step).max()
