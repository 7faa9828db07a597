"""Keep a long run's large arrays out of memory. They would grow as N², and each is seldom read."""

from __future__ import annotations

import mmap
import pickle
import weakref
from abc import ABC, abstractmethod
from collections import deque
from tempfile import TemporaryFile
from typing import IO, Any, Generic, TypeAlias, TypeVar

import numpy as np

from verify.base.numbers import Array

IN_MEMORY = 10**8  # bytes of a shelf. The rest goes to a temporary file.
FEW = 1 / 16  # An array that differs from an earlier one in this share of its entries is kept as those.

Place: TypeAlias = bytes | tuple[int, int]  # what was put on a shelf, or its start and length in the file
T = TypeVar("T")


class Shelf:
    """Its file has no name, and is gone when nothing on the shelf is in use any more."""

    def __init__(self) -> None:
        self.size = 0  # in bytes
        self.fault = ""  # why its file took no more. All that came since is in memory.
        self.recent: deque[Any] = deque(maxlen=32)  # what was last read, which so stays in memory
        self._file: IO[bytes] | None = None

    def put(self, thing: Any) -> Place:
        data = pickle.dumps(thing, pickle.HIGHEST_PROTOCOL)
        self.size += len(data)
        if self.size <= IN_MEMORY or self.fault:
            return data
        try:
            if not self._file:
                self._file = TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            start, rest = self._file.tell(), memoryview(data)
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self.fault = (
                f"its trace could not be written to the temporary folder ({error.strerror}). "
                "Set TMPDIR to a folder with more room"
            )
            return data
        return start, len(data)

    def read(self, place: Place) -> Any:
        """The file is mapped, since threads and forked processes share its one position."""
        if isinstance(place, bytes):
            return pickle.loads(place)
        assert self._file
        start, length = place
        skipped = start % mmap.ALLOCATIONGRANULARITY
        with mmap.mmap(
            self._file.fileno(), skipped + length, access=mmap.ACCESS_READ, offset=start - skipped
        ) as part:
            return pickle.loads(part[skipped:])


class Shelved(ABC, Generic[T]):
    """Something on a shelf. ``get`` gives the same object for as long as anyone holds that."""

    __slots__ = ("_alive", "_place", "_shelf")

    def __init__(self, shelf: Shelf, thing: T, stored: Any) -> None:
        self._shelf, self._place, self._alive = shelf, shelf.put(stored), weakref.ref(thing)
        shelf.recent.append(thing)

    def get(self) -> T:
        if (thing := self._alive()) is None:
            thing = self._restored(self._shelf.read(self._place))
            self._alive = weakref.ref(thing)
            self._shelf.recent.append(thing)
        return thing

    @abstractmethod
    def _restored(self, stored: Any) -> T: ...


class ShelvedArray(Shelved[Array]):
    """The array becomes read-only, since a change to it would be lost."""

    __slots__ = ("_whole",)

    def __init__(self, shelf: Shelf, array: Array, before: ShelvedArray | None = None) -> None:
        array.setflags(write=False)
        # The latest array that was kept whole, if this one differs little from it.
        self._whole: ShelvedArray | None = before and (before._whole or before)
        if self._whole and (old := self._whole.get()).dtype == array.dtype:
            where = np.flatnonzero(array != old)
            if len(where) <= FEW * array.size:
                super().__init__(shelf, array, (where.astype(np.int32), array.flat[where]))
                return
        self._whole = None
        super().__init__(shelf, array, array)

    def _restored(self, stored: Any) -> Array:
        array = self._whole.get().copy() if self._whole else stored
        if self._whole:
            array.put(*stored)
        array.setflags(write=False)
        return array

    def __reduce__(self) -> tuple[Any, ...]:
        return ShelvedArray, (Shelf(), self.get())
