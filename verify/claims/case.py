"""What a claim's check is handed."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from verify.base.numbers import Array, Number
from verify.base.work import charges_itself
from verify.claims.questions.arrays import Each, Shape
from verify.claims.questions.chance import Chance, Draws, Indices, Normals, Uniforms
from verify.claims.questions.names import Site, site_of
from verify.claims.questions.numbers import Integer, Real
from verify.claims.questions.question import Choice, Question
from verify.claims.questions.vectors import Simplex, UnitBall

if TYPE_CHECKING:
    from verify.claims.attempt import Attempt


class Case:
    """One instance of what a claim speaks of, in floats or in checked numbers. A domain may add to it."""

    _advice = '. For an MDP, write domain="discounted", "episodic" or "average"'

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    @property
    def setting(self) -> Any:
        return self._attempt.setting

    @charges_itself
    def choose(self, options: Sequence[Any], shape: Shape | None = None) -> Any:
        """Any one of the options, or an array of them, for a claim that says "for every".

        The search picks, and shrinks toward the first option; a witness records the picks.
        """
        site, attempt = self._site(), self._attempt
        question = _shaped(Choice(len(options)), shape)
        answer = attempt.answers.ask(site.name, question)
        if shape is None:
            return attempt.shown.note(site, options[answer], is_optional=True)
        chosen = np.array([options[i] for i in answer]).reshape(question.shape)
        is_whole = chosen.dtype.kind in "biu"  # It then stays so, and can be an index.
        return attempt.shown.note(
            site, chosen if is_whole else attempt.arithmetic.taken(chosen), is_optional=True
        )

    @charges_itself
    def real(
        self,
        low: Number,
        high: Number,
        shape: Shape | None = None,
        *,
        open: bool | str = False,
        name: str | None = None,
    ) -> Any:
        """Any number from low to high, or an array of them. An end may be infinite.

        A finite end is included, unless ``open`` is True or names it as "low" or "high".
        """
        return self._ask(self._site(name), _shaped(Real(*self._ends(low, high), open), shape))

    @charges_itself
    def integer(
        self, low: Number, high: Number, shape: Shape | None = None, *, name: str | None = None
    ) -> Any:
        """Any whole number from low to high, or an array of them."""
        return self._ask(self._site(name), _shaped(Integer(*self._ends(low, high)), shape))

    @charges_itself
    def simplex(self, n: int, shape: Shape | None = None, *, name: str | None = None) -> Array:
        """Any probability vector with n entries, of which some may be 0. It is a shape's last axis."""
        return self._ask(self._site(name), _shaped(Simplex(n), shape))

    @charges_itself
    def ball(self, d: int, shape: Shape | None = None, *, name: str | None = None) -> Array:
        """Any vector of d entries whose length is at most 1. It is a shape's last axis."""
        return self._ask(self._site(name), _shaped(UnitBall(d), shape))

    @charges_itself
    def sample(self, p: Any, n: int) -> Array:
        """The counts of n draws from the vector p. In a pathwise claim they are any that are possible."""
        return self._by_chance(self._site(), Draws(p, n, self._attempt.draw_counts))

    @charges_itself
    def draw(self, p: Any, shape: Shape | None = None) -> Any:
        """An index that is drawn from the vector p, or an array of them."""
        return self._by_chance(self._site(), Indices(p, () if shape is None else shape))

    @charges_itself
    def normal(self, shape: Shape | None = None) -> Any:
        """A standard normal, or an array of them."""
        return self._by_chance(self._site(), Normals(() if shape is None else shape))

    @charges_itself
    def uniform(self, shape: Shape | None = None) -> Any:
        """A number that is drawn from [0, 1), or an array of them."""
        return self._by_chance(self._site(), Uniforms(() if shape is None else shape))

    def number(self, value: Number) -> Number:
        """A constant in this case's arithmetic."""
        return self._attempt.arithmetic.number(value)

    def show(self, **values: Any) -> None:
        """Have a witness print these too."""
        self._attempt.shown.further |= values

    def _site(self, name: str | None = None) -> Site:
        """Between this and the claim are the frames of the question's method, and of its decorator."""
        site = site_of(sys._getframe(3), self._attempt.claim.limits)
        return site._replace(name=str(name), is_named=True) if name else site

    def _ends(self, low: Number, high: Number) -> tuple[Number, Number]:
        if any(isinstance(end, list | tuple) or getattr(end, "ndim", 0) for end in (low, high)):
            raise TypeError(
                "each end of a range is one number. For an array between two others, write "
                "low + (high - low) * case.real(0, 1, shape)"
            )
        return self._attempt.arithmetic.taken(low), self._attempt.arithmetic.taken(high)

    def _ask(self, site: Site, question: Question) -> Any:
        answer = self._attempt.answers.ask(site.name, question)
        return self._attempt.shown.note(site, question.value(answer, self._attempt.arithmetic))

    def _by_chance(self, site: Site, question: Chance) -> Any:
        return self._drawn(
            site, question.value(self._attempt.sample(site.name, question), self._attempt.arithmetic)
        )

    def _drawn(self, site: Site, value: Any) -> Any:
        """No one draw is part of a counterexample to a bound on the mean."""
        return value if self._attempt.claim.expectation else self._attempt.shown.note(site, value)

    def __getattr__(self, name: str) -> Any:
        if hasattr(attribute := getattr(type(self), name, None), "__get__"):
            # The property raised an AttributeError of its own, which must not be hidden.
            return cast(property, attribute).__get__(self)
        advice = '. For a bandit, write domain="bandit"' if name == "play" else self._advice
        raise AttributeError(f"this claim's domain gives a case no {name!r}{advice}")


def _shaped(question: Question, shape: Shape | None) -> Question:
    return question if shape is None else Each(question, shape)
