"""One pass through a case in checked numbers: how it is to go, and what it met on the way."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field

import numpy as np
from flint import ctx

from verify.base.caching import cached_property

FIRST_BITS, TOP_BITS = 320, 4096


@dataclass
class Judgement:
    bits: int = FIRST_BITS
    nudge: int = 0  # it seeds how floats are moved as they leave for a library, and −n undoes what n does
    margin: int = 1  # it multiplies the error that is allowed for in a library's floats, and in unknown ones
    divides_by_zero: bool = False  # a single number does so as NumPy's do, to give infinity or NaN

    is_far: bool = False  # numbers may be astronomical, so a floor or a ceiling may be a ball too
    # The rest is what the pass met.
    undecided: bool = False  # something that more bits may decide
    tied: bool = False  # a comparison that a ball could not decide
    blurred: bool = False  # such a comparison, of numbers that may well differ
    vague: bool = False  # an inequality of the claim whose sides overlap widely
    extreme: bool = False  # a number so small or so large that these bits may lose it in a sum
    undefined: bool = False  # a NaN, or the division of a single number by 0
    unbounded: bool = False  # an infinity or a NaN from a library
    guessed: bool = False  # a float of unknown origin, which was taken to be right but for its last places
    unwatched: bool = False  # floats that were made where we could not follow
    conversions: int = 0  # of a checked number to a float
    trusted: dict[str, None] = field(default_factory=dict)  # the calls whose floats were believed

    @property
    def is_unsure(self) -> bool:
        """Whether a branch may have gone the wrong way."""
        return self.blurred or (self.tied and self.extreme)

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(abs(self.nudge))


active: ContextVar[Judgement | None] = ContextVar("judgement", default=None)


def current() -> Judgement:
    """Outside any pass, what is met is not kept."""
    return active.get() or Judgement(TOP_BITS)


@contextmanager
def judging(judgement: Judgement, more: int = 0) -> Iterator[Judgement]:
    """FLINT works to its bits and ``more``. That precision is global, so it is put back afterwards."""
    token, before = active.set(judgement), ctx.prec
    ctx.prec = judgement.bits + more
    try:
        yield judgement
    finally:
        ctx.prec = before
        active.reset(token)


def aside() -> AbstractContextManager[object]:
    """Inside the block a tie is of no account, as when it only picks the entry to show."""
    return judging(Judgement(judgement.bits)) if (judgement := active.get()) else nullcontext()
