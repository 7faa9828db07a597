"""What a claim's check says: premises that it requires, and inequalities that should hold."""

import math
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from verify.arithmetic.arithmetics import Arithmetic, in_use
from verify.arithmetic.judgement import TOP_BITS, Judgement, aside, current, judging
from verify.arithmetic.numbers import central, divide, log_ratio, number
from verify.base.numbers import Array, Bracket, Number, is_exact, to_float
from verify.base.work import charges_itself, spend
from verify.claims.nearness import NO_RATIO, nearness
from verify.claims.violation import Violation, noticed

EXPLAINED = 100  # violations of one try keep their entries. Those of a long run would fill the memory.


@dataclass
class Checking:
    """What the running check has done so far."""

    is_rate: bool = False  # the claim hides a constant, so no finite ratio violates it
    axes: dict[tuple[int, ...], str] = field(
        default_factory=dict
    )  # by an array's shape, how to name an entry
    made: list["Comparison"] = field(default_factory=list)
    premises_met: int = 0
    violations: int = 0
    sides: list["Sides"] | None = None  # in one run of a claim in expectation, what it would compare


class Sides(NamedTuple):
    """The arguments of one ``at_most``."""

    ends: list[Array]  # the low and the high end of what is measured, and then of what is claimed
    among: Array
    options: dict[str, Any]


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
    closeness: float = field(default=NO_RATIO - 1, compare=False)  # as ``nearness`` gives it
    ceiling: Number = field(default=math.inf, compare=False)
    gap: float = field(default=math.inf, compare=False)  # likewise
    violation: Violation | None = field(default=None, compare=False)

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
        return _divided(measured, self.claimed) if 0 < central(self.claimed) < math.inf else None

    @property
    def line(self) -> str:
        """That of the claim, if it is violated."""
        return self.violation.line if self.violation else ""

    @property
    def excess(self) -> float:
        return math.inf if math.inf in (self.low, -self.claimed) else to_float(self.low - self.claimed)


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

    ``among`` is a mask of the entries that count. ``ceiling`` is the most that ``measured`` could ever be: a
    claim of that much or more cannot fail, and is no evidence. ``where`` is shown with the result. ``scale``
    is the size of any numbers that were subtracted, and only spares the search some checking.
    """
    if not abs(scale) < math.inf or ceiling != ceiling:
        raise FloatingPointError(f"scale must be finite and ceiling a number, not {scale} and {ceiling}")
    arithmetic, checking = in_use(), _checking.get() or Checking()
    ends = [_ends(x, other, arithmetic) for x, other in ((measured, claimed), (claimed, measured))]
    mask = np.asarray(True if among is None else among)
    shape = np.broadcast(*ends[0], *ends[1], mask).shape
    spend(70 + math.prod(shape) * (6 if is_exact(ends[0][0]) else 0.05))
    if checking.sides is not None:
        arrays = [arithmetic.array(_spread(side[i], shape)) for side in ends for i in (0, -1)]
        options = {"scale": scale, "ceiling": ceiling, "where": where}
        checking.sides.append(Sides(arrays, _spread(mask, shape).astype(bool), options))
        return Comparison("trivial")
    (chosen,) = _spread(mask, shape).ravel().nonzero()
    ends = [[_spread(end, shape).take(chosen) for end in side] for side in ends]
    if any(np.count_nonzero(end != end) for side in ends for end in side):
        raise FloatingPointError("a NaN was compared" + (f" {where}" if where else ""))
    low, high, least, most = ends[0][0], ends[0][-1], ends[1][0], ends[1][-1]
    gap = math.inf
    if np.count_nonzero(useful := _is_below(least, ceiling)) < len(chosen):
        gap = 0 if (least == math.inf).any() else gap  # The bound may only have overflowed.
        chosen, low, high, least, most = (array[useful] for array in (chosen, low, high, least, most))
    if len(chosen) == 0:
        return Comparison("trivial", gap=gap)

    def result(state: Any, i: int, *ends: Any, **more: Any) -> Comparison:
        place = ", ".join(filter(None, [where, _entry(chosen[i], shape, checking)]))
        return Comparison(state, *ends, place, ceiling=ceiling, **more)  # type: ignore[call-arg, misc]

    def failing() -> list[tuple[str, Number, Number]]:
        with judging(Judgement(TOP_BITS)):
            places = [j for j in range(len(low)) if arithmetic.exceeding(low[[j]], most[[j]], scale) == 0]
        return [(_entry(chosen[j], shape, checking), low.item(j), most.item(j)) for j in places]

    if checking.is_rate and (low < math.inf).all():  # Only what is sure to be measured can show it wrong.
        if current().is_far:
            ratios = [log_ratio(number(a), number(b)) for a, b in zip(low, most, strict=True)]
            return Comparison("held", closeness=max(ratios))
        closeness, i, _, _ = nearness(*arithmetic.in_proportion(low, most), scale, ties_count=True)
        if i < 0:
            return Comparison("trivial")
        return result("held", i, low.item(i), low.item(i), most.item(i), closeness=closeness)
    if (j := arithmetic.exceeding(low, most, scale)) is not None:
        checking.violations += 1
        violation = noticed(len(low), failing) if checking.violations <= EXPLAINED else None
        return result("violated", j, low.item(j), high.item(j), most.item(j), violation=violation)
    has_brackets = isinstance(measured, Bracket) or isinstance(claimed, Bracket)
    if has_brackets and (j := arithmetic.exceeding(high, least, scale)) is not None:
        return result("straddles", j, low.item(j), high.item(j), least.item(j))
    top, bound = arithmetic.in_proportion(high, least)
    closeness, _, i, least_gap = nearness(top, bound, scale, ties_count=False)
    gap = min(gap, least_gap)
    if i < 0:
        return Comparison("held", 0, 0, 0, where, closeness, gap=gap)
    low, high = (least, least) if top[i] > bound[i] else (low, high)  # It is rounding.
    return result("held", i, low.item(i), high.item(i), least.item(i), closeness=closeness, gap=gap)


def equal(a: Any, b: Any, *, among: Array | None = None, scale: Number = 0, where: str = "") -> Comparison:
    """State that a = b, entry by entry. The keywords are those of ``at_most``."""
    checking = _checking.get() or Checking()
    if checking.is_rate or checking.sides is not None:
        raise TypeError("a rate or a bound in expectation has a direction: write at_most in place of equal")
    where = ", ".join(filter(None, [where, "the two should be equal"]))
    both = [at_most(x, y, among=among, scale=scale, where=where) for x, y in ((a, b), (b, a))]
    worse = min(
        both, key=lambda c: (("violated", "straddles", "held", "trivial").index(c.state), -c.closeness)
    )
    if worse.violation:
        above, below = (each.violation.entries if each.violation else list for each in both)
        worse.violation.entries = lambda: [*above(), *((place, x, y) for place, y, x in below())]
        worse.violation.is_equation = True
    checking.made[-2:] = [worse]
    return worse


def _is_below(bounds: Array, ceiling: Number) -> Array:
    if bounds.dtype != object:
        return bounds < ceiling
    with aside():
        return bounds < ceiling


def _entry(place: int, shape: tuple[int, ...], checking: Checking) -> str:
    if not shape:
        return ""
    index = tuple(map(int, np.unravel_index(place, shape)))
    return (
        checking.axes[shape].format(*index)
        if shape in checking.axes
        else f"entry {index if index[1:] else index[0]}"
    )


def _divided(x: Number, y: Number) -> float:
    """A number may be beyond the range of floats, so it is not turned into one before the division."""
    if all(isinstance(z, float) or (type(z) is int and abs(z) < 1e300) for z in (x, y)):
        return x / y
    return to_float(divide(central(x), central(y)))


def _ends(side: Any, other: Any, arithmetic: Arithmetic) -> list[Array]:
    """The two of a bracket, or else the one. Beside an array of floats, a small whole number is a float."""
    if isinstance(side, Bracket):
        return [_numbers(arithmetic.taken(end)) for end in side]
    if type(side) is int and abs(side) < 2**53 and isinstance(other, np.ndarray) and other.dtype == float:
        side = side if arithmetic.is_sure else float(side)
    return [_numbers(arithmetic.taken(side))]


def _spread(values: Array, shape: tuple[int, ...]) -> Array:
    """``np.broadcast_to``, which takes as long as the rest of a comparison."""
    if values.shape == shape:
        return values
    spread = np.empty(shape, values.dtype)
    spread[...] = values
    return spread


def _numbers(values: Any) -> Array:
    """Floats as they are, and all else as Python's numbers, which do not overflow."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiubO" or values is None:
        raise TypeError(f"at_most compares numbers, not {values!r:.60}")
    return array if array.dtype.kind == "f" else array.astype(object)
