"""A claim says "for every" by asking its case a question. The search answers, and a witness records that."""

from collections.abc import Sequence
from random import Random
from typing import Any


class Answers:
    def __init__(self, given: Sequence[Any], rng: Random) -> None:
        self._given, self._rng = given, rng
        self.made: list[Any] = []

    def ask(self, count: int) -> int:
        i = len(self.made)
        fits = i < len(self._given) and self._given[i] in range(count)
        self.made.append(self._given[i] if fits else self._rng.randrange(count))
        return self.made[-1]
