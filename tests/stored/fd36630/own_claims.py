"""False claims in each domain, written as that release's rules asked."""

import math

import numpy as np

from verify import Agent, StepAgent, at_most, claim, exp, log, power, require, sqrt
from verify.planning import solve

ROOT_TWO = sqrt(2)


@claim("log-bound", domain="plain")
def log_bound(case):
    x = case.real(0, 3)
    yield at_most(x / 2, log(1 + x))


@claim("irrational-end", domain="plain")
def irrational_end(case):
    x = case.real(1, sqrt(case.number(3)))
    yield at_most(x * x, 3 - case.number(1) / 10**7)


@claim("roots", domain="plain")
def roots(case):
    n = case.integer(9, 9)
    yield at_most(power(1 / n, case.number(0.5)) * ROOT_TWO, power(1 / n, case.number(0.5)))


@claim("tail", domain="plain")
def tail(case):
    n, e = case.integer(1, math.inf), case.real(0, 1)
    yield at_most(exp(-n * e * e), exp(-2 * n * e * e))


@claim("frequencies", domain="plain", probability=lambda s: s.delta)
def frequencies(case):
    require(case.setting.delta <= 0.1, "δ ≤ 0.1")
    N, n = case.integer(2, 50), case.integer(1, math.inf)
    p = case.simplex(N)
    yield at_most(abs(case.sample(p, n) / n - p).sum(), sqrt(2 * log(2 / case.setting.delta) / n))


@claim("in-floats", domain="plain", probability=lambda s: 0.01)
def in_floats(case):
    x = case.real(1, 2)
    yield at_most(abs(case.sample([0.5, 0.5], 1000)[0] / 1000 - 0.5), np.sqrt(np.log(1 + x) / 4000))


class Bonus(Agent):
    @staticmethod
    def sample_size(s):
        return 8 * log(2 / s.delta)

    def wants(self):
        return ~self.known

    def learn(self, event):
        s = self.setting
        self.known[event.x, event.a] = True
        self.adopt(event.x, event.a, event.batch)
        bonus = self.known * sqrt(log(2 / s.delta) / s.m) * s.rmax / 100
        self.Q = solve(self.model.P, self.model.R + bonus, s.gamma).Q
        return True


@claim("bonus-optimism", agent=Bonus, any_m=True)
def bonus_optimism(case):
    for belief in case.run.beliefs:
        yield at_most(case.run.optimal.Q - belief.Q, case.setting.epsilon, scale=case.setting.vmax)


class QLearning(StepAgent):
    def start(self, s):
        H = s.horizon
        self.width = sqrt(log(s.N * s.K * s.T / s.delta)) / 10
        self.Q = np.zeros((H + 1, s.N, s.K))
        self.Q[:H] = H
        self.n = np.zeros((H, s.N, s.K), dtype=int)

    def act(self, h, x):
        return self.Q[h, x].argmax()

    def update(self, h, x, a, r, y):
        self.n[h, x, a] += 1
        H, t = self.setting.horizon, self.n[h, x, a]
        target = r + min(H, self.Q[h + 1, y].max()) + self.width / sqrt(t)
        self.Q[h, x, a] += (H + 1) / (H + t) * (target - self.Q[h, x, a])


@claim("always-optimistic", domain="episodic", agent=QLearning)
def always_optimistic(case):
    yield at_most(case.mdp.optimal.Q, case.run.Q[:-1])


@claim("regret", domain="episodic", agent=QLearning, probability=lambda s: s.delta)
def regret(case):
    s = case.setting
    yield at_most(case.run.regret, sqrt(s.N * s.K * s.T) / 10, ceiling=s.T)
