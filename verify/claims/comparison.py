"""What a claim's check says: premises that it requires, and inequalities that should hold."""

import math
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from verify.base.arithmetic import Array, Bracket, Number

FLOAT_SLACK = 1e-10  # relative: a smaller excess in floats is taken for rounding
EXACT_SLACK = Fraction(1, 10**60)  # far above the error of ``log`` and ``sqrt`` on fractions

_made: ContextVar[list["Comparison"] | None] = ContextVar("made", default=None)  # by the running check


class Unmet(Exception):
    """The case does not meet the claim's premises."""


def require(condition: Any, premise: str = "a premise of the claim") -> None:
    """Leave this case out unless the condition holds. ``premise`` says in words what is required."""
    if not condition:
        raise Unmet(premise)


@dataclass(frozen=True)
class Comparison:
    """The entry of an inequality that came out worst."""

    state: Literal["violated", "straddles", "held", "trivial"]
    low: Number = 0
    high: Number = 0
    claimed: Number = math.inf
    where: str = ""

    def __post_init__(self) -> None:
        if (made := _made.get()) is not None:
            made.append(self)

    def __bool__(self) -> bool:
        if _made.get() is not None:
            raise TypeError("what at_most gives is neither true nor false: yield it")
        return True

    @property
    def ratio(self) -> float | None:
        """Measured ÷ claimed, from the end of the bracket that the state rests on."""
        measured = self.low if self.state == "violated" else self.high
        return float(measured / self.claimed) if 0 < self.claimed < math.inf else None

    @property
    def exact(self) -> bool:
        return not any(isinstance(x, float) and math.isfinite(x) for x in (self.low, self.claimed))


def collect(check: Callable[[], Iterable[Any]]) -> list[Comparison]:
    """Run a check. Each comparison that it makes must come out, or a violated one could pass unseen."""
    made: list[Comparison] = []
    token = _made.set(made)
    try:
        given = list(check())
    finally:
        _made.reset(token)
    if not all(isinstance(comparison, Comparison) for comparison in given):
        raise TypeError("a claim's check must yield, or return, what at_most gives")
    if set(map(id, made)) - set(map(id, given)):
        raise TypeError("the check called at_most and dropped the result: write `yield at_most(…)`")
    return given


def at_most(
    measured: Any,
    claimed: Any,
    *,
    among: Array | None = None,
    scale: Number = 0,
    ceiling: Number = math.inf,
    where: str = "",
) -> Comparison:
    """State that measured ≤ claimed. Each is a number or an array, or a ``Bracket`` of them.

    ``among`` is a mask of the entries that count. ``scale`` is the size of the numbers that were subtracted
    to get these, which sets the allowance for rounding. ``ceiling`` is the most that ``measured`` could ever
    be: a claim of that much or more cannot fail, and is no evidence. ``where`` is shown with the result.
    """
    sides = [end for x in (measured, claimed) for end in (x if isinstance(x, Bracket) else (x, x))]
    *arrays, mask = np.broadcast_arrays(*map(_numbers, sides), True if among is None else among)
    if any((side != side)[mask].any() for side in arrays):
        raise FloatingPointError("a NaN was compared" + (f" {where}" if where else ""))
    chosen = np.flatnonzero(mask & (arrays[2] < ceiling))
    if len(chosen) == 0:
        return Comparison("trivial")
    low, high, least, most = (side.ravel()[chosen] for side in arrays)

    def result(state: Any, bound: Array, i: int) -> Comparison:
        index = tuple(map(int, np.unravel_index(chosen[i], mask.shape)))
        entry = {0: "", 1: "state {}", 2: "state {}, action {}"}.get(len(index), str(index)).format(*index)
        return Comparison(
            state, low.item(i), high.item(i), bound.item(i), ", ".join(filter(None, [where, entry]))
        )

    for state, side, bound in (("violated", low, most), ("straddles", high, least)):
        i = int((np.where(bound < math.inf, side, 0) - bound).argmax())
        if _exceeds(side.item(i), bound.item(i), scale):
            return result(state, bound, i)
    positive = least > FLOAT_SLACK * scale
    if positive.any():
        return result(
            "held", least, int(np.where(positive, high / np.where(positive, least, 1), -math.inf).argmax())
        )
    return Comparison("held", 0, 0, 0, where)


def _numbers(values: Any) -> Array:
    """Floats as they are, and all else as Python's numbers, which do not overflow."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiubO" or values is None:
        raise TypeError(f"at_most compares numbers, not {values!r:.60}")
    return array if array.dtype.kind == "f" else array.astype(object)


def _exceeds(measured: Number, claimed: Number, scale: Number) -> bool:
    if measured <= claimed or math.inf in (measured, -claimed):
        return measured > claimed
    slack = FLOAT_SLACK if isinstance(measured - claimed, float) else EXACT_SLACK
    return measured - claimed > slack * max(scale, abs(measured), abs(claimed))
