"""Compile a function that Python calls. One that only compiled code calls needs just Numba's ``njit``."""

import _signal  # type: ignore[import-not-found]  # ``signal`` wraps this, and takes ten times as long.
import threading
from collections.abc import Callable
from functools import wraps
from traceback import walk_stack
from types import FrameType
from typing import Any

import numpy as np
from numba import config, njit


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """The machine code is kept on disk, if there is a folder that may be written to.

    Numba runs Python code as it hands back an array, and crashes if that raises. So Ctrl-C waits for the end
    of the call, which must therefore be short. ``__wrapped__`` is the function as it was written.
    """
    return wraps(function)(uninterrupted(_dispatcher(function, options)))


def quick(function: Callable[..., Any], **options: Any) -> Any:
    """As ``compiled``, for a function that returns only numbers. It takes a third as long to call."""
    if config.DISABLE_JIT:
        return compiled(function)
    dispatcher = _dispatcher(function, options)
    dispatcher.compile = uninterrupted(dispatcher.compile)
    return dispatcher


def lean(function: Callable[..., Any]) -> Any:
    """As ``quick``, for a function that also makes no array. No references to its arrays are then counted."""
    return quick(function, _nrt=False)


def suited(function: Any, array: np.ndarray) -> Any:
    """The compiled function, or as it was written if the array holds fractions or large integers."""
    return function.__wrapped__ if array.dtype.hasobject else function


def _dispatcher(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    options |= {"no_cfunc_wrapper": True}  # That saves a tenth of the time to compile.
    try:
        return njit(**{"cache": True} | options)(function)
    except RuntimeError:
        return njit(**options)(function)


def uninterrupted(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same function, during which Ctrl-C waits."""

    def call(*args: Any) -> Any:
        handler = _signal.getsignal(_signal.SIGINT)
        if not callable(handler) or threading.current_thread() is not threading.main_thread():
            return function(*args)
        _signal.signal(_signal.SIGINT, heard := _HeldBack(handler))
        try:
            return function(*args)
        finally:
            _signal.signal(_signal.SIGINT, handler)
            if heard.waiting:
                handler(*heard.waiting)

    return call


class _HeldBack:
    """Keeps a signal from its handler. Compiling takes seconds, and can be interrupted outside LLVM."""

    def __init__(self, handler: Callable[..., Any]) -> None:
        self.waiting: tuple[int, FrameType | None] | None = None
        self._handler = handler

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self.waiting = number, frame
        modules = {str(each.f_globals.get("__name__")) for each, _ in walk_stack(frame)}
        if "numba.core.compiler" in modules and not any(name.startswith("llvmlite") for name in modules):
            self._handler(number, frame)
