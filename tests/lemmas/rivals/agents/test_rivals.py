"""What every rival that runs on both engines has in common."""

from fractions import Fraction

import pytest
from scipy.stats import ks_2samp

import verify

pytestmark = pytest.mark.parametrize("agent", ["rmax", "delayed-q", "e3", "mormax-keep"])


@pytest.mark.parametrize("learn_rewards", [False, True])
def test_fractions_and_floats_agree_at_its_own_m(agent, learn_rewards):
    mdp = verify.load_mdp("chain:n=2")
    exact, floats = (
        verify.run(mdp, agent, gamma=0.5, epsilon=0.7, learn_rewards=learn_rewards)
        for mdp in (mdp.exact(), mdp)
    )
    assert all(isinstance(q, Fraction) for q in exact.trace.final.Q.flat)
    assert exact.trace.final.Q.astype(float) == pytest.approx(floats.trace.final.Q, rel=1e-12)
    assert floats.settled and floats.spans[-1].mistakes == (0, 0)


def test_the_engines_give_one_law(agent):
    def last_updates(engine):
        runs = (
            verify.run("coin", agent, gamma=0.5, epsilon=0.4, m=40, engine=engine, seed=i) for i in range(40)
        )
        return [run.updates[-1].t for run in runs]

    assert ks_2samp(last_updates("step"), last_updates("leap")).pvalue > 1e-3
