"""Finished tasks on disk, each under its fingerprint."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from verify.parallel.fingerprint import Fingerprints
from verify.parallel.reading import are_unchanged

SPARE = 50 * 2**20  # bytes kept of other commands' work, the most recently used first
BLOCK = 4096  # the least that a file takes up
OURS = re.compile(r"\.?[0-9a-f]{32}\.json(\.\d+\.tmp)?")  # a result, or the draft of one


class Saved:
    def __init__(self, folder: Path) -> None:
        self._folder, self._fingerprints = folder, Fingerprints()
        self._used: set[Path] = set()

    def path(self, task: Any) -> Path | None:
        """Where the task's result belongs; None if it has no fingerprint."""
        if not (fingerprint := self._fingerprints.of(task)):
            return None
        self._used.add(path := self._folder / f"{fingerprint}.json")
        return path

    @property
    def has_users_code(self) -> bool:
        """Whether any task so far has. Only then is it worth the time to note which files are read."""
        return self._fingerprints.has_met_users_code

    @staticmethod
    def read(path: Path | None) -> list[Any]:
        """The result alone in a list. That is empty if there is none, or a file that it read has changed."""
        if path:
            with suppress(OSError, ValueError, LookupError, TypeError):
                os.utime(path)
                saved = json.loads(path.read_bytes())
                return [saved["result"]] if are_unchanged(saved["read"]) else []
        return []

    def tidy(self) -> None:
        """Delete the oldest of the results that no task has asked for, down to SPARE."""
        with suppress(OSError):
            others = [p for p in self._folder.iterdir() if p not in self._used and OURS.fullmatch(p.name)]
            room = SPARE
            for path in sorted(others, key=lambda path: -path.stat().st_mtime_ns):
                room -= max(BLOCK, path.stat().st_size)
                if room < 0:
                    path.unlink()
