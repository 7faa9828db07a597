"""The two arithmetics. The harness is handed one of them, and does not ask which it has."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

import numpy as np

from verify.arithmetic.arrays import checked_array, lift, real_array
from verify.arithmetic.calls import to_real
from verify.arithmetic.following import follow
from verify.arithmetic.judgement import Judgement, active, aside, current, judging
from verify.arithmetic.numbers import SCALARS, Ball, Exact, central, compare, ends, in_decimal, number, to_arb
from verify.arithmetic.swapping import as_written, latest_swap, swapped
from verify.base.numbers import Array, Operand, bits, is_exact, rational, rationals, to_float

ROUNDING = 1e-10  # relative: a smaller excess in floats is left for checked numbers to judge
VAGUE = (
    1e-9  # two sides that overlap by more than this share of their size, or of 1, are not known to be tied
)
LONGEST_END = 3000  # bits, of an end of a range that a witness can hold

searching: ContextVar[bool] = ContextVar("searching", default=False)  # a case is being tried in floats


class Arithmetic(ABC):
    dtype: type  # of its arrays
    is_sure: bool  # what it finds needs no further check

    @abstractmethod
    def number(self, x: Any) -> Operand:
        """A constant of a claim's or an agent's."""

    @abstractmethod
    def array(self, values: Any) -> Array:
        """A new array of such numbers."""

    @abstractmethod
    def parameter(self, x: Any) -> Operand:
        """A part of a case, which a witness will hold as a fraction."""

    @abstractmethod
    def parameters(self, values: Array) -> Array:
        """An array of those."""

    @abstractmethod
    def of(self, given: Any) -> Any:
        """An MDP or a kernel, in this arithmetic."""

    @abstractmethod
    def taken(self, x: Any) -> Any:
        """A number or an array that a claim has handed over. Whole numbers stay whole."""

    @abstractmethod
    def within(self, x: Operand, low: Operand, high: Operand) -> Operand:
        """The number of the range that is nearest to x."""

    @abstractmethod
    def exceeding(self, measured: Array, claimed: Array, scale: Operand) -> int | None:
        """The entry at which the first surely passes the second by most, if it does at any."""

    @abstractmethod
    def in_proportion(self, measured: Array, claimed: Array) -> tuple[Array, Array]:
        """Both as floats. A pair that is beyond their range is scaled, so as to keep its ratio."""

    @abstractmethod
    def allowance(self, rounding: float) -> Operand:
        """How far apart two values are still tied, if floats could put them this far apart."""

    @abstractmethod
    def work(self, entries: float, each: float) -> float:
        """The charge for going through so many entries, if in floats that is ``each`` for one."""

    @abstractmethod
    def following(self, *roots: Any, judgement: Judgement | None = None) -> AbstractContextManager[object]:
        """Inside the block, the user's code that the roots lead to computes in this arithmetic."""


class Floats(Arithmetic):
    dtype, is_sure = float, False

    def number(self, x: Any) -> float:
        return float(x)

    def array(self, values: Any) -> Array:
        return np.array(values, dtype=float, order="C")

    parameter, parameters = number, array

    def of(self, given: Any) -> Any:
        return given.floats()

    def taken(self, x: Any) -> Any:
        return x

    def within(self, x: Operand, low: Operand, high: Operand) -> float:
        return float(min(max(x, low), high))

    def exceeding(self, measured: Array, claimed: Array, scale: Operand) -> int | None:
        i = int((np.where(claimed < math.inf, measured, 0) - claimed).argmax()) if len(claimed) > 1 else 0
        a, b = measured.item(i), claimed.item(i)
        if a <= b or math.inf in (a, -b):
            return i if a > b else None
        return i if not isinstance(a - b, float) or a - b > ROUNDING * max(scale, abs(a), abs(b)) else None

    def in_proportion(self, measured: Array, claimed: Array) -> tuple[Array, Array]:
        a, b = (x if x.dtype == float else np.array(list(map(to_float, x))) for x in (measured, claimed))
        return a, b

    def allowance(self, rounding: float) -> float:
        return rounding

    def work(self, entries: float, each: float) -> float:
        return entries * each

    def following(self, *roots: Any, judgement: Judgement | None = None) -> AbstractContextManager[object]:
        """The code runs as it was written, even while a case is judged. So the judgement meets nothing."""
        is_so_already = searching.get() and not (active.get() or latest_swap.get())
        return nullcontext() if is_so_already else self._in_floats()

    @contextmanager
    def _in_floats(self) -> Iterator[None]:
        tokens = searching.set(True), active.set(None)
        try:
            with as_written():
                yield
        finally:
            searching.reset(tokens[0])
            active.reset(tokens[1])


class CheckedNumbers(Arithmetic):
    dtype, is_sure = object, True

    def number(self, x: Any) -> Operand:
        return to_real(x)

    def array(self, values: Any) -> Array:
        return real_array(values)

    def parameter(self, x: Any) -> Exact:
        return Exact(rational(x))

    def parameters(self, values: Array) -> Array:
        return real_array(rationals(values))

    def of(self, given: Any) -> Any:
        return given.exact()

    def taken(self, x: Any) -> Any:
        """A number of another library's, such as a Decimal, is trusted."""
        if isinstance(x, list | tuple | np.ndarray):
            return np.frompyfunc(self.taken, 1, 1)(checked_array(x))
        return lift(x) if isinstance(x, SCALARS) or not hasattr(x, "__float__") else to_real(x)

    def within(self, x: Operand, low: Operand, high: Operand) -> Operand:
        """An irrational end is rounded inward, so that the number surely lies inside."""
        least, most = _inward(low, 1), _inward(high, 0)
        if least > most:
            return low
        if isinstance(x, float) and x in (to_float(low), to_float(high)):
            return least if x == to_float(low) else most
        return min(max(self.parameter(x), least), most)

    def exceeding(self, measured: Array, claimed: Array, scale: Operand) -> int | None:
        judgement, excesses = current(), dict[int, Operand]()
        for i, (a, b) in enumerate(zip(map(number, measured), map(number, claimed), strict=True)):
            if a is b or float in (type(a), type(b)):
                excesses |= {i: math.inf} if a is not b and a > b else {}
            elif Ball not in (type(a), type(b)):
                excesses |= {i: a - b} if compare(a, b) > 0 else {}
            elif (excess := to_arb(a) - to_arb(b)) > 0:
                excesses[i] = Ball(excess)
            elif not excess <= 0:
                judgement.undecided = True
                judgement.vague |= not excess < VAGUE * (1 + abs(to_arb(b).mid()))
        with aside():
            return max(excesses, key=excesses.__getitem__, default=None)

    def in_proportion(self, measured: Array, claimed: Array) -> tuple[Array, Array]:
        def scaled(a: Operand, b: Operand) -> tuple[float, float]:
            a, b = central(a), central(b)
            size = max(abs(a), abs(b))
            is_beyond = size < math.inf and not 1e-290 < to_float(size) < 1e290 and size > 0
            return (to_float(a / size), to_float(b / size)) if is_beyond else (to_float(a), to_float(b))

        with aside():
            a, b = np.array(list(map(scaled, real_array(measured), real_array(claimed)))).T
        return a, b

    def allowance(self, rounding: float) -> int:
        return 0

    def work(self, entries: float, each: float) -> float:
        return entries * 4

    @contextmanager
    def following(self, *roots: Any, judgement: Judgement | None = None) -> Iterator[Judgement]:
        """With no ``judgement``, one that is under way goes on."""
        if not judgement and (under_way := active.get()):
            yield under_way
            return
        with judging(judgement or Judgement()) as begun, swapped(roots, follow):
            yield begun


def _inward(end: Operand, side: int) -> Operand:
    """Side 1 is a low end, which is rounded up, and side 0 a high one."""
    if type(end := number(end)) is float:
        return end
    if type(end) is not Ball and bits(end) <= LONGEST_END:
        return Exact(end)
    return Exact(Fraction(in_decimal(ends(end)[side], 15, (ROUND_FLOOR, ROUND_CEILING)[side])))


FLOATS, CHECKED = Floats(), CheckedNumbers()


def arithmetic_of(x: Any) -> Arithmetic:
    """That of an array, or of a number that is not whole."""
    if isinstance(x, np.ndarray):
        return CHECKED if is_exact(x) else FLOATS
    return FLOATS if isinstance(x, float) or not isinstance(x, Fraction | Ball) else CHECKED


def in_use() -> Arithmetic:
    """That of the case which is being tried."""
    return CHECKED if active.get() else FLOATS
