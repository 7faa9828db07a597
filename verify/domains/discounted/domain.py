"""The discounted domain, as the search and the audit see it."""

from dataclasses import replace
from typing import Any

from verify.claims.claim import Claim
from verify.claims.domain import Attempt, Domain
from verify.domains.discounted.attempt import MDPAttempt, ScriptedAttempt, agent_of
from verify.domains.discounted.scenario import MDPScenario, example


class Discounted(Domain):
    takes_mdps = True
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
        self, claim: Claim, scenario: Any, *, exact: bool = False, shared: dict[Any, Any] | None = None
    ) -> Attempt:
        return MDPAttempt(claim, scenario, exact, shared)

    def replay(self, claim: Claim, scenario: Any, path: dict[str, Any]) -> Attempt:
        return ScriptedAttempt(claim, scenario, path)

    def read(self, data: dict[str, Any]) -> MDPScenario:
        return MDPScenario.from_json(data)

    def exactly(self, scenario: Any) -> MDPScenario:
        return replace(scenario, source=scenario.mdp.exact())

    def bind(self, claim: Claim) -> Claim:
        return replace(claim, agent=agent_of(claim))
