"""The one rule on what may be replaced: only a file that we wrote, and that nobody has changed since.

A folder's ledger lists those with their digests. A file that no ledger lists, such as a saved run or what the
first release wrote, is ours if it looks as only ours do.
"""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from verify.base.errors import InputError
from verify.base.files import write_bytes, write_json

LEDGER = ".written.json"
BEGINNINGS = [
    rb'\{\s*"format": 1,\s*"kind": "(audit|witness|trace|[\w-]+ study)"',
    rb"\s*<!doctype html>.{0,300}img-src data:; style-src 'unsafe-inline'[^>]*>\s*<title>Audit (report|of)",
    rb"% For a review, copy the line with longtable",
    rb"mdp,agent,m,runs,steps,mistakes_low,",
    rb"\x89PNG.{29}\x00\x00..PLTE.{0,780}pHYs\x00\x00\x18\x9b",  # a palette at 160 dpi, and no text
]


def require_replaceable(files: Iterable[Path]) -> None:
    """Refuse to write where a file of the user's stands, or where nothing can be written."""
    for file in files:
        try:
            if why := _obstacle(file):
                raise InputError(f"cannot write {file}: {why}")
        except OSError as error:
            raise InputError(f"cannot write {file}: {error.strerror}") from None


def write_owned(folder: Path, files: Mapping[str, bytes], stale: re.Pattern[str] | None = None) -> None:
    """Write all the files or, if one may not be replaced, none. Then delete our others that are ``stale``.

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
    for name in [name for name in ledger if stale and stale.fullmatch(name) and name not in files]:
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
    if file.is_file() and (_digest(file.read_bytes()) in digests if digests else _looks_ours(file)):
        return None
    why = "has been changed since mormax wrote it" if digests else "was not written by mormax"
    return f"it {why}. Move it away, or write somewhere else"


def _listed(file: Path) -> list[str]:
    """The digests that the file may have. An audit's figures are in the ledger of the folder above theirs."""
    return [
        digest
        for folder in file.parents[:2]
        for digest in _read_ledger(folder).get(file.relative_to(folder).as_posix(), [])
    ]


def _looks_ours(file: Path) -> bool:
    """A figure's PDF and its numbers are known by the picture beside them. An empty file holds nothing."""
    if file.stat().st_size == 0 or _begins_as_ours(file):
        return True
    picture = file.with_suffix(".png")
    if not (picture.is_file() and _begins_as_ours(picture)):
        return False
    if file.suffix == ".pdf":
        return b"/Producer (Matplotlib" in (content := file.read_bytes()) and b"/CreationDate" not in content
    return file.suffix == ".csv"


def _begins_as_ours(file: Path) -> bool:
    with file.open("rb") as stream:
        head = stream.read(2000)
    with suppress(zlib.error):
        head = zlib.decompressobj(wbits=31).decompress(head, 2000)  # A saved run is gzipped.
    return any(re.match(beginning, head, re.DOTALL) for beginning in BEGINNINGS)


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
