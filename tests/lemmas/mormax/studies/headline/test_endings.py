from collections import Counter

import numpy as np
import pytest
from scipy.stats import ks_2samp

from lemmas.mormax.agent import Mormax
from lemmas.mormax.studies.headline import endings
from lemmas.mormax.studies.headline.endings import Dense, Ending, ReplanningMormax
from lemmas.mormax.studies.headline.measure import CASES
from verify import load_mdp, run
from verify.agents.setting import configure
from verify.claims.built_in import built_in_paper

GAMMA, EPSILON, M = 0.9, 0.5, 12


def real_ending(mdp, agent, seed):
    done = run(mdp, agent, engine="step", gamma=GAMMA, epsilon=EPSILON, m=M, seed=seed)
    final, P = done.trace.final, np.zeros((mdp.N * mdp.K, mdp.N))
    P[final.model.P.pair, final.model.P.succ] = final.model.P.prob
    return Ending(P.reshape(mdp.N, mdp.K, mdp.N), final.Q, final.known)


def least_p_value(ours, theirs):
    statistics = [lambda e: e.Q.mean(), lambda e: e.Q.std(), lambda e: e.P[0, 0, 1], lambda e: (e.P**2).sum()]
    return min(
        ks_2samp(*([round(f(e), 9) for e in ends] for ends in (ours, theirs)), method="asymp").pvalue
        for f in statistics
    )


def test_the_samplers_end_as_the_real_agents_do_and_the_test_tells_the_agents_apart():
    mdp, rng = load_mdp("random:n=4,successors=4,seed=1"), np.random.default_rng(0)
    dense, s = (
        Dense(mdp, GAMMA),
        configure(mdp, Mormax.sample_size, built_in_paper(), gamma=GAMMA, epsilon=EPSILON, m=M),
    )
    real = {agent: [real_ending(mdp, agent, seed) for seed in range(200)] for agent in ("rmax", "mormax")}
    ours = {agent: [getattr(dense, agent)(s, rng) for _ in range(400)] for agent in real}
    assert least_p_value(ours["rmax"], real["rmax"]) > 0.002
    assert least_p_value(ours["mormax"], real["mormax"]) > 0.002
    assert least_p_value(ours["rmax"], real["mormax"]) < 1e-6


@pytest.mark.parametrize("case", CASES)
def test_the_stock_agent_agrees_at_every_event_on_the_same_batches(case, monkeypatch):
    mdp = load_mdp(f"halves:n=32,gap={case.gap},stay={case.stay}")
    s = configure(mdp, Mormax.sample_size, built_in_paper(), gamma=case.gamma, epsilon=case.epsilon, m=60)
    stock, outcomes = Mormax(s), Counter()

    class Shadowed(ReplanningMormax):
        def learn(self, event):
            assert (stock.wants() & stock.policy())[event.x, event.a] and event.batch.size == s.m
            accepted = super().learn(event)
            assert accepted == stock.learn(event)
            assert np.allclose(self.Q, stock.Q, 0, s.tolerance)
            outcomes[bool(accepted)] += 1
            return accepted

    monkeypatch.setattr(endings, "ReplanningMormax", Shadowed)
    end = Dense(mdp, case.gamma).mormax(s, np.random.default_rng(0))
    assert outcomes[True] > 64 and outcomes[False] > 0
    assert not (stock.wants() & stock.policy()).any()
    assert np.allclose(end.P @ np.arange(32), stock.model.P @ np.arange(32))


def test_sparse_rows_are_refused():
    with pytest.raises(ValueError, match="every state"):
        Dense(load_mdp("riverswim"), GAMMA)
