"""What a claim's check is handed."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from verify.base.arithmetic import Array, Number, rational
from verify.claims.questions.names import name_at
from verify.claims.questions.numbers import Integer, Real
from verify.claims.questions.question import Choice, Question
from verify.claims.questions.vectors import Counts, Simplex

if TYPE_CHECKING:
    from verify.claims.domain import Attempt


class Case:
    """One instance of what a claim speaks of, all in floats or all in fractions. A domain may add to it."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    @property
    def setting(self) -> Any:
        return self._attempt.setting

    def choose(self, options: Sequence[Any], shape: int | tuple[int, ...] | None = None) -> Any:
        """Any one of the options, or an array of them, for a claim that says "for every".

        The search picks, and shrinks toward the first option; a witness records the picks.
        """
        name = _name_in_claim()
        if shape is None:
            return options[self._ask(name, Choice(len(options)))]
        picks = [options[self._ask(name, Choice(len(options)))] for _ in range(np.prod(shape))]
        return np.array(picks).reshape(shape)

    def real(self, low: Number, high: Number) -> Number:
        """Any number from low to high. A finite end is included, and an end may be infinite."""
        return self._ask(_name_in_claim(), Real(low, high))

    def integer(self, low: Number, high: Number) -> int:
        """Any whole number from low to high. In an exact case, dividing it gives a fraction."""
        return self._ask(_name_in_claim(), Integer(low, high))

    def simplex(self, n: int) -> Array:
        """Any probability vector with n entries, some of which may be 0."""
        return self._ask(_name_in_claim(), Simplex(n))

    def sample(self, p: Any, n: int) -> Array:
        """The counts of n draws from the vector p. In a pathwise claim they are any that are possible."""
        question = Counts(p, n)
        return question.value(self._attempt.sample(_name_in_claim(), question), self._attempt.exact)

    def number(self, value: Number) -> Number:
        """A constant in this case's arithmetic."""
        return rational(value) if self._attempt.exact else float(value)

    def show(self, **values: Any) -> None:
        """Have a witness print these too."""
        self._attempt.shown |= values

    def _ask(self, name: str, question: Question) -> Any:
        return question.value(self._attempt.answers.ask(name, question), self._attempt.exact)

    def __getattr__(self, name: str) -> Any:
        if hasattr(attribute := getattr(type(self), name, None), "__get__"):
            # The property raised an AttributeError of its own, which must not be hidden.
            return cast(property, attribute).__get__(self)
        raise AttributeError(f"this claim's domain gives a case no {name!r}")


def _name_in_claim() -> str:
    caller = sys._getframe(2)
    return name_at(caller.f_code, caller.f_lasti)
