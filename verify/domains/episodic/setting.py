"""The parameters of an episodic run, checked and completed."""

from dataclasses import dataclass, field
from fractions import Fraction

from verify.base.errors import InputError
from verify.base.numbers import Number
from verify.base.options import between, whole
from verify.claims.paper import HasConstants, Paper
from verify.engines.base import STEP_LIMIT
from verify.mdp.core import MDP
from verify.mdp.episodic import LONGEST_HORIZON, EpisodicMDP

USUAL_EPISODES = 1000


@dataclass(frozen=True)
class EpisodicSetting(HasConstants):
    """All that an episodic agent is told."""

    N: int
    K: int
    horizon: int
    n_episodes: int
    T: int
    delta: Number
    stationary: bool  # all stages have the same rows and rewards
    paper: Paper = field(compare=False, repr=False)


def horizon_for(mdp: MDP, given: int | None) -> int:
    """An MDP in stages needs none to be given."""
    if given is None and not mdp.earlier:
        raise InputError(f"{mdp.name} needs a horizon to be episodic, such as --horizon 10")
    return whole("horizon", given, LONGEST_HORIZON) or len(mdp.stages)


def configure_episodes(
    mdp: EpisodicMDP, steps: int | None, delta: Number | None, paper: Paper
) -> EpisodicSetting:
    H = mdp.horizon
    T = whole("steps", steps, STEP_LIMIT) or USUAL_EPISODES * H
    if T % H:
        raise InputError(f"the horizon, {H:,}, must divide the steps, {T:,}: take {T + -T % H:,}")
    delta = mdp.source.arithmetic.parameter(between("delta", delta, Fraction(1, 10), below=1))
    return EpisodicSetting(mdp.N, mdp.K, H, T // H, T, delta, mdp.is_stationary, paper)
