"""An MDP's optimal values and policy, in the user's units and labels."""

from dataclasses import dataclass

from verify.base.arithmetic import Number
from verify.base.errors import InputError
from verify.mdp.core import MDP
from verify.planning import solve


@dataclass(frozen=True)
class Optimum:
    v: dict[str, float]  # V* in each state
    policy: dict[str, str]  # a best action in each state; of those that tie, the first
    start_value: float  # the mean of V* under the start's law
    error: float  # no value above is further than this from the truth


def solve_mdp(mdp: MDP, gamma: Number) -> Optimum:
    """Solve in floats, with any shift of the rewards undone."""
    if not (0 <= gamma < 1 and float(gamma) < 1):
        raise InputError(f"γ must be at least 0 and below 1, not {gamma}")
    mdp = mdp.floats()
    # Shifting the rewards back, not the values, keeps a terminal state's 0 and loses no digits to the shift.
    solution = solve(mdp.P, mdp.P.total(mdp.P.prob * (mdp.reward - mdp.shift)), gamma)
    V = solution.V + 0.0
    regret = V[:, None] - solution.Q
    best = (regret <= (1 - gamma) * solution.error).argmax(axis=1)
    return Optimum(
        v=dict(zip(mdp.states, V.tolist(), strict=True)),
        policy={state: labels[a] for state, labels, a in zip(mdp.states, mdp.actions, best, strict=True)},
        start_value=float(mdp.start @ V),
        error=float(solution.error + 2.0**-51 * (mdp.reward.max() + mdp.shift) / (1 - gamma)),
    )
