"""What a comparison keeps of one run."""

import math

from msgspec import Struct

from verify.agents.load import AgentKind
from verify.agents.setting import Setting
from verify.engines.base import OutOfReach
from verify.engines.kinds import engine_kind
from verify.mdp.core import MDP
from verify.runs.driver import Driver, first_state
from verify.runs.start import launch
from verify.runs.stepwise.player import Recipe
from verify.runs.stepwise.start import play


class Measured(Struct):
    """None is what was not measured."""

    mistakes: tuple[float, float] | None = None  # a bracket
    reward: float | None = None  # the total
    stopped: str | None = None  # why the run ended early


def measure(
    mdp: MDP, kind: AgentKind, s: Setting, steps: int | None, engine: str, seed: int, mistakes: bool
) -> Measured:
    if not s.vmax:  # every step pays the same
        return Measured((0, 0) if mistakes else None, steps and -mdp.shift * steps)
    with kind.answerable():
        if steps and kind.is_plain:
            played = play(Recipe(mdp, kind, s, steps, engine, seed))
            return Measured((played.mistakes.low, steps) if mistakes else None, played.total_reward)
        if steps and not mistakes:
            return _reward_alone(mdp, kind, s, steps, engine, seed)
        run = launch(mdp, kind, s, steps, engine, seed)
    low, high = run.total(lambda span: span.mistakes, as_asked=True)
    not_taken = steps - run.steps if steps else 0
    reward = run.total_reward if run.steps == steps else None
    return Measured((float(low), float(high + not_taken)), reward, run.trace.stopped)


def _reward_alone(mdp: MDP, kind: AgentKind, s: Setting, steps: int, engine: str, seed: int) -> Measured:
    """A run with no instruments and no trace."""
    x, rng = first_state(mdp, seed)
    records = Driver(mdp, kind(s), engine_kind(engine)(mdp.P, s.m, rng), x, steps, 0)
    paid = mdp.paid
    try:
        return Measured(
            reward=math.fsum(r.stretch.counts.astype(float) @ paid[r.stretch.edges] for r in records)
        )
    except OutOfReach as reason:
        return Measured(stopped=str(reason))
