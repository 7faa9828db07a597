import math

import numpy as np
import pytest

from lemmas.mormax.studies.exponents.blueprint import Blueprint, random_blueprint
from lemmas.mormax.studies.exponents.search import climb, follow
from verify import Agent


def door():
    """State 0 rarely leads to state 1, where the second action stays and pays."""
    plan = Blueprint.blank(2, 2, 0.5)
    plan.weight[0, :, 0] = plan.weight[1, 0, 0] = plan.weight[1, 1, 1] = plan.base[1, 1] = 1
    plan.weight[0, :, 1], plan.power[0, :, 1] = 4, 1
    return plan


class Stubborn(Agent):
    """It gives up state 1's first action only after Vmax/(10ε) batches of it."""

    batches = 0

    @staticmethod
    def sample_size(s):
        return 1e6 * (s.vmax / s.epsilon) ** 2

    def wants(self):
        return np.array([[False, False], [True, False]])

    def learn(self, event):
        self.batches += 1
        self.Q[1, 0] *= self.batches < 0.1 * self.setting.vmax / self.setting.epsilon - 0.5
        return True


@pytest.mark.parametrize(("agent", "exponent"), [("mormax-fresh", 3), (Stubborn, 4)])
def test_an_exponent_above_3_would_be_seen(agent, exponent):
    """A batch in state 1 takes m·(2 + Vmax/4ε) steps: 27m and then 252m."""
    found = follow(agent, door().as_json(), [0], x=[100, 1000])
    assert found["exponent"] == pytest.approx([exponent + math.log10(252 / 270)] * 2, abs=1e-3)


def test_a_climb_keeps_the_hardest_MDP_that_it_tried():
    start, end = (climb("mormax", "mistakes", True, tries, [0]) for tries in (1, 25))
    assert end["most_mistakes"] > 1.1 * start["most_mistakes"]
    again = follow("mormax", end["blueprint"], [1], x=[10**4])
    assert again["points"][0]["low"] * 1e-4 == pytest.approx(end["most_mistakes"], rel=1e-3)


def test_mutants_stay_MDPs_with_rewards_in_range_and_leave_their_parent_alone():
    rng = np.random.default_rng(0)
    plan = random_blueprint(rng)
    for _ in range(100):
        before, child = plan.weight.copy(), plan.mutated(rng)
        mdp = child.at(1e-3)
        assert (plan.weight == before).all()
        assert 0 <= mdp.reward.min() <= mdp.reward.max() <= 1 and not mdp.notes
        plan = child
