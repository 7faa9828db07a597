"""The rivals as their listings have them: dense, one step at a time, and sharing no code with ours."""

import numpy as np
from scipy.optimize import linprog


def dense(mdp):
    P, paid = np.zeros((2, mdp.N * mdp.K, mdp.N))
    P[mdp.P.pair, mdp.P.succ], paid[mdp.P.pair, mdp.P.succ] = mdp.P.prob, mdp.reward
    return P.reshape(mdp.N, mdp.K, -1), paid.reshape(mdp.N, mdp.K, -1)


def optimal_Q(P, R, gamma):
    Q = np.zeros(R.shape)
    for _ in range(int(-30 / np.log(gamma))):
        Q = R + gamma * P @ Q.max(axis=1)
    return Q


def lockstep(mdp, online, naive, steps, seed=0):
    """Feed one path to both agents, and yield each state before its step is taken."""
    (P, paid), rng, x = dense(mdp), np.random.default_rng(seed), 0
    for _ in range(steps):
        yield x
        a = online.act(x)
        y = rng.choice(mdp.N, p=P[x, a])
        online.observe(x, a, paid[x, a, y] - mdp.shift, y)
        naive.observe(x, a, paid[x, a, y] if naive.s.learn_rewards else mdp.R[x, a], y)
        x = y


class Counting:
    def __init__(self, s):
        self.s, self.counts, self.paid = s, np.zeros((s.N, s.K, s.N)), np.zeros((s.N, s.K))

    @property
    def n(self):
        return self.counts.sum(axis=2)

    def observe(self, x, a, r, y):
        if self.n[x, a] < self.s.m:
            self.counts[x, a, y] += 1
            self.paid[x, a] += r

    def solved(self, trusted, otherwise, bonus=0):
        """The empirical MDP on the trusted pairs; any other is worth ``otherwise``."""
        n = np.maximum(self.n, 1)
        R = np.where(trusted, self.paid / n + bonus, otherwise)
        return optimal_Q(self.counts / n[..., None] * trusted[..., None], R, self.s.gamma)


class RMax(Counting):
    def Q(self):
        return self.solved(self.n == self.s.m, self.s.vmax)


class E3(Counting):
    def choice(self, x, threshold):
        """The mode, and a score for each action."""
        known = np.broadcast_to((self.n == self.s.m).all(axis=1)[:, None], self.n.shape)
        if not known[x, 0]:
            return "wander", -self.n[x]
        reach = optimal_Q(self.counts / self.s.m * known[..., None], 1.0 * ~known, self.s.gamma)
        return ("explore", reach[x]) if reach[x].max() > threshold else ("exploit", self.solved(known, 0)[x])


class MBIEEB(Counting):
    def Q(self, C):
        return self.solved(
            self.n > 0, (1 + C) * self.s.vmax, C * self.s.rmax / np.sqrt(np.maximum(self.n, 1))
        )


class MBIE(Counting):
    def backup(self, V, A, B):
        """The best row of each interval, by linear programming over the row and its distances."""
        N, I = self.s.N, np.eye(self.s.N)
        Q, limits = (
            np.full(self.n.shape, (1 + A) * self.s.vmax),
            np.block([[I, -I], [-I, -I], [np.zeros(N), np.ones(N)]]),
        )
        for x, a in np.argwhere(self.n):
            n = self.n[x, a]
            p = self.counts[x, a] / n
            best = -linprog([*-V, *0 * V], limits, [*p, *-p, B / n**0.5], [[1] * N + [0] * N], [1]).fun
            Q[x, a] = self.paid[x, a] / n + A * self.s.rmax / n**0.5 + self.s.gamma * best
        return Q


class OIM(Counting):
    def Q(self, eden):
        """With the garden as a state of its own."""
        N, K, gamma = self.s.N, self.s.K, self.s.gamma
        counts, R = np.zeros((N + 1, K, N + 1)), np.full((N + 1, K), eden * self.s.rmax)
        counts[:N, :, :N], counts[:, :, N] = self.counts, 1
        R[:N] = (self.paid + eden * self.s.rmax) / (self.n + 1)
        return optimal_Q(counts / counts.sum(axis=2, keepdims=True), R, gamma)[:N]


class DelayedQ:
    def __init__(self, s):
        self.s, self.Q, self.learn = s, np.full((s.N, s.K), s.vmax), np.ones((s.N, s.K), bool)
        self.U, self.l, self.b = np.zeros((3, s.N, s.K))
        self.t = self.t_star = self.woken = 0

    def observe(self, x, a, r, y):
        s, eps1 = self.s, self.s.epsilon * (1 - self.s.gamma) / 3
        self.t += 1
        if self.b[x, a] <= self.t_star:
            self.woken += not self.learn[x, a]
            self.learn[x, a] = True
        if self.learn[x, a]:
            if self.l[x, a] == 0:
                self.b[x, a] = self.t
            self.l[x, a] += 1
            self.U[x, a] += r + s.gamma * self.Q[y].max()
            if self.l[x, a] == s.m:
                if self.Q[x, a] - self.U[x, a] / s.m >= 2 * eps1:
                    self.Q[x, a], self.t_star = self.U[x, a] / s.m + eps1, self.t
                elif self.b[x, a] > self.t_star:
                    self.learn[x, a] = False
                self.U[x, a] = self.l[x, a] = 0


class MormaxKeep:
    """Algorithm 1 with its trial solve, and with counts that are never reset."""

    def __init__(self, s):
        self.s, self.counts, self.paid = s, np.zeros((s.N, s.K, s.N)), np.zeros((s.N, s.K))
        self.P, self.R = np.eye(s.N)[:, None].repeat(s.K, axis=1), np.full((s.N, s.K), (1 - s.gamma) * s.vmax)
        self.Q = np.full((s.N, s.K), s.vmax)
        self.Qprev, self.stamp = self.Q.copy(), np.zeros((s.N, s.K))
        self.t = self.again = 0

    def observe(self, x, a, r, y):
        s = self.s
        self.t += 1
        self.counts[x, a, y] += 1
        self.paid[x, a] += r
        n, stamp = self.counts[x, a].sum(), self.stamp[x, a]
        fallen = self.stamp.max() > stamp and self.Qprev[x, a] - self.Q[x, a] > s.eps2
        if n % s.m == 0 and (stamp == 0 or fallen):
            P, R = self.P.copy(), self.R.copy()
            P[x, a], R[x, a] = self.counts[x, a] / n, self.paid[x, a] / n
            trial = optimal_Q(P, R, s.gamma)
            if trial[x, a] <= self.Q[x, a] + 1e-10 * s.vmax:
                self.P, self.R, self.Q = P, R, trial
                self.again += n > s.m
            self.stamp[x, a], self.Qprev[x, a] = self.t, self.Q[x, a]
