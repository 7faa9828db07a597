"""The agents and the instrument that the episodic twins speak of."""

import numpy as np

from verify import DoublingAgent, StepAgent, StepInstrument, log, sqrt


def most_to_come(s):
    """The (H + 1, N, K) floats H − h, which no return from stage h exceeds."""
    return np.arange(s.horizon, -1, -1.0)[:, None, None] * np.ones((s.N, s.K))


class OptimisticQ(StepAgent):
    """Q-learning at the rate (H + 1)/(H + t), with the bonus (H − h − 1) √(Hι/t), where ι = ln(NKT/δ)."""

    def start(self, s):
        self.width = sqrt(s.horizon * log(s.N * s.K * s.T / s.delta))
        self.Q = most_to_come(s)
        self.n = np.zeros((s.horizon, s.N, s.K), dtype=int)
        self.bonuses = 0.0

    def act(self, h, x):
        return self.Q[h, x].argmax()

    def update(self, h, x, a, r, y):
        self.n[h, x, a] += 1
        H, t = self.setting.horizon, self.n[h, x, a]
        bonus = (H - h - 1) * self.width / sqrt(t)
        target = r + min(H - h - 1, self.Q[h + 1, y].max()) + bonus
        self.Q[h, x, a] += (H + 1) / (H + t) * (target - self.Q[h, x, a])
        self.bonuses += bonus


class PooledModel(StepAgent):
    """It counts all stages together, and plans after each episode, with Q clipped at H − h.

    Its bonus is Hᵖ √(ι/2n), where ι = ln(NKHT/δ) and p is the exponent. An unseen pair is worth H − h.
    """

    def start(self, s, exponent=1):
        self.width = s.horizon**exponent * sqrt(log(s.N * s.K * s.horizon * s.T / s.delta) / 2)
        self.Q = most_to_come(s)
        self.V = self.Q.max(axis=2)
        self.R = np.zeros((s.N, s.K))
        self.counts = np.zeros((s.N, s.K, s.N), dtype=int)

    def act(self, h, x):
        return self.Q[h, x].argmax()

    def update(self, h, x, a, r, y):
        self.counts[x, a, y] += 1
        self.R[x, a] = r
        if h == self.setting.horizon - 1:
            for stage in range(h, -1, -1):
                for state in range(self.setting.N):
                    self.back_up(stage, state)

    def back_up(self, h, x):
        for a in range(self.setting.K):
            n = self.counts[x, a].sum()
            if n > 0:
                value = self.R[x, a] + self.width / sqrt(n)
                for y in range(self.setting.N):
                    value += self.counts[x, a, y] * self.V[h + 1, y] / n
                self.Q[h, x, a] = min(self.setting.horizon - h, value)
        self.V[h, x] = self.Q[h, x].max()


class LazyModel(DoublingAgent):
    """It keeps a model for each stage, plans with the bonus H/√n, and counts its plans."""

    def start(self, s):
        self.Q = most_to_come(s)
        self.plans = 0

    def act(self, h, x):
        return self.Q[h, x].argmax()

    def plan(self, counts, R):
        H = self.setting.horizon
        for h in range(H - 1, -1, -1):
            n = np.maximum(counts[h].sum(axis=2), 1)
            future = (counts[h] * self.Q[h + 1].max(axis=1)).sum(axis=2) / n
            self.Q[h] = np.minimum(H - h, R[h] + future + H / sqrt(n))
        self.plans += 1


class Deviations(StepInstrument):
    """For each stage and pair, the most that √n times the mean of V*(y) − PV* has been, after n visits."""

    def start(self, s, mdp):
        self.V = mdp.optimal.V
        self.expected = np.array([P @ V for P, V in zip(mdp.P, self.V[1:], strict=True)])
        self.n = np.zeros(mdp.R.shape, dtype=int)
        self.total, self.largest = np.zeros(mdp.R.shape), np.zeros(mdp.R.shape)

    def after(self, agent, step):
        pair = step.h, step.x, step.a
        self.n[pair] += 1
        self.total[pair] += self.V[step.h + 1, step.y] - self.expected[pair]
        self.largest[pair] = max(self.largest[pair], self.total[pair] / sqrt(self.n[pair]))
