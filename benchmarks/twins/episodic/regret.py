"""Slips in splitting the regret into terms, and in summing those terms over a run."""

from itertools import pairwise

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt
from verify.planning import backward

from ._agents import LazyModel, OptimisticQ, PooledModel
from .planning import expected


def check_decomposition(case: Case, *, own_values: bool) -> Checks:
    mdp, s = case.mdp, case.setting
    require(s.stationary, "all stages are alike")
    run = case.run
    V = run.V if own_values else mdp.optimal.V
    n = case.number(0) + np.maximum(run.counts.sum(axis=2), 1)
    seen = run.counts.sum(axis=2) > 0
    terms = -expected(mdp.P, V)
    for h in range(s.horizon):
        most = s.horizon - h
        bonus = np.where(seen, np.minimum(most, run.width / sqrt(n)), most)
        terms[h] += bonus + (run.counts * V[h + 1]).sum(axis=2) / n
    yield at_most(run.V[0] - run.value[0], backward(mdp.P, terms, run.policy).V[0], scale=s.horizon**2)


@claim("correction-term", domain="episodic", agent=PooledModel)
def correction_term(case: Case) -> Checks:
    r"""Let all stages be alike. The pooled model's last plan $V$, with its policy $\pi$, has
    $V_0 - V^\pi_0 \le E_\pi \sum_h (\min(b, H - h) + (\hat P - P) V_{h+1})$.

    An unseen pair has an infinite bonus b, and an empirical row of zeros. Each term is at least the
    residual Q − R − PV, and the residuals telescope.
    """
    yield from check_decomposition(case, own_values=True)


@claim("correction-term.slip", domain="episodic", agent=PooledModel)
def correction_term_slip(case: Case) -> Checks:
    r"""Let all stages be alike. The pooled model's last plan $V$, with its policy $\pi$, has
    $V_0 - V^\pi_0 \le E_\pi \sum_h (\min(b, H - h) + (\hat P - P) V^*_{h+1})$.

    The plan's values are replaced by V*, which drops the model's error on their difference.
    """
    yield from check_decomposition(case, own_values=False)


def check_frozen_counts(case: Case, delay) -> Checks:
    s = case.setting
    counts = (now.visits.sum(axis=0) for now in case.run.history())
    total = sum(
        ((new - old) / sqrt(case.number(0) + np.maximum(old, 1))).sum() for old, new in pairwise(counts)
    )
    yield at_most(total, s.N * s.K * delay + 2 * sqrt(s.N * s.K * s.T), ceiling=s.T)


@claim("frozen-counts", domain="episodic", agent=PooledModel)
def frozen_counts(case: Case) -> Checks:
    r"""Let $n$ count a pair's visits, at all stages, before the present episode. Over the steps of a run,
    $\sum 1 / \sqrt{\max(n, 1)} \le NKH + 2 \sqrt{NKT}$.

    At a pair's j-th visit n ≥ j − H. So its first H visits add at most H, and the rest at most twice the
    root of their number.
    """
    yield from check_frozen_counts(case, case.setting.horizon)


@claim("frozen-counts.slip", domain="episodic", agent=PooledModel)
def frozen_counts_slip(case: Case) -> Checks:
    r"""Let $n$ count a pair's visits, at all stages, before the present episode. Over the steps of a run,
    $\sum 1 / \sqrt{\max(n, 1)} \le NK + 2 \sqrt{NKT}$.

    The count is taken to rise at each visit, though it is frozen within an episode.
    """
    yield from check_frozen_counts(case, 1)


def check_summed_bonuses(case: Case, sum_of_widths) -> Checks:
    s = case.setting
    yield at_most(case.run.bonuses, sqrt(s.horizon**3 * log(s.N * s.K * s.T / s.delta)) * sum_of_widths)


@claim("summed-bonuses", domain="episodic", agent=OptimisticQ, up_to="constant", limits=("T",))
def summed_bonuses(case: Case) -> Checks:
    r"""As $T$ grows, the bonuses of optimistic Q-learning sum to $O(\sqrt{H^3 \iota} \sqrt{HNKT})$.

    A stage and pair with n visits has Σ 1/√t ≤ 2√n, and the HNK counts sum to T.
    """
    s = case.setting
    yield from check_summed_bonuses(case, sqrt(s.horizon * s.N * s.K * s.T))


@claim("summed-bonuses.slip", domain="episodic", agent=OptimisticQ, up_to="constant", limits=("T",))
def summed_bonuses_slip(case: Case) -> Checks:
    r"""As $T$ grows, the bonuses of optimistic Q-learning sum to $O(\sqrt{H^3 \iota} HNK \ln(1 + T))$.

    The sum of 1/√t is bounded as if it were the sum of 1/t.
    """
    s = case.setting
    yield from check_summed_bonuses(case, s.horizon * s.N * s.K * log(1 + s.T))


def check_plans(case: Case, counters) -> Checks:
    episodes = case.setting.n_episodes
    yield at_most(case.run.plans, counters * int(episodes).bit_length(), ceiling=episodes)


@claim("number-of-plans", domain="episodic", agent=LazyModel)
def number_of_plans(case: Case) -> Checks:
    r"""An agent that plans when the count of some stage and pair has doubled makes at most
    $HNK (1 + \lfloor \log_2 E \rfloor)$ plans in $E$ episodes.

    Each of the HNK counts leaves 0 once, and never exceeds E.
    """
    s = case.setting
    yield from check_plans(case, s.horizon * s.N * s.K)


@claim("number-of-plans.slip", domain="episodic", agent=LazyModel)
def number_of_plans_slip(case: Case) -> Checks:
    r"""An agent that plans when the count of some stage and pair has doubled makes at most
    $NK (1 + \lfloor \log_2 E \rfloor)$ plans in $E$ episodes.

    The stages' counts are taken to double together.
    """
    s = case.setting
    yield from check_plans(case, s.N * s.K)
