"""The loops around a ``StepAgent``. They are compiled with it, or else run as they stand.

``play`` takes one uniform number for each draw of the dice.
"""

from typing import Any

import numpy as np

from verify.base.kernel import Kernel
from verify.base.numbers import Array
from verify.mdp.core import MDP
from verify.mdp.episodic import EpisodicMDP
from verify.runs.stepwise.instrument import Step


class Episodes:
    """Regret is summed from the gaps V* − Q*, so that an optimal policy has none, even in floats."""

    def __init__(self, mdp: EpisodicMDP) -> None:
        P, (V, Q) = mdp.unrolled, mdp.optimal
        self.offsets, self.succ = P.offsets.astype(np.uint32), (P.succ % mdp.N).astype(np.uint32)
        self.prob, self.R, self.best, self.gap = P.prob, mdp.R, V, (V[:-1, :, None] - Q).ravel()
        self.policy = np.full((mdp.horizon, mdp.N), -1)  # of the coming episode
        self.value, self.loss = 0 * V, 0 * V  # of that policy; the loss is V* less the value
        self.counts = np.zeros(len(P.succ), np.int64)
        self.regret = 0 * V.item(0)

    def play(self, dice: Any, agent: Any, instrument: Any, uniforms: Array) -> None:
        H, N, K = self.R.shape
        if self.policy[0, 0] < 0:
            self.consult(agent)
        for first in range(0, len(uniforms), H + 1):
            x = np.int64(self.succ[dice.draw(H * N * K, uniforms[first])])
            self.regret += self.loss[0, x]
            for h in range(H):
                a = self.policy[h, x]
                if agent.act(h, x) != a:
                    raise ValueError(
                        "the agent changed its action within an episode. Regret needs a policy that is fixed "
                        "as the episode begins: act on a copy that is renewed at the last stage"
                    )
                edge = dice.draw((h * N + x) * K + a, uniforms[first + 1 + h])
                self.counts[edge] += 1
                r, y = self.R[h, x, a], np.int64(self.succ[edge])
                step = Step(h, x, a, r, y, self.value)  # type: ignore[arg-type]
                instrument.before(agent, step)
                agent.update(h, x, a, r, y)
                instrument.after(agent, step)
                x = y
            self.consult(agent)

    def consult(self, agent: Any) -> None:
        """Ask the agent for its policy, and evaluate it from the last stage at which it has changed."""
        H, N, K = self.R.shape
        has_changed = False
        for h in range(H - 1, -1, -1):
            for x in range(N):
                a = _checked(agent.act(h, x), K)
                has_changed |= a != self.policy[h, x]
                self.policy[h, x] = a
            if has_changed:
                self.evaluate(h)

    def evaluate(self, h: int) -> None:
        """Unsigned indices spare compiled code its test for negative ones."""
        _, N, K = self.R.shape
        later = self.loss[h + 1]
        for x in range(N):
            row = np.uint32((h * N + x) * K + self.policy[h, x])
            loss = self.gap[row]
            for edge in range(self.offsets[row], self.offsets[row + np.uint32(1)]):
                loss += self.prob[edge] * later[self.succ[edge]]
            self.loss[h, x], self.value[h, x] = loss, self.best[h, x] - loss


class OneLife:
    """A discounted run. ``P`` has a last state of its own, whose rows are the law of the first state."""

    def __init__(self, mdp: MDP, P: Kernel, learn_rewards: bool) -> None:
        self.N, self.K, self.succ = mdp.N, mdp.K, P.succ
        self.reward = mdp.reward if learn_rewards else mdp.R.ravel()[mdp.P.pair]
        self.counts, self.no_value = np.zeros(len(mdp.reward), np.int64), np.zeros((0, 0))
        self.x = mdp.N

    def play(self, dice: Any, agent: Any, instrument: Any, uniforms: Array) -> None:
        for u in uniforms:
            x = self.x
            if x == self.N:
                self.x = self.succ[dice.draw(x * self.K, u)]
                continue
            a = _checked(agent.act(x), self.K)
            edge = dice.draw(x * self.K + a, u)
            self.counts[edge] += 1
            step = Step(0, x, a, self.reward[edge], self.succ[edge], self.no_value)
            instrument.before(agent, step)
            agent.update(x, a, step.r, step.y)
            instrument.after(agent, step)
            self.x = step.y


def with_start(mdp: MDP) -> Kernel:
    """The kernel that ``OneLife`` takes."""
    P, starts = mdp.P, np.flatnonzero(mdp.start)
    return Kernel(
        P.K,
        np.append(P.offsets, P.offsets[-1] + len(starts) * np.arange(1, P.K + 1)),
        np.append(P.succ, np.tile(starts, P.K)),
        np.append(P.prob, np.tile(mdp.start[starts], P.K)),
    )


def _checked(action: Any, K: int) -> int:
    if not 0 <= action < K or action != int(action):
        raise ValueError("the agent's act must give a whole number from 0 to K − 1")
    return int(action)
