"""The discounted criterion: one endless life, scored by its mistakes."""

from functools import cached_property
from types import SimpleNamespace
from typing import Any, ClassVar, Self

import numpy as np

from verify.agents.agent import Agent
from verify.agents.load import AgentKind
from verify.agents.setting import Parameters, Setting, configure
from verify.agents.stepwise import StepAgent
from verify.base.kernel import Kernel
from verify.base.numbers import Array, Bracket
from verify.base.options import whole
from verify.engines.base import STEP_LIMIT
from verify.mdp.core import MDP
from verify.planning import Solution, solve
from verify.runs.problem import Problem
from verify.runs.stepwise.dice import checked_action
from verify.runs.stepwise.instrument import Step
from verify.runs.stepwise.runner import StepRunner
from verify.runs.traced.runner import TracedRunner


class DiscountedProblem(Problem[MDP, Setting]):
    runners: ClassVar = {Agent: TracedRunner, StepAgent: StepRunner}
    symbols: ClassVar = {"gamma": "γ", "epsilon": "ε", "delta": "δ", "vmax": "Vmax"}
    remark = "The low end of the mistakes counts the steps whose own action loses more than ε."
    first_draws = 1

    @classmethod
    def is_meant(cls, kind: AgentKind, horizon: int | None) -> bool:
        return True

    @classmethod
    def pose(
        cls, mdp: MDP, kind: AgentKind, steps: int | None, horizon: int | None, given: Parameters
    ) -> Self:
        return cls(
            mdp, configure(mdp, kind.sample_size, kind.paper, **given), whole("steps", steps, STEP_LIMIT)
        )

    @classmethod
    def refusal(cls, kind: AgentKind) -> str:
        return (
            f"the agent {kind.name} is episodic: it is for a run with --horizon, or for a claim with "
            'domain="episodic"'
        )

    @cached_property
    def optimal(self) -> Solution:
        return solve(self.mdp.P, self.mdp.R, self.setting.gamma)

    @cached_property
    def walked(self) -> Kernel:
        """It has a last state of its own, whose rows are the law of the first state."""
        P, starts = self.mdp.P, np.flatnonzero(self.mdp.start)
        return Kernel(
            P.K,
            np.append(P.offsets, P.offsets[-1] + len(starts) * np.arange(1, P.K + 1)),
            np.append(P.succ, np.tile(starts, P.K)),
            np.append(P.prob, np.tile(self.mdp.start[starts], P.K)),
        )

    def world(self) -> "OneLife":
        return OneLife(self.mdp, self.walked, self.setting.learn_rewards)

    def measured(self, world: SimpleNamespace) -> dict[str, Any]:
        """The agent's own value is not known, so only a step whose action loses ε is sure to be a mistake."""
        visits, best = self.mdp.P.total(world.counts), self.optimal
        is_mistake = best.V[:, None] - best.Q > self.setting.epsilon + 2 * best.error
        return {
            "steps": int(visits.sum()),
            "visits": visits,
            "total_reward": float(world.counts @ self.mdp.floats().paid),
            "mistakes": Bracket(int(visits[is_mistake].sum()), np.inf),
        }

    def score(self, snapshot: SimpleNamespace) -> dict[str, Any]:
        mistakes = snapshot.mistakes._replace(high=snapshot.steps)
        return {"mistakes": mistakes, "total_reward": snapshot.total_reward}


class OneLife:
    """The world of a discounted run."""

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
            a = checked_action(agent.act(x), self.K)
            edge = dice.draw(x * self.K + a, u)
            self.counts[edge] += 1
            step = Step(0, x, a, self.reward[edge], self.succ[edge], self.no_value)
            instrument.before(agent, step)
            agent.update(x, a, step.r, step.y)
            instrument.after(agent, step)
            self.x = step.y
