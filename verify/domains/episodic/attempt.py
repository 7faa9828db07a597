"""One try of a claim on a finite-horizon MDP."""

from dataclasses import replace
from typing import Any

from verify.base.caching import cached_property
from verify.base.errors import InputError
from verify.base.work import charges_itself, spend
from verify.claims.showing import assignments
from verify.domains.episodic.problem import EpisodicProblem
from verify.domains.episodic.setting import EpisodicSetting, configure_episodes, horizon_for
from verify.domains.mdps.attempt import MDPAttempt
from verify.domains.mdps.display import differences, mdp_lines
from verify.mdp.episodic import EpisodicMDP, onto_unit


class EpisodicAttempt(MDPAttempt):
    """A claim sees only the mapped rewards, so the regret that it reads is in their units."""

    @cached_property
    @charges_itself
    def mdp(self) -> EpisodicMDP:
        horizon = horizon_for(self.scenario.mdp, self.scenario.horizon)
        spend(90 * len(self.scenario.mdp.stages) + horizon)
        return EpisodicMDP(onto_unit(self.given_mdp)[0], horizon)

    @cached_property
    @charges_itself
    def setting(self) -> EpisodicSetting:
        spend(40 * len(self.scenario.mdp.stages))
        delta = self.scenario.parameters.get("delta")
        return configure_episodes(self.mdp, self.scenario.steps, delta, self.claim.paper)

    @property
    def problem(self) -> EpisodicProblem:
        return EpisodicProblem(self.mdp, self.setting, self.setting.T)

    def another_mdp(self) -> EpisodicMDP:
        """It has as many stages of its own as the first."""
        source = self.mdp.source
        *earlier, last = (self.another(replace(stage, earlier=()), 1) for stage in source.stages)
        return EpisodicMDP(replace(last, earlier=tuple(earlier), start=source.start), self.mdp.horizon)

    def require_premises(self) -> None:
        if self.claim.largest_reward not in (None, 1):
            raise InputError("an episodic MDP's rewards lie from 0 to 1, so its rmax can be no other")
        super().require_premises()

    def variables(self) -> dict[str, list[float]]:
        s, stages = self.setting, self.mdp.source.stages
        own = {"N": s.N, "K": s.K, "horizon": s.horizon, "T": s.T, "delta": s.delta}
        own["successors"] = max(stage.P.sizes.max() for stage in stages)
        return self.beside_answers(own | {"probability": min(stage.P.prob.min() for stage in stages)})

    @property
    def unit(self) -> float:
        return float(self.setting.horizon) if self.has_setting else 1.0

    def describe(self, simulated: bool) -> list[str]:
        s, source = self.setting, self.mdp.source
        lines, count = list(mdp_lines(source)), len(source.stages)
        for h, stage in enumerate(source.earlier[: s.horizon]):
            lines += differences(f"Stage {h}, counting from 0,", stage, source)
        for i, other in enumerate(self._others):
            h = i % count
            which = f"At stage {h} the" if h < count - 1 else "At the other stages the" if h else "The"
            lines += differences(f"{which} other MDP", other, source.stages[h])
        names = s.mentioned(self.claim.check, self.claim.probability)
        numbers: dict[str, Any] = {name: getattr(s, name) for name in ("N", "K") if name in names}
        numbers |= {"H": s.horizon, "episodes": s.n_episodes, "T": s.T, "δ": s.delta}
        return [*lines, "", assignments(numbers | s.constants_among(names)), *self.runner.lines()]
