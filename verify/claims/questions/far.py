"""Answers that are astronomically large, or astronomically near to an end of their range."""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from flint import arb

from verify.arithmetic.numbers import Ball, Exact, number
from verify.base.numbers import Operand, rational
from verify.claims.comparison import require

MOST_DIGITS = 3000  # of a power of ten that is kept as a fraction, so that 1 − (1 − x) is x


@dataclass(frozen=True)
class Far:
    """The number origin + offset·10^decades. If its range depends on earlier answers, it moves with that."""

    origin: Literal["low", "high", "zero"]
    offset: float
    is_share: bool = False  # the offset is a share of the range's width
    decades: int = 0
    is_safe: bool = False  # as a whole number it is known to be no loop's length, and no array's

    def within(self, low: Operand, high: Operand) -> Operand:
        low, high = number(low), number(high)
        scale: Operand = (
            Exact(10) ** self.decades if abs(self.decades) <= MOST_DIGITS else Ball(arb(10) ** self.decades)
        )
        x = {"low": low, "high": high, "zero": 0}[self.origin]
        x += Exact(rational(self.offset)) * scale * (high - low if self.is_share else 1)
        require(low <= x <= high and abs(x) < math.inf, "a number within its range")
        return x

    def whole_within(self, low: Operand, high: Operand) -> Operand:
        """A ball cannot be a length, so a claim that would loop for ever raises at once."""
        x = self.within(low, high)
        if type(x) is Ball:
            return x if abs(x) > 2**100 else round(x)
        return round(x) if self.is_safe or abs(x) <= 1000 else Ball(arb(round(x)))


class Way(NamedTuple):
    """One direction in which a variable can go without end."""

    start: Far
    is_outward: bool  # toward infinity, and not toward its origin
    target: float  # what it goes to
    distance: float  # of its start from its origin

    def after(self, decades: int) -> Far:
        return replace(self.start, decades=decades if self.is_outward else -decades)


def staying(x: float, low: float, high: float) -> Far:
    """The answer x, which keeps its place if its range changes."""
    if math.isfinite(high - low):
        return Far("low", (x - low) / (high - low or 1), is_share=True)
    if math.isfinite(low) or math.isfinite(high):
        return Far("low", x - low) if math.isfinite(low) else Far("high", x - high)
    return Far("zero", x)


def ways(x: float, low: float, high: float) -> list[Way]:
    """From the answer x, toward each end of its range, and toward 0 if that lies inside."""
    found, width = [], high - low
    sides: list[tuple[Literal["low", "high"], float, int]] = [("low", low, 1), ("high", high, -1)]
    for name, end, inward in sides:
        if math.isinf(end):
            size = max(-inward * x, 1)
            found.append(Way(Far("zero", -inward * size), True, end, size))
        elif width:
            distance, is_share = abs(x - end) or min(1, width / 2), math.isfinite(width)
            start = Far(name, inward * distance / (width if is_share else 1), is_share)
            found.append(Way(start, False, end, distance))
    inside = x or min(high, 1)
    return [*found, Way(Far("zero", inside), False, 0, abs(inside))] if low < 0 < high else found
