"""What the search and the audit know of the run in a case."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

EXTRAS = frozenset({"spans", "watched"})  # A run must make more stops to give each of these.


class LeftOut(BaseException):
    """It names an extra that the claim has read, and its run lacks. Its own handlers let this through."""


class Coverage(NamedTuple):
    """How many pairs a run learned, and how many it could have."""

    known: int | None = None
    reachable: int | None = None


class Runner:
    """This base class stands for a case that has run no agent."""

    @property
    def is_unsettled(self) -> bool:
        """Whether the run ended with its counts still open."""
        return False

    @property
    def stopped(self) -> str | None:
        """Why the run was cut short, if it was."""
        return None

    @property
    def lacks(self) -> str | None:
        """What it would need before a claim's holding here could count as evidence."""
        return None

    @property
    def ceiling(self) -> float:
        """What a rate may merely keep up with, beside the claim's own ceiling. For regret that is T."""
        return math.inf

    @property
    def coverage(self) -> Coverage:
        return Coverage()

    @property
    def departure(self) -> float:
        """How far the law of the run may be from the exact one."""
        return 0.0

    @property
    def is_affordable(self) -> bool:
        """Whether it can be run again in checked numbers."""
        return True

    @property
    def recorded(self) -> int:
        """About how many numbers the run recorded."""
        return 0

    @property
    def single_steps(self) -> int:
        """The length of a run whose cost grows with every step, and otherwise 0."""
        return 0

    @property
    def has_chance(self) -> bool:
        return False

    @property
    def tilted_departure(self) -> float:
        """How far a steered run may be from the law that it was meant to be drawn from."""
        return self.departure

    def log_weight(self) -> float:
        """Its part of ``Attempt.log_weight``."""
        return 0.0

    def surprise(self) -> float:
        """About −ln of the chance that a run strays as far as this one was steered."""
        return 0.0

    def path(self) -> dict[str, Any]:
        """What chance did, as the evidence of a witness."""
        return {"kind": "path", "script": None}

    def log_probability(self) -> float | None:
        """That of the path which a replay has followed. None if no step had an alternative."""
        return None

    def beginnings(self) -> Iterator[Self]:
        """If the run is long, ever longer beginnings of it."""
        return iter(())

    def lines(self) -> Iterator[str]:
        """The agent and what it did, for a witness."""
        return iter(())


NO_RUN = Runner()
