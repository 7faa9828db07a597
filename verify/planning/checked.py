"""The planners in checked numbers. A problem with balls in it is solved at their centres and widened."""

from typing import Any

import numpy as np
from flint import arb

from verify.arithmetic.arrays import real_array
from verify.arithmetic.numbers import Ball, Exact, Unresolved, from_arb, middle, to_arb
from verify.base.numbers import Array, Operand
from verify.base.work import spend
from verify.planning import exact
from verify.planning.bellman import Bellman

_middles: Any = np.frompyfunc(middle, 1, 1)
_to_arbs: Any = np.frompyfunc(to_arb, 1, 1)
_from_arbs: Any = np.frompyfunc(from_arb, 1, 1)


def optimum(problem: Bellman, guess: Array | None, tolerance: float) -> tuple[Array, Array, Operand]:
    """Any V is within its Bellman residual, over 1 − γ, of the optimal values. That gives the radius."""
    guess = None if guess is None else _middles(real_array(guess))
    if not _has_balls(*problem[3:]):
        return *exact.optimum(problem, guess), Exact(0)
    V, _ = exact.optimum(Bellman(*problem[:3], *map(_middles, problem[3:])), guess)
    problem, V = _in_balls(problem), _to_arbs(V)
    best = np.frompyfunc(arb.max, 2, 1).reduceat(_row_values(problem, V), problem.rows[:-1])
    residual = max(x.abs_upper() for x in best - V)
    widest = max(x.abs_upper() for x in np.add.reduceat(abs(problem.prob), problem.edges[:-1]))
    if not (room := 1 - problem.gamma * widest) > 0:
        raise Unresolved
    Q = _row_values(problem, V + arb(0, (residual / room).upper()))
    return _from_arbs(np.frompyfunc(arb.max, 2, 1).reduceat(Q, problem.rows[:-1])), _from_arbs(Q), Exact(0)


def backups(edges: Array, succ: Array, prob: Array, reward: Array, gamma: Operand, V: Array, H: int) -> None:
    """Make H backups in both columns of V."""
    are_alike = not _has_balls(reward, V) and all((x[:, 0] == x[:, 1]).all() for x in (reward, V))
    for i in range(2 - are_alike):
        chain, values = (
            Bellman(np.arange(len(edges)), edges, succ, prob, reward[:, i], gamma),
            real_array(V[:, i]),
        )
        if _has_balls(*chain[3:], values):
            chain, values = _in_balls(chain), _to_arbs(values)
            for _ in range(H):
                values = _row_values(chain, values)
            V[:, i] = _from_arbs(values)
        else:
            V[:, i] = exact.backups(chain, values, H)
    V[:, 1] = V[:, 1 - are_alike]


def _has_balls(*parts: Array | Operand) -> bool:
    return any(type(x) is Ball for part in parts for x in np.ravel(part))


def _in_balls(problem: Bellman) -> Bellman:
    return Bellman(*problem[:3], *map(_to_arbs, problem[3:]))


def _row_values(problem: Bellman, V: Array) -> Array:
    spend(15 + 2 * len(problem.succ))
    return (
        problem.reward + np.add.reduceat(problem.prob * V[problem.succ], problem.edges[:-1]) * problem.gamma
    )
