"""The data that fixes a case. Examples, the search's tries and a witness's case are all scenarios."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Self

from verify.base.numbers import rational, read_fraction
from verify.claims.questions.chance import Chance
from verify.claims.questions.question import Pick


@dataclass(frozen=True, eq=False, kw_only=True)
class Scenario:
    """This is all of a plain case. A domain with more to a case has a subclass."""

    numbers: ClassVar[tuple[str, ...]] = ("delta",)  # the parameters that are stored as fractions

    parameters: Any = field(default_factory=dict)
    seed: int = 0
    choices: tuple[Any, ...] | None = None  # the answers to the claim's questions; None leaves them to chance
    draw: int = 0  # seeds the answers that ``choices`` does not give
    window: float | None = None  # the search keeps each number within about this size, whatever its range
    picks_samples: bool = False  # the search says what chance does, even in a probabilistic claim
    is_weighted: bool = False  # chance is tilted, and a failure is weighed by how much likelier that made it
    tilts: Sequence[Sequence[float]] = ()  # for each draw of chance in turn, how it is then tilted
    repeats: int = 16  # the runs over which one try of a claim in expectation takes its means
    shows: str = ""  # what an example is there to show
    room: int | None = None  # about how many numbers a run may record before it is cut short
    left_out: frozenset[str] = frozenset()  # of the ``EXTRAS``, which gives a seed another path

    @property
    def picks(self) -> tuple[Pick, ...]:
        """The answers of a scenario that has been tried, with their questions."""
        return self.choices or ()

    @property
    def entries(self) -> int:
        """How many answers it has, if each entry of an array is counted."""
        return sum(pick.question.count if isinstance(pick, Pick) else 1 for pick in self.picks)

    @property
    def name(self) -> str:
        return "a case of the search"

    @property
    def size(self) -> int:
        """About how costly it is to try."""
        return 1 + self.entries

    @property
    def steered(self) -> bool:
        """Whether chance is forced down a chosen path."""
        return False

    def but(self, **changes: Any) -> Self:
        """As ``dataclasses.replace``, but quicker. A search does this several times for each try."""
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **changes)
        return changed

    def left_to_chance(self, seed: int) -> Self:
        """The same "for every" values, with all else drawn from this seed."""
        for_every = tuple(pick for pick in self.picks if not pick.question.is_chance)
        return self.but(choices=for_every, seed=seed, picks_samples=False, is_weighted=False, tilts=())

    def tilted(self) -> Self:
        """The same "for every" values, with chance tilted toward what it was made to do here."""
        tilts = [p.question.tilt_toward(p.answer) for p in self.picks if isinstance(p.question, Chance)]
        return Scenario.left_to_chance(self, self.seed).but(is_weighted=True, tilts=tilts)

    def steering(self) -> dict[str, Any]:
        """The fields that say how chance is steered, which ``to_json`` leaves out."""
        return {"picks_samples": self.picks_samples, "is_weighted": self.is_weighted, "tilts": self.tilts}

    def with_parameters(self, **parameters: Any) -> Self:
        return self.but(parameters=self.parameters | parameters)

    def to_json(self) -> dict[str, Any]:
        """The case as a witness holds it. Numbers are written as fractions."""
        given = {key: value for key, value in sorted(self.parameters.items()) if value is not None}
        given |= {key: str(rational(given[key])) for key in self._numbers_in(given)}
        choices = [
            x for c in self.picks for x in (c.question.listed(c.answer) if isinstance(c, Pick) else [c])
        ]
        return {"parameters": given, "choices": choices}

    @classmethod
    def from_json(cls, data: dict[str, Any], **more: Any) -> Self:
        given = dict(data["parameters"])
        numbers: dict[str, Fraction] = {key: read_fraction(given[key]) for key in cls._numbers_in(given)}
        return cls(parameters=given | numbers, choices=tuple(data["choices"]), **more)

    @classmethod
    def _numbers_in(cls, parameters: dict[str, Any]) -> list[str]:
        """A parameter may be a word in place of a number."""
        return [key for key in cls.numbers if key in parameters and not str(parameters[key]).isalpha()]
