"""One try of a claim on a discounted MDP, whatever its agent."""

from functools import cached_property
from typing import Any

from verify.agents.load import AgentKind, load_agent
from verify.agents.setting import Setting, configure
from verify.base.work import charges_itself, spend
from verify.claims.claim import Claim
from verify.claims.comparison import require
from verify.domains.discounted.case import DiscountedCase
from verify.domains.discounted.display import describe
from verify.domains.mdps.attempt import MDPAttempt
from verify.domains.mdps.display import step_run_lines
from verify.domains.mdps.stepped import SteppedAttempt
from verify.mdp.core import MDP

STEPS_A_LINE = 10


def agent_of(claim: Claim) -> AgentKind | None:
    return load_agent(claim.agent, claim.paper) if claim.agent or claim.paper.agent else None


class DiscountedAttempt(MDPAttempt):
    @cached_property
    def mdp(self) -> MDP:
        return self.given_mdp

    @cached_property
    @charges_itself
    def setting(self) -> Setting:
        spend(230)
        sample_size = self.agent.sample_size if self.agent else lambda _: 1
        return configure(self.mdp, sample_size, self.claim.paper, **self.scenario.parameters)

    @property
    def steps(self) -> int | None:
        return self.scenario.steps

    def another_mdp(self) -> MDP:
        return self.another(self.mdp, self.mdp.R.max())

    def variables(self) -> dict[str, list[float]]:
        s, P = self.setting, self.mdp.P
        own = {"N": s.N, "K": s.K, "gamma": s.gamma, "epsilon": s.epsilon, "delta": s.delta}
        own |= {
            "epsilon/vmax": s.epsilon / (s.vmax or 1),
            "successors": P.sizes.max(),
            "probability": P.prob.min(),
        }
        return self.beside_answers(own | ({"m": s.m} if self.ran else {}))

    @property
    def unit(self) -> float:
        return float(self.setting.vmax) if self.has_setting else 1.0

    @property
    def axes(self) -> dict[tuple[int, ...], str]:
        """With as many actions as states, a vector could be of either."""
        N, K = self.setting.N, self.setting.K
        return {(N, K): "state {}, action {}"} | ({} if N == K else {(N,): "state {}"})

    def case(self) -> DiscountedCase:
        return DiscountedCase(self)

    def require_premises(self) -> None:
        s = self.setting
        super().require_premises()
        require(self.claim.any_m or not self.agent or s.m == s.theory_m, "the m that the theory asks for")

    @property
    def regime(self) -> str:
        return "any" if self.claim.any_vmax or not self.has_setting else self.setting.regime


class OneLifeAttempt(DiscountedAttempt, SteppedAttempt):
    """Its agent is a ``StepAgent``."""

    mdp: Any

    @property
    def unsettled(self) -> bool:
        return self.ran

    def describe(self, simulated: bool) -> list[str]:
        lines = describe(self.mdp, self._others, self.setting, None, self.claim.any_vmax and not simulated)
        return [*lines, *step_run_lines(self._run, STEPS_A_LINE)] if self._run else lines
