"""The quantities of the proof, kept up step by step."""

from typing import Any

import numpy as np

from verify import Case, Step, StepInstrument, require


class Optimism(StepInstrument):
    """It reads only the agent's Q, and so suits any agent that has one."""

    def start(self, s: Any, mdp: Any) -> None:
        self.Q_star, self.check = mdp.optimal.Q, self.new_check()

    def before(self, agent: Any, step: Step) -> None:
        for a in range(self.setting.K):
            self.note(self.check, self.Q_star[step.h, step.x, a], agent.Q[step.h, step.x, a])


class Proof(StepInstrument):
    """For a pair with t visits, which led to y_i in episodes k_i, these are sums over i with weights α_t^i.

    Phi sums (V^{k_i} − V*)(y_i), M sums V*(y_i) − P·V*, and beta sums twice the bonus. ``unseen`` is α_t^0.
    The rate and the bonus are the agent's own, so a change to either breaks only the lemmas that need it.
    """

    def start(self, s: Any, mdp: Any) -> None:
        self.V_star, self.Q_star = mdp.optimal
        self.unseen = np.ones(mdp.R.shape)
        self.Phi, self.M, self.beta = (np.zeros(mdp.R.shape) for _ in range(3))
        # For each stage, sums over the episodes along the pairs that were taken.
        self.sum_delta, self.sum_phi = np.zeros(s.horizon + 1), np.zeros(s.horizon + 1)
        self.sum_unseen, self.sum_Phi, self.sum_beta, self.sum_xi = (np.zeros(s.horizon) for _ in range(4))
        self.identity, self.concentration, self.optimism = (self.new_check() for _ in range(3))
        self.upper, self.small_beta, self.one_step = (self.new_check() for _ in range(3))

    def before(self, agent: Any, step: Step) -> None:
        h, x, a, _, y, V_pi = step
        pair, H, V, V_star = (h, x, a), self.setting.horizon, agent.V, self.V_star
        delta, next_delta = V[h, x] - V_pi[h, x], V[h + 1, y] - V_pi[h + 1, y]
        next_phi = V[h + 1, y] - V_star[h + 1, y]
        xi = (self.Q_star[pair] - V_pi[h, x]) - (
            V_star[h + 1, y] - V_pi[h + 1, y]
        )  # as Q* − Q^π = P·(V* − V^π)
        error = self.unseen[pair] * H + self.Phi[pair] + self.beta[pair]
        self.note(self.one_step, delta, error - next_phi + next_delta + xi)
        self.sum_delta[h] += delta
        self.sum_phi[h + 1] += next_phi
        self.sum_unseen[h] += self.unseen[pair] * H
        self.sum_Phi[h] += self.Phi[pair]
        self.sum_beta[h] += self.beta[pair]
        self.sum_xi[h] += xi

    def after(self, agent: Any, step: Step) -> None:
        h, x, a, r, y, _ = step
        pair, H, Q_star, next_star = (
            (h, x, a),
            self.setting.horizon,
            self.Q_star[h, x, a],
            self.V_star[h + 1, y],
        )
        rate, b = agent.rate(agent.n[pair]), agent.bonus[pair]
        self.unseen[pair] *= 1 - rate
        self.Phi[pair] += rate * (agent.V[h + 1, y] - next_star - self.Phi[pair])
        self.M[pair] += rate * (r + next_star - Q_star - self.M[pair])
        self.beta[pair] += rate * (2 * b - self.beta[pair])

        excess, Phi, beta = agent.Q[pair] - Q_star, self.Phi[pair], self.beta[pair]
        formula = self.unseen[pair] * (H - Q_star) + Phi + self.M[pair] + beta / 2
        self.note(self.identity, abs(excess - formula), 0.0)
        self.note(self.concentration, abs(self.M[pair]), b)
        self.note(self.optimism, Q_star, agent.Q[pair])
        self.note(self.upper, excess, self.unseen[pair] * H + Phi + beta)
        self.note(self.small_beta, beta, 4 * b)


def for_any_c(case: Case) -> Any:
    """At c = √2 a short run hardly leaves V = H, so what is true for any c is tried with small ones too."""
    c = case.real(0, 2)
    return case.run_with(c=c)


def on_the_event(case: Case) -> Proof:
    """A run on which equation 4.5 holds throughout."""
    proof = for_any_c(case).measure(Proof)
    deviation, bonus = proof.concentration
    require(deviation <= bonus, "a run on which |M_t| ≤ b_t throughout")
    return proof
