"""Draw the counts that ``case.sample`` gives."""

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.counts import to_count, to_integers
from verify.engines.leap.dice import new_dice
from verify.engines.leap.samplers import multinomial

MOST_DRAWS = 10**30


def draw_counts(rng: np.random.Generator, p: Array, n: int) -> list[int]:
    """NumPy's own sampler loses digits when n is huge or a probability is near 1, so the engine's is used."""
    if n > MOST_DRAWS:
        raise OverflowError(f"case.sample takes at most {MOST_DRAWS:.0e} draws, not {n:.3g}")
    return to_integers(multinomial(new_dice(rng), to_count(n), p), n).tolist()
