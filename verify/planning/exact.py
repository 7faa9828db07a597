"""Policy iteration in rational arithmetic. Fractions go in and come out; FLINT does the work."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
from flint import fmpq, fmpq_mat

from verify.base.numbers import Array, rationals
from verify.base.work import spend
from verify.planning.bellman import Bellman

_to_flint = np.frompyfunc(lambda x: fmpq(*x.as_integer_ratio()), 1, 1)
_to_fractions = np.frompyfunc(lambda x: Fraction(int(x.p), int(x.q)), 1, 1)


def optimum(problem: Bellman, guess: Array | None) -> tuple[Array, Array]:
    """Each state's value and each row's. Every change of policy gains, so none is met twice."""
    problem = _in_flint(problem)
    V = _to_flint(rationals(np.zeros(len(problem.rows) - 1, dtype=int) if guess is None else guess))
    Q = _row_values(problem, V)
    while True:
        policy = [first + int(Q[first:last].argmax()) for first, last in pairwise(problem.rows)]
        if (Q[policy] == V).all():
            return _to_fractions(V), _to_fractions(Q)
        V = _policy_values(problem, policy)
        Q = _row_values(problem, V)


def backups(chain: Bellman, V: Array, H: int) -> Array:
    chain, V = _in_flint(chain), _to_flint(V)
    for _ in range(H):
        V = _row_values(chain, V)
    return _to_fractions(V)


def _in_flint(problem: Bellman) -> Bellman:
    spend(100 + 25 * len(problem.succ))
    return Bellman(*problem[:3], *map(_to_flint, problem[3:]))


def _row_values(problem: Bellman, V: Array) -> Array:
    words = max(value.height_bits() for value in V) / 64  # Fractions grow with each backup.
    spend(15 + len(problem.succ) * (1.5 + words**1.5 / 12))
    return (
        problem.reward + np.add.reduceat(problem.prob * V[problem.succ], problem.edges[:-1]) * problem.gamma
    )


def _policy_values(problem: Bellman, policy: list[int]) -> Array:
    N = len(policy)
    spend(50 + N**3 / 2)
    A = fmpq_mat(N, N)
    for x, i in enumerate(policy):
        A[x, x] = 1
        for e in range(problem.edges[i], problem.edges[i + 1]):
            A[x, int(problem.succ[e])] -= problem.gamma * problem.prob[e]
    return np.array(A.solve(fmpq_mat(N, 1, problem.reward[policy].tolist())).entries(), dtype=object)
