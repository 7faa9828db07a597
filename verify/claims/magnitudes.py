"""The names of a case's magnitudes, which are the parts that the search scales."""

import math
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias


class Near(NamedTuple):
    """The numbers of one kind that are within about half a decade of each other."""

    kind: str
    half_decades: int

    @classmethod
    def of(cls, kind: str, size: float) -> "Near":
        return cls(kind, round(2 * math.log10(size)))

    def __str__(self) -> str:
        return f"{self.kind} near {10 ** (self.half_decades / 2):.0e}"


class Growth(NamedTuple):
    """One way to multiply a size, such as N, by a whole factor."""

    variable: str
    how: str

    def __str__(self) -> str:
        return f"{self.variable}, by {self.how}"


Magnitude: TypeAlias = str | Near | Growth  # Text names a single variable.
Factors: TypeAlias = Mapping[Magnitude, float]
