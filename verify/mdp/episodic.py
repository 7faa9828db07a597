"""Finite-horizon MDPs. Their stages are numbered from 0 to H − 1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from verify.base.caching import cached_property
from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.numbers import Array, Number
from verify.mdp.build import Episodes
from verify.mdp.core import MDP, note_on_shift
from verify.mdp.limits import check_size
from verify.planning.stages import Values, backward

LONGEST_HORIZON = 10**5
ROUNDING = 1e-12  # a mean reward this near to [0, 1] is taken to lie in it


def in_stages(stages: Sequence[MDP]) -> MDP:
    """An MDP whose rows differ by stage. The first gives the start, and the last lasts to the horizon."""
    if not (isinstance(stages, Sequence) and stages and all(isinstance(each, MDP) for each in stages)):
        raise InputError("in_stages takes a list of MDPs, with one for each stage")
    first = stages[0]
    for h, stage in enumerate(stages):
        if stage.earlier:
            raise InputError(f"stage {h} has stages of its own")
        if (stage.states, stage.K) != (first.states, first.K):
            raise InputError(f"stage {h} must have the states of stage 0, in its order, and as many actions")
    *earlier, last = map(first.arithmetic.of, stages)
    notes = tuple(dict.fromkeys(note for stage in stages for note in stage.notes))
    return replace(last, earlier=tuple(earlier), start=first.start, name=first.name, notes=notes)


def onto_unit(mdp: MDP) -> tuple[MDP, Number]:
    """The MDP with its mean rewards in [0, 1], and what a difference of 1 is worth in the user's units."""
    means = [stage.mean_paid for stage in mdp.stages]
    low, high = min(R.min() for R in means), max(R.max() for R in means)
    undone = {note_on_shift(stage.shift) for stage in mdp.stages}
    notes = [note for note in mdp.notes if note not in undone]
    if low >= -ROUNDING and high <= 1 + ROUNDING:
        low, unit = 0, 1
    else:
        unit = high - low if high - low > ROUNDING * abs(high) else abs(high)
        notes.append(f"Mean rewards, from {float(low):.10g} to {float(high):.10g}, were mapped onto [0, 1].")
    zero = 0 * high
    *earlier, last = (
        replace(
            stage,
            reward=np.clip((R - low) / unit, zero, zero + 1).ravel()[stage.P.pair],
            shift=zero,
            unshifted=None,
        )
        for stage, R in zip(mdp.stages, means, strict=True)
    )
    return replace(last, earlier=tuple(earlier), notes=tuple(notes)), unit


@dataclass(frozen=True, eq=False)
class EpisodicMDP:
    """An MDP whose rewards lie in [0, 1], with a horizon."""

    source: MDP
    horizon: int
    unit: Number = 1  # what a difference of 1 in its rewards is worth in the user's units

    def __post_init__(self) -> None:
        check_size(edges=self.horizon * max(len(stage.reward) for stage in self.source.stages))

    @property
    def N(self) -> int:
        return self.source.N

    @property
    def K(self) -> int:
        return self.source.K

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def notes(self) -> tuple[str, ...]:
        return self.source.notes

    @property
    def start(self) -> Array:
        return self.source.start

    @cached_property
    def stages(self) -> tuple[MDP, ...]:
        earlier = self.source.earlier[: self.horizon]
        return (*earlier, *[self.source] * (self.horizon - len(earlier)))

    @cached_property
    def P(self) -> tuple[Kernel, ...]:
        return tuple(stage.P for stage in self.stages)

    @cached_property
    def R(self) -> Array:
        """(H, N, K)"""
        return _read_only(np.array([stage.R for stage in self.stages]))

    @cached_property
    def optimal(self) -> Values:
        return Values(*map(_read_only, backward(self.P, self.R)))

    @cached_property
    def largest_regret(self) -> Number:
        """Of one episode, under the worst policy and from the worst start."""
        return (self.optimal.V[0] + backward(self.P, -self.R).V[0])[self.start > 0].max()

    @property
    def is_stationary(self) -> bool:
        first, *others = dict.fromkeys(self.stages)
        return not any(other.P.distance(first.P).any() or (other.R != first.R).any() for other in others)

    @cached_property
    def unrolled(self) -> Kernel:
        """Endless episodes as one kernel, in which state x at stage h is the state h·N + x.

        From the last layer, H, every action leads to a fresh start. So an episode takes H + 1 of its steps.
        """
        N, pairs, starts = self.N, self.N * self.K, np.flatnonzero(self.start)
        sizes = np.concatenate([*(P.sizes for P in self.P), np.full(pairs, len(starts))])
        succ = [P.succ + (h + 1) * N for h, P in enumerate(self.P)] + [np.tile(starts, pairs)]
        prob = [P.prob for P in self.P] + [np.tile(self.start[starts], pairs)]
        return Kernel(self.K, np.append(0, sizes.cumsum()), np.concatenate(succ), np.concatenate(prob))

    def by_pair(self, by_edge: Array) -> Array:
        """(H, N, K) sums of a quantity on the edges of ``unrolled``."""
        return self.unrolled.total(by_edge).reshape(-1, self.N, self.K)[:-1]

    def __repr__(self) -> str:
        return f"EpisodicMDP({self.name!r}, N={self.N}, K={self.K}, horizon={self.horizon})"


def with_horizon(mdp: MDP, horizon: int) -> EpisodicMDP:
    mapped, unit = onto_unit(mdp)
    return EpisodicMDP(mapped, horizon, unit)


def usual_episodes(horizon: int | None) -> Episodes:
    """With a horizon a terminal state absorbs, and otherwise the episode restarts."""
    return "restart" if horizon is None else "absorb"


def notes_of(mdp: MDP, is_episodic: bool) -> list[str]:
    return list((onto_unit(mdp)[0] if is_episodic else mdp).notes)


def _read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array
