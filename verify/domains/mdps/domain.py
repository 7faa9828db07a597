"""A domain whose cases have an MDP. Each criterion has one."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from verify.agents.load import AgentKind, load_agent
from verify.arithmetic.arithmetics import CHECKED, FLOATS, Arithmetic
from verify.claims.claim import Claim
from verify.claims.domain import Domain, SharedRuns
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.domains.mdps.attempt import MDPAttempt
from verify.domains.mdps.scenario import MDPScenario
from verify.domains.mdps.space import GivenMDPSpace
from verify.runs.problem import Problem
from verify.runs.runner import runner_type


class MDPDomain(Domain):
    families: ClassVar[Sequence[MDPScenario]]
    problem: ClassVar[type[Problem]]
    attempts: ClassVar[type[MDPAttempt]]
    usual_length: ClassVar[str]  # how long a run lasts if the user has not said

    @abstractmethod
    def drawn_spaces(self, claim: Claim, base: MDPScenario) -> list[tuple[Space, float]]:
        """``spaces``, where the user has named no MDP."""

    def check_options(self, base: MDPScenario, in_use: Collection["MDPDomain"]) -> None:
        """Refuse what the user gave to an audit, if none of the domains of its claims takes that."""

    def agent_of(self, claim: Claim) -> AgentKind | None:
        return load_agent(claim.agent, claim.paper) if claim.agent or claim.paper.agent else None

    def keeps_trace(self, claim: Claim) -> bool:
        runner = (agent := self.agent_of(claim)) and runner_type(self.problem, agent)
        return bool(runner and runner.keeps_trace)

    def attempt(
        self,
        claim: Claim,
        scenario: Scenario,
        arithmetic: Arithmetic = FLOATS,
        shared: SharedRuns | None = None,
    ) -> MDPAttempt:
        return self.attempts(claim, _with_mdp(scenario), arithmetic, self.agent_of(claim), shared)

    def spaces(self, claim: Claim, base: Scenario) -> list[tuple[Space, float]]:
        base = _with_mdp(base)
        return [(GivenMDPSpace(claim, base), 1)] if base.source else self.drawn_spaces(claim, base)

    def replay(self, claim: Claim, scenario: Scenario, path: dict[str, Any]) -> MDPAttempt:
        replayed = self.attempt(claim, replace(scenario, picks_samples=True), CHECKED)
        replayed.path = path
        return replayed

    def bind(self, claim: Claim) -> Claim:
        return replace(claim, agent=self.agent_of(claim))

    def read(self, data: dict[str, Any]) -> MDPScenario:
        return MDPScenario.from_json(data)

    def exactly(self, scenario: Scenario) -> MDPScenario:
        own = _with_mdp(scenario)
        return replace(own, source=own.mdp.exact(), others=tuple(other.exact() for other in own.others))


def _with_mdp(scenario: Scenario) -> MDPScenario:
    assert isinstance(scenario, MDPScenario)
    return scenario
