"""One try of a claim on an MDP, in either domain and with any agent."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any

from verify.agents.load import AgentKind
from verify.arithmetic.arithmetics import Arithmetic
from verify.arithmetic.judgement import current
from verify.base.errors import InputError
from verify.base.numbers import Number, to_float
from verify.base.work import charges_itself, spend
from verify.claims.claim import Claim
from verify.claims.comparison import require
from verify.claims.domain import Attempt
from verify.domains.chance import draw_counts
from verify.domains.mdps.others import altered, fitted
from verify.domains.mdps.scenario import MDPScenario
from verify.mdp.core import MDP

EXACT_EDGES = 50_000  # the most in an MDP that is run in checked numbers


class MDPAttempt(Attempt):
    scenario: MDPScenario
    _borrowed: Any = None
    draw_counts = staticmethod(draw_counts)

    def __init__(
        self, claim: Claim, scenario: MDPScenario, arithmetic: Arithmetic, agent: AgentKind | None
    ) -> None:
        super().__init__(claim, scenario, arithmetic)
        self.agent = agent

    def start_again(self) -> None:
        super().start_again()
        self._others: list[MDP] = []

    @property
    def code(self) -> tuple[Any, ...]:
        return *super().code, self.claim.paper, self.agent

    @abstractmethod
    def run_with(self, options: dict[str, Any]) -> Any:
        """The run of the agent, given these options."""

    def borrow_run(self, other: Any) -> None:
        self._borrowed = other._run

    def run_to_read(self, options: dict[str, Any]) -> Any:
        """Its own run, or one that it has borrowed and whose floats it then trusts."""
        if self._borrowed is None:
            return self.run_with(options)
        current().trusted["the floats of the run"] = None
        return self._borrowed

    @property
    def given_mdp(self) -> MDP:
        return self.arithmetic.of(self.scenario.mdp)

    def named_agent(self) -> AgentKind:
        if self.agent is None:
            advice = self.claim.paper.advice
            raise InputError(f"this claim needs an agent: name one with agent= on it or on its paper{advice}")
        return self.agent

    @charges_itself
    def another(self, like: MDP, rmax: Number) -> MDP:
        """The scenario's next other MDP, or else a new one."""
        spend(20)
        self.answers.require_no_chance_yet()
        given = self.scenario.others[len(self._others) :]
        self._others.append(fitted(given[0] if given else altered(like, self.answers.rng), like, rmax))
        return self._others[-1]

    def as_scenario(self) -> MDPScenario:
        return replace(self.scenario, choices=tuple(self.answers.made), others=tuple(self._others))

    @property
    def has_asked(self) -> bool:
        return bool(self.answers.made or self._others)

    def beside_answers(self, own: dict[str, Any]) -> dict[str, list[float]]:
        """What ``variables`` gives, if these are the variables of the case itself."""
        asked = {f"{name}, as asked" if name in own else name: x for name, x in super().variables().items()}
        return {name: [to_float(x)] for name, x in own.items()} | asked

    def require_premises(self) -> None:
        s = self.setting
        for premise, holds in self.claim.paper.premises.items():
            require(holds(s), premise)
