"""Slips in concentration, and in the optimism that rests on it."""

from verify import Case, Checks, at_most, claim, log, require, sqrt

from ._agents import Deviations, OptimisticQ, PooledModel


def check_last_optimism(case: Case, run) -> Checks:
    yield at_most(case.mdp.optimal.Q, run.Q[:-1])


@claim("learned-optimism", domain="episodic", agent=OptimisticQ, probability=lambda s: s.delta)
def learned_optimism(case: Case) -> Checks:
    r"""With probability $1 - \delta$, optimistic Q-learning ends with $Q \ge Q^*$.

    After t visits the squared weights sum to at most 2H/t. So Azuma's inequality bounds the weighted noise by
    the t-th bonus, except with probability δ/(NKT), and the weighted bonuses are no smaller.
    """
    yield from check_last_optimism(case, case.run)


@claim("learned-optimism.slip", domain="episodic", agent=OptimisticQ)
def learned_optimism_slip(case: Case) -> Checks:
    r"""Optimistic Q-learning always ends with $Q \ge Q^*$.

    What holds with high probability is used on every path.
    """
    yield from check_last_optimism(case, case.run)


def check_bonus_range(case: Case, exponent: int) -> Checks:
    require(case.setting.stationary, "all stages are alike")
    yield from check_last_optimism(case, case.run_with(exponent=exponent))


@claim("bonus-range", domain="episodic", agent=PooledModel, probability=lambda s: s.delta)
def bonus_range(case: Case) -> Checks:
    r"""Let all stages be alike, and let $\iota = \ln(NKHT/\delta)$. With probability $1 - \delta$, planning
    on pooled counts with the bonus $H \sqrt{\iota / 2n}$ ends with $Q \ge Q^*$.

    Hoeffding's inequality is applied to V*, whose range is at most H, for each stage, pair and count.
    """
    yield from check_bonus_range(case, 1)


@claim("bonus-range.slip", domain="episodic", agent=PooledModel, probability=lambda s: s.delta)
def bonus_range_slip(case: Case) -> Checks:
    r"""Let all stages be alike, and let $\iota = \ln(NKHT/\delta)$. With probability $1 - \delta$, planning
    on pooled counts with the bonus $\sqrt{\iota / 2n}$ ends with $Q \ge Q^*$.

    The values are taken to lie between 0 and 1, as the rewards do.
    """
    yield from check_bonus_range(case, 0)


def check_every_visit(case: Case, events) -> Checks:
    s = case.setting
    h, x, a = (case.choose(range(size)) for size in (s.horizon, s.N, s.K))
    largest = case.run.measure(Deviations).largest[h, x, a]
    yield at_most(largest, (s.horizon - h - 1) * sqrt(log(events / s.delta) / 2))


@claim("every-visit", domain="episodic", agent=OptimisticQ, probability=lambda s: s.delta)
def every_visit(case: Case) -> Checks:
    r"""Fix a stage $h$ and a pair, in a run of $E$ episodes. With probability $1 - \delta$, for every $n$,
    the mean of $V^*_{h+1}$ over the first $n$ visits is at most
    $P_h V^*_{h+1} + (H - h - 1) \sqrt{\ln(E/\delta) / 2n}$.

    Hoeffding's inequality is applied to each of at most E counts.
    """
    yield from check_every_visit(case, case.setting.n_episodes)


@claim("every-visit.slip", domain="episodic", agent=OptimisticQ, probability=lambda s: s.delta)
def every_visit_slip(case: Case) -> Checks:
    r"""Fix a stage $h$ and a pair, in a run of $E$ episodes. With probability $1 - \delta$, for every $n$,
    the mean of $V^*_{h+1}$ over the first $n$ visits is at most
    $P_h V^*_{h+1} + (H - h - 1) \sqrt{\ln(1/\delta) / 2n}$.

    The union bound over time is left out.
    """
    yield from check_every_visit(case, 1)
