"""A domain whose cases have an MDP."""

from dataclasses import replace
from typing import Any

from verify.claims.domain import Domain
from verify.domains.mdps.scenario import MDPScenario


class MDPDomain(Domain):
    takes_mdps = True

    def read(self, data: dict[str, Any]) -> MDPScenario:
        return MDPScenario.from_json(data)

    def exactly(self, scenario: Any) -> MDPScenario:
        return replace(
            scenario, source=scenario.mdp.exact(), others=tuple(other.exact() for other in scenario.others)
        )
