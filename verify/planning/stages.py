"""Backward induction, for a finite horizon."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from verify.base.arithmetic import Array, bits, is_exact, rationals
from verify.base.kernel import Kernel
from verify.base.work import charges_itself, spend


class Values(NamedTuple):
    V: Array  # (H + 1, N), of which the last row is 0
    Q: Array  # (H, N, K)


@charges_itself
def backward(P: Sequence[Kernel], R: Array, policy: Array | None = None) -> Values:
    """The optimal values, or a policy's. P has a kernel for each stage. R and the policy are (H, N, K)."""
    shape, exact = (len(P), P[0].N, P[0].K), is_exact(P[0].prob)
    for given in (R,) if policy is None else (R, policy):
        if np.shape(given) != shape:
            raise ValueError(f"expected shape {shape}, not {np.shape(given)}")
    convert = rationals if exact else lambda array: np.array(array, dtype=float)
    Q, weights = convert(R), None if policy is None else convert(policy)
    V = np.full((len(P) + 1, P[0].N), Fraction(0) if exact else 0.0)
    for h in reversed(range(len(P))):
        spend(7 + len(P[h].succ) * (6 + (bits(V[h + 1, 0]) / 1000) ** 1.7 if exact else 0.005))
        Q[h] += P[h] @ V[h + 1]
        V[h] = Q[h].max(axis=1) if weights is None else (weights[h] * Q[h]).sum(axis=1)
    return Values(V, Q)
