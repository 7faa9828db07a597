"""The random numbers of compiled code."""

import math
from typing import TypeAlias

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.compiling import inlined, kernel
from verify.engines.xoshiro import advance

Dice: TypeAlias = Array  # the four words of a generator's state


def new_dice(rng: np.random.Generator) -> Dice:
    return rng.bit_generator.random_raw(4)


@inlined
def uniform(dice: Dice) -> float:
    u, dice[0], dice[1], dice[2], dice[3] = advance(dice[0], dice[1], dice[2], dice[3])
    return u


@kernel
def normal(dice: Dice) -> float:
    """Box and Muller's method."""
    return math.sqrt(-2 * math.log(1 - uniform(dice))) * math.cos(2 * math.pi * uniform(dice))
