"""Note the data files that a user's code reads as it runs, since a saved result depends on them."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from traceback import walk_stack
from typing import Any

from verify.base.user_code import is_users_frame

READERS_OF_CODE = ("importlib", "linecache", "numba")  # Fingerprints cover the files that these open.
EVENTS = frozenset({"open", "os.listdir", "os.scandir", "sqlite3.connect"})

# A later task may use what an earlier one has read and kept, so this is never emptied.
_read: dict[str, str] = {}


def files_read() -> dict[str, str]:
    """The digest of each file that the user's code has read in this process, as it last found it."""
    return dict(_read)


def are_unchanged(files: dict[str, str]) -> bool:
    return all(_digest(Path(path)) == digest for path, digest in files.items())


def noting(function: Callable[..., Any], *args: Any) -> Any:
    """Call the function. From then on this process notes what is read, since a hook cannot be removed."""
    _add_hook()
    return function(*args)


@cache
def _add_hook() -> None:
    sys.addaudithook(_note)


def _note(event: str, args: tuple[Any, ...]) -> None:
    if event not in EVENTS or (event == "open" and args[2] & os.O_WRONLY):
        return
    if isinstance(args[0], str | bytes | os.PathLike) and _is_for_a_task_of_the_users():
        path = Path(os.fsdecode(args[0])).absolute()
        _read[str(path)] = _digest(path)


def _is_for_a_task_of_the_users() -> bool:
    """Whether the stack leads from a task, through the user's code, to here."""
    is_users = False
    for frame, _ in walk_stack(sys._getframe(2)):
        module = str(frame.f_globals.get("__name__"))
        if module == __name__ or module.partition(".")[0] in READERS_OF_CODE:
            return is_users and frame.f_code is noting.__code__
        is_users |= is_users_frame(frame)
    return False


def _digest(path: Path) -> str:
    """Of a file's bytes or a folder's names. It is empty for anything else, such as a missing file."""
    with suppress(OSError, ValueError):
        if path.is_dir():
            return hashlib.sha256(repr(sorted(path.iterdir())).encode()).hexdigest()
        if path.is_file():
            status = path.stat()
            return _of_bytes(path, (status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns))
    return ""


@lru_cache(maxsize=1024)
def _of_bytes(path: Path, version: tuple[int, ...]) -> str:
    """A claim may open a file at each try, so each version of it is read only once."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
