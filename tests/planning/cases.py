"""Random kernels, and slow but plain ways to compute what the planners do."""

from fractions import Fraction
from itertools import product

import numpy as np

from verify.base.kernel import Kernel


def random_kernel(rng, N, K, rarest=6):
    """An exact kernel whose probabilities are floats too, some as small as 2^−rarest."""
    rows = []
    for _ in range(N * K):
        successors = rng.choice(N, rng.integers(1, min(N, 3) + 1), replace=False).tolist()
        weights = [Fraction(1, 2 ** int(rng.integers(2, rarest + 1))) for _ in successors[1:]]
        rows.append(dict(zip(successors, [1 - sum(weights, Fraction(0)), *weights], strict=True)))
    return Kernel.from_rows(K, rows, object)


def exactly(values):
    """The floats' own values, as fractions."""
    return np.frompyfunc(Fraction, 1, 1)(np.asarray(values, dtype=float))


def dense(P):
    """(N, K, N)."""
    table = np.zeros((P.N, P.K, P.N), dtype=P.prob.dtype)
    for x, a in product(range(P.N), range(P.K)):
        for y, p in P.row(x, a).items():
            table[x, a, y] = p
    return table


def policy_values(table, R, gamma, policy):
    chain = (policy[:, :, None] * table).sum(axis=1).astype(float)
    return np.linalg.solve(np.eye(len(R)) - gamma * chain, (policy * R).sum(axis=1).astype(float))


def best_of_all_policies(P, R, gamma):
    table, choices = dense(P), product(np.eye(P.K), repeat=P.N)
    return np.max([policy_values(table, R, gamma, np.array(policy)) for policy in choices], axis=0)
