"""The shapes that a list of values often has in an extremal case."""

from collections.abc import Sequence
from random import Random

from verify.claims.questions.scales import log_uniform


def pattern(length: int, sizes: Sequence[int], rng: Random) -> list[float]:
    """Numbers from 0 to 1. The list may be a matrix with one of ``sizes`` as its width."""
    places, kind, cut = range(length), rng.random(), rng.randrange(length)
    if kind < 0.45:  # In a matrix, this is a column or a diagonal.
        widths = [size + more for size in sizes if 1 < size < length for more in (0, 1, 1)]
        period = rng.choice([2, rng.randint(2, length), *widths])
        return [float(i % period == 0) for i in places]
    if kind < 0.6:
        return [float(i <= cut) for i in places]
    if kind < 0.7:
        return [float(i == cut) for i in places]
    if kind < 0.8:
        chance = log_uniform(rng, 1 / length, 0.5)
        return [float(rng.random() < chance) for _ in places]
    decay, exponent = 1 - log_uniform(rng, 0.5 / length, 0.9), rng.choice([0.5, 1, 2])
    shapes = [lambda i: 1 - i / length, lambda i: decay**i, lambda i: (i + 1) ** -exponent]
    return list(map(rng.choice(shapes), places))[:: rng.choice([1, -1])]
