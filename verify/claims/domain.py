"""What the search and the audit know of a case, whatever it is made of. None of this is public."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from verify.base.errors import InputError
from verify.claims.case import Case
from verify.claims.claim import Claim
from verify.claims.questions import Answers
from verify.claims.scenario import Scenario


class Coverage(NamedTuple):
    """How much a run learned, and how far its law may be from the exact one."""

    known: int | None = None
    reachable: int | None = None
    departure: float = 0.0


class Attempt(ABC):
    """One try of a claim on a scenario: the bookkeeping behind a ``Case``.

    The defaults are those of a case that runs no agent.
    """

    def __init__(self, claim: Claim, scenario: Scenario, exact: bool = False) -> None:
        self.claim, self.scenario, self.exact = claim, scenario, exact
        # What a probabilistic claim says "for every" of must not change with the seed.
        by_seed = scenario.choices is None and not claim.probability
        self.answers = Answers(scenario.choices or (), Random(scenario.seed if by_seed else 0))
        self.shown: dict[str, Any] = {}

    @property
    @abstractmethod
    def setting(self) -> Any:
        """It raises InputError if the scenario's parameters make none."""

    @abstractmethod
    def case(self) -> Case: ...

    @abstractmethod
    def describe(self, simulated: bool) -> list[str]:
        """The case, in lines that can be checked by hand. A certificate counts as simulated."""

    def suits(self) -> bool:
        """Whether the parameters make a setting. An error in the user's code is left for the trial."""
        try:
            _ = self.setting
        except (Exception, SystemExit) as error:
            return not isinstance(error, InputError)
        return True

    def require_premises(self) -> None:
        """Require what every claim of this paper and domain does."""
        return

    @property
    def regime(self) -> str:
        return "any"

    @property
    def ran(self) -> bool:
        """Whether the claim has had an agent run."""
        return False

    @property
    def unsettled(self) -> bool:
        """Whether a run ended with its counts still open."""
        return False

    @property
    def stopped(self) -> str | None:
        """Why a run was cut short, if it was."""
        return None

    @property
    def lacks(self) -> str | None:
        """What it would need before a claim's holding here could count as evidence."""
        return None

    @property
    def coverage(self) -> Coverage:
        return Coverage()

    def path(self) -> dict[str, Any]:
        """What chance did, as the evidence of a witness."""
        return {"kind": "path", "script": None}

    def log_probability(self) -> float | None:
        """That of a replayed path, or None if the path was certain."""
        return None

    def beginnings(self) -> Iterator[Attempt]:
        """The same try with its run whole, and then cut after ever more of it, if it is long."""
        return iter(())

    @property
    def affordable(self) -> bool:
        """Whether it can be tried again in fractions."""
        return True

    @property
    def work(self) -> int:
        """About how costly a fresh seed is in fractions."""
        return 1

    @property
    def recorded(self) -> int:
        """About how many numbers its run recorded."""
        return 0


class Domain(ABC):
    """A kind of case."""

    families: Sequence[Scenario] = ()  # every claim of the domain is tried on these
    takes_mdps = False  # whether the user can name MDPs to try instead

    @abstractmethod
    def attempt(
        self, claim: Claim, scenario: Scenario, *, exact: bool = False, shared: dict[Any, Any] | None = None
    ) -> Attempt:
        """Attempts on one scenario that are given the same ``shared`` dict share their runs."""

    def replay(self, claim: Claim, scenario: Scenario, path: dict[str, Any]) -> Attempt:
        """An attempt in fractions, in which chance does what ``Attempt.path`` recorded."""
        return self.attempt(claim, scenario, exact=True)

    def read(self, data: dict[str, Any]) -> Scenario:
        """The scenario of which this is the JSON."""
        return Scenario.from_json(data)

    def exactly(self, scenario: Scenario) -> Scenario:
        """The same scenario, with all its numbers as fractions."""
        return scenario

    def bind(self, claim: Claim) -> Claim:
        """The claim, with all that it names loaded and checked."""
        return claim
