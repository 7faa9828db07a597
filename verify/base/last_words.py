"""How a worker's parent learns where it crashed or hung.

Python's fault handler runs outside the interpreter. So it can write out the stack after a segfault, and can
end a process whose compiled code never hands control back.
"""

import faulthandler
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from verify.base.errors import InputError
from verify.base.user_code import is_users_file

_files: dict[str, TextIO] = {}  # In a worker: what it is working on, and its stack if it crashed or hung.


class Death(InputError):
    """A worker has died. Its arguments are what it was working on, how it died, and its stack."""

    def __str__(self) -> str:
        subject, how, _ = self.args
        return f"{subject or 'a task'} was stopped: {how}"


def leave_in(folder: str) -> None:
    """Call this as a worker starts."""
    for name in ("subject", "crashed", "hung"):
        _files[name] = Path(folder, f"{os.getpid()}.{name}").open("w", encoding="utf-8")  # noqa: SIM115
    faulthandler.enable(_files["crashed"], all_threads=False)


@contextmanager
def working_on(subject: str) -> Iterator[None]:
    _write(subject)
    try:
        yield
    finally:
        _write("")


def die_in(seconds: float | None) -> None:
    """In a worker, set the time at which it is killed, in place of any earlier one. None is never."""
    if _files and seconds is None:
        faulthandler.cancel_dump_traceback_later()
    elif _files and seconds:
        faulthandler.dump_traceback_later(min(seconds, 1e9), exit=True, file=_files["hung"])


def found_in(folder: str) -> Death | None:
    """What the workers left, which is then deleted. One that was killed from outside leaves nothing."""
    death = None
    for file in sorted(Path(folder).iterdir()):
        if file.suffix != ".subject" and (dump := file.read_text("utf-8", "replace").strip()):
            lines = re.findall(r'File "(.*)", line (\d+) in (.*)', dump.rpartition("Thread 0x")[2])
            stack = [(path, int(line), name) for path, line, name in lines]
            how = (
                "it crashed its process" if file.suffix == ".crashed" else "it did not return, and was killed"
            )
            death = Death(file.with_suffix(".subject").read_text("utf-8"), how + _place(stack), stack)
    for file in Path(folder).iterdir():
        file.unlink()
    return death


def _write(subject: str) -> None:
    if file := _files.get("subject"):
        file.seek(0)
        file.write(subject)
        file.truncate()


def _place(stack: list[tuple[str, int, str]]) -> str:
    """The last line of the user's that ran."""
    places = (
        f", in {name} at line {line} of {Path(path).name}"
        for path, line, name in stack
        if is_users_file(path)
    )
    return next(places, "")
