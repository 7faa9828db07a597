"""The episodic domain, as the search and the audit see it."""

from dataclasses import replace
from typing import Any

from verify.arithmetic.arithmetics import CHECKED, FLOATS, Arithmetic
from verify.claims.claim import Claim
from verify.claims.domain import Attempt
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.domains.episodic.attempt import EpisodicAttempt, agent_of
from verify.domains.episodic.space import EpisodicSpace
from verify.domains.mdps.domain import MDPDomain
from verify.domains.mdps.scenario import MDPScenario, example
from verify.domains.mdps.space import GivenMDPSpace


class Episodic(MDPDomain):
    families = (
        example("riverswim:n=4", horizon=5),
        example("chain:n=3", horizon=4),
        example("lock:n=3", horizon=4),
        example("random:n=3", horizon=2),
        example("lower-bound:n=1,k=3,gap=0.25", horizon=1),
    )

    def attempt(
        self,
        claim: Claim,
        scenario: Any,
        arithmetic: Arithmetic = FLOATS,
        shared: dict[Any, Any] | None = None,
    ) -> EpisodicAttempt:
        return EpisodicAttempt(claim, scenario, arithmetic, agent_of(claim))

    def spaces(self, claim: Claim, base: Scenario) -> list[tuple[Space, float]]:
        return [((GivenMDPSpace if isinstance(base, MDPScenario) else EpisodicSpace)(claim, base), 1)]

    def replay(self, claim: Claim, scenario: Any, path: dict[str, Any]) -> Attempt:
        return self.attempt(claim, scenario, CHECKED).following(path)

    def bind(self, claim: Claim) -> Claim:
        return replace(claim, agent=agent_of(claim))
