"""The MDPs from which the search starts: sparse, dense, certain, in a line, and branching into sinks."""

from random import Random

import numpy as np

from verify.base.numbers import Array
from verify.claims.questions.laws import draw_law, normalised, uniform_on
from verify.claims.questions.scales import tiny
from verify.domains.mdps.sketch import Sketch

STATES = {1: 0.4, 2: 5, 3: 4, 4: 2, 5: 1, 6: 0.6, 8: 0.5, 12: 0.3, 20: 0.15}  # each with its weight
ACTIONS = {1: 2.5, 2: 5, 3: 1.2, 4: 0.4, 8: 0.3, 16: 0.1}


def draw_sketch(rng: Random, small: float, most_pairs: int) -> Sketch:
    """``small`` is a probability that is in proportion to the case's parameters."""
    N, K = (rng.choices(list(sizes), list(sizes.values()))[0] for sizes in (STATES, ACTIONS))
    K = N if rng.random() < 0.1 else K
    if most_pairs < N * K:
        return draw_sketch(rng, small, most_pairs)
    shape = rng.choice([_sparse, _sparse, _dense, _line, _branching, _certain])
    P = shape(N, K, rng, small)
    if rng.random() < 0.25:  # The actions differ only in their rewards.
        P[:] = P[:, :1]
    return Sketch.single(P, _rewards(N, K, rng))


def draw_dice(rng: Random, small: float) -> Sketch:
    """Every pair rolls the same die, and every other state pays. No batch is noisier than one of these."""
    N, K = rng.choice([2, 2, 2, 2, 3, 4, 8, 8, 20, 48]), rng.choice([1, 1, 2, 4, 8, 16])
    pays = np.arange(N) % 2 == rng.randrange(2)
    share = rng.choice([0.5, 0.5, 0.5, small, 1 - small])
    row = np.where(pays, share / pays.sum(), (1 - share) / (~pays).sum())
    K = K if N * K <= 32 else 1
    return Sketch.single(np.tile(row, (N, K, 1)), np.tile(pays[:, None], K).astype(float))


def settled_by_one_roll(dice: Sketch) -> Sketch:
    """A new first state rolls the die, and every other stays put. No values vary more over a long horizon."""
    N, K = dice.N + 1, dice.K
    P = np.tile(np.eye(N)[:, None], (1, K, 1))
    P[0] = np.pad(dice.P[0, 0], ((0, 0), (1, 0)))
    return Sketch.single(P, np.pad(dice.R[0], ((1, 0), (0, 0))))


def two_arms(worse: float) -> Sketch:
    """One state, whose second action pays 1."""
    return Sketch.single(np.ones((1, 2, 1)), np.array([[worse, 1.0]]))


def a_sure_thing_and_a_better_bet() -> Sketch:
    """The first action pays 1/4. The second pays nothing, but half the time leads to a state that pays 1."""
    P = np.tile(np.eye(3)[:, None], (1, 2, 1))
    P[0] = np.array([[0, 0, 1], [0, 0.5, 0.5]])
    return Sketch.single(P, np.array([[0.25, 0], [1, 1], [0, 0]]))


def with_no_best_cycle(sketch: Sketch) -> Sketch:
    """One state alone pays the most, and is left when it does. A tight Vmax is then below the usual."""
    P, R = sketch.P[0].copy(), sketch.R[0].copy()
    x = int(R.max(axis=1).argmax())
    R[(np.arange(sketch.N) != x)[:, None] & (sketch.rmax == R)] = 0
    for a in np.flatnonzero(R[x] == sketch.rmax):
        stay, P[x, a, x] = P[x, a, x], 0
        P[x, a, (x + 1) % sketch.N] += stay
    return sketch.with_layer(0, P, R)


def _certain(N: int, K: int, rng: Random, small: float) -> Array:
    """With no chance and round rewards, actions are often tied."""
    return np.eye(N)[[[rng.randrange(N) for _ in range(K)] for _ in range(N)]]


def _sparse(N: int, K: int, rng: Random, small: float) -> Array:
    P = np.zeros((N, K, N))
    for x, a in np.ndindex(N, K):
        share = rng.choice([0, 0, 0.5, small, rng.random()])
        P[x, a, rng.choice([(x + 1) % N, x, rng.randrange(N)])] += 1 - share
        P[x, a, rng.randrange(N)] += share
    return P


def _dense(N: int, K: int, rng: Random, small: float) -> Array:
    if rng.random() < 0.3:
        return np.tile(draw_law(N, rng), (N, K, 1))
    return np.array([[draw_law(N, rng) for _ in range(K)] for _ in range(N)])


def _line(N: int, K: int, rng: Random, small: float) -> Array:
    """Each action moves on with a chance of its own, and otherwise stays, falls back or starts again."""
    P, x = np.zeros((N, K, N)), np.arange(N)
    onward = (x + 1) % N if rng.random() < 0.4 else np.minimum(x + 1, N - 1)
    for a in range(K):
        chance = rng.choice([1, 1, 0.5, small, 1 - small, 0 if a else 1])
        P[x, a, onward] += chance
        P[x, a, rng.choice([x, np.maximum(x - 1, 0), 0 * x])] += 1 - chance
    return P


def _branching(N: int, K: int, rng: Random, small: float) -> Array:
    """State 0 leads to the others, at once or after a wait. They are sinks, or lead back."""
    P, leave = np.zeros((N, K, N)), rng.choice([1, 1, small])
    P[np.arange(N), :, np.arange(N) * (rng.random() < 0.65)] = 1
    for a in range(K if N > 1 else 0):
        onward = draw_law(N - 1, rng) if rng.random() < 0.5 else uniform_on(N - 1, list(range(N - 1)))
        P[0, a] = normalised(np.array([1 - leave, *(leave * onward)]))
    return P


def _rewards(N: int, K: int, rng: Random) -> Array:
    """They are from 0 to 1, and one of them is 1."""
    kind = rng.random()
    if kind > 0.9:  # Each state has a best action of its own.
        return np.eye(K)[np.arange(N) % K]
    if kind < 0.25:
        R = np.zeros((N, K))
    elif kind < 0.55:
        R = np.array([[rng.randrange(2)] * K for _ in range(N)], dtype=float)
    else:
        options = [0, 1] if kind < 0.7 else [0, 1, 0.5, 1 - tiny(rng), rng.random(), rng.random()]
        R = np.array([[rng.choice(options) for _ in range(K)] for _ in range(N)], dtype=float)
    R[rng.choice([N - 1, rng.randrange(N)]), slice(None) if 0.1 < kind < 0.55 else rng.randrange(K)] = 1
    return R
