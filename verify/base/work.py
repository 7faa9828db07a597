"""Count work without a clock, so that one seed gives one result on any number of cores.

The harness charges for what it does by calling ``spend``. What a claim does itself is charged by the
line, which also lets a loop that is far too long be stopped.
"""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

from verify.base.user_code import is_claims_file

SECOND = 550_000  # units, on the machine where the charges were measured
STEP = SECOND / 10**8  # the charge for one step of an MDP, in compiled code

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")


class TooCostly(BaseException):
    """The work has passed its cap. This is no Exception, so that a claim's own handlers let it through."""


class Meter:
    """Counts the work done inside a ``with`` block. ``line`` is the charge for a line of a claim.

    Within ``counting_lines``, lines are counted in every paper's files, and in that of ``check``, which may
    be installed or typed in.
    """

    def __init__(self, check: Callable[..., Any], cap: float, line: float = 1.5) -> None:
        self.spent, self._cap, self._line = 0.0, cap, line
        self._file = getattr(getattr(check, "__code__", None), "co_filename", None)
        self.tool: Any = None  # the trace function of a debugger, or of coverage

    def __enter__(self) -> "Meter":
        self._token = _meter.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _meter.reset(self._token)

    def trace(self, function: Callable[..., Result], *args: Any) -> Result:
        """Call the function, and count lines meanwhile."""
        outer = getattr(before := sys.gettrace(), "__self__", None)
        self.tool = outer.tool if isinstance(outer, Meter) else before
        sys.settrace(self._beside_tool if self.tool else self._on_call)
        try:
            return function(*args)
        finally:
            if self._is_tracing():  # A debugger that was started meanwhile stays in charge.
                sys.settrace(before)

    def _is_tracing(self) -> bool:
        """Python stops tracing when a trace function raises."""
        return getattr(sys.gettrace(), "__self__", self) is self or sys.gettrace() is self.tool

    def add(self, work: float) -> None:
        if self.spent + work > self._cap:
            raise TooCostly
        self.spent += work

    def _on_call(self, frame: Any, *_: Any) -> Any:
        file = frame.f_code.co_filename
        return self._on_line if file == self._file or is_claims_file(file) else None

    def _beside_tool(self, frame: Any, event: str, value: Any) -> Any:
        """Python has room for one trace function, so this one calls the tool's too."""
        theirs, ours = self.tool(frame, event, value), self._on_call(frame)
        sys.settrace(self._beside_tool)  # Coverage puts itself back whenever it is called.

        def both(*step: Any) -> Any:
            nonlocal theirs
            theirs = theirs(*step) or theirs
            ours(*step)
            return both

        return both if theirs and ours else theirs or ours

    def _on_line(self, _frame: Any, event: str, _value: Any) -> Any:
        """A generator that is dropped is closed with no line being run, and must not raise then."""
        self.spent += self._line
        if self.spent > self._cap and event == "line":
            raise TooCostly
        return self._on_line


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


def spend(work: float) -> None:
    """Charge for some work, if any is being counted."""
    if meter := _meter.get():
        meter.add(work)


def counting_lines(function: Callable[..., Result], *args: Any) -> Result:
    """Call a function that leads to a claim's own code."""
    return meter.trace(function, *args) if (meter := _meter.get()) else function(*args)


def charges_itself(function: Function) -> Function:
    """Counting lines makes all code twice as slow, so it is left out inside this function of ours."""

    @wraps(function)
    def untraced(*args: Any, **named: Any) -> Any:
        tracer = sys.gettrace()
        if tracer is None or type(meter := getattr(tracer, "__self__", None)) is not Meter:
            return function(*args, **named)
        sys.settrace(meter.tool)
        try:
            return function(*args, **named)
        finally:
            sys.settrace(tracer)

    return cast(Function, untraced)


@charges_itself
def free_of_charge(function: Callable[..., Any], *args: Any) -> Any:
    """Call a function whose work only some processes do, such as one that fills a cache."""
    token = _meter.set(None)
    try:
        return function(*args)
    finally:
        _meter.reset(token)
