"""Episodes of an agent that learns locally, as Q-learning does: a step changes no action but its own.

Such an agent is asked again only where it has been. Its policies are evaluated many at a time, which the
processor does in vectors. Each sum is that of ``Episodes``, in the same order, so the regret is the same.
"""

from typing import Any

import numpy as np

from verify.domains.episodic.locality import learns_locally
from verify.domains.episodic.world import Episodes
from verify.mdp.episodic import EpisodicMDP
from verify.runs.stepwise.instrument import NoInstrument
from verify.runs.stepwise.machines import Machine, code_of, machine_for
from verify.runs.stepwise.runner import StepRunner
from verify.runs.stepwise.steps import WORLD, StepPlayer

AT_ONCE = 256  # policies
MOST_ENTRIES = 2**20  # of an array that has some for each of those policies
UNCHANGED = -1


class LocalEpisodes(Episodes):
    """Its ``value``, ``loss`` and ``regret`` lag behind until ``play`` returns, so it takes no instrument."""

    def __init__(self, mdp: EpisodicMDP, episodes: int) -> None:
        super().__init__(mdp)
        room = max(1, min(episodes, AT_ONCE - 1, MOST_ENTRIES // max(mdp.horizon, mdp.N)))
        self.waiting, self.last_changed = 0, UNCHANGED  # episodes that are not yet scored; a stage
        self.paths = np.zeros((mdp.horizon, room), np.int64)
        self.dropped = np.zeros_like(self.paths)  # the action that each step made the agent give up
        self.losses = np.zeros((2, mdp.N, room + 1))  # at an even stage and at an odd one
        self.since = np.zeros_like(self.policy)  # the first policy still to be evaluated

    def begin(self, x: Any) -> None:
        pass

    def learned(self, agent: Any, h: int, x: Any) -> None:
        old, self.policy[h, x] = self.policy[h, x], self.ask(agent, h, x)
        has_changed = old != self.policy[h, x]
        self.paths[h, self.waiting], self.dropped[h, self.waiting] = x, old if has_changed else UNCHANGED
        self.last_changed = max(self.last_changed, h if has_changed else UNCHANGED)

    def end(self, agent: Any, is_last: bool) -> None:
        self.waiting += 1
        if is_last or self.waiting == self.paths.shape[1]:
            self.score()

    def score(self) -> None:
        """Policy i is that of waiting episode i, and the last is that of the coming one."""
        N, n, top = self.R.shape[1], self.waiting, self.last_changed + 1
        self.skip_the_unreachable()
        for x in range(N):
            for i in range(n + 1):
                self.losses[top % 2, x, np.uint32(i)] = self.loss[top, x]
        for h in range(top - 1, -1, -1):
            for i in range(n + N):
                x, a, until = self.action_held(h, i)
                if a != UNCHANGED and until > self.since[h, x]:
                    self.evaluate_many(h, x, a, self.since[h, x], until)
                    self.since[h, x] = until
            for x in range(N):
                self.loss[h, x] = loss = self.losses[h % 2, x, n]
                self.value[h, x] = self.best[h, x] - loss
        for i in range(n):
            self.regret += self.losses[0, self.paths[0, i], i]
        self.waiting, self.last_changed = 0, UNCHANGED

    def action_held(self, h: int, i: int) -> tuple[Any, Any, int]:
        """A state, an action of it, and the first policy that no longer has that action.

        As i rises, first come those that the waiting episodes dropped, and then each state's present one.
        """
        if i < self.waiting:
            return self.paths[h, i], self.dropped[h, i], i + 1
        return i - self.waiting, self.policy[h, i - self.waiting], self.waiting + 1

    def skip_the_unreachable(self) -> None:
        """Where no waiting episode's policy could lead, only the coming one's is evaluated."""
        (_, N, K), n = self.R.shape, self.waiting
        self.since.fill(n)
        for i in range(n):
            self.since[0, self.paths[0, i]] = 0
        for h in range(self.last_changed):
            for i in range(n + N):
                x, a, _ = self.action_held(h, i)
                if a != UNCHANGED and self.since[h, x] == 0:
                    row = (h * N + x) * K + a
                    for edge in range(self.offsets[row], self.offsets[row + 1]):
                        self.since[h + 1, self.succ[edge]] = 0

    def evaluate_many(self, h: int, x: Any, a: Any, first: Any, until: Any) -> None:
        """The losses at (h, x) of these policies, which all take action a there. A pass adds three edges."""
        _, N, K = self.R.shape
        row, losses = np.uint32((h * N + x) * K + a), self.losses[h % 2, x, first:until]
        gap, start, stop = self.gap[row], np.int64(self.offsets[row]), np.int64(self.offsets[row + 1])
        for edge in range(start, stop, 3):
            p, after_p = self.term(h, edge, stop, first)
            q, after_q = self.term(h, edge + 1, stop, first)
            r, after_r = self.term(h, edge + 2, stop, first)
            for i in range(len(losses)):
                so_far = gap if edge == start else losses[i]
                losses[i] = so_far + p * after_p[i] + q * after_q[i] + r * after_r[i]

    def term(self, h: int, edge: Any, stop: Any, first: Any) -> tuple[float, Any]:
        """An edge's probability, which is 0 past the end of its row, and the losses that it leads to."""
        last = np.uint32(min(edge, stop - 1))
        return self.prob[last] * (edge < stop), self.losses[1 - h % 2, self.succ[last], first:]


class EpisodicPlayer(StepPlayer):
    def _compile(self) -> Machine | None:
        kind, problem = self.recipe.kind, self.problem
        is_alone = self.instrument_type is NoInstrument and not kind.draws
        if not (is_alone and learns_locally(self.agent, code_of(kind, self.agent))):
            return super()._compile()
        objects = [LocalEpisodes(problem.mdp, self.steps // problem.round), *self._objects[WORLD + 1 :]]
        if machine := machine_for(kind, objects):
            self._objects = objects
        return machine

    def _work_between_rounds(self) -> float:
        if isinstance(self._objects[WORLD], LocalEpisodes):
            return 3 * self.problem.round + len(self.P.succ) / self.P.K / 75
        return super()._work_between_rounds()


class EpisodicRunner(StepRunner):
    player = EpisodicPlayer
