"""The discounted domain, as the search and the audit see it."""

from dataclasses import replace
from typing import Any

from verify.arithmetic.arithmetics import CHECKED, FLOATS, Arithmetic
from verify.claims.claim import Claim
from verify.claims.domain import Attempt
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.domains.discounted.attempt import OneLifeAttempt, agent_of
from verify.domains.discounted.space import DiscountedSpace
from verify.domains.discounted.traced import ScriptedAttempt, TracedAttempt
from verify.domains.mdps.domain import MDPDomain
from verify.domains.mdps.scenario import MDPScenario, example
from verify.domains.mdps.space import GivenMDPSpace


class Discounted(MDPDomain):
    families = (
        example("riverswim"),
        example("sixarms"),
        example("chain"),
        example("lock:n=4"),
        example("random:n=5", gamma=0.9),
        example("lower-bound:n=2,k=2", gamma=0.9),
        example("rare-state", gamma=0.5),
        example("lower-bound:n=2,k=2", gamma=0.9, vmax="tight"),
        example("random:n=4,successors=2", gamma=0.75, vmax="tight"),
    )

    def attempt(
        self,
        claim: Claim,
        scenario: Any,
        arithmetic: Arithmetic = FLOATS,
        shared: dict[Any, Any] | None = None,
    ) -> Attempt:
        if (agent := agent_of(claim)) and agent.is_plain and not agent.is_episodic:
            return OneLifeAttempt(claim, scenario, arithmetic, agent)
        return TracedAttempt(claim, scenario, arithmetic, shared)

    def spaces(self, claim: Claim, base: Scenario) -> list[tuple[Space, float]]:
        """Each regime has a verdict, and so a search, of its own."""
        if isinstance(base, MDPScenario):
            return [(GivenMDPSpace(claim, base), 1)]
        if claim.any_vmax or "vmax" in base.parameters:
            return [(DiscountedSpace(claim, base, None), 1)]
        special = {name: 0.06 / len(claim.paper.regimes) for name in claim.paper.regimes}
        shares = {"standard": 0.8 - sum(special.values()), "tight": 0.2} | special
        return [(DiscountedSpace(claim, base, regime), share) for regime, share in shares.items()]

    def replay(self, claim: Claim, scenario: Any, path: dict[str, Any]) -> Attempt:
        checked = self.attempt(claim, scenario, CHECKED)
        return (
            checked.following(path)
            if isinstance(checked, OneLifeAttempt)
            else ScriptedAttempt(claim, scenario, path)
        )

    def bind(self, claim: Claim) -> Claim:
        return replace(claim, agent=agent_of(claim))
