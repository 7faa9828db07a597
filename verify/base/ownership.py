"""The one rule on what may be replaced: only a file that we wrote, and that nobody has changed since.

A folder's ledger lists those with their digests.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from verify.base.errors import InputError
from verify.base.files import write_bytes, write_json

LEDGER = ".written.json"


def require_replaceable(files: Iterable[Path]) -> None:
    """Refuse to write where a file of the user's stands, or where nothing can be written."""
    for file in files:
        try:
            if why := _obstacle(file):
                raise InputError(f"cannot write {file}: {why}")
        except OSError as error:
            raise InputError(f"cannot write {file}: {error.strerror}") from None


def write_owned(
    folder: Path, files: Mapping[str, bytes], is_stale: Callable[[str], bool] | None = None
) -> None:
    """Write all the files or, if one may not be replaced, none. Then delete our others that are stale.

    The ledger is written first, so that what an interrupted command leaves is known to be ours.
    """
    require_replaceable(folder / name for name in files)
    ledger = _read_ledger(folder)
    for name, content in files.items():
        file = folder / name
        ledger[name] = [_digest(content), *([_digest(file.read_bytes())] if file.exists() else [])]
    _write_ledger(folder, ledger)
    for name, content in files.items():
        write_bytes(folder / name, content)
        ledger[name] = [_digest(content)]
    for name in [name for name in ledger if name not in files and is_stale and is_stale(name)]:
        file = folder / name
        try:
            if file.is_file() and _digest(file.read_bytes()) in ledger[name]:
                file.unlink()
        except OSError as error:
            raise InputError(f"cannot remove {file}, which is out of date: {error.strerror}") from None
        if not file.exists():
            del ledger[name]
    _write_ledger(folder, ledger)


def _obstacle(file: Path) -> str | None:
    folder = next(parent for parent in file.parents if parent.exists())
    if not folder.is_dir():
        return f"{folder} is not a folder"
    if not os.access(folder, os.W_OK):
        return f"{folder} is read-only"
    if not (file.exists() or file.is_symlink()):
        return None
    digests = _listed(file.resolve())
    if file.is_file() and (file.stat().st_size == 0 or _digest(file.read_bytes()) in digests):
        return None  # An empty file, such as a new temporary one, has nothing to lose.
    why = f"was not written by mormax, as far as the folder's {LEDGER} shows"
    return (
        f"it {'has been changed since mormax wrote it' if digests else why}. Move it away, or write elsewhere"
    )


def _listed(file: Path) -> list[str]:
    """The digests that the file may have. An audit's figures are in the ledger of the folder above theirs."""
    return [
        digest
        for folder in file.parents[:2]
        for digest in _read_ledger(folder).get(file.relative_to(folder).as_posix(), [])
    ]


def _read_ledger(folder: Path) -> dict[str, list[str]]:
    """The digests by name. A ledger that is damaged lists nothing."""
    ledger: dict[str, list[str]] = {}
    with suppress(OSError, ValueError, TypeError):
        for name, digest in json.loads((folder / LEDGER).read_bytes()):
            ledger.setdefault(str(name), []).append(str(digest))
    return ledger


def _write_ledger(folder: Path, ledger: Mapping[str, list[str]]) -> None:
    write_json(folder / LEDGER, [(name, digest) for name in sorted(ledger) for digest in ledger[name]])


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
