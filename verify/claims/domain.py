"""A kind of case."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, TypeAlias

from verify.arithmetic.arithmetics import CHECKED, FLOATS, Arithmetic
from verify.claims.attempt import Attempt
from verify.claims.claim import Claim
from verify.claims.runner import Runner
from verify.claims.scenario import Scenario
from verify.claims.space import Space

SharedRuns: TypeAlias = dict[Any, Runner]  # Attempts on one scenario that are given the same one share runs.


class Domain(ABC):
    families: ClassVar[Sequence[Scenario]] = ()  # every claim of the domain is tried on these

    @abstractmethod
    def attempt(
        self,
        claim: Claim,
        scenario: Scenario,
        arithmetic: Arithmetic = FLOATS,
        shared: SharedRuns | None = None,
    ) -> Attempt: ...

    @abstractmethod
    def spaces(self, claim: Claim, base: Scenario) -> list[tuple[Space, float]]:
        """Where to search, each with its share of the work. ``base`` holds what the user gave."""

    def replay(self, claim: Claim, scenario: Scenario, path: dict[str, Any]) -> Attempt:
        """An attempt in checked numbers, in which chance does what ``Attempt.path`` recorded."""
        return self.attempt(claim, replace(scenario, picks_samples=True), CHECKED)

    def read(self, data: dict[str, Any]) -> Scenario:
        """The scenario of which this is the JSON."""
        return Scenario.from_json(data)

    def exactly(self, scenario: Scenario) -> Scenario:
        """The same scenario, with all its numbers as fractions."""
        return scenario

    def bind(self, claim: Claim) -> Claim:
        """The claim, with all that it names loaded and checked."""
        return claim
