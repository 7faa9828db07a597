"""The one form to which every planning question is reduced."""

from typing import NamedTuple

from verify.base.numbers import Array, Number


class Bellman(NamedTuple):
    """V(x) = max over x's rows i of reward[i] + γ·Σ prob[e]·V(succ[e]), summed over i's edges e.

    States may own different numbers of rows, and a row may list a successor twice. Rows sum to 1.
    """

    rows: Array  # (states + 1,) state x owns the rows rows[x]:rows[x + 1]
    edges: Array  # (rows + 1,) row i owns the edges edges[i]:edges[i + 1]
    succ: Array
    prob: Array
    reward: Array
    gamma: Number
