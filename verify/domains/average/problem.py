"""The average-reward criterion: one life of T steps, scored by its regret against the best gain."""

from types import SimpleNamespace
from typing import Any, ClassVar, Self

from verify.agents.load import AgentKind, built_in
from verify.agents.setting import Parameters
from verify.agents.stepwise import StepAgent
from verify.base.caching import cached_property
from verify.base.kernel import Kernel
from verify.base.numbers import Number
from verify.base.text import written
from verify.domains.average.mdp import AverageMDP
from verify.domains.average.setting import AverageSetting, configure_average
from verify.domains.mdps.one_life import OneLife, with_a_start
from verify.domains.mdps.regret import refuse_all_but_delta
from verify.mdp.core import MDP
from verify.planning.gains import LongRun
from verify.runs.problem import Problem
from verify.runs.runner import admit
from verify.runs.stepwise.runner import StepRunner


class AverageProblem(Problem[AverageMDP, AverageSetting]):
    runners: ClassVar = {StepAgent: StepRunner}
    symbols: ClassVar = {"T": "T", "delta": "δ", "rmax": "Rmax"}
    remark = "Regret is in your units. It is T times the best gain from the start, less the total reward."
    first_draws = 1

    @classmethod
    def is_meant(cls, kind: AgentKind, horizon: int | None) -> bool:
        return horizon is None and _asks_for_it(kind.cls)

    @classmethod
    def pose(
        cls, mdp: MDP, kind: AgentKind, steps: int | None, horizon: int | None, given: Parameters
    ) -> Self:
        admit(cls, kind)
        refuse_all_but_delta(given, "average-reward")
        setting = configure_average(mdp, steps, given.get("delta"), kind.paper, kind.paper.rmax)
        return cls(AverageMDP.of(mdp), setting, setting.T)

    @classmethod
    def refusal(cls, kind: AgentKind) -> str:
        names = ", ".join(name for name, agent in built_in().items() if _asks_for_it(agent))
        return (
            f"the agent {kind.name} is not for average reward: take {names}, or a StepAgent whose act takes "
            "a state alone"
        )

    @property
    def optimal(self) -> LongRun:  # type: ignore[override]  # It has a gain and a bias in place of V.
        return self.mdp.optimal

    @cached_property
    def walked(self) -> Kernel:
        return with_a_start(self.mdp)

    def world(self) -> OneLife:
        return OneLife(self.mdp, self.walked, learn_rewards=True)

    @property
    def largest_reward(self) -> Number:
        return self.setting.rmax

    def measured(self, world: SimpleNamespace) -> dict[str, Any]:
        """Regret is summed edge by edge, so that steps which pay the gain add nothing, even in floats."""
        mdp, visits = self.mdp, self.mdp.P.total(world.counts)
        return {
            "steps": int(visits.sum()),
            "visits": visits,
            "total_reward": world.counts @ mdp.paid,
            "regret": world.counts @ (mdp.gain - mdp.reward),
        }

    def score(self, snapshot: SimpleNamespace) -> dict[str, Any]:
        return {"total_reward": float(snapshot.total_reward), "regret": float(snapshot.regret)}

    def score_in_words(self, run: Any) -> list[str]:
        return [f"Its regret is {written(run.regret)}."]


def _asks_for_it(agent: type) -> bool:
    """Its methods are those of a discounted agent, so it has to say so."""
    return getattr(agent, "domain", None) == "average"
