"""One try of a claim, as the search and the audit see it. None of this is public."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from verify.arithmetic.arithmetics import FLOATS, Arithmetic
from verify.base.errors import AgentError, InputError
from verify.base.numbers import Array, to_float
from verify.claims.case import Case
from verify.claims.claim import Claim
from verify.claims.outcome import Means
from verify.claims.questions.answers import Answers
from verify.claims.questions.chance import Chance
from verify.claims.questions.question import Pick
from verify.claims.runner import NO_RUN
from verify.claims.scenario import Scenario
from verify.claims.shown import Shown


class Attempt(ABC):
    """The bookkeeping behind a ``Case``. Each domain has a subclass."""

    def __init__(self, claim: Claim, scenario: Scenario, arithmetic: Arithmetic = FLOATS) -> None:
        self.claim, self.scenario, self.arithmetic = claim, scenario, arithmetic
        self.reach: Mapping[str, int] | None = None  # the furthest that the search takes each whole number
        self.means: Means | None = None  # what the runs of a claim in expectation measured
        self._has_begun = False
        self.start_again()

    def begin(self) -> None:
        """Call this before each pass. A later one works all out anew, since it may have more bits."""
        if self._has_begun:
            self.start_again()
            vars(self).pop("setting", None)
        self._has_begun, self.answers.reach = True, self.reach

    def start_again(self) -> None:
        """Forget what the claim has asked and drawn."""
        limits = self.claim.limits if self.claim.up_to else None
        self.answers = Answers(
            self.scenario.choices or (), self._seed_of_answers, self.scenario.window, limits
        )
        self.shown, self.runner, self.answers.reach = Shown(), NO_RUN, self.reach
        self.answers.is_recheck = self.arithmetic.is_sure
        self._generator: np.random.Generator | None = None
        self._log_weight, self._tilts = 0.0, iter(self.scenario.tilts)

    @property
    def code(self) -> tuple[Any, ...]:
        """What leads to all the code of the user's that it may run."""
        return self.claim.check, self.claim.probability, self.claim.certificate, self.claim.paper.constants

    @property
    def axes(self) -> dict[tuple[int, ...], str]:
        """By the shape of an array that is compared, what to call its entry."""
        return {}

    @property
    def _seed_of_answers(self) -> int:
        """What a probabilistic claim says "for every" of must not change with the seed of its runs."""
        return self.scenario.draw + (0 if self.claim.leaves_to_chance else self.scenario.seed)

    def sample(self, name: str, question: Chance) -> Any:
        if self.scenario.picks_samples or not self.claim.leaves_to_chance:
            return self.answers.ask(name, question)
        self._generator = self._generator or np.random.default_rng([self.scenario.seed, 1])
        answer, weight = question.sample(self._generator, next(self._tilts, None))
        self._log_weight += weight
        self.answers.made.append(Pick(name, question, answer))
        return answer

    @staticmethod
    @abstractmethod
    def draw_counts(rng: np.random.Generator, p: Array, n: int) -> list[int]: ...

    def as_scenario(self) -> Scenario:
        """Its scenario, with the answers that were given."""
        return self.scenario.but(choices=tuple(self.answers.made))

    @property
    def has_asked(self) -> bool:
        return bool(self.answers.made)

    def variables(self) -> dict[str, list[float]]:
        """The values of each number that a report gives the searched range of."""
        found: dict[str, list[float]] = {}
        for name, question, answer in self.answers.made:
            if numbers := question.numbers(answer):
                found.setdefault(name, []).extend(map(to_float, numbers))
        return {name: [min(values), max(values)] for name, values in found.items()}

    @property
    def unit(self) -> float:
        """The size of the numbers that the claim is likely to work with."""
        return 1.0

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
            return isinstance(error, AgentError) or not isinstance(error, InputError)
        return True

    @property
    def has_setting(self) -> bool:
        """It has none if that raised, or has not been read."""
        return "setting" in vars(self)

    def in_words(self, simulated: bool = False) -> list[str]:
        """The case, the answers and what the claim chose to show."""
        lines, named = self.describe(simulated or self.ran), self.shown.lines()
        return [*lines, "", *named] if len(lines) > 1 and named else lines + named

    def require_premises(self) -> None:
        """Require what every claim of this paper and domain does."""
        return

    @property
    def regime(self) -> str:
        return "any"

    @property
    def ran(self) -> bool:
        """Whether the claim has had an agent run."""
        return self.runner is not NO_RUN

    @property
    def drawn(self) -> list[tuple[Chance, Any]]:
        """Each question that was put to chance, with its answer."""
        return [(p.question, p.answer) for p in self.answers.made if isinstance(p.question, Chance)]

    @property
    def is_counted(self) -> bool:
        """Whether all that chance gave is counts, so that the likeliest way to fail is a fair test alone."""
        return not self.ran and all(question.is_counted for question, _ in self.drawn)

    def log_probability(self) -> float | None:
        """That of the samples and, in a replay, of the run. None if nothing had an alternative."""
        of_samples = sum(question.log_probability(answer) for question, answer in self.drawn)
        of_run = self.runner.log_probability()
        return of_samples or None if of_run is None else of_run + of_samples

    @property
    def has_chance(self) -> bool:
        """Whether another seed could have gone another way."""
        return self.runner.has_chance or bool(self.drawn)

    def log_weight(self) -> float:
        """ln of how likely what chance did truly is, over how likely it was as it was drawn."""
        return self._log_weight + self.runner.log_weight()

    def borrow_run(self, other: Attempt) -> None:
        """Read the run that another attempt has made, in place of making one."""
        return

    def beginnings(self) -> Iterator[Attempt]:
        """The same try on ever longer beginnings of its run, if that is long."""
        return iter(())

    @property
    def is_affordable(self) -> bool:
        """Whether it can be tried again in checked numbers."""
        return self.runner.is_affordable

    @property
    def size_by_hand(self) -> int:
        """How much there is to check, for choosing among witnesses."""
        return 1
