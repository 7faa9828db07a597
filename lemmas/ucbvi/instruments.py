"""The quantities of the proof. Each is taken as an episode begins, from the counts of the earlier ones."""

from math import sqrt
from typing import Any

import numpy as np

from verify import Array, Case, Number, Step, StepInstrument


def c_1(variance: Number, n: int, H: int, L: Number) -> Number:
    return 2 * sqrt(variance * L / n) + 14 * H * L / (3 * n)


def variance(weights: Array, total: Number, V: Array) -> Number:
    """Of V, under weights that sum to ``total``."""
    centre, spread = expected(weights, V) / total, 0.0
    for y in range(len(V)):
        spread += weights[y] * (V[y] - centre) ** 2
    return spread / total


def expected(weights: Array, V: Array) -> Number:
    total = 0.0
    for y in range(len(V)):
        total += weights[y] * V[y]
    return total


def dense(mdp: Any) -> Array:
    """(N, K, N) the rows of the first stage."""
    rows = [mdp.P[0].row(x, a) for x in range(mdp.N) for a in range(mdp.K)]
    return np.array([[row.get(y, 0.0) for y in range(mdp.N)] for row in rows]).reshape(mdp.N, mdp.K, mdp.N)


class Values(StepInstrument):
    """It reads only the agent's Q."""

    def start(self, s: Any, mdp: Any) -> None:
        self.Q_star, self.optimism, self.ceiling = mdp.optimal.Q, self.new_check(), self.new_check()

    def before(self, agent: Any, step: Step) -> None:
        for x in range(self.setting.N):
            V = agent.Q[step.h, x].max()
            self.note(self.optimism, self.Q_star[step.h, x].max(), V)
            self.note(self.ceiling, V, float(self.setting.horizon))


class Martingale(StepInstrument):
    """The sum of ε = P·D − D(y) for D = V − V^π, with the weights of Lemma 3."""

    def start(self, s: Any, mdp: Any) -> None:
        self.P, self.total = dense(mdp), 0.0

    def before(self, agent: Any, step: Step) -> None:
        h, x, a, _, y, V_pi = step
        V, p = agent.V[h + 1], self.P[x, a]
        epsilon = expected(p, V) - expected(p, V_pi[h + 1]) - (V[y] - V_pi[h + 1, y])
        self.total += (1 + 1 / self.setting.horizon) ** h * epsilon


class Proof(StepInstrument):
    def start(self, s: Any, mdp: Any) -> None:
        self.P, self.V_star, self.L = dense(mdp), mdp.optimal.V, s.L
        self.n = np.zeros((s.N, s.K), dtype=int)  # as the episode began
        self.bonus, self.is_optimistic = np.zeros((s.N, s.K)), np.zeros(s.horizon + 1, dtype=bool)
        self.gap, self.term = np.zeros(s.horizon), np.zeros(s.horizon)  # of Lemma 3, in this episode
        self.is_seen = np.zeros(s.horizon, dtype=bool)
        self.values, self.entries, self.rows = (self.new_check() for _ in range(3))  # the confidence event
        self.covered, self.optimism, self.recursion = (self.new_check() for _ in range(3))
        self.inverse_roots = 0.0

    def before(self, agent: Any, step: Step) -> None:
        h, x, a, _, y, V_pi = step
        s, H, L, n, p = self.setting, self.setting.horizon, self.L, self.n[x, a], self.P[x, a]
        self.is_optimistic[h] = True
        for z in range(s.N):
            self.note(self.optimism, self.V_star[h, z], agent.V[h, z])
            self.is_optimistic[h] &= agent.V[h, z] >= self.V_star[h, z]
        self.is_seen[h], self.gap[h] = n > 0, agent.V[h, x] - V_pi[h, x]
        if n > 0:
            self.inverse_roots += 1 / sqrt(n)
            self.term[h] = self.bonus[x, a] + c_1(variance(p, 1, self.V_star[h + 1]), n, H, L)
            self.term[h] += 4 * H**2 * s.N * s.K * L / n
            for z in range(s.N):  # The martingale terms ε and 2√L·ε̄, the second on typical states alone.
                weight = 1 + (2 * sqrt(L / (n * p[z])) if n * p[z] >= 4 * H**2 * L else 0)
                self.term[h] += weight * (p[z] - int(z == y)) * (agent.V[h + 1, z] - V_pi[h + 1, z])
        if h == H - 1:
            self.unroll()

    def unroll(self) -> None:
        """Back from the last stage, for as long as the pairs were seen and the later values optimistic."""
        H, bound = self.setting.horizon, 0.0
        for h in range(H - 1, -1, -1):
            if not (self.is_seen[h] and (h == H - 1 or self.is_optimistic[h + 1])):
                return
            bound = self.term[h] + (1 + 1 / H) * bound
            self.note(self.recursion, self.gap[h], bound)

    def after(self, agent: Any, step: Step) -> None:
        for x in range(self.setting.N if step.h == self.setting.horizon - 1 else 0):
            for a in range(self.setting.K):
                if agent.n[x, a] != self.n[x, a]:
                    self.n[x, a], self.bonus[x, a] = agent.n[x, a], agent.bonus[x, a]
                    self.check_row(self.P[x, a], agent.counts[x, a], self.n[x, a], self.bonus[x, a])

    def check_row(self, p: Array, counts: Array, n: int, bonus: Number) -> None:
        N, H, L, distance = self.setting.N, self.setting.horizon, self.L, 0.0
        for y in range(N):
            error = abs(counts[y] / n - p[y])
            self.note(self.entries, error, 2 * sqrt(p[y] * abs(1 - p[y]) * L / n) + 2 * L / (3 * n))
            distance += error
        self.note(self.rows, distance, 2 * sqrt(N * L / n))
        for h in range(H):
            V = self.V_star[h]
            error = abs(expected(counts, V) / n - expected(p, V))
            self.note(self.values, error, c_1(min(variance(p, 1, V), variance(counts, n, V)), n, H, L))
            self.note(self.covered, error if h else 0.0, bonus)


def for_any_scale(case: Case) -> Any:
    """The paper's bonus keeps Q at H until a count passes 49·L², so small ones are tried too."""
    scale = case.real(0, 1)
    return case.run_with(scale=scale)
