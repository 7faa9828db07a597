"""Machine code on disk, under a digest of all that it was made from.

Numba chooses the place, and packs the code. Its own index will not do: that looks at one source file, trusts
a damaged entry, and only grows. Whatever goes wrong here, the code is compiled as if nothing had been kept.
"""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from numba.core.typing.templates import builtin_registry

from verify.base.files import write_bytes
from verify.base.reaching import package_of
from verify.parallel.fingerprint import installation
from verify.runs.stepwise.frozen import digest

ROOM = 100 * 2**20  # bytes kept, the most recently used first
SEAL = 32  # bytes of the checksum with which a file begins

# This folder's code as it was imported. By the time ``installation`` reads the files, they may be newer.
_AS_IMPORTED = digest([file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))])


class Kept:
    """The place for the code that is made from ``sources``, by this installation and for this processor."""

    def __init__(self, sources: Any) -> None:
        self._path: Path | None = None
        with suppress(Exception), global_compiler_lock:
            cpu_target.target_context.refresh()
            self._packing = CompileResultCacheImpl(digest)
            if not _is_extended() and (folder := _private(Path(self._packing.locator.get_cache_path()))):
                self._path = folder / digest([sources, _compiler()])

    def load(self) -> Any:
        """Numba's result of compiling, or None."""
        if self._path:
            with suppress(Exception), global_compiler_lock:
                content = self._path.read_bytes()
                if content[:SEAL] == self._seal(content[SEAL:]):
                    os.utime(self._path)
                    return self._packing.rebuild(cpu_target.target_context, pickle.loads(content[SEAL:]))
        return None

    def save(self, result: Any) -> None:
        if self._path and not _holds_an_address(result.library):
            with suppress(Exception), global_compiler_lock:
                content = dumps(self._packing.reduce(result))
                write_bytes(self._path, self._seal(content) + content)
                _tidy(self._path.parent)

    def _seal(self, content: bytes) -> bytes:
        assert self._path
        return hashlib.sha256(self._path.name.encode() + content).digest()


def _private(parent: Path) -> Path | None:
    """A folder in this one, unless another user could put code there."""
    user = os.getuid() if hasattr(os, "getuid") else None
    (folder := parent / f"agents-{user}").mkdir(0o700, exist_ok=True)
    own, outer = folder.lstat(), parent.stat()
    is_shared = own.st_uid != user or own.st_mode & 0o077 or outer.st_mode & 0o002
    return None if user is not None and is_shared else folder


def _compiler() -> list[Any]:
    settings = {
        name: x
        for name, x in vars(numba.config).items()
        if name.isupper() and isinstance(x, int | str) and "THREAD" not in name and "CACHE" not in name
    }
    versions = [sys.version, *(library.__version__ for library in (numba, llvmlite, np))]
    processor = cpu_target.target_context.codegen().magic_tuple()
    return [_AS_IMPORTED, installation(), versions, processor, sorted(settings.items())]


def _is_extended() -> bool:
    """Whether other code has taught Numba a function or a method. No digest would show an edit to that."""
    templates = [*builtin_registry.functions, *builtin_registry.attributes]
    homes = {package_of(getattr(each, "_overload_func", each).__module__) for each in templates}
    # "abc" and "None" are the homes of classes that Numba generates.
    return not homes <= {"numba", "verify", "abc", "None"}


def _holds_an_address(library: Any) -> bool:
    """One that only this process has: that of a large global array, or of functions that call each other."""
    return library.has_dynamic_globals or "numba.unresolved" in library.get_llvm_str()


def _tidy(folder: Path) -> None:
    room = ROOM
    for status, path in sorted(((p.stat(), p) for p in folder.iterdir()), key=lambda x: -x[0].st_mtime_ns):
        room -= status.st_size
        if room < 0:
            path.unlink(missing_ok=True)
