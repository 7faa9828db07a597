"""Stop a user's function that does not return. This is the only clock that can change a result.

A thread looks at the stack about once a second. A function is charged for that second unless it has spent
all of it waiting for one call of ours, such as a long run or a first compilation. One that is overdue is
interrupted by a signal. If it takes no notice, or if compiled code keeps the thread from looking, a worker
process is killed.
"""

import math
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

from verify.base import last_words
from verify.base.errors import InputError
from verify.base.user_code import is_ours, is_users_frame, place_of

VARIABLE, PATIENCE = "MORMAX_PATIENCE", 60.0  # seconds
LEAST_GRACE = 5.0  # seconds before a worker is killed


class Hung(InputError):
    """A user's function took too long."""


class _Stop(BaseException):
    """This is no Exception, so that the user's own handlers let it through."""


@contextmanager
def watchdog(extra: float = 0.0) -> Iterator[None]:
    """Raise ``Hung`` if a function called in the block runs out of patience, with ``extra`` seconds added."""
    watcher = _Watcher(_patience() + extra)
    try:
        with _interrupted_by(watcher) as watcher.can_interrupt:
            last_words.die_in(watcher.grace)
            watcher.start()
            try:
                yield
            finally:
                watcher.done.set()
                watcher.join()
                last_words.die_in(None)
    except _Stop as stop:
        if not watcher.culprit:  # It is for a watchdog further out.
            raise
        raise Hung(
            f"{watcher.culprit} did not return in {watcher.patience:.3g} s, and may loop for ever. "
            f"If it is only slow, set {VARIABLE} to more seconds"
        ) from stop


class _Watcher(threading.Thread):
    def __init__(self, patience: float) -> None:
        super().__init__(daemon=True)
        self.patience, self.done, self.culprit = patience, threading.Event(), ""
        self.grace, self.can_interrupt = max(patience, LEAST_GRACE), False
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
                self.culprit = self.culprit or place_of(late[0], late[0].f_lineno)
                if self.can_interrupt:
                    signal.pthread_kill(self._watched, signal.SIGURG)
            elif not self.culprit:
                last_words.die_in(self.grace)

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


@contextmanager
def _interrupted_by(watcher: _Watcher) -> Iterator[bool]:
    """Only the main thread hears a signal, and Windows has no spare one."""
    if not hasattr(signal, "SIGURG") or threading.current_thread() is not threading.main_thread():
        yield False
        return

    def stop(number: int, frame: FrameType | None) -> None:
        """Numba crashes if its own Python code raises as a call returns, so that moment is let pass."""
        if not watcher.culprit and callable(outer):
            outer(number, frame)
        is_in_numba = frame and frame.f_globals.get("__name__") == "numba.core.serialize"
        if watcher.culprit and not (is_in_numba or watcher.done.is_set()):
            raise _Stop

    outer = signal.signal(signal.SIGURG, stop)
    try:
        yield True
    finally:
        signal.signal(signal.SIGURG, outer or signal.SIG_DFL)


def _patience() -> float:
    text = os.environ.get(VARIABLE) or str(PATIENCE)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not seconds > 0:
        raise InputError(f"{VARIABLE} must be a number of seconds above 0, not {text!r}")
    return seconds
