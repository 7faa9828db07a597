"""The rivals' claims hold of the rivals, and each catches an agent with a bug planted in it."""

from dataclasses import replace

import pytest

import verify
from lemmas.mormax.keep_agent import MormaxKeep
from lemmas.rivals.agents import delayed_q
from lemmas.rivals.agents.rmax import RMax
from verify.arithmetic.arithmetics import CHECKED, FLOATS
from verify.audits.loading import load_claims
from verify.claims.trial import trial
from verify.domains import attempt

CLAIMS = {claim.id: claim for claim in load_claims("lemmas.rivals")}


def state(id, agent=None, mdp="chain:n=3", exact=False, **parameters):
    claim = replace(CLAIMS[id], agent=agent or CLAIMS[id].agent)
    return trial(
        attempt(
            claim, verify.example(mdp, gamma=0.5, epsilon=0.1, **parameters), CHECKED if exact else FLOATS
        )
    ).state


@pytest.mark.parametrize("id", CLAIMS)
@pytest.mark.parametrize(("exact", "learn_rewards"), [(False, False), (True, True)])
def test_it_holds(id, exact, learn_rewards):
    assert state(id, exact=exact, learn_rewards=learn_rewards) == "held"


class HastyRMax(RMax):
    sample_size = staticmethod(lambda s: 5)


class UnderpaidRMax(RMax):
    def learn(self, event):
        return super().learn(replace(event, batch=replace(event.batch, reward=event.batch.reward / 2)))


class RMaxThatLearnsTwice(RMax):
    def __init__(self, setting):
        super().__init__(setting)
        self.once = set()

    def learn(self, event):
        super().learn(event)
        self.known[event.x, event.a] = (event.x, event.a) in self.once
        self.once.add((event.x, event.a))
        return True


class IncuriousRMax(RMax):
    def policy(self):
        return self.greedy(0 * self.Q)


class QWithNoBonus(delayed_q.DelayedQ):
    def learn(self, event):
        success = super().learn(event)
        self.Q[event.x, event.a] -= 3 * delayed_q.eps1(self.setting) * success
        return success


class QThatNeverWakes(delayed_q.DelayedQ):
    def wants(self):
        return ~self.known


class QThatRetries(delayed_q.DelayedQ):
    left = 200

    def wants(self):
        self.left -= 1
        return self.learning | (self.left > 0)

    def learn(self, event):
        self.learning[:] = True
        success = super().learn(event)
        self.learning[:] = False
        return success


class IncuriousQ(delayed_q.DelayedQ):
    policy = IncuriousRMax.policy


class HastyKeep(MormaxKeep):
    sample_size = staticmethod(lambda s: 5)


@pytest.mark.parametrize(
    ("id", "agent", "mdp"),
    [
        ("rmax-update-count", RMaxThatLearnsTwice, "coin"),
        ("rmax-rows", HastyRMax, "coin"),
        ("rmax-accuracy", HastyRMax, "coin"),
        ("rmax-optimism", UnderpaidRMax, "coin"),
        ("rmax-bound", IncuriousRMax, "rare-state:q=0.5"),
        ("delayed-q-update-count", QThatRetries, "coin"),
        ("delayed-q-optimism", QWithNoBonus, "coin"),
        ("delayed-q-accuracy", QThatNeverWakes, "coin"),
        ("delayed-q-escapes", QThatNeverWakes, "coin"),
        ("delayed-q-bound", IncuriousQ, "rare-state:q=0.5"),
        ("keep-accuracy", HastyKeep, "coin"),
    ],
)
def test_it_catches_a_planted_bug(id, agent, mdp):
    assert state(id, agent, mdp) == "violated"
