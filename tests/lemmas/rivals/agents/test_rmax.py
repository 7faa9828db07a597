import math

import numpy as np
import pytest

import verify
from tests.agents import naive


@pytest.mark.parametrize("learn_rewards", [False, True])
def test_it_matches_the_naive_listing(learn_rewards):
    mdp = verify.load_mdp("chain:n=3")
    online = verify.Online(mdp, "rmax", gamma=0.6, m=7, learn_rewards=learn_rewards)
    twin = naive.RMax(online.agent.setting)
    for _ in naive.lockstep(mdp, online, twin, 150):
        np.testing.assert_allclose(online.agent.Q, twin.Q(), rtol=1e-9)
    assert online.agent.known.all()


def test_its_m_on_riverswim():
    m = 8 * 200**2 / 0.05**2 * (6 * math.log(2) + math.log(240))
    assert verify.run("riverswim", "rmax", steps=1).setting.m == math.ceil(m)


@pytest.mark.parametrize("engine", ["step", "leap"])
@pytest.mark.parametrize("m", [10, 50, 100])
def test_it_opens_a_lock_with_m_samples_of_each_pair(m, engine):
    run = verify.run("lock:n=5", "rmax", m=m, engine=engine)
    assert run.settled and run.spans[-1].mistakes == (0, 0)
    assert {update.batch.size for update in run.updates} == {m}
    assert list(run.trace.forever) == [4]


@pytest.mark.parametrize("m", [10, 50, 100])
def test_it_learns_to_swim(m):
    assert verify.run("riverswim", "rmax", m=m).trace.final.policy[:, 1].all()


@pytest.mark.parametrize("learn_rewards", [False, True])
@pytest.mark.parametrize("offset", [-100, -3, 0, 100])
def test_it_is_optimistic_whatever_the_sign_of_the_rewards(offset, learn_rewards, tmp_path):
    rows = [(0, 0, 0, 1), (0, 1, 1, 0), (1, 0, 0, 0), (1, 1, 1, 5)]
    path = tmp_path / "two.csv"
    lines = [f"{x},{a},{y},1,{r + offset}\n" for x, a, y, r in rows]
    path.write_text("idstatefrom,idaction,idstateto,probability,reward\n" + "".join(lines))
    run = verify.run(path, "rmax", gamma=0.5, m=10, learn_rewards=learn_rewards)
    best = np.array([5, 10]) + 2 * offset
    for t in range(run.steps + 1):
        assert (run.at(t).V - best >= -1e-9).all()
    np.testing.assert_allclose(run.at(run.steps).V, best)
