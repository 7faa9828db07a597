import math
from fractions import Fraction

import numpy as np
import pytest

import verify
from tests.agents import naive


@pytest.mark.parametrize("learn_rewards", [False, True])
@pytest.mark.parametrize("m", [1, 4, 9])
def test_it_matches_the_naive_listing(m, learn_rewards):
    mdp = verify.load_mdp("chain:n=3")
    online = verify.Online(mdp, "delayed-q", gamma=0.7, epsilon=1.03, m=m, learn_rewards=learn_rewards)
    twin = naive.DelayedQ(online.agent.setting)
    for _ in naive.lockstep(mdp, online, twin, 1500):
        np.testing.assert_allclose(online.agent.Q, twin.Q, rtol=1e-12)
    assert twin.woken  # a flag went down, and up again


@pytest.mark.parametrize("engine", ["step", "leap"])
def test_a_cycle_worked_by_hand(engine):
    """ε₁ = 1/20. State 0 pays 1 and state 1 pays 0, so their targets are 1 + V(1)/2 and V(0)/2."""
    mdp = verify.load_mdp("ring:n=2,at=0").exact()
    run = verify.run(mdp, "delayed-q", gamma=0.5, epsilon=0.3, m=2, engine=engine)
    # Step 4: Q(1) = 1 + ε₁. Step 7: both targets came after it. Step 8: they are 1 and 63/80.
    expected = [(4, [2, "21/20"]), (7, ["63/40", "21/20"]), (8, ["63/40", "151/160"])]
    changes = {tuple(belief.V): belief.t for belief in reversed(run.beliefs)}
    assert [(changes[tuple(map(Fraction, V))], V) for _, V in expected] == expected


def test_its_m_is_the_published_one():
    eps1 = 0.1 * 0.05 / 3
    m = (1 + 0.95 * 20) ** 2 / (2 * eps1**2) * math.log(3 * 12 * (1 + 12 / (0.05 * eps1)) / 0.1)
    assert verify.run("lock", "delayed-q", epsilon=0.1, steps=1).setting.m == math.ceil(m)
