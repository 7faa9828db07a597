"""Write files so that a crash or a full disk leaves the old one or the new one, never a part."""

import json
import math
import os
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from verify.base.errors import InputError
from verify.base.numbers import Bracket

FORMAT = 2  # of every JSON document


def write_bytes(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def utf8(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # a file's name need not be UTF-8


def write_text(path: Path, text: str) -> None:
    write_bytes(path, utf8(text))


def as_json(value: Any) -> Any:
    """Records, arrays and fractions as JSON's own types. JSON has no infinity, so that becomes "inf"."""
    if isinstance(value, msgspec.Struct):
        return as_json(msgspec.to_builtins(value))
    if isinstance(value, Bracket):
        return as_json(value._asdict())
    if isinstance(value, np.ndarray | np.generic):
        return as_json(value.tolist())
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, float | Fraction):
        return str(value) if value in (math.inf, -math.inf) else float(value)
    return value


def json_text(document: Any) -> str:
    return json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def write_json(path: Path, document: Any) -> None:
    write_text(path, json_text(document))
