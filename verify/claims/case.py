"""What a claim's check is handed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from verify.base.arithmetic import Number, rational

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
        if shape is not None:
            return np.array([self.choose(options) for _ in range(np.prod(shape))]).reshape(shape)
        return options[self._attempt.answers.ask(len(options))]

    def number(self, value: Number) -> Number:
        """A constant in this case's arithmetic."""
        return rational(value) if self._attempt.exact else float(value)

    def show(self, **values: Any) -> None:
        """Have a witness print these too."""
        self._attempt.shown |= values

    def __getattr__(self, name: str) -> Any:
        if hasattr(attribute := getattr(type(self), name, None), "__get__"):
            return cast(property, attribute).__get__(
                self
            )  # It raised an AttributeError of its own, which must not be hidden.
        raise AttributeError(f"this claim's domain gives a case no {name!r}")
