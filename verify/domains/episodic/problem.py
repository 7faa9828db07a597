"""The episodic criterion: episodes of a fixed length, scored by their regret."""

from types import SimpleNamespace
from typing import Any, ClassVar, Self

import numpy as np

from verify.agents.load import AgentKind, built_in
from verify.agents.setting import Parameters
from verify.agents.stepwise import DoublingAgent, StepAgent
from verify.base.kernel import Kernel
from verify.base.text import written
from verify.domains.episodic.doubling import DoublingRunner
from verify.domains.episodic.local import EpisodicRunner
from verify.domains.episodic.setting import EpisodicSetting, configure_episodes, horizon_for
from verify.domains.episodic.world import Episodes, MixedEpisodes
from verify.domains.mdps.regret import refuse_all_but_delta
from verify.mdp.core import MDP
from verify.mdp.episodic import EpisodicMDP, with_horizon
from verify.planning.stages import Values
from verify.runs.problem import Problem
from verify.runs.runner import admit


class EpisodicProblem(Problem[EpisodicMDP, EpisodicSetting]):
    runners: ClassVar = {StepAgent: EpisodicRunner, DoublingAgent: DoublingRunner}
    takes_stage = True
    symbols: ClassVar = {"horizon": "H", "n_episodes": "episodes", "T": "T", "delta": "δ"}
    remark = (
        "Regret is in your units. It sums V* less the value of each episode's policy, at its first state."
    )
    restart_draws = 1

    @classmethod
    def is_meant(cls, kind: AgentKind, horizon: int | None) -> bool:
        return horizon is not None or kind.cls.takes_stage()

    @classmethod
    def pose(
        cls, mdp: MDP, kind: AgentKind, steps: int | None, horizon: int | None, given: Parameters
    ) -> Self:
        admit(cls, kind)
        refuse_all_but_delta(given, "episodic")
        episodic = with_horizon(mdp, horizon_for(mdp, horizon))
        setting = configure_episodes(episodic, steps, given.get("delta"), kind.paper)
        return cls(episodic, setting, int(setting.T))

    @classmethod
    def refusal(cls, kind: AgentKind) -> str:
        names = ", ".join(name for name, agent in built_in().items() if agent.takes_stage())
        return (
            f"the agent {kind.name} is not episodic: take {names}, or a StepAgent whose act takes a "
            "stage and a state"
        )

    @property
    def optimal(self) -> Values:
        return self.mdp.optimal

    @property
    def round(self) -> int:
        return self.mdp.horizon

    @property
    def walked(self) -> Kernel:
        return self.mdp.unrolled

    def world(self) -> Episodes:
        return Episodes(self.mdp)

    def mixed_world(self) -> Episodes:
        return MixedEpisodes(self.mdp)

    def work_between_rounds(self, entries: int) -> float:
        """The agent is asked about each stage and state, and may read all of its arrays."""
        return self.mdp.R.size / 3 + len(self.walked.succ) / 20 + entries / 10

    def measured(self, world: SimpleNamespace) -> dict[str, Any]:
        visits = self.mdp.by_pair(world.counts)
        episodes, policy = int(visits[0].sum()), world.policy
        return {
            "episodes": episodes,
            "steps": episodes * self.mdp.horizon,
            "regret": world.regret * self.mdp.unit,
            "visits": visits,
            "policy": np.eye(self.mdp.K, dtype=int)[policy] if policy.ndim == 2 else policy.copy(),
            "value": world.value.copy(),
        }

    def score(self, snapshot: SimpleNamespace) -> dict[str, Any]:
        return {"episodes": snapshot.episodes, "regret": float(snapshot.regret)}

    def score_in_words(self, run: Any) -> list[str]:
        return [f"Its regret is {written(run.regret)}."]
