"""Finite-horizon values by listing every path, and an instrument that logs a run."""

from functools import cache
from random import Random

import numpy as np

from tests.oracles.mdps import small_mdp
from verify import StepInstrument, in_stages


def staged_mdp(seed, stages=3, N=3, K=2):
    """An exact MDP whose rows and rewards differ by stage."""
    rng = Random(seed)
    return in_stages([small_mdp(rng, N, K) for _ in range(stages)])


def paths(mdp, H, policy, x, h=0):
    """Each path's chance, its rewards' sum and its pairs. ``policy`` maps (h, x) to an action."""
    if h == H:
        yield 1, 0, []
        return
    stage, a = mdp.stages[min(h, len(mdp.earlier))], policy[h, x]
    for y, p in stage.P.row(x, a).items():
        for chance, total, pairs in paths(mdp, H, policy, y, h + 1):
            yield p * chance, stage.R[x, a] + total, [(h, x, a), *pairs]


def value(mdp, H, policy, x, h=0):
    return sum(chance * total for chance, total, _ in paths(mdp, H, policy, x, h))


@cache
def best_value(mdp, H, x, h=0):
    """By recursion over what can come next."""
    if h == H:
        return 0
    stage = mdp.stages[min(h, len(mdp.earlier))]
    return max(
        stage.R[x, a] + sum(p * best_value(mdp, H, y, h + 1) for y, p in stage.P.row(x, a).items())
        for a in range(mdp.K)
    )


class Log(StepInstrument):
    """Each step, and the agent's Q after it."""

    def start(self, s, mdp):
        self.t, self.steps = 0, np.zeros((s.T, 4), dtype=int)
        self.Q = np.zeros((s.T, s.horizon, s.N, s.K))

    def after(self, agent, step):
        for i, number in enumerate((np.int64(step.h), step.x, step.a, step.y)):
            self.steps[self.t, i] = number
        self.Q[self.t] = agent.Q
        self.t += 1


def follow(run, mdp, naive):
    """Assert that the run is what the naive agent does on its path, step for step, and has that regret."""
    log, H, regret = run.measure(Log), run.setting.horizon, 0
    slack = 0 if run.setting.exact else 1e-9
    for (h, x, a, y), Q in zip(log.steps.tolist(), log.Q, strict=True):
        if h == 0:
            policy = {pair: naive.act(*pair) for pair in np.ndindex(H, mdp.N)}
            regret += best_value(mdp, H, x) - value(mdp, H, policy, x)
        stage = mdp.stages[min(h, len(mdp.earlier))]
        assert a == naive.act(h, x) and y in stage.P.row(x, a)
        naive.update(h, x, a, stage.R[x, a], y)
        assert all(abs(Q[key] - naive.Q[key]) <= max(slack, 1e-80) for key in np.ndindex(Q.shape))
    assert regret > 0 and abs(run.regret - regret) <= slack
