"""Write an audit's folder, and clear away what an earlier audit left in it, but nothing of the user's."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path

from verify.base.errors import InputError
from verify.base.files import write_bytes, write_json

LEDGER = ".written.json"  # the path and the digest of each witness and figure that we wrote
VARYING = re.compile(r"(witnesses|figures)/\w[\w.-]*")  # the files that one audit has and the next may lack


def write_folder(out: Path, files: Mapping[str, bytes]) -> None:
    """An old file is deleted only if the ledger lists it and its bytes are still ours.

    The ledger is written first, so that the next audit can clear up after one that was interrupted.
    """
    old = _ledger(out)
    new = [(path, _digest(content)) for path, content in files.items() if VARYING.fullmatch(path)]
    write_json(out / LEDGER, old + new)
    for path, content in files.items():
        write_bytes(out / path, content)
    for path, digest in old:
        file = out / path
        try:
            if path not in files and file.is_file() and _digest(file.read_bytes()) == digest:
                file.unlink()
        except OSError as error:
            raise InputError(f"cannot remove {file}, left by an earlier audit: {error.strerror}") from None
    write_json(out / LEDGER, new)


def _ledger(out: Path) -> list[tuple[str, str]]:
    try:
        return [
            (path, digest)
            for path, digest in json.loads((out / LEDGER).read_bytes())
            if VARYING.fullmatch(path)
        ]
    except (OSError, ValueError, TypeError):
        return []


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
