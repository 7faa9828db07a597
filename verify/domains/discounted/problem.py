"""The discounted criterion: one endless life, scored by its mistakes."""

from types import SimpleNamespace
from typing import Any, ClassVar, Self

import numpy as np

from verify.agents.agent import Agent
from verify.agents.load import AgentKind
from verify.agents.setting import Parameters, Setting, configure
from verify.agents.stepwise import StepAgent
from verify.base.caching import cached_property
from verify.base.kernel import Kernel
from verify.base.numbers import Bracket, Number
from verify.base.options import whole
from verify.domains.mdps.one_life import OneLife, with_a_start
from verify.engines.base import STEP_LIMIT
from verify.mdp.core import MDP
from verify.planning import Solution, solve
from verify.runs.problem import Problem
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
        return with_a_start(self.mdp)

    def world(self) -> OneLife:
        return OneLife(self.mdp, self.walked, self.setting.learn_rewards)

    @property
    def largest_reward(self) -> Number:
        return self.setting.rmax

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
