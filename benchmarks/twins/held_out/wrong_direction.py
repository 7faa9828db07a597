"""The slip of a wrong direction or a forgotten tie."""

import numpy as np

from verify import Case, Checks, at_most, claim, log, require
from verify.planning import evaluate, solve

from ._common import greedy, kl, squared_hellinger, state_rewards


def check_density_ratio(case: Case, *, inverted: bool) -> Checks:
    N = case.integer(2, 8)
    p, q = case.simplex(N), case.simplex(N)
    require(min(*p, *q) > 0, "every entry is positive")
    ratio = (q / p if inverted else p / q).max()
    yield at_most(kl(p, q), (2 + log(ratio)) * squared_hellinger(p, q), scale=1)


@claim("density-ratio", domain="plain")
def density_ratio(case: Case) -> Checks:
    r"""If $B = \max p/q$, then $\mathrm{KL}(p \| q) \le (2 + \ln B) \sum (\sqrt p - \sqrt q)^2$.

    Each entry's ratio r has r ln r − r + 1 ≤ (2 + ln max(1, r))(√r − 1)².
    """
    yield from check_density_ratio(case, inverted=False)


@claim("density-ratio.slip", domain="plain")
def density_ratio_slip(case: Case) -> Checks:
    r"""If $B = \max q/p$, then $\mathrm{KL}(p \| q) \le (2 + \ln B) \sum (\sqrt p - \sqrt q)^2$.

    The density ratio is bounded in the wrong direction.
    """
    yield from check_density_ratio(case, inverted=True)


def check_small_bonus(case: Case, *, unique: bool) -> Checks:
    mdp, s = case.mdp, case.setting
    target = case.choose(range(s.N))
    Q = solve(mdp.P, mdp.R, s.gamma).Q
    gaps = Q.max(axis=1, keepdims=True) - Q
    best = gaps <= s.tolerance
    require(not best.all(), "some action is not optimal")
    if unique:
        require(best.sum() == s.N, "each state has one optimal action")
    bonus = gaps[~best].min() * (1 - s.gamma)
    R = mdp.R + state_rewards(case, [bonus if x == target else 0 for x in range(s.N)])
    kept = evaluate(mdp.P, R, s.gamma, greedy(best))
    yield at_most(solve(mdp.P, R, s.gamma).V, kept, scale=s.vmax / (1 - s.gamma))


@claim("small-bonus")
def small_bonus(case: Case) -> Checks:
    r"""Let $\Delta$ be the smallest positive gap $V^* - Q^*$. If each state has one optimal action, the
    optimal policy stays optimal when one state's rewards are raised by $(1 - \gamma) \Delta$.

    The bonus raises each of that policy's Q-values by between 0 and Δ, so no other action gets ahead.
    """
    yield from check_small_bonus(case, unique=True)


@claim("small-bonus.slip")
def small_bonus_slip(case: Case) -> Checks:
    r"""Let $\Delta$ be the smallest positive gap $V^* - Q^*$. The policy of each state's first optimal action
    stays optimal when one state's rewards are raised by $(1 - \gamma) \Delta$.

    It is forgotten that optimal actions may be tied, so that any bonus can part them.
    """
    yield from check_small_bonus(case, unique=False)


def check_travel_time(case: Case, *, backward: bool) -> Checks:
    mdp, s = case.mdp, case.setting
    walk = state_rewards(case, [1] * s.N) / s.K
    columns = []
    for y in range(s.N):
        steps = state_rewards(case, [int(x != y) for x in range(s.N)])
        columns.append(evaluate(mdp.P, steps, s.gamma, walk, stop=steps == 0))
    times = np.array(columns).T
    V = solve(mdp.P, mdp.R, s.gamma).V
    claimed = s.rmax * (times.T if backward else times)
    yield at_most(V[None, :] - V[:, None], claimed, among=~np.eye(s.N, dtype=bool), scale=s.vmax)


@claim("travel-time")
def travel_time(case: Case) -> Checks:
    r"""Let $T(x, y)$ be the expected discounted number of steps that random actions take from $x$ to $y$.
    Then $V^*(y) - V^*(x) \le R_{max} T(x, y)$.

    Walking to y and then acting optimally earns at least (1 − (1 − γ)T)V*(y), and (1 − γ)V* ≤ Rmax.
    """
    yield from check_travel_time(case, backward=False)


@claim("travel-time.slip")
def travel_time_slip(case: Case) -> Checks:
    r"""Let $T(x, y)$ be the expected discounted number of steps that random actions take from $x$ to $y$.
    Then $V^*(y) - V^*(x) \le R_{max} T(y, x)$.

    The journey is taken in the wrong direction.
    """
    yield from check_travel_time(case, backward=True)
