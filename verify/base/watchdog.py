"""Stop a user's function that does not return. This is the only clock that can change a result.

A thread looks at the stack about once a second. A function is charged for that second unless it has spent
all of it waiting for one call of ours, such as a long run or a first compilation.
"""

import ctypes
import math
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

from verify.base.errors import InputError
from verify.base.user_code import is_ours, is_users_frame, place_of

VARIABLE, PATIENCE = "MORMAX_PATIENCE", 60.0  # seconds


class Hung(InputError):
    """A user's function took too long."""


class _Stop(BaseException):
    """This is no Exception, so that the user's own handlers let it through."""


@contextmanager
def watchdog(extra: float = 0.0) -> Iterator[None]:
    """Raise ``Hung`` if a function called in the block runs out of patience, with ``extra`` seconds added."""
    watcher = _Watcher(_patience() + extra)
    try:
        with _wakeable() as watcher.can_wake:
            watcher.start()
            try:
                yield
            finally:
                watcher.done.set()
                watcher.join()
    except _Stop as stop:
        raise Hung(
            f"{watcher.culprit} did not return in {watcher.patience:.3g} s, and may loop for ever. "
            f"If it is only slow, set {VARIABLE} to more seconds"
        ) from stop


class _Watcher(threading.Thread):
    def __init__(self, patience: float) -> None:
        super().__init__(daemon=True)
        self.patience, self.done, self.culprit, self.can_wake = patience, threading.Event(), "", False
        self._watched, self._callers = threading.get_ident(), {frame for frame, _ in walk_stack(None)}

    def run(self) -> None:
        tick = min(1.0, self.patience / 10)
        charged: dict[FrameType, float] = {}
        before: dict[FrameType, FrameType | None] = {}
        while not self.done.wait(tick):
            now = self._waiting()
            charged = {
                frame: charged.get(frame, 0) + (0 if call and call is before.get(frame) else tick)
                for frame, call in now.items()
            }
            before = now
            if late := [frame for frame in now if charged[frame] > self.patience]:
                self._stop_at(late[0])

    def _waiting(self) -> dict[FrameType, FrameType | None]:
        """The user's frames from the innermost out, each with the call of ours that it is waiting for."""
        frames: dict[FrameType, FrameType | None] = {}
        call = None
        for frame, _ in walk_stack(sys._current_frames()[self._watched]):
            if frame in self._callers or frame.f_globals.get("__name__") == "bdb":  # That is a debugger.
                return frames if frame in self._callers else {}
            if is_users_frame(frame):
                frames[frame] = call
            elif is_ours(frame.f_code.co_filename):
                call = frame
        return frames

    def _stop_at(self, frame: FrameType) -> None:
        """Numba crashes if its own Python code raises as a call returns, so that moment is let pass."""
        if sys._current_frames()[self._watched].f_globals.get("__name__") == "numba.core.serialize":
            return
        self.culprit = place_of(frame, frame.f_lineno)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._watched), ctypes.py_object(_Stop))
        if self.can_wake:
            signal.pthread_kill(self._watched, signal.SIGURG)


@contextmanager
def _wakeable() -> Iterator[bool]:
    """A function that sleeps, or waits for input, notices an exception only when a signal wakes it."""
    if not hasattr(signal, "SIGURG") or threading.current_thread() is not threading.main_thread():
        yield False
        return
    handler = signal.signal(signal.SIGURG, lambda *_: None)
    try:
        yield True
    finally:
        signal.signal(signal.SIGURG, handler or signal.SIG_DFL)


def _patience() -> float:
    text = os.environ.get(VARIABLE) or str(PATIENCE)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not seconds > 0:
        raise InputError(f"{VARIABLE} must be a number of seconds above 0, not {text!r}")
    return seconds
