"""Runs of a ``DoublingAgent``, beside a naive one that takes every step."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest
from scipy.stats import ks_2samp

import verify
from tests.oracles.episodes import best_value, staged_mdp, value


class LeastTried(verify.DoublingAgent):
    def start(self, s, pooled=False):
        self.pooled, self.plans, self.n = pooled, 0, np.zeros((s.horizon, s.N, s.K))

    def act(self, h, x):
        return self.n[h, x].argmin()

    def wait(self, visits):
        return np.maximum(visits.sum(axis=0) if self.pooled else visits, 1)

    def plan(self, counts, R):
        self.n, self.counts, self.R, self.plans = counts.sum(axis=-1), counts, R, self.plans + 1


def naive(mdp, H, episodes, pooled, rng):
    """Its regret, the episodes after which it planned, and its visits."""
    n, planned, regret, plans = np.zeros((H, mdp.N, mdp.K), int), np.zeros((H, mdp.N, mdp.K), int), 0, []
    loss = None
    for k in range(1, episodes + 1):
        policy, x = planned.argmin(axis=2), 0
        loss = best_value(mdp, H, 0) - value(mdp, H, policy, 0) if loss is None else loss
        regret += loss
        for h in range(H):
            n[h, x, policy[h, x]] += 1
            row = mdp.stages[min(h, len(mdp.earlier))].P.row(x, policy[h, x])
            (x,) = rng.choices(list(row), list(row.values()))
        now, then = (n.sum(axis=0), planned.sum(axis=0)) if pooled else (n, planned)
        if (now >= np.maximum(2 * then, 1)).any():
            planned, loss = n.copy(), None
            plans.append(k)
    return regret, plans, n


def agent(pooled):
    return f"{__file__}:LeastTried:pooled={pooled}"


@pytest.mark.parametrize("engine", ["leap", "step"])
@pytest.mark.parametrize("pooled", [False, True])
def test_with_no_chance_it_plans_after_the_very_same_episodes(pooled, engine):
    mdp = verify.load_mdp("lock:n=3")
    regret, plans, visits = naive(mdp, 5, 3000, pooled, Random(0))
    run = verify.run(mdp, agent(pooled), horizon=5, steps=15_000, engine=engine)
    assert [now.episodes for now in run.history()][1 : len(plans) + 1] == plans and run.plans == len(plans)
    assert run.regret == regret > 0 and (run.visits == visits).all()


@pytest.mark.parametrize("pooled", [False, True])
def test_its_law_is_that_of_single_steps(pooled):
    mdp, rng = staged_mdp(3, N=2).floats(), Random(1)
    theirs = [naive(mdp, 3, 150, pooled, rng) for _ in range(120)]
    ours = [verify.run(mdp, agent(pooled), steps=450, seed=seed) for seed in range(120)]
    assert len({round(run.regret, 9) for run in ours}) > 20
    assert (
        ks_2samp([round(run.regret, 9) for run in ours], [round(each[0], 9) for each in theirs]).pvalue > 1e-3
    )
    assert (
        ks_2samp([run.plans for run in ours], [len(each[1]) for each in theirs], method="asymp").pvalue > 1e-3
    )


@pytest.mark.parametrize("steps", [3 * 10**10, 3 * 10**19, 3 * 10**25])
def test_a_long_run_counts_every_step_and_plans_as_a_count_doubles(steps):
    mdp = staged_mdp(3).floats()
    run = verify.run(mdp, agent(True), steps=steps)
    assert run.visits.sum(axis=(1, 2)).tolist() == [steps // 3] * 3 and run.steps == steps
    pooled = [now.visits.sum(axis=0).astype(object) for now in run.history()]
    for before, after in pairwise(pooled[:-1]):
        assert 0 <= (after - np.maximum(2 * before, 1)).max() < 3  # The rest of an episode may add to it.
    seen = run.n > 0
    assert (run.mdp.R * seen == run.R).all()
    for h, x, a in np.argwhere(run.n > 10**8):
        row = run.mdp.P[h].row(x, a)
        assert run.counts[h, x, a] / run.n[h, x, a] == pytest.approx(
            [row.get(y, 0) for y in range(3)], abs=1e-3
        )


def test_what_it_cannot_give_is_refused():
    run = verify.run("chain", LeastTried, horizon=2, steps=20)
    with pytest.raises(verify.InputError, match="only where it plans"):
        run.at(3)
