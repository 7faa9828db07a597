"""The slip of treating a quantity that depends on the data as if it were fixed."""

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt
from verify.planning import evaluate, solve


def check_fitted_set(case: Case, *, every_set: bool) -> Checks:
    delta = case.setting.delta
    require(10 * delta <= 1, "δ ≤ 1/10")
    N, n = case.integer(2, 100), case.integer(1, 10**6)
    p = case.simplex(N)
    miss = np.array([case.number(count) / n for count in case.sample(p, n)]) - p
    events = 2**N if every_set else 2
    yield at_most(miss[miss > 0].sum(), sqrt(log(events / delta) / (2 * n)))


@claim("fitted-set", domain="plain", probability=lambda s: s.delta)
def fitted_set(case: Case) -> Checks:
    r"""Let $S$ be the set of the outcomes that $n$ draws overestimate. With probability $1 - \delta$,
    $\hat p(S) - p(S) \le \sqrt{\ln(2^N/\delta) / 2n}$."""
    yield from check_fitted_set(case, every_set=True)


@claim("fitted-set.slip", domain="plain", probability=lambda s: s.delta)
def fitted_set_slip(case: Case) -> Checks:
    r"""Let $S$ be the set of the outcomes that $n$ draws overestimate. With probability $1 - \delta$,
    $\hat p(S) - p(S) \le \sqrt{\ln(2/\delta) / 2n}$.

    Hoeffding's inequality is applied to S as if it had been fixed before the draws.
    """
    yield from check_fitted_set(case, every_set=False)


def check_best_looking(case: Case, events: int) -> Checks:
    s = case.setting
    require(10 * s.delta <= 1, "δ ≤ 1/10")
    V = case.run.optimal.V
    estimates = {update.a: update.batch @ V for update in case.run.updates if update.x == 0}
    best = max(estimates, key=estimates.get, default=None)
    miss = 0 if best is None else estimates[best] - (case.mdp.P @ V)[0, best]
    yield at_most(miss, s.vmax * sqrt(log(events / s.delta) / (2 * s.m)), scale=s.vmax)


@claim("best-looking-action", agent="rmax", any_m=True, probability=lambda s: s.delta)
def best_looking_action(case: Case) -> Checks:
    r"""With probability $1 - \delta$, of the rows that R-max learns in state 0, the one with the largest
    $\hat P V^*$ has $(\hat P - P) V^* \le V_{max} \sqrt{\ln(K/\delta) / 2m}$."""
    yield from check_best_looking(case, case.setting.K)


@claim("best-looking-action.slip", agent="rmax", any_m=True, probability=lambda s: s.delta)
def best_looking_action_slip(case: Case) -> Checks:
    r"""With probability $1 - \delta$, of the rows that R-max learns in state 0, the one with the largest
    $\hat P V^*$ has $(\hat P - P) V^* \le V_{max} \sqrt{\ln(1/\delta) / 2m}$.

    The action is picked by the same samples that estimate it, and is treated as fixed.
    """
    yield from check_best_looking(case, 1)


def check_plug_in(case: Case, *, own_values: bool) -> Checks:
    mdp, s = case.mdp, case.setting
    model = case.another_mdp().P
    optimal = solve(mdp.P, mdp.R, s.gamma).V
    policy = np.eye(s.K, dtype=int)[solve(model, mdp.R, s.gamma).Q.argmax(axis=1)]
    earned = evaluate(mdp.P, mdp.R, s.gamma, policy)
    errors = [abs(model @ V - mdp.P @ V).max() for V in (optimal, earned if own_values else optimal)]
    yield at_most(optimal - earned, s.gamma * sum(errors) / (1 - s.gamma), scale=s.vmax / (1 - s.gamma))


@claim("plug-in-policy")
def plug_in_policy(case: Case) -> Checks:
    r"""A policy $\pi$ that is optimal for the rows $\hat P$ loses at most
    $\gamma (\|(\hat P - P) V^*\|_\infty + \|(\hat P - P) V^\pi\|_\infty) / (1 - \gamma)$."""
    yield from check_plug_in(case, own_values=True)


@claim("plug-in-policy.slip")
def plug_in_policy_slip(case: Case) -> Checks:
    r"""A policy $\pi$ that is optimal for the rows $\hat P$ loses at most
    $2 \gamma \|(\hat P - P) V^*\|_\infty / (1 - \gamma)$.

    The values of π depend on the model, and are replaced by the fixed V*.
    """
    yield from check_plug_in(case, own_values=False)


def check_mean_bonus(case: Case, *, fresh: bool) -> Checks:
    delta = case.setting.delta
    require(10 * delta <= 1, "δ ≤ 1/10")
    N, n = case.integer(2, 100), case.integer(1, 10**6)
    p = case.simplex(N)
    counts = case.sample(p, n)
    bonus = np.array([1 / sqrt(1 + case.number(count)) for count in counts])
    estimate = np.array([case.number(count) / n for count in (case.sample(p, n) if fresh else counts)])
    yield at_most((p - estimate) @ bonus, sqrt(log(1 / delta) / (2 * n)), scale=1)


@claim("mean-bonus", domain="plain", probability=lambda s: s.delta)
def mean_bonus(case: Case) -> Checks:
    r"""Give an outcome that $n$ draws see $c$ times the bonus $b = 1 / \sqrt{1 + c}$. With probability
    $1 - \delta$, the average of $b$ over $n$ fresh draws is at most $\sqrt{\ln(1/\delta) / 2n}$ below its
    mean."""
    yield from check_mean_bonus(case, fresh=True)


@claim("mean-bonus.slip", domain="plain", probability=lambda s: s.delta)
def mean_bonus_slip(case: Case) -> Checks:
    r"""Give an outcome that $n$ draws see $c$ times the bonus $b = 1 / \sqrt{1 + c}$. With probability
    $1 - \delta$, the average of $b$ over the same draws is at most $\sqrt{\ln(1/\delta) / 2n}$ below its
    mean.

    The bonus is made from the draws that it is averaged over, and is treated as fixed.
    """
    yield from check_mean_bonus(case, fresh=False)
