"""One try of a claim that may run an agent, on an MDP or on a bandit."""

from abc import abstractmethod
from typing import Any

from verify.agents.load import AgentKind
from verify.arithmetic.arithmetics import Arithmetic
from verify.arithmetic.judgement import current
from verify.base.errors import InputError
from verify.base.numbers import to_float
from verify.claims.attempt import Attempt
from verify.claims.claim import Claim
from verify.claims.scenario import Scenario
from verify.domains.chance import draw_counts
from verify.domains.leanings import Leanings
from verify.runs.noise import Noise
from verify.runs.problem import Problem
from verify.runs.runner import AgentRunner, Recipe, runner_for


class AgentAttempt(Attempt):
    draw_counts = staticmethod(draw_counts)

    def __init__(
        self, claim: Claim, scenario: Scenario, arithmetic: Arithmetic, agent: AgentKind | None
    ) -> None:
        super().__init__(claim, scenario, arithmetic)
        self.agent, self._has_run = agent, False
        self.path: dict[str, Any] | None = None  # in a replay, what its run must follow
        self._borrowed: Any = None

    def start_again(self) -> None:
        super().start_again()
        self._run: Any = None

    @property
    @abstractmethod
    def problem(self) -> Problem: ...

    @property
    def code(self) -> tuple[Any, ...]:
        return *super().code, self.claim.paper, self.agent

    def run_with(self, options: dict[str, Any], noise: Noise = None) -> Any:
        """The run as the claim sees it. The options that the user has given the agent stay as they are."""
        if self.agent is None:
            advice = self.claim.paper.advice
            raise InputError(f"this claim needs an agent: name one with agent= on it or on its paper{advice}")
        options = {key: x for key, x in options.items() if key not in self.agent.options}
        if self._run is None:
            self._run, self._asked = self._new_run(self.agent, options, noise), (options, noise)
        elif self._asked != (options, noise):
            raise RuntimeError(
                "a case has one run: call case.run_with once, or case.noisy_run, and keep what that gives in "
                "place of case.run"
            )
        return self._run

    def _new_run(self, agent: AgentKind, options: dict[str, Any], noise: Noise) -> Any:
        problem, scenario = self.problem, self.scenario
        shapes: dict[str, tuple[int, ...]] = {"rewards": (problem.mdp.N, problem.mdp.K)} if noise else {}
        shapes |= {"actions": (problem.mdp.K + 1,)} if agent.draws else {}
        leanings = {name: self.sample(f"the leaning of {name}", Leanings(x)) for name, x in shapes.items()}
        if self._borrowed is not None:
            current().trusted["the floats of the run"] = None
            return self._borrowed
        recipe = Recipe(
            problem, agent, seed=scenario.seed, options=options, noise=noise, leanings=leanings,
            path=self.path, left_out=scenario.left_out, is_tested=self._has_run,
        )  # fmt: skip
        self.runner = runner = self._begun(recipe)
        self._has_run = True
        return runner.for_claim(self.claim.built_in)

    def _begun(self, recipe: Recipe) -> AgentRunner:
        (runner := runner_for(recipe)).begin()
        return runner

    def borrow_run(self, other: Attempt) -> None:
        if isinstance(other.runner, AgentRunner):
            self._borrowed = other.runner.for_claim(self.claim.built_in)

    def beside_answers(self, own: dict[str, Any]) -> dict[str, list[float]]:
        """What ``variables`` gives, if these are the variables of the case itself."""
        asked = {f"{name}, as asked" if name in own else name: x for name, x in super().variables().items()}
        return {name: [to_float(x)] for name, x in own.items()} | asked
