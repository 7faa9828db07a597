"""The slip of using what holds with high probability as if it held always."""

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt
from verify.planning import evaluate


def check_elimination(case: Case, *, good_event: bool) -> Checks:
    K, n = case.integer(2, 10), case.integer(1, 10**6)
    means = np.array([case.real(0, 1) for _ in range(K)])
    averages = np.array([case.number(case.sample(np.array([p, 1 - p]), n)[0]) / n for p in means])
    radius = sqrt(log(2 * K / case.setting.delta) / (2 * n))
    if good_event:
        require(abs(averages - means).max() <= radius, "every average is within its radius")
    survives = averages.max() - averages <= 2 * radius
    yield at_most(means.max() - means, 4 * radius, among=survives, scale=1)


@claim("surviving-arms", domain="plain")
def surviving_arms(case: Case) -> Checks:
    r"""Let $K$ arms be pulled $n$ times each, and let those survive whose average is within $2r$ of the
    largest, where $r = \sqrt{\ln(2K/\delta) / 2n}$. On the event that every average is within $r$ of its
    mean, no survivor has a gap above $4r$."""
    yield from check_elimination(case, good_event=True)


@claim("surviving-arms.slip", domain="plain")
def surviving_arms_slip(case: Case) -> Checks:
    r"""Let $K$ arms be pulled $n$ times each, and let those survive whose average is within $2r$ of the
    largest, where $r = \sqrt{\ln(2K/\delta) / 2n}$. No survivor has a gap above $4r$.

    The event of probability 1 − δ on which this holds is left out.
    """
    yield from check_elimination(case, good_event=False)


def check_final_policy(case: Case, *, good_event: bool) -> Checks:
    mdp, s = case.mdp, case.setting
    require(not s.learn_rewards, "the mean rewards are known")
    last = case.run.beliefs[-1]
    require(last.known.all(), "every pair becomes known")
    if good_event:
        distance = mdp.P.distance(last.model.P).max()
        require(distance * s.vmax <= (1 - s.gamma) * s.epsilon, "every learned row is accurate")
    loss = case.run.optimal.V - evaluate(mdp.P, mdp.R, s.gamma, last.policy)
    yield at_most(loss, s.epsilon, scale=s.vmax / (1 - s.gamma))


@claim("final-policy", agent="rmax")
def final_policy(case: Case) -> Checks:
    r"""On the event that every row it learns is within $(1 - \gamma) \varepsilon / V_{max}$ in $L_1$, R-max
    follows an $\varepsilon$-optimal policy once every pair is known."""
    yield from check_final_policy(case, good_event=True)


@claim("final-policy.slip", agent="rmax")
def final_policy_slip(case: Case) -> Checks:
    r"""At the $m$ of its theory, R-max follows an $\varepsilon$-optimal policy once every pair is known.

    A known pair's row is accurate with high probability, and is taken to be so by definition.
    """
    yield from check_final_policy(case, good_event=False)
