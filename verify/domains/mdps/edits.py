"""The small random changes that the search makes to an MDP.

Each takes a sketch, a source of randomness, and a ``small`` probability that is in proportion to the case's
parameters, as the rare events of a hard case usually are.
"""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import TypeAlias

import numpy as np

from verify.claims.questions.laws import change_law, draw_law, normalised, uniform_on, with_entry
from verify.claims.questions.patterns import pattern
from verify.claims.questions.question import OutOfRange
from verify.claims.questions.scales import step, tiny
from verify.domains.mdps.sketch import STEERED, Sketch
from verify.planning import solve

Edit: TypeAlias = Callable[[Sketch, Random, float], Sketch]

MOST_STATES = MOST_ACTIONS = 64


def change_row(sketch: Sketch, rng: Random, small: float) -> Sketch:
    layer, x, a, actions = _place(sketch, rng)
    row, y, kind = sketch.P[layer, x, a], rng.randrange(sketch.N), rng.random()
    if kind < 0.15:
        row = uniform_on(sketch.N, [rng.choice([x, y, y])])
    elif kind < 0.4:
        row = with_entry(row, y, rng.choice([small, small, 1 - small, 0.5]))
    else:
        row = change_law(row, rng)
    return sketch.with_row(layer, x, actions, row)


def change_all_rows(sketch: Sketch, rng: Random, small: float) -> Sketch:
    """Every row changes alike, or every state takes one state's rows, as they are or shifted along."""
    layer, x, a, actions = _place(sketch, rng)
    P, kind, N = sketch.P[layer].copy(), rng.random(), sketch.N
    if kind < 0.25:
        P[:, actions] = P[x, actions]
    elif kind < 0.45:
        P[:, actions] = [np.roll(P[x, actions], z - x, axis=-1) for z in range(N)]
    elif kind < 0.6:
        target = rng.choice([np.eye(N), draw_law(N, rng), np.full(N, 1 / N)])
        P[:, a] += rng.choice([small, 1 - small, 1]) * (target - P[:, a])
    else:  # The chance of arriving in some states, or of staying, is multiplied everywhere.
        favoured = np.eye(N)[:, None] > 0 if kind < 0.7 else np.arange(N) == x
        alike = sketch.R[0].max(axis=1) == sketch.R[0, x].max()
        P *= np.where(alike if kind > 0.85 else favoured, step(rng), 1)
    return sketch.with_layer(layer, P=normalised(P))


def slow_down(sketch: Sketch, rng: Random, small: float) -> Sketch:
    """One state, or every state, is left only rarely. Where it leads then is as before."""
    slow = np.arange(sketch.N) == rng.choice([0, 0, rng.randrange(sketch.N)])
    share = np.where(slow | (rng.random() < 0.25), small, 1)[:, None, None]
    return Sketch(normalised(share * sketch.P + (1 - share) * np.eye(sketch.N)[:, None]), sketch.R)


def change_reward(sketch: Sketch, rng: Random, small: float) -> Sketch:
    layer, x, a, actions = _place(sketch, rng)
    R, top, kind = sketch.R[layer], sketch.rmax, rng.random()
    if kind < 0.06 and R.size > 1:
        return sketch.with_layer(layer, R=top * np.reshape(pattern(R.size, [sketch.K], rng), R.shape))
    if kind < 0.38:
        reward = top * rng.choice([0, 0, 1, 1, 0.5, rng.random()])
    elif kind < 0.55:  # It ties with another, or nearly does.
        other = R[rng.choice([x, rng.randrange(sketch.N)]), rng.randrange(sketch.K)]
        reward = other + top * small * rng.choice([0, 1, -1])
    else:
        anchor = rng.choice([0, top, R[x].max()])
        reward = anchor + (R[x, a] - anchor or top * tiny(rng) * (-1 if anchor else 1)) * step(rng)
    reward = min(max(reward, 0), top)
    if rng.random() < 0.15:  # So do all the rewards that were equal to it.
        return sketch.with_layer(layer, R=np.where(R[x, a] == R, reward, R))
    return sketch.with_reward(layer, x, actions, reward)


def tie_actions(sketch: Sketch, rng: Random, small: float, gamma: float) -> Sketch:
    """One reward moves so that two actions of a state are worth the same, or nearly so."""
    if sketch.K < 2:
        raise OutOfRange
    layer, x, _, _ = _place(sketch, rng)
    shared = (sketch.R[layer] == sketch.R[0]).all()  # Such rewards stay shared.
    Q = solve(sketch.mdp(layer).P, sketch.R[layer], gamma).Q[x]
    a, b = rng.sample([int(Q.argmax()), rng.choice(np.argsort(-Q, kind="stable")[1:].tolist())], 2)
    reward = sketch.R[layer, x, a] + Q[b] - Q[a] + sketch.rmax * rng.choice([0, 0, small, -small])
    if not 0 <= reward <= sketch.rmax:
        raise OutOfRange
    simple = float(Fraction(reward).limit_denominator(10_000))  # The tie is then exact in fractions too.
    return sketch.with_reward(
        0 if shared else layer, x, a, simple if abs(simple - reward) < 1e-13 else reward
    )


def change_unit(sketch: Sketch, rng: Random, small: float) -> Sketch:
    return sketch.with_rewards_times(rng.choice([1, 1, 0.01, 0.1, 10, 100]) / sketch.rmax)


def change_states(sketch: Sketch, rng: Random, small: float) -> Sketch:
    N, x, kind = sketch.N, rng.randrange(sketch.N), rng.random()
    count = rng.choice([1, 1, 2, N])
    if kind < 0.25:
        changed = sketch.with_copies([x] * count)
    elif kind < 0.4:
        changed = sketch.with_copies(rng.choice([range(N), range(1, N), [x, rng.randrange(N)]]))
    elif kind < 0.55:
        changed = sketch.with_delay(x, count)
    elif kind < 0.65:  # A new sink, which pays nothing or the most.
        changed = sketch.with_copies([x]).with_row(0, N, slice(None), uniform_on(N + 1, [N]))
        changed = changed.with_reward(0, N, slice(None), rng.choice([0, sketch.rmax]))
    elif kind < 0.73:
        changed = sketch.starting_in(x)
    else:
        changed = sketch.without([x], rng.choice([None, rng.randrange(N)]))
    if max(N, MOST_STATES) < changed.N:
        raise OutOfRange
    return changed


def change_actions(sketch: Sketch, rng: Random, small: float) -> Sketch:
    K, a, kind = sketch.K, rng.randrange(sketch.K), rng.random()
    if kind < 0.15:  # One state's actions are put in another order, which matters where they tie.
        x, order = rng.randrange(sketch.N), rng.sample(range(K), K)
        P, R = sketch.P.copy(), sketch.R.copy()
        P[:, x], R[:, x] = P[:, x][:, order], R[:, x][:, order]
        return Sketch(P, R)
    if kind < 0.4:
        return sketch.with_actions([b for b in range(K) if b != a])
    added = list(range(K)) if kind < 0.55 else [a] * rng.choice([1, 1, 2, K])
    if K + len(added) > MOST_ACTIONS:
        raise OutOfRange
    return sketch.with_actions([*range(K), *added])


def steer(sketch: Sketch, rng: Random, small: float) -> Sketch:
    """Draw a pair's first batch, or every pair's, from another row on the same successors."""
    chancy = np.argwhere(np.count_nonzero(sketch.P[0], axis=-1) > 1).tolist()
    if not chancy:
        raise OutOfRange
    if (kind := rng.random()) < 0.15:
        favoured = np.arange(sketch.N) == rng.randrange(sketch.N)
        factor = rng.choice([step(rng), 1 + small, 1 / small])
        return sketch.with_layer(STEERED, P=normalised(sketch.P[STEERED] * np.where(favoured, factor, 1)))
    x, a = rng.choice(chancy)
    true, row = sketch.P[0, x, a], sketch.P[STEERED, x, a]
    y = rng.choice(np.flatnonzero(true).tolist())
    if kind < 0.3:
        row = uniform_on(sketch.N, [y])
    elif kind < 0.7 or (row == true).all():
        chances = [0, true[y] + small, true[y] + small, true[y] * step(rng), rng.random()]
        row = with_entry(true, y, rng.choice(chances))
    else:
        row = true if kind < 0.78 else normalised(np.maximum(true + (row - true) * step(rng), 0))
    return sketch.with_row(STEERED, x, a, row)


def steer_by(sketch: Sketch, rng: Random, small: float) -> Sketch:
    """One successor's chance is raised by ``small``, for the first pair with chance in it or for another."""
    chancy = np.argwhere(np.count_nonzero(sketch.P[0], axis=-1) > 1).tolist()
    if not chancy:
        raise OutOfRange
    x, a = chancy[0] if rng.random() < 0.5 else rng.choice(chancy)
    y = rng.choice(np.flatnonzero(true := sketch.P[0, x, a]).tolist())
    return sketch.with_row(STEERED, x, a, with_entry(true, y, true[y] + small))


def liken_other(sketch: Sketch, rng: Random, small: float) -> Sketch:
    """Another MDP moves toward the first or away from it, in one state or in all."""
    layer = rng.randrange(STEERED + 1, len(sketch.P))
    chosen = (np.arange(sketch.N) == rng.randrange(sketch.N)) | (rng.random() < 0.5)
    share = np.where(chosen, rng.choice([0, small, step(rng), step(rng)]), 1)[:, None]
    if rng.random() < 0.25:
        R = sketch.R[0] + share * (sketch.R[layer] - sketch.R[0])
        return sketch.with_layer(layer, R=np.clip(R, 0, sketch.rmax))
    P = np.maximum(sketch.P[0] + share[..., None] * (sketch.P[layer] - sketch.P[0]), 0)
    return sketch.with_layer(layer, P=np.where(share[..., None] == 0, sketch.P[0], normalised(P)))


def _place(sketch: Sketch, rng: Random) -> tuple[int, int, int, int | slice]:
    """A layer, a state and an action, and then that action again or all of them."""
    layer, a = rng.choice([0, *range(STEERED + 1, len(sketch.P))]), rng.randrange(sketch.K)
    x = 0 if rng.random() < 0.15 else rng.randrange(sketch.N)
    return layer, x, a, slice(None) if rng.random() < 0.35 else a
