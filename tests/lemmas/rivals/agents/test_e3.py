import numpy as np
import pytest

import verify
from tests.agents import naive
from verify.mdp.build import from_columns


@pytest.mark.parametrize(("spec", "threshold"), [("riverswim:n=3", 0.01), ("random:n=5,k=3,seed=2", 0.2)])
def test_it_matches_the_naive_listing(spec, threshold):
    mdp, modes = verify.load_mdp(spec), set()
    online = verify.Online(mdp, f"e3:threshold={threshold}", gamma=0.6, m=4, learn_rewards=True)
    twin = naive.E3(online.agent.setting)
    for x in naive.lockstep(mdp, online, twin, 250):
        mode, scores = twin.choice(x, threshold)
        modes.add(mode)
        assert online.act(x) == (scores >= scores.max() - 1e-11).argmax()
    assert modes == {"wander", "explore", "exploit"}


@pytest.mark.parametrize("engine", ["step", "leap"])
def test_the_actions_take_turns(engine):
    run = verify.run("lock:n=1,k=2", "e3:rounds=3", m=10, engine=engine)
    turns = [(b.t, int(b.policy.argmax())) for b in run.beliefs[:6]]
    assert turns == [(0, 0), (4, 1), (8, 0), (12, 1), (16, 0), (18, 1)]
    assert [update.t for update in run.updates] == [20]


@pytest.mark.parametrize(("threshold", "known"), [(0.49, 2), (0.51, 1)])
def test_the_threshold_decides_whether_it_explores(threshold, known):
    """Wandering leaves the agent in state 0, with a known way to the unknown state 1, so E[γ^T] = 1/2."""
    edges = np.array([(0, 0, 0, 1, 1), (0, 1, 1, 1, 0), (1, 0, 0, 1, 0), (1, 1, 0, 1, 0)], float)
    mdp = from_columns(list(edges.T), range(2), range(2), name="")
    run = verify.run(mdp, f"e3:threshold={threshold}", gamma=0.5, m=3)
    assert run.settled and run.trace.final.known[:, 0].sum() == known
