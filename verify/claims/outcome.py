"""What came of one try of a claim."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from verify.base.numbers import Array, Number
from verify.claims.comparison import Comparison, Sides
from verify.claims.nearness import TIED

State = Literal["violated", "straddles", "held", "unmet", "skipped", "error"]

UNMET = -1000.0  # the closeness of a case that meets no premise
WIDE = 1e-6  # an excess of this share of the numbers at hand is far beyond the rounding of floats


@dataclass(frozen=True)
class Outcome:
    state: State
    reason: str = ""  # the premise that is unmet, what could not be afforded or settled, or the traceback
    worst: Comparison | None = None
    allowed: Number | None = None  # the failure probability that is claimed
    closeness: float = UNMET  # what the search climbs on
    excess: float = 0.0  # of a violation, the most by which a bound is passed
    size: float = 0.0  # and the size of the numbers there
    gap: float = math.inf  # if nothing is violated, the least share by which a side is below its bound
    error: type | None = None  # the kind of exception that was raised
    is_undefined: bool = False  # checked numbers went on past a NaN, or past a division by 0
    lacks_source: bool = False  # it is in doubt only because the claim's code could not be compiled again
    provisos: tuple[str, ...] = field(default=(), compare=False)  # what a violation takes on trust

    @property
    def is_blind(self) -> bool:
        """Whether floats could have missed a violation: the sides are tied, or underflowed or overflowed."""
        return self.gap <= TIED

    @property
    def may_be_rounding(self) -> bool:
        """Whether it is an error that floats may have caused, such as an overflow or the root of −1e-17."""
        return bool(self.error and issubclass(self.error, ArithmeticError | ValueError | TypeError))

    def is_wide(self, unit: float) -> bool:
        """Whether it is a violation that is too large for rounding to be a likely cause."""
        return self.state == "violated" and self.excess > WIDE * max(self.size, unit)


class Means(NamedTuple):
    """What the runs of a claim in expectation measured, with all the entries that it compares in a row."""

    measured: Array  # (runs, entries)
    claimed: Array  # (entries,)
    ratios: Array  # of those two, each less the floor. If the claim is true, they average at most 1.
    floor: float
    calls: list[Sides]  # of one run

    def place(self, entry: int) -> str:
        """Which comparison an entry belongs to, and where in it."""
        places = [(i, call, index) for i, call in enumerate(self.calls) for index in np.argwhere(call.among)]
        i, call, index = places[entry]
        which = call.options["where"] or (f"comparison {i + 1}" if len(self.calls) > 1 else "")
        return ", ".join(filter(None, [which, f"entry {', '.join(map(str, index))}" if index.size else ""]))


class Observation(Struct):
    """An outcome in floats, as it travels between processes and is saved."""

    state: State
    reason: str = ""
    regime: str = "any"
    ratio: float | None = None
    where: str = ""
    low: float = 0.0
    high: float = 0.0
    claimed: float = 0.0
    allowed: float | None = None
    known: int | None = None
    reachable: int | None = None
    departure: float = 0.0
    steered: bool = False
    has_chance: bool = False  # in a probabilistic claim, another seed could have gone another way
    case: str = ""  # in words, if it has a violation that is in doubt
    asks: bool = False  # the claim asked for a value, and so has something that a search could vary
    variables: dict[str, list[float]] = {}  # as ``Attempt.variables`` gives them, if the premises were met
