"""An agent that is proved to learn locally is asked less, and has the same regret."""

from itertools import pairwise

import numpy as np
import pytest

import verify
from tests.oracles.episodes import best_value, staged_mdp, value
from verify.domains.episodic import local
from verify.domains.episodic.locality import learns_locally
from verify.runs.stepwise.frozen import Frozen

AGENT = """
import numpy as np
from numpy.lib import stride_tricks

def touch(x):
    x[0] = 1

def touch_agent(agent):
    agent.Q[0] = 1

class A:
    def __init__(self):
        self.Q, self.W, self.V, self.t = np.zeros((2, 2, 2)), np.zeros((2, 2, 2)), np.zeros((3, 2)), 0
        {start}
    def best(self, h, x):
        return self.Q[h, x].max()
    def bump(self, h, x):
        self.Q[h, x, 0] += 1
    def row(self, h, x):
        return self.Q[h, x]
    def act(self, h, x):
        {act}
    def update(self, h, x, a, r, y):
        {update}
"""


def is_proved(update="self.Q[h, x, a] += r", act="return self.Q[h, x].argmax()", start=""):
    names = {"__name__": "__main__"}
    exec(AGENT.format(start=start, act=act, update=update.replace("\n", "\n        ")), names)
    return learns_locally(agent := names["A"](), Frozen(agent))


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"update": "self.Q[h][x][a] = r + np.max(self.Q[h + 1, y]) - self.Q[h, y, a]"},
        {"update": "pair = h, x, a\nself.Q[pair] = min(1, self.best(h + 1, y))"},
        {"update": "self.bump(h, x)\nself.t += 1\nself.V[:] = r"},
        {"update": "touch(self.Q[h, x])"},
        {"act": "return np.argmax(self.Q[h, x] + self.t * self.W[0, 0])"},
    ],
    ids=str,
)
def test_it_is_proved(parts):
    assert is_proved(**parts)


@pytest.mark.parametrize(
    "parts",
    [
        *(
            {"update": update}
            for update in [
                "self.Q[h, y, a] = r",
                "self.Q[x, h, a] = r",
                "self.Q[h - 1, x, a] = r",
                "self.Q[:, x, a] = r",
                "self.Q[h][y][a] = r",
                "self.Q[h] = r",
                "self.Q *= 0.5",
                "stage = self.Q[h]\nstage += r",
                "self.Q.fill(r)",
                "self.Q.T[h, x] = r",
                "self.Q.flat[0] = r",
                "x = y\nself.Q[h, x, a] = r",
                "if r: x = y\nself.Q[h, x, a] = r",
                "for h in range(2): self.Q[h, x, a] = r",
                "self.Q[h, x if r else y, a] = r",
                "table = self.Q if r else self.W\ntable[h, y, a] = r",
                "for stage in self.Q: stage[x] = r",
                "for table in (self.Q, self.W): table[h, y] = r",
                "first, second = self.Q\nfirst[x] = r",
                "np.sqrt(self.W, self.Q)",
                "touch(self.Q)",
                "touch_agent(self)",
                "other = self if r else self\nother.Q[0] = r",
                "self.bump(h, y)",
                "self.bump(x=h, h=x)",
                "self.row(h, y)[a] = r",
                "self.W = self.Q\nself.W[0] = r",
                "[self.bump(h, z) for z in range(2)]",
                "stride_tricks.as_strided(self.Q[h, x], (4,), (8,))[3] = r",
            ]
        ),
        {"act": "return self.Q[0, x].argmax()"},
        {"act": "return self.Q[h].sum(axis=0).argmax()"},
        {"act": "return int(self.best(h, 0) > 0)"},
        {"act": "return int(self.Q[h, x, 0] < self.Q.mean())"},
        {"act": "return self.W[h, x, int(self.Q[0, 0, 0])]"},
        {"act": "return self.t % 2", "update": "self.t += 1"},
        {"act": "return self.W[h, x].argmax()", "start": "self.W = self.Q[::-1]"},
        {"act": "return self.W[h, x].argmax()", "start": "self.W = self.Q.T"},
        {"start": "self.Q = stride_tricks.as_strided(self.Q, strides=(0, 0, 8))"},
    ],
    ids=str,
)
def test_what_can_change_another_action_is_not_proved(parts):
    assert not is_proved(**parts)


class Meddling(verify.StepAgent):
    """A step changes the action of another state, at a stage that is over."""

    def start(self, s):
        self.arm = np.zeros((s.horizon, s.N), dtype=int)

    def act(self, h, x):
        return self.arm[h, x]

    def update(self, h, x, a, r, y):
        self.arm[h, y] = 1 - self.arm[h, y]


@pytest.mark.slow
@pytest.mark.parametrize(("agent", "is_local"), [("ucb-h:c=0.02", True), (Meddling, False)])
def test_regret_is_that_of_each_episode_s_policy_by_brute_force(agent, is_local, monkeypatch):
    monkeypatch.setattr(local, "AT_ONCE", 16)
    mdp, H = staged_mdp(5, N=5), 3
    run = verify.run(mdp.floats(), agent, horizon=H, steps=H * 150)
    assert isinstance(run.played()._objects[0], local.LocalEpisodes) == is_local
    regret, policies = 0, set()
    for now, later in pairwise(run.history()):
        table = now.Q.argmax(axis=2) if is_local else now.arm
        [x] = np.flatnonzero((later.visits - now.visits)[0].sum(axis=1))
        regret += best_value(mdp, H, x) - value(mdp, H, dict(np.ndenumerate(table)), x)
        policies.add(table.tobytes())
    assert len(policies) > 20 and run.regret == pytest.approx(float(regret), rel=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize("successors", [1, 2, 3, 7])
def test_the_run_is_the_same_as_when_the_agent_is_asked_in_full(successors, monkeypatch):
    mdp = verify.load_mdp(f"random:n=30,k=3,successors={successors}")
    edges = [(x, a, y, p, mdp.R[x, a]) for x, a in np.ndindex(30, 3) for y, p in mdp.P.row(x, a).items()]
    mdp = verify.from_edges(edges, start=[0.5, 0.25, 0.25] + [0] * 27)

    def played():
        return verify.run(mdp, "ucb-h:c=0.05", horizon=6, steps=6 * 20_001)

    assert isinstance((quick := played()).played()._objects[0], local.LocalEpisodes)
    monkeypatch.setattr(local, "learns_locally", lambda *_: False)
    full = played()
    assert quick.regret == pytest.approx(full.regret, rel=1e-12) and np.allclose(quick.value, full.value)
    assert (quick.policy == full.policy).all() and (quick.visits == full.visits).all()
