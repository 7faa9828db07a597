"""The three things that one might ask of a settled agent."""

from collections.abc import Callable

import numpy as np

from lemmas.mormax.studies.headline.endings import Dense, Ending
from verify import Setting, evaluate


def rows_learned(end: Ending, truth: Dense, s: Setting) -> bool:
    """(a) Every row is as close in L1 as R-max's proof demands."""
    return bool(np.abs(end.P - truth.P).sum(axis=2).max() <= s.epsilon * (1 - s.gamma) / (2 * s.vmax))


def all_nice(end: Ending, truth: Dense, s: Setting) -> bool:
    """(b) Every known pair has (P̂ − P)·V ≤ 3ε₂, for the agent's own V."""
    return bool(((end.P - truth.P) @ end.Q.max(axis=1) <= 3 * s.eps2)[end.known].all())


def near_optimal(end: Ending, truth: Dense, s: Setting) -> bool:
    """(c) The greedy policy is within ε of V* in every state."""
    best = end.Q.max(axis=1, keepdims=True) - end.Q <= s.tolerance
    policy = np.eye(s.K)[best.argmax(axis=1)]
    V = evaluate(truth.mdp.P, truth.mdp.R, s.gamma, policy)
    return bool((truth.optimal - V).max() <= s.epsilon)


GOALS: dict[str, Callable[[Ending, Dense, Setting], bool]] = {
    "rows": rows_learned,
    "nice": all_nice,
    "policy": near_optimal,
}
