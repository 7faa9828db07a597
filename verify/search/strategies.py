"""The small cases that the search draws.

Every draw is a pick from a short list, simplest first. So what is found shrinks to round numbers, and the
draws do not depend on which other modules Hypothesis has gathered constants from.
"""

from collections.abc import Sequence
from fractions import Fraction as F
from functools import cache
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify.agents.setting import Parameters
from verify.base.arithmetic import rational
from verify.base.kernel import Kernel
from verify.claims.scenario import Scenario
from verify.domains.discounted.scenario import MDPScenario
from verify.mdp.core import MDP
from verify.planning import path_bound

REGIMES = ("standard", "tight", "corner")

REWARDS = [0, 1, 0.5, 0.9, 0.1, 0.75]
SHARES = [F(0), F(1, 2), F(1, 4), F(1, 10), F(1, 100), F(1, 10**4), F(1, 10**6)]  # of the rest of a row
GAMMAS = [F(1, 2), F(3, 4), F(1, 4), F(9, 10)]
CORNER_GAMMAS = [F(1, 1000), F(1, 10_000)]
ACCURACIES = [F(1, 20), F(1, 100), F(1, 4), F(9, 10), F(1, 10**4), F(1, 10**7)]  # ε/Vmax
DELTAS = [F(1, 10), F(1, 100), F(1, 4)]
BATCHES = [None, 1, 2, 3, 10, 1000]


@cache
def index_below(count: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(count))


def _pick(draw: st.DrawFn, options: Sequence[Any]) -> Any:
    return options[draw(index_below(len(options)))]


@st.composite
def mdps(draw: st.DrawFn, tight: bool = False) -> MDP:
    """Up to 4 states and 3 actions. By default x leads to x + 1, so that most are connected.

    With ``tight``, no path can collect Rmax for ever, so the least Vmax is below Rmax/(1−γ).
    """
    N, K = _pick(draw, [1, 2, 2, 2, 3, 3, 3, 4][tight:]), _pick(draw, [1, 2, 2, 2, 3])
    rows, R = [], []
    for x in np.arange(N).repeat(K).tolist():
        R.append(_pick(draw, REWARDS))
        others = [(x + 1 + i) % N for i in range(N)]
        main = others.pop(_pick(draw, [0] * N + list(range(N))))
        row = {main: F(1)}
        for y in others if _pick(draw, [False, True]) else ():
            share = row[main] * _pick(draw, SHARES)
            row |= {y: share, main: row[main] - share} if share else {}
        rows.append(row)
    R[0] = R[0] if any(R) else 1
    if tight:
        _break_best_cycles(rows, R, K)
    P, labels = Kernel.from_rows(K, rows), tuple(map(str, range(max(N, K))))
    return MDP(P, np.array(R, dtype=float)[P.pair], np.eye(N)[0], "search", labels[:N], (labels[:K],) * N)


def _break_best_cycles(rows: list[dict[int, F]], R: list[float], K: int) -> None:
    """Let one state alone pay the most, and let those of its pairs that do so leave it."""
    rmax, N = max(R), len(R) // K
    top = R.index(rmax) // K
    for p, row in enumerate(rows):
        if R[p] == rmax and p // K != top:
            R[p] = 0
        elif R[p] == rmax and top in row:
            row[(top + 1) % N] = row.get((top + 1) % N, F(0)) + row.pop(top)


@st.composite
def scenarios(draw: st.DrawFn, regime: str, any_m: bool, base: Scenario) -> Scenario:
    """Whatever ``base`` gives is kept."""
    mdp, given, corner = draw(mdps(regime == "tight")), base.parameters, regime == "corner"
    gamma = rational(given.get("gamma") or _pick(draw, CORNER_GAMMAS if corner else GAMMAS))
    vmax = path_bound(mdp.P, mdp.R, gamma) if regime == "tight" else mdp.R.max() / (1 - gamma)
    drawn = Parameters(
        gamma=gamma,
        epsilon=F(f"{vmax:.2g}") * _pick(draw, ACCURACIES[:4] if corner else ACCURACIES),
        delta=_pick(draw, DELTAS),
        vmax="tight" if regime == "tight" else None,
        m=_pick(draw, BATCHES) if any_m else None,
    )
    return MDPScenario(mdp, parameters=drawn | given, steps=base.steps, engine=base.engine, seed=base.seed)
