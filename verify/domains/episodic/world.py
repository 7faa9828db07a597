"""The loop of episodes around an agent."""

from typing import Any

import numpy as np

from verify.base.numbers import Array
from verify.mdp.episodic import EpisodicMDP
from verify.runs.stepwise.choices import checked_action, fill
from verify.runs.stepwise.instrument import Step

CHANGED = (
    "the agent changed its action within an episode. Regret needs a policy that is fixed as the episode "
    "begins: act on a copy that is renewed at the last stage"
)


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

    def play(self, dice: Any, luck: Any, agent: Any, instrument: Any, uniforms: Array) -> None:
        H, N, K = self.R.shape
        if self.policy.flat[0] < 0:
            self.consult(agent)
        for first in range(0, len(uniforms), H + 1):
            x = np.int64(self.succ[dice.draw(H * N * K, uniforms[first])])
            self.begin(x)
            for h in range(H):
                a = self.action(luck, agent, h, x)
                edge = dice.draw((h * N + x) * K + a, uniforms[first + 1 + h])
                self.counts[edge] += 1
                r, y = luck.pay(x * K + a, self.R[h, x, a]), np.int64(self.succ[edge])
                step = Step(h, x, a, r, y, self.value)  # type: ignore[arg-type]
                instrument.before(agent, step)
                agent.update(h, x, a, r, y)
                instrument.after(agent, step)
                self.learned(agent, h, x)
                x = y
            self.end(agent, first + H + 1 == len(uniforms))

    def begin(self, x: Any) -> None:
        self.regret += self.loss[0, x]

    def learned(self, agent: Any, h: int, x: Any) -> None:
        pass

    def end(self, agent: Any, is_last: bool) -> None:
        self.consult(agent)

    def ask(self, agent: Any, h: int, x: Any) -> int:
        return checked_action(agent.act(h, x), self.R.shape[2])

    def action(self, luck: Any, agent: Any, h: int, x: Any) -> Any:
        a = self.policy[h, x]
        if luck.choose(agent.act(h, x)) != a:
            raise ValueError(CHANGED)
        return a

    def consult(self, agent: Any) -> None:
        """Ask the agent for its policy, and evaluate it from the last stage at which it has changed."""
        H, N, _ = self.R.shape
        has_changed = False
        for h in range(H - 1, -1, -1):
            for x in range(N):
                a = self.ask(agent, h, x)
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


class MixedEpisodes(Episodes):
    """Its ``policy`` is (H, N, K) probabilities, and regret is that of their mixture."""

    def __init__(self, mdp: EpisodicMDP) -> None:
        super().__init__(mdp)
        self.policy = 0 * mdp.R - 1

    def action(self, luck: Any, agent: Any, h: int, x: Any) -> Any:
        a = luck.choose(agent.act(h, x))
        for each in range(luck.K):
            if abs(luck.chance_of(each) - self.policy[h, x, each]) > 1e-14:
                raise ValueError(CHANGED)
        return a

    def consult(self, agent: Any) -> None:
        H, N, K = self.R.shape
        for h in range(H - 1, -1, -1):
            for x in range(N):
                fill(self.policy[h, x], agent.act(h, x))
                total = 0
                for a in range(K):
                    row = (h * N + x) * K + a
                    loss = self.gap[row]
                    for edge in range(self.offsets[row], self.offsets[row + 1]):
                        loss += self.prob[edge] * self.loss[h + 1, self.succ[edge]]
                    total += self.policy[h, x, a] * loss
                self.loss[h, x], self.value[h, x] = total, self.best[h, x] - total
