"""The checked numbers: an ``Exact`` fraction while it can be one, and otherwise a ``Ball``.

Whole numbers stay Python's own. An infinity or a NaN stays a float, and no other float is ever kept.
"""

from __future__ import annotations

import math
import numbers
import operator
import sys
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz

from verify.arithmetic.judgement import TOP_BITS, active, current, judging
from verify.base.numbers import Operand, bits, to_float
from verify.base.reaching import package_of
from verify.base.user_code import is_users_frame, place_of
from verify.base.work import spend

LONGEST = 2**15  # bits. A fraction that outgrows this becomes a ball, as it would be ever slower
LONGEST_WHOLE = 2**20  # likewise, of a whole power of a whole number
LAST_PLACES = 2.0**-50  # the relative radius of a float whose origin is not known: four to eight units
LIBRARY_ERROR = 1e-10  # and that of one which a library may have made
NUDGE = 2.0**-44  # the share of itself by which a float is moved, to see whether that matters
EXTREME = TOP_BITS // 4  # a number beyond 2 to this power, or to minus this, is extreme
NAMED = {
    math.pi: arb.pi,
    math.tau: lambda: 2 * arb.pi(),
    math.e: arb.const_e,
    np.euler_gamma: arb.const_euler,
}

_SMALL, _LARGE = arb(2) ** -EXTREME, arb(2) ** EXTREME


class Unresolved(OverflowError):
    """The balls have become too wide, or the numbers too large, to go on."""

    def __init__(self, why: str = "a number is too large, or too uncertain, to be worked with") -> None:
        super().__init__(why)
        current().undecided = current().blurred = True


class Checked:
    """What both kinds share. The operators are added at the end of this file."""

    __slots__ = ()

    def __float__(self) -> float:
        """The harness may take a float to show it. If a claim does so unseen, that float is trusted."""
        value = self.approximately()
        if not (judgement := active.get()):
            return value
        judgement.conversions += 1
        frame: Any = sys._getframe(1)
        while frame and package_of(frame.f_globals.get("__name__")) != "verify":
            if is_users_frame(frame):
                judgement.trusted[f"the floats made by {place_of(frame, frame.f_lineno)}"] = None
                judgement.unwatched = True
                return value * (1 + math.copysign(NUDGE, judgement.nudge)) if judgement.nudge else value
            frame = frame.f_back
        return value

    def approximately(self) -> float:
        raise NotImplementedError

    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        value = self.approximately() if 1e-300 < abs(nearby(self)) < 1e300 else in_decimal(self)
        return format(value or 0.0, spec)

    def __neg__(self) -> Operand:
        return subtract(0, self)

    def __pos__(self) -> Operand:
        return self

    def is_integer(self) -> bool:
        return compare(self, math.floor(self)) == 0


class Exact(Checked, Fraction):
    __slots__ = ()

    def approximately(self) -> float:
        return self.numerator / self.denominator

    def __abs__(self) -> Exact:
        return Exact(Fraction.__abs__(self))

    def __repr__(self) -> str:
        return repr(Fraction(self))

    __hash__ = Fraction.__hash__


class Ball(Checked):
    """A real number that is known to lie in FLINT's interval ``arb``."""

    __slots__ = ("arb",)
    imag = 0

    def __init__(self, interval: arb) -> None:
        self.arb = interval

    def approximately(self) -> float:
        if math.isinf(value := float(self.arb)):
            raise OverflowError("this number is too large to be a float")
        return value

    @property
    def real(self) -> Ball:
        return self

    def conjugate(self) -> Ball:
        return self

    def __abs__(self) -> Operand:
        return -self if self.arb.mid() < 0 else self

    def __bool__(self) -> bool:
        return compare(self, 0) != 0

    def __floor__(self) -> Operand:
        if self._is_astronomical():
            return Ball(self.arb.union(self.arb - 1))
        nearest = self._nearest_whole()
        return nearest - (compare(self, nearest) < 0)

    def __ceil__(self) -> Operand:
        if self._is_astronomical():
            return Ball(self.arb.union(self.arb + 1))
        nearest = self._nearest_whole()
        return nearest + (compare(self, nearest) > 0)

    def __trunc__(self) -> int:
        return math.ceil(self) if self.arb.mid() < 0 else math.floor(self)

    __int__ = __trunc__

    def __round__(self, digits: int | None = None) -> Operand:
        if digits is not None:
            return divide(round(multiply(self, unit := power(10, digits))), unit)
        below = math.floor(twice := multiply(2, self))
        return round(Fraction(below, 2)) if compare(twice, below) == 0 else (below + 1) // 2

    def _is_astronomical(self) -> bool:
        return current().is_far and abs(self.arb) > 2**100

    def _nearest_whole(self) -> int:
        if not abs(self.arb) < arb(2) ** LONGEST_WHOLE:
            raise Unresolved
        if not self.arb.rad() < 0.25:
            current().undecided = current().blurred = True
        return 0 if abs(self.arb.mid()) < 0.25 else round(middle(self))

    def __hash__(self) -> int:
        return hash(float(self.arb))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, tuple(tuple(map(int, x.man_exp())) for x in (self.arb.mid(), self.arb.rad()))

    def __deepcopy__(self, _: Any) -> Ball:
        return self

    def __repr__(self) -> str:
        return f"{self:.15g}"


numbers.Real.register(Ball)
SCALARS = (int, float, Fraction, Ball, np.integer, np.floating, np.bool_)


def number(x: Any) -> Any:
    """A single number as a checked one. Anything else is given back as it is."""
    kind = type(x)
    if kind is Exact or kind is int or kind is Ball:
        return x
    if isinstance(x, Fraction):
        return Exact(x)
    if isinstance(x, float | np.floating):
        return _of_float(float(x))
    return int(x) if isinstance(x, np.integer) else bool(x) if isinstance(x, np.bool_) else x


def real(x: Any) -> Any:
    """The same, but a whole number too becomes a fraction, where it would have become a float."""
    return Exact(x) if isinstance(x := number(x), int) else x


@lru_cache(maxsize=4096)
def meant(x: float, digits: int = 12) -> Exact | None:
    """The short decimal or the simple fraction that this finite float stands for, if it is one."""
    if len(Decimal(repr(x)).normalize().as_tuple().digits) <= digits and (not x or abs(x) > 1e-305):
        return Exact(repr(x))
    simple = Fraction(x).limit_denominator(10_000)
    return Exact(simple) if float(simple) == x and abs(simple.numerator) < 10**7 else None


def _of_float(x: float) -> Operand:
    if not math.isfinite(x):
        return x
    if (simple := meant(x)) is not None:
        return simple
    with judging(judgement := current()):
        if x in NAMED:
            return Ball(NAMED[x]())
        judgement.guessed = True
        return around(x, (LIBRARY_ERROR if judgement.trusted else LAST_PLACES) * judgement.margin)


def around(x: float, share: float = LAST_PLACES) -> Ball:
    return Ball(arb(x, abs(x) * share + 2e-323))


def to_arb(x: Operand) -> arb:
    if type(x) is Ball:
        return x.arb
    if abs(x.numerator.bit_length() - x.denominator.bit_length()) > EXTREME:
        current().extreme = True
    return arb(x) if type(x) is int else arb(fmpq(x.numerator, x.denominator))


def from_arb(x: arb) -> Operand:
    if not x.is_finite():
        raise Unresolved
    if x.is_exact() and abs(x.man_exp()[1]) < LONGEST:
        return Exact(_dyadic(x))
    judgement = current()
    if judgement.bits == TOP_BITS and (abs(x) > _LARGE or 0 < abs(x) < _SMALL):
        judgement.extreme = True
    return Ball(x)


def middle(x: Operand) -> Fraction:
    """A plain fraction: the number itself, or the centre of its ball."""
    return _dyadic(x.arb.mid()) if type(x) is Ball else Fraction(x)


def central(x: Operand) -> Operand:
    """Its centre, with no radius, for a rough ratio. A ball that holds 0 gives 0."""
    return x if type(x) is not Ball else Exact(0) if x.arb.contains(0) else Ball(x.arb.mid())


def ends(x: Operand) -> tuple[Operand, Operand]:
    """Two plain fractions between which it surely lies."""
    if type(x) is not Ball:
        return x, x
    centre, radius = middle(x), _dyadic(x.arb.rad())
    return centre - radius, centre + radius


def log_ratio(a: Operand, b: Operand) -> float:
    """ln(a ÷ b), however far beyond the floats that ratio is. It is −∞ unless both are surely above 0."""
    if float in (type(a), type(b)):
        return -math.inf
    a, b = to_arb(a), to_arb(b)
    if a > 0 and b > 0:
        found = a.log() - b.log()
        current().vague |= not found.rad() < 1e-4 * (1 + abs(found.mid()))
        return min(max(float(found), -1e300), 1e300)
    current().vague |= current().is_far and not (a <= 0 or b <= 0)
    return -math.inf


def nearby(x: Operand) -> float:
    """A float of its sign, which is 0 or infinite only if the number is."""
    if type(x) is float:
        return x
    centre = x.arb.mid() if type(x) is Ball else Fraction(x)
    size = min(max(abs(to_float(centre)), 1e-300), 1e300)
    return size if centre > 0 else -size if centre < 0 else 0.0


def in_decimal(x: Operand, digits: int = 20, rounding: str | None = None) -> Decimal:
    """The number, or the centre of its ball, however far beyond the floats that is."""
    context = Context(digits, rounding, MIN_EMIN, MAX_EMAX, traps=[])
    if type(x) is Ball:
        return context.create_decimal(x.arb.mid().str(digits, radius=False)).normalize(context)
    return context.divide(x.numerator, x.denominator).normalize(context)


def _dyadic(point: arb) -> Fraction:
    mantissa, exponent = point.man_exp()
    if abs(exponent) > LONGEST_WHOLE:
        raise Unresolved
    return int(mantissa) * Fraction(2) ** int(exponent)


def _rebuilt(centre: tuple[int, int], radius: tuple[int, int]) -> Ball:
    return Ball(arb(centre, radius))


def compare(a: Operand, b: Operand) -> int:
    """The sign of a − b, for finite numbers. What a ball cannot decide is recorded, and mostly is a tie.

    It is a tie if the centres agree to half of the bits. Otherwise the centres decide, unless the pass is
    nudged: then its direction does.
    """
    if type(a) is not Ball and type(b) is not Ball:
        left, right = a.numerator * b.denominator, b.numerator * a.denominator
        return (left > right) - (left < right)
    if a is b:
        return 0
    if not (judgement := active.get()):
        with judging(current()):
            return compare(a, b)
    gap = to_arb(a) - (other := to_arb(b))
    if gap > 0 or gap < 0:
        return 1 if gap > 0 else -1
    judgement.undecided = judgement.tied = True
    unit = (1 + abs(other.mid())) * arb(2) ** (-judgement.bits // 2)
    if abs(gap.mid()) < unit and (gap.rad() < unit or not judgement.trusted):
        return 0
    judgement.blurred = True
    lean = judgement.nudge or gap.mid()
    return (lean > 0) - (lean < 0)


def _operation(name: str) -> Callable[[Any, Any], Operand]:
    """``add``, ``sub``, ``mul`` or ``truediv``, of any two single numbers."""
    plain, on_fractions = getattr(operator, name), getattr(Fraction, f"__{name}__")
    reflected = getattr(Fraction, f"__r{name}__")

    def operate(a: Any, b: Any) -> Operand:
        a, b = number(a), number(b)
        if type(a) is float or type(b) is float:
            return beyond(plain, a, b)
        if type(a) is Ball or type(b) is Ball:
            if not active.get():
                with judging(current()):
                    return operate(a, b)
            return from_arb(plain(to_arb(a), to_arb(b)))
        if type(a) is Exact:
            return _kept(on_fractions(a, b))
        if type(b) is Exact:
            return _kept(reflected(b, a))
        if (length := a.bit_length() + b.bit_length()) > 1000:
            spend((length / 10_000) ** 1.6)
        return _kept(Fraction(a, b)) if name == "truediv" else plain(a, b)

    return operate


add, subtract, multiply, _quotient = map(_operation, ("add", "sub", "mul", "truediv"))


def _kept(fresh: Fraction) -> Operand:
    """A fraction that nobody else holds, as a checked number."""
    if (length := bits(fresh)) > 1000:
        spend((length / 1000) ** 1.7)
        if length > LONGEST and active.get():
            return Ball(to_arb(fresh))
    fresh.__class__ = Exact
    return fresh


def beyond(function: Callable[..., Any], *args: Operand) -> Operand:
    """What NumPy's floats make of an infinity, a NaN or an argument at which the function is undefined."""
    with np.errstate(all="ignore"):
        result = function(*(np.float64(nearby(x)) for x in args))
    current().undefined |= bool(result != result)
    return number(result)


def divide(a: Any, b: Any) -> Operand:
    if (b := number(b)) != 0:
        return _quotient(a, b)
    judgement = current()
    judgement.undefined = True
    if judgement.divides_by_zero:
        return beyond(np.divide, number(a), 0)
    raise ZeroDivisionError("division by zero")


def floor_divide(a: Any, b: Any) -> Operand:
    a, b = number(a), number(b)
    if type(a) is float or type(b) is float:
        return beyond(np.floor_divide, a, b)
    return a // b if isinstance(a, int) and isinstance(b, int) else real(math.floor(divide(a, b)))


def remainder(a: Any, b: Any) -> Operand:
    return subtract(a, multiply(b, floor_divide(a, b)))


def power(x: Any, y: Any) -> Operand:
    x, y = number(x), number(y)
    if type(x) is float or type(y) is float:
        return beyond(np.power, x, y)
    if type(y) is Ball and x < 0 and y.is_integer():
        y = Exact(round(y))
    is_whole = type(y) is not Ball and y.denominator == 1
    if y == 0 and type(y) is not Ball:
        return 1 if isinstance(x, int) and isinstance(y, int) else Exact(1)
    if y < 0 and x == 0:
        return divide(1, 0)
    if type(x) is not Ball and type(y) is not Ball and (found := _rational_power(x, y)) is not None:
        return found
    if not is_whole and (x.arb < 0 if type(x) is Ball else x < 0):
        raise ValueError(f"{x} to the power {y} is undefined")
    return through_balls(lambda x, y: _ball_power(x, y, is_whole), x, y)


def _rational_power(x: Any, y: Any) -> Operand:
    """None if it is irrational, or would be too long."""
    length = abs(y.numerator) * (bits(x) - 1) // y.denominator
    if isinstance(x, int) and isinstance(y, int) and y > 0 and length <= LONGEST_WHOLE:
        spend((length / 10_000) ** 1.6)
        return x**y
    if length > LONGEST or (y.denominator > 1 and x < 0):
        return None
    if x in (0, 1):
        return Exact(x)
    if y.denominator == 1:
        return _kept(Fraction(x) ** y.numerator)
    if y.denominator > bits(x):
        return None
    top, bottom = (int(fmpz(abs(part)).root(y.denominator)) for part in (x.numerator, x.denominator))
    root = Fraction(top if x > 0 else -top, bottom)
    return _kept(root**y.numerator) if root**y.denominator == x else None


def _ball_power(x: arb, y: arb, is_whole: bool) -> arb:
    """FLINT has no power of a ball that holds 0."""
    if not x.contains(0):
        return x**y
    if not y > 0:
        return arb.nan()
    most = x.abs_upper() ** y if not x.is_zero() else x
    return most.union(-most if is_whole else arb(0))


def through_balls(function: Callable[..., arb], *args: Operand) -> Operand:
    """A function of FLINT's. A long fraction is given further bits, so that none of it is lost."""
    judgement = current()
    length = max(bits(x) if type(x) is not Ball else 0 for x in args)
    spend(10 * (1 + (judgement.bits / 1000) ** 2))
    with judging(judgement, more=min(length, LONGEST)):
        return from_arb(function(*map(to_arb, args)))


def _method(operate: Callable[..., Any], plain: Callable[..., Any], reflected: bool = False) -> Any:
    """Outside any judgement a float makes the result a float, as it does for a plain fraction."""

    def method(self: Checked, other: Any) -> Any:
        if not isinstance(other, SCALARS):
            return NotImplemented
        if isinstance(other, float) and math.isfinite(other) and not active.get():
            return plain(other, to_float(self)) if reflected else plain(to_float(self), other)
        return operate(other, self) if reflected else operate(self, other)

    return method


def _ordering(holds: Callable[..., bool]) -> Any:
    def ordered(a: Operand, b: Any) -> bool:
        return holds(0.0, b) if type(b := number(b)) is float else holds(compare(a, b), 0)

    return _method(ordered, holds)


OPERATIONS = {
    "add": add, "sub": subtract, "mul": multiply, "truediv": divide, "floordiv": floor_divide,
    "mod": remainder, "pow": power,
}  # fmt: skip

for _name, _operate in OPERATIONS.items():
    setattr(Checked, f"__{_name}__", _method(_operate, getattr(operator, _name)))
    setattr(Checked, f"__r{_name}__", _method(_operate, getattr(operator, _name), reflected=True))
for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(Checked, f"__{_name}__", _ordering(getattr(operator, _name)))
