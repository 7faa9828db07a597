"""Hypothesis strategies for small MDPs and their parameters, for a user's own ``@given`` tests.

Each draw is a pick from a short list, simplest first, so that a failure shrinks to round numbers.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify.agents.setting import TIES, Parameters
from verify.base.kernel import Kernel
from verify.base.options import whole
from verify.mdp.core import MDP

__all__ = ["mdps", "parameters"]

REWARDS = st.sampled_from([0, 1, 0.5, 0.9, 0.1, 0.75])
SHARES = st.sampled_from([Fraction(0), *(Fraction(1, n) for n in (2, 4, 10, 100, 10**4, 10**6))])


@st.composite
def mdps(draw: st.DrawFn, *, max_states: int = 4, max_actions: int = 3) -> MDP:
    """MDPs that start in state 0, with rewards from 0 to 1 of which some are above 0."""
    N = draw(st.integers(1, whole("max_states", max_states, 1000)))
    K = draw(st.integers(1, whole("max_actions", max_actions, 1000)))
    P = Kernel.from_rows(K, [draw(_rows(x, N)) for x in range(N) for _ in range(K)])
    R = np.array([draw(REWARDS) for _ in range(N * K)], dtype=float)
    R[0] = R[0] if R.any() else 1
    labels = tuple(map(str, range(max(N, K))))
    return MDP(P, R[P.pair], np.eye(N)[0], "drawn", labels[:N], (labels[:K],) * N)


@st.composite
def parameters(draw: st.DrawFn, mdp: MDP) -> Parameters:
    """Keywords for ``run`` on this MDP. They leave m to the agent, and have ε below Vmax."""
    gamma, is_tight = draw(st.sampled_from([0.5, 0.75, 0.25, 0.9])), draw(st.sampled_from([False, True]))
    return Parameters(
        gamma=gamma,
        epsilon=float(mdp.R.max()) * draw(st.sampled_from([0.1, 0.01, 0.5, 0.9, 1e-4])),
        delta=draw(st.sampled_from([0.1, 0.01, 0.25])),
        vmax="tight" if is_tight else None,
        ties=draw(st.sampled_from(TIES)),
    )


@st.composite
def _rows(draw: st.DrawFn, x: int, N: int) -> dict[int, Any]:
    """It most often leads to x + 1, so that most MDPs are connected. Other successors take shares of that."""
    others = [(x + 1 + i) % N for i in range(N)]
    main = others.pop(draw(st.sampled_from([0] * N + list(range(N)))))
    row = {main: Fraction(1)}
    for y in others if draw(st.booleans()) else ():
        if share := row[main] * draw(SHARES):
            row |= {y: share, main: row[main] - share}
    return row
