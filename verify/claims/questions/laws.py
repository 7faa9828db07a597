"""How the search draws, changes and rounds a probability vector, such as a row of an MDP."""

from collections.abc import Iterator
from random import Random

import numpy as np

from verify.base.numbers import Array
from verify.claims.questions.scales import SMALLEST, log_uniform, rounder, step, tiny


def normalised(weights: Array) -> Array:
    """Along the last axis. No entry is below the least that is searched, unless it is 0."""
    p = weights / weights.sum(axis=-1, keepdims=True)
    return np.where(p < SMALLEST / 2, 0, p)


def with_entry(p: Array, i: int, chance: float) -> Array:
    """Entry i becomes ``chance``, and the others keep their proportions."""
    rest = np.where(np.arange(len(p)) == i, 0, p)
    if not rest.any():
        return p
    chance = min(max(chance, SMALLEST), 1 - SMALLEST) if chance else 0
    rest *= (1 - chance) / rest.sum()
    rest[i] = chance
    return normalised(rest)


def uniform_on(n: int, entries: list[int]) -> Array:
    return np.bincount(entries, minlength=n) / len(entries)


def draw_law(n: int, rng: Random) -> Array:
    """It is uniform, sparse, nearly sure of one entry, or spread at random."""
    kind = rng.random()
    if kind < 0.15:
        return np.full(n, 1 / n)
    if kind < 0.35:
        return uniform_on(n, rng.sample(range(n), min(n, rng.choice([1, 2, 2, rng.randint(1, n)]))))
    if kind < 0.55:
        rest = np.ones(n) if kind < 0.45 else np.array([tiny(rng) for _ in range(n)])
        return with_entry(rest / rest.sum(), rng.randrange(n), 1 - tiny(rng))
    unevenness = log_uniform(rng, 0.3, 5)
    return normalised(np.array([rng.expovariate(1) for _ in range(n)]) ** unevenness + 1e-300)


def change_law(p: Array, rng: Random) -> Array:
    n, kind, support = len(p), rng.random(), np.flatnonzero(p).tolist()
    i, j = rng.choice(support), rng.randrange(n)
    if kind < 0.06:
        return draw_law(n, rng)
    if kind < 0.2 or len(support) == 1:
        return with_entry(p, j, tiny(rng))
    if kind < 0.3:
        return with_entry(p, i, 0)
    changed = p.copy()
    if kind < 0.36:
        changed[[i, j]] = p[[j, i]]
    elif kind < 0.43:
        changed[[i, j]] = (p[i] + p[j]) / 2
    elif kind < 0.55:  # The vector becomes more even, or less so.
        changed[support] = (p[support] / p.max()) ** (0 if kind < 0.47 else min(step(rng), 8))
    elif kind < 0.68:  # Half of the entries gain on the others.
        changed[list(rng.choice([range(0, n, 2), range(n // 2), rng.sample(range(n), n // 2)]))] *= step(rng)
    else:
        changed[i] *= step(rng)
    return normalised(changed)


def small_entries(p: Array) -> Array:
    """A mask of the entries above 0 that are not the largest, along the last axis."""
    return (p > 0) & (np.arange(p.shape[-1]) != p.argmax(axis=-1)[..., None])


def with_largest_as_rest(p: Array, small: Array) -> Array:
    """The largest entry, which is the one above 0 that is not ``small``, makes each sum up to 1."""
    return np.where(small | (p == 0), p, 1 - (p * small).sum(axis=-1, keepdims=True))


def simpler_laws(p: Array) -> Iterator[Array]:
    """With fewer entries above 0, or equal ones, or round ones."""
    support, small = np.flatnonzero(p).tolist(), small_entries(p)
    if len(support) == 1:
        return
    yield uniform_on(len(p), [int(p.argmax())])
    if np.ptp(p[support]) < 1e-12:
        yield from (with_entry(p, i, 0) for i in support[:8])
        return
    yield uniform_on(len(p), support)
    for i in np.flatnonzero(small)[:12]:
        for chance in (0, *rounder(p[i])):
            changed = with_largest_as_rest(np.where(np.arange(len(p)) == i, chance, p), small)
            if changed.min() >= 0 and changed[p.argmax()] >= changed.max() - 1e-12:
                yield changed
