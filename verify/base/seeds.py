"""Digests of JSON data, and seeds that follow from them."""

import hashlib
import json
from typing import Any


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def derived_seed(*parts: Any) -> int:
    """A seed that depends on all its parts, and that nobody can pick."""
    return int(digest(parts)[:13], 16)
