import numpy as np
import pytest

import verify
from tests.agents import naive

MDP = verify.load_mdp("chain:n=4")
PARAMETERS = {"gamma": 0.6, "epsilon": 1e-3, "m": 12, "learn_rewards": True}


@pytest.mark.parametrize(
    ("agent", "Twin", "value"), [("mbie-eb:C", naive.MBIEEB, 0.4), ("oim:eden", naive.OIM, 1.5)]
)
def test_it_matches_the_naive_listing(agent, Twin, value):
    online = verify.Online(MDP, f"{agent}={value}", **PARAMETERS)
    twin = Twin(online.agent.setting)
    for _ in naive.lockstep(MDP, online, twin, 150):
        np.testing.assert_allclose(online.agent.Q, twin.Q(value), atol=1e-6)
    assert online.agent.known.any()  # a pair reached the cap, and was counted no further


@pytest.mark.parametrize("B", [0, 0.7, 3])
def test_mbie_solves_its_bellman_equation(B):
    mdp = verify.load_mdp("random:n=4,successors=4")
    online = verify.Online(mdp, f"mbie:A=0.3,B={B}", **PARAMETERS)
    twin = naive.MBIE(online.agent.setting)
    for t, _ in enumerate(naive.lockstep(mdp, online, twin, 100)):
        if t % 20 == 19:
            np.testing.assert_allclose(online.agent.Q, twin.backup(online.agent.V, 0.3, B), atol=1e-6)


@pytest.mark.parametrize("agent", ["mbie", "mbie-eb", "oim"])
class TestEach:
    @pytest.mark.parametrize("learn_rewards", [False, True])
    def test_its_default_constants_keep_it_optimistic(self, agent, learn_rewards):
        run = verify.run(MDP, agent, steps=300, gamma=0.5, m=40, learn_rewards=learn_rewards)
        assert all((belief.Q - run.optimal.Q >= -1e-3).all() for belief in run.beliefs)
        assert len(run.updates) > 40

    @pytest.mark.parametrize("options", [{}, {"learn_rewards": True}, {"ties": "last"}])
    @pytest.mark.parametrize("mdp", ["riverswim", "tight-cycle:swap=1"])
    def test_it_tries_each_action_of_a_state_before_it_repeats_one(self, agent, mdp, options):
        run = verify.run(mdp, agent, steps=200, m=2, **options)
        visits = sum(span.visits for span in run.spans if span.steps < np.inf).astype(int)
        assert ((visits > 0).sum(axis=1) == np.minimum(visits.sum(axis=1), 2)).all()

    def test_it_needs_steps_floats_and_the_step_engine(self, agent):
        with pytest.raises(verify.InputError, match="needs a length"):
            verify.run(MDP, agent)
        with pytest.raises(verify.InputError, match="step engine only"):
            verify.run(MDP, agent, steps=10, engine="leap")
        with pytest.raises(verify.InputError, match="floats only"):
            verify.run(MDP.exact(), agent, steps=10)


def test_a_large_bonus_does_not_hide_the_states_that_are_still_unseen():
    run = verify.run("lock:n=6", "mbie-eb", steps=300, m=2)
    assert run.beliefs[-1].known.all()


@pytest.mark.parametrize(
    "agent",
    [
        "mbie:A=-1",
        "mbie:A=1e308",
        "mbie:B=wide",
        "mbie-eb:C=true",
        "oim:eden=nan",
        "e3:rounds=1.5",
        "e3:threshold=-1",
    ],
)
def test_a_bad_option_is_named(agent):
    with pytest.raises(verify.InputError, match=agent.split(":")[1].split("=")[0] + " must be"):
        verify.run(MDP, agent, steps=10)
