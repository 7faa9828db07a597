"""The small numbers of an MDP, in groups of about one size, which the search scales together."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from verify.base.numbers import Array
from verify.claims.magnitudes import Factors, Magnitude, Near
from verify.claims.questions.laws import small_entries, with_largest_as_rest
from verify.claims.questions.question import OutOfRange
from verify.claims.questions.scales import SMALLEST
from verify.domains.mdps.sketch import STEERED, Sketch

PROBABILITIES = "probabilities"


class Cluster(NamedTuple):
    name: Near
    size: float
    members: Array  # a mask


def magnitudes(sketch: Sketch) -> dict[Magnitude, float]:
    return {group.name: group.size for groups in _groups(sketch) for group in groups}


def scaled(sketch: Sketch, factors: Factors) -> Sketch:
    def factors_of(groups: list[Cluster], shape: tuple[int, ...]) -> Array:
        each = np.ones(shape)
        for group in groups:
            each[group.members] = factors.get(group.name, 1)
        return each

    probabilities, rewards, departures = _groups(sketch)
    small, anchors = small_entries(sketch.P[0]), _anchors(sketch)
    true = with_largest_as_rest(sketch.P[0] * factors_of(probabilities, small.shape), small)
    P = true + (sketch.P - sketch.P[0]) * factors_of(departures, sketch.R.shape)[..., None]
    R = anchors + (sketch.R - anchors) * factors_of(rewards, sketch.R.shape)
    if (
        true[sketch.P[0] > 0].min() < SMALLEST / 2
        or P.min() < -1e-15
        or not 0 <= R.min() <= R.max() <= sketch.rmax
    ):
        raise OutOfRange
    return Sketch(np.where(P < SMALLEST / 2, 0, P), R)


@lru_cache(maxsize=4)
def _groups(sketch: Sketch) -> list[list[Cluster]]:
    return [list(kind(sketch)) for kind in (_probabilities, _rewards, _departures)]


def _probabilities(sketch: Sketch) -> Iterator[Cluster]:
    return _grouped(PROBABILITIES, sketch.P[0] * small_entries(sketch.P[0]))


def _rewards(sketch: Sketch) -> Iterator[Cluster]:
    return _grouped("gaps between rewards", abs(sketch.R - _anchors(sketch)) / sketch.rmax)


def _departures(sketch: Sketch) -> Iterator[Cluster]:
    """How far the rows of the other layers are from the MDP's."""
    distances = abs(sketch.P - sketch.P[0]).sum(axis=-1) / 2
    is_steered = (np.arange(len(sketch.P)) == STEERED)[:, None, None]
    yield from _grouped("errors of first batches", distances * is_steered)
    yield from _grouped("gaps to the other MDP", distances * ~is_steered)


def _anchors(sketch: Sketch) -> Array:
    """A reward is measured from 0 or from the best of its state. That best is measured from 0 or Rmax."""
    best = sketch.R.max(axis=-1, keepdims=True)
    above = np.where(best == sketch.R, sketch.rmax, best)
    return np.where(above / 2 < sketch.R, above, 0)


def _grouped(kind: str, sizes: Array) -> Iterator[Cluster]:
    if sizes.any():
        halves = np.round(2 * np.log10(np.where(sizes > 1e-15, sizes, 1e9)))  # of a decade
        for half in sorted(set(halves[sizes > 1e-15].tolist())):
            size = float(sizes[halves == half].max())
            yield Cluster(Near(kind, int(half)), size, halves == half)
