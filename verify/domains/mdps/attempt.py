"""One try of a claim on an MDP, under any criterion and with any agent."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from verify.agents.load import AgentKind
from verify.arithmetic.arithmetics import Arithmetic
from verify.base.numbers import Number
from verify.base.work import charges_itself, spend
from verify.claims.attempt import Attempt
from verify.claims.claim import Claim
from verify.claims.comparison import require
from verify.claims.domain import SharedRuns
from verify.domains.mdps.case import MDPCase
from verify.domains.mdps.others import altered, fitted
from verify.domains.mdps.scenario import MDPScenario
from verify.domains.with_agent import AgentAttempt
from verify.mdp.core import MDP
from verify.runs.runner import TRACE_SIZE, AgentRunner, Recipe

EXACT_EDGES = 50_000  # the most in an MDP that is run in checked numbers


class MDPAttempt(AgentAttempt):
    scenario: MDPScenario

    def __init__(
        self,
        claim: Claim,
        scenario: MDPScenario,
        arithmetic: Arithmetic,
        agent: AgentKind | None,
        shared: SharedRuns | None = None,
    ) -> None:
        super().__init__(claim, scenario, arithmetic, agent)
        self._shared = {} if shared is None else shared

    def start_again(self) -> None:
        super().start_again()
        self._others: list[MDP] = []
        self._shared = {}

    @abstractmethod
    def another_mdp(self) -> Any: ...

    @property
    def seen_mdp(self) -> Any:
        """As ``case.mdp`` gives it."""
        return self.problem.mdp

    def case(self) -> MDPCase:
        return MDPCase(self)

    def _begun(self, recipe: Recipe) -> AgentRunner:
        scenario, key, steps = self.scenario, self._key, recipe.problem.steps
        if not (recipe.options or recipe.noise) and isinstance(runner := self._shared.get(key), AgentRunner):
            return runner
        recipe = replace(
            recipe, problem=replace(recipe.problem, steps=steps and int(steps)), engine=scenario.engine,
            steered={(x, a): dict(row) for x, a, row in scenario.first_batches},
            room=scenario.room or TRACE_SIZE, allows_false_ties=scenario.is_drawn,
        )  # fmt: skip
        runner = super()._begun(recipe)
        if runner.keeps_trace:
            self._shared[key] = runner
        return runner

    @property
    def _key(self) -> Any:
        """Attempts that agree in this can share a run."""
        return type(self), self.claim.paper, self.agent and (self.agent.cls, self.agent.name)

    def beginnings(self) -> Iterator[Attempt]:
        for head in self.runner.beginnings():
            assert isinstance(head, AgentRunner)
            scenario = replace(self.as_scenario(), steps=head.recipe.problem.steps)
            yield type(self)(self.claim, scenario, self.arithmetic, self.agent, {self._key: head})

    @property
    def is_affordable(self) -> bool:
        return self.scenario.size <= EXACT_EDGES and super().is_affordable

    @property
    def size_by_hand(self) -> int:
        return self.scenario.mdp.R.size

    @property
    def given_mdp(self) -> MDP:
        return self.arithmetic.of(self.scenario.mdp)

    @charges_itself
    def another(self, like: MDP, rmax: Number) -> MDP:
        """The scenario's next other MDP, or else a new one."""
        spend(20)
        self.answers.require_no_chance_yet()
        given = self.scenario.others[len(self._others) :]
        self._others.append(fitted(given[0] if given else altered(like, self.answers.rng), like, rmax))
        return self._others[-1]

    def as_scenario(self) -> MDPScenario:
        return self.scenario.but(choices=tuple(self.answers.made), others=tuple(self._others))

    @property
    def has_asked(self) -> bool:
        return bool(self.answers.made or self._others)

    def require_premises(self) -> None:
        s = self.setting
        for premise, holds in self.claim.paper.premises.items():
            require(holds(s), premise)
