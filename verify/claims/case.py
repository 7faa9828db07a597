"""What a claim's check is handed."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from verify.base.numbers import Array, Number
from verify.claims.questions.names import Site, site_of
from verify.claims.questions.numbers import Integer, Real
from verify.claims.questions.question import Choice, Question
from verify.claims.questions.vectors import Draws, Simplex

if TYPE_CHECKING:
    from verify.claims.attempt import Attempt


class Case:
    """One instance of what a claim speaks of, in floats or in checked numbers. A domain may add to it."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    @property
    def setting(self) -> Any:
        return self._attempt.setting

    def choose(self, options: Sequence[Any], shape: int | tuple[int, ...] | None = None) -> Any:
        """Any one of the options, or an array of them, for a claim that says "for every".

        The search picks, and shrinks toward the first option; a witness records the picks.
        """
        site, answers = self._site(), self._attempt.answers
        picks = [
            options[answers.ask(site.name, Choice(len(options)))]
            for _ in range(1 if shape is None else np.prod(shape))
        ]
        chosen = picks[0] if shape is None else np.array(picks).reshape(shape)
        return self._attempt.shown.note(
            site, self._attempt.arithmetic.taken(chosen) if shape else chosen, is_optional=True
        )

    def real(self, low: Number, high: Number) -> Number:
        """Any number from low to high. A finite end is included, and an end may be infinite."""
        return self._ask(self._site(), Real(*map(self._attempt.arithmetic.taken, (low, high))))

    def integer(self, low: Number, high: Number) -> int:
        """Any whole number from low to high."""
        return self._ask(self._site(), Integer(*map(self._attempt.arithmetic.taken, (low, high))))

    def simplex(self, n: int) -> Array:
        """Any probability vector with n entries, some of which may be 0."""
        return self._ask(self._site(), Simplex(n))

    def sample(self, p: Any, n: int) -> Array:
        """The counts of n draws from the vector p. In a pathwise claim they are any that are possible."""
        site, question = self._site(), Draws(p, n)
        counts = question.value(self._attempt.sample(site.name, question), self._attempt.arithmetic)
        return self._attempt.shown.note(site, counts)

    def number(self, value: Number) -> Number:
        """A constant in this case's arithmetic."""
        return self._attempt.arithmetic.number(value)

    def show(self, **values: Any) -> None:
        """Have a witness print these too."""
        self._attempt.shown.further |= values

    def _site(self) -> Site:
        return site_of(sys._getframe(2), self._attempt.claim.limits)

    def _ask(self, site: Site, question: Question) -> Any:
        answer = self._attempt.answers.ask(site.name, question)
        return self._attempt.shown.note(site, question.value(answer, self._attempt.arithmetic))

    def __getattr__(self, name: str) -> Any:
        if hasattr(attribute := getattr(type(self), name, None), "__get__"):
            # The property raised an AttributeError of its own, which must not be hidden.
            return cast(property, attribute).__get__(self)
        raise AttributeError(f"this claim's domain gives a case no {name!r}")
