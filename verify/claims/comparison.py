"""What a claim's check says: premises that it requires, and inequalities that should hold."""

import math
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from verify.base.arithmetic import Array, Bracket, Number, bits, to_float
from verify.base.work import charges_itself, spend

FLOAT_SLACK = 1e-10  # relative: a smaller excess in floats is taken for rounding
EXACT_SLACK = Fraction(1, 10**60)  # far above the error of ``log`` and ``sqrt`` on fractions
NO_RATIO = -100.0  # the closeness of an entry that measures 0 or less


@dataclass
class Checking:
    """What the running check has done so far."""

    is_rate: bool = False  # the claim hides a constant, so no finite ratio violates it
    made: list["Comparison"] = field(default_factory=list)
    premises_met: int = 0


_checking: ContextVar[Checking | None] = ContextVar("checking", default=None)


class Unmet(Exception):
    """The case does not meet the claim's premises."""


class Beyond(Exception):
    """The case is beyond what the harness can work out, for the reason given."""


def require(condition: Any, premise: str = "a premise of the claim") -> None:
    """Leave this case out unless the condition holds. ``premise`` says in words what is required."""
    if not condition:
        raise Unmet(premise)
    if checking := _checking.get():
        checking.premises_met += 1


@dataclass(frozen=True)
class Comparison:
    """The entry of an inequality that came out worst."""

    state: Literal["violated", "straddles", "held", "trivial"]
    low: Number = 0
    high: Number = 0
    claimed: Number = math.inf
    where: str = ""
    closeness: float = field(default=NO_RATIO - 1, compare=False)  # as ``_closest`` gives it
    ceiling: Number = field(default=math.inf, compare=False)

    def __post_init__(self) -> None:
        if checking := _checking.get():
            checking.made.append(self)

    def __bool__(self) -> bool:
        if _checking.get():
            raise TypeError("what at_most gives is neither true nor false: yield it")
        return True

    @property
    def ratio(self) -> float | None:
        """Measured ÷ claimed, from the end of the bracket that the state rests on."""
        measured = self.low if self.state == "violated" else self.high
        return _divided(measured, self.claimed) if 0 < self.claimed < math.inf else None

    @property
    def excess(self) -> float:
        return math.inf if math.inf in (self.low, -self.claimed) else to_float(self.low - self.claimed)

    @property
    def exact(self) -> bool:
        return not any(isinstance(x, float) and math.isfinite(x) for x in (self.low, self.claimed))


def collect(check: Callable[[], Iterable[Any]], checking: Checking) -> list[Comparison]:
    """Run a check. Each comparison that it makes must come out, or a violated one could pass unseen."""
    token = _checking.set(checking)
    try:
        given = list(check())
    finally:
        _checking.reset(token)
    if not all(isinstance(comparison, Comparison) for comparison in given):
        raise TypeError("a claim's check must yield, or return, what at_most gives")
    if set(map(id, checking.made)) - set(map(id, given)):
        raise TypeError("the check called at_most and dropped the result: write `yield at_most(…)`")
    return given


@charges_itself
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
    if not abs(scale) < math.inf or ceiling != ceiling:
        raise FloatingPointError(f"scale must be finite and ceiling a number, not {scale} and {ceiling}")
    sides = [end for x in (measured, claimed) for end in (x if isinstance(x, Bracket) else (x, x))]
    *arrays, mask = map(np.asarray, [*map(_numbers, sides), True if among is None else among])
    if any(array.shape != mask.shape for array in arrays):
        *arrays, mask = np.broadcast_arrays(*arrays, mask)
    spend(70 + mask.size * (6 if arrays[0].dtype == object else 0.05))
    spend(sum((bits(x) / 1000) ** 1.7 for x in (measured, claimed) if isinstance(x, int | Fraction)))
    chosen = np.flatnonzero(mask)
    low, high, least, most = (side.ravel()[chosen] for side in arrays)
    if ((low != low) | (high != high) | (least != least) | (most != most)).any():
        raise FloatingPointError("a NaN was compared" + (f" {where}" if where else ""))
    if not (useful := least < ceiling).all():
        chosen, low, high, least, most = (array[useful] for array in (chosen, low, high, least, most))
    if len(chosen) == 0:
        return Comparison("trivial")

    def result(state: Any, bound: Array, i: int, closeness: float = 0.0) -> Comparison:
        index = tuple(map(int, np.unravel_index(chosen[i], mask.shape))) if mask.ndim else ()
        entry = {0: "", 1: "state {}", 2: "state {}, action {}"}.get(len(index), str(index)).format(*index)
        place = ", ".join(filter(None, [where, entry]))
        return Comparison(state, low.item(i), high.item(i), bound.item(i), place, closeness, ceiling)

    checking = _checking.get()
    if checking and checking.is_rate and low.max() < math.inf:
        high = low  # Only what is sure to be measured can show a rate to be wrong.
        closeness, i = _closest(low, most, scale, ties_count=True)
        return Comparison("trivial") if i is None else result("held", most, i, closeness)
    for state, side, bound in (("violated", low, most), ("straddles", high, least)):
        i = int((np.where(bound < math.inf, side, 0) - bound).argmax())
        if _exceeds(side.item(i), bound.item(i), scale):
            return result(state, bound, i)
    closeness, _ = _closest(high, least, scale, ties_count=False)
    low, high = np.minimum(low, least), np.minimum(high, least)  # Any excess is rounding.
    positive = least > FLOAT_SLACK * scale
    if positive.any():
        ratios = np.where(positive, high / np.where(positive, least, 1), -math.inf)
        return result("held", least, int(ratios.argmax()), closeness)
    return Comparison("held", 0, 0, 0, where, closeness)


def _closest(measured: Array, claimed: Array, scale: Number, ties_count: bool) -> tuple[float, int | None]:
    """What the search climbs on, and the entry that gives it. It is ln(measured ÷ claimed) where that exists.

    An entry that is tied, as many are whatever the case, would hide how the others are doing.
    """
    measured, claimed = (
        x if x.dtype == float else np.array(list(map(to_float, x))) for x in (measured, claimed)
    )
    noise = FLOAT_SLACK * float(scale)
    with np.errstate(all="ignore"):
        gap, logarithm = claimed - measured, np.log(measured / claimed)
        has_ratio = (claimed > noise) & (measured > noise) & np.isfinite(logarithm)
        by_gap = NO_RATIO - np.arcsinh(gap / (float(scale) or 1)) / 100
        scores = np.where(has_ratio, np.maximum(logarithm, NO_RATIO + 1), by_gap)
        if not ties_count:
            scores[gap <= np.maximum(noise, 1e-9 * abs(claimed))] = NO_RATIO - 1
    if ties_count:
        scores[~(claimed > noise)] = -math.inf
    i = int(scores.argmax())
    return float(scores[i]), i if scores[i] > -math.inf else None


def _divided(x: Number, y: Number) -> float:
    """A fraction may be beyond the range of floats, so it is not turned into one before the division."""
    if isinstance(x, float) and isinstance(y, float):
        return x / y
    return x if abs(x) == math.inf else to_float(Fraction(x) / Fraction(y))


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
