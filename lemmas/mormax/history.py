"""Every history that can follow a given one, at a small m.

A run gives only brackets on what the agent will do after its next update. Here the agent is copied, and
learns along each branch, so that such expectations are exact.
"""

from __future__ import annotations

import math
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from verify import MDP, Agent, Batch, Case, Event, Number, require

MOST_LEAVES = 150


class Step(NamedTuple):
    chance: Number
    a: int
    after: History


@dataclass(frozen=True, eq=False)
class History:
    """The agent as it stands in state x. It must learn from whole batches alone, as Mormax does."""

    mdp: MDP
    m: int
    agent: Agent
    x: int
    batches: dict[tuple[int, int], tuple[int, ...]]  # the successors in each pair's open batch

    @cached_property
    def steps(self) -> list[Step]:
        """All that can happen next."""
        weights = self.agent.policy()[self.x].tolist()
        return [
            Step(p * weight / sum(weights), a, self._after(a, y))
            for a, weight in enumerate(weights)
            for y, p in (self.mdp.P.row(self.x, a).items() if weight else ())
        ]

    def _after(self, a: int, y: int) -> History:
        x, agent = self.x, self.agent
        seen = (*self.batches.get((x, a), ()), y)
        if len(seen) == self.m:
            if agent.wants()[x, a]:
                unused: Any = None
                agent = deepcopy(agent, {id(agent.setting): agent.setting, id(agent.model): agent.model})
                agent.learn(
                    Event(x, a, Batch(*np.unique(seen, return_counts=True), self.mdp.R[x, a]), unused)
                )
            seen = ()
        return History(self.mdp, self.m, agent, y, self.batches | {(x, a): seen})


def any_history(case: Case, agent: type[Agent]) -> History:
    """A history of up to 30 steps and an m of up to 3, which the search picks."""
    require(not case.setting.learn_rewards, "known rewards")
    m, length = case.integer(1, 3), case.integer(0, 30)
    now = History(case.mdp, m, agent(case.setting), int(case.mdp.start.argmax()), {})
    for _ in range(length):
        now = now.steps[case.integer(0, len(now.steps) - 1)].after
    return now


def affordable_depth(case: Case) -> int:
    """How many steps ahead the histories can be enumerated."""
    branches = case.mdp.P.sizes.max() * (case.mdp.K if case.setting.ties == "random" else 1)
    return max(1, int(math.log(MOST_LEAVES) / math.log(max(branches, 1.5))))
