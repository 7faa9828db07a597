"""Delayed Q-learning is PAC-MDP, after Strehl, Li and Littman (2009). The last bound's constant is ours.

With ε₁ = ε(1−γ)/3 and κ = NK·Vmax/ε₁, the known set K_t holds the pairs with Q_t − R − γP·V_t ≤ 3ε₁.
"""

from functools import partial
from math import log
from typing import Any

from verify import Case, Checks, Setting, at_most, claim, require

delayed_q = partial(claim, agent="delayed-q", source="our derivation", ours=True)


def eps1(s: Setting) -> float:
    return s.epsilon * (1 - s.gamma) / 3


def kappa(s: Setting) -> float:
    return s.N * s.K * s.vmax / eps1(s)


def third_delta(s: Setting) -> float:
    return s.delta / 3


def residual(case: Case, now: Any) -> Any:
    return now.Q - case.mdp.R - case.setting.gamma * (case.mdp.P @ now.V)


@delayed_q("delayed-q-update-count", any_m=True, quantity="updates, or attempts")
def update_count(case: Case) -> Checks:
    r"""The number $k$ of updates that succeed is at most $\kappa$, and at most $NK(1 + k)$ are attempted."""
    s, attempts = case.setting, case.run.updates
    successes = sum(attempt.accepted for attempt in attempts)
    yield at_most(successes, kappa(s), where="successes")
    yield at_most(len(attempts), s.N * s.K * (1 + successes), where="attempts")


@delayed_q(
    "delayed-q-optimism",
    rests_on=["delayed-q-update-count"],
    probability=third_delta,
    quantity="Q*, against Q",
)
def optimism(case: Case) -> Checks:
    r"""With probability $1 - \delta/3$, $Q_t \ge Q^*$ at every pair and every step."""
    for now in case.run.beliefs:
        yield at_most(case.run.optimal.Q, now.Q, scale=case.setting.vmax, where=f"t = {now.t:,}")


@delayed_q(
    "delayed-q-accuracy",
    rests_on=["delayed-q-update-count"],
    probability=third_delta,
    quantity="Q − R − γP·V of a pair that rests",
)
def accuracy(case: Case) -> Checks:
    r"""With probability $1 - \delta/3$, a pair whose LEARN flag is down is in $K_t$.

    Tried on the pairs that a settled run takes for ever. It follows that $V_t$ is within $\varepsilon$ of the
    policy's true value there, which is checked too.
    """
    require(case.run.settled, "a run that settles")
    s, rest = case.setting, case.run.spans[-1]
    yield at_most(residual(case, rest.belief), 3 * eps1(s), among=rest.visits > 0, scale=s.vmax)
    excess = (rest.belief.V - rest.value.low)[rest.states].max()
    yield at_most(excess, s.epsilon, scale=s.vmax, where="V less the policy's value")


@delayed_q(
    "delayed-q-escapes", rests_on=["delayed-q-accuracy"], probability=third_delta, quantity="steps outside K"
)
def escapes(case: Case) -> Checks:
    r"""With probability $1 - \delta/3$, at most $2m\kappa$ steps take a pair outside $K_t$."""
    s = case.setting
    yield at_most(case.run.count(lambda now: residual(case, now) > 3 * eps1(s)), 2 * s.m * kappa(s))


@delayed_q(
    "delayed-q-bound",
    rests_on=["delayed-q-optimism", "delayed-q-escapes"],
    probability=lambda s: s.delta,
    quantity="steps that lose more than 2ε",
)
def bound(case: Case) -> Checks:
    r"""With probability $1 - \delta$, the steps with $V^A_t < V^*(x_t) - 2\varepsilon$ are at most
    $\frac{2V_{\max}}{\varepsilon(1-\gamma)} ((2m + 1)\kappa + 1 + \ln(3/\delta)/(1-\gamma))$.

    The published $\varepsilon_1$ spends all of $\varepsilon$ on accuracy, so the escapes need a second one.
    """
    run, s = case.run, case.setting
    require(s.bound == "standard", "Vmax ≥ Rmax/(1−γ)")
    escapes = (2 * s.m + 1) * kappa(s) + 1 + log(3 / s.delta) / (1 - s.gamma)
    yield at_most(run.losing(2 * s.epsilon), 2 * s.vmax / (s.epsilon * (1 - s.gamma)) * escapes)
