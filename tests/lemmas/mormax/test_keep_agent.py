import numpy as np
import pytest

import verify
from tests.agents import naive


@pytest.mark.parametrize("learn_rewards", [False, True])
def test_it_matches_the_naive_listing(learn_rewards):
    mdp = verify.load_mdp("chain:n=4")
    online = verify.Online(mdp, "mormax-keep", gamma=0.8, m=5, learn_rewards=learn_rewards)
    twin = naive.MormaxKeep(online.agent.setting)
    for _ in naive.lockstep(mdp, online, twin, 600):
        np.testing.assert_allclose(online.agent.Q, twin.Q, rtol=1e-9)
    assert twin.again


def test_a_row_is_every_sample_so_far_at_counts_past_int64():
    run = verify.run(verify.load_mdp("riverswim:n=3").exact(), "mormax-keep", m=10**20)
    rows = [(u, b) for u in run.updates for b in run.beliefs if b.t == u.t and u.accepted]
    P = run.mdp.P
    for update, belief in rows:
        counts = np.zeros(len(P.succ), object)
        for record in run.trace.records:
            counts[record.stretch.edges] += record.stretch.counts.astype(object) * (record.t < update.t)
        seen = counts[P.span(update.x, update.a)]
        assert [p * seen.sum() for p in belief.model.P.row(update.x, update.a).values()] == list(seen)
    assert len(rows) > len({(u.x, u.a) for u, _ in rows})
