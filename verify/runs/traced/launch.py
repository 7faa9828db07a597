"""Make the run of an ``Agent``."""

import numpy as np

from verify.agents.agent import optimistic_model
from verify.agents.load import AgentKind
from verify.agents.setting import Setting
from verify.base.errors import AgentError
from verify.base.options import whole
from verify.engines.base import STEP_LIMIT
from verify.engines.kinds import EngineKind, engine_kind
from verify.mdp.core import MDP
from verify.runs.runner import TRACE_SIZE
from verify.runs.traced.driver import Driver, first_state, margin_for
from verify.runs.traced.run import Run
from verify.runs.traced.trace import Belief, Trace

FEW_STEPS = 10**7  # a run of at most this length is drawn step by step


def launch(
    mdp: MDP,
    kind: AgentKind,
    setting: Setting,
    steps: int | None,
    engine: str | EngineKind | None,
    seed: int,
    *,
    start: int | None = None,
    margin: int | None = None,
    watches: bool = True,
    size: int = TRACE_SIZE,
) -> Run:
    """By default the first state is drawn, and the margin is what the instruments need."""
    steps = whole("steps", steps, STEP_LIMIT)
    engine = choose_engine(kind, steps, engine)
    drawn, rng = first_state(mdp, seed)
    start = drawn if start is None else start
    if setting.vmax:
        walker = engine_kind(engine)(mdp.P.floats(), setting.m, rng)
        with setting.arithmetic.following(kind.cls, setting.paper):
            agent = kind(setting)
            if setting.reading and (view := setting.paper.readings[setting.reading].view):
                agent = view(agent)
            margin = margin_for(setting) if margin is None else margin
            trace = Driver(mdp, agent, walker, start, steps, margin, watches).trace(size)
    else:
        trace = _nothing_to_learn(setting, start)
    return Run(
        mdp, setting, trace, kind.name, engine if isinstance(engine, str) else "custom", seed, bool(steps)
    )


def choose_engine(kind: AgentKind, steps: int | None, engine: str | EngineKind | None) -> str | EngineKind:
    if kind.cls.every_step and engine == "leap":
        raise AgentError(kind.name, "replans after every step, so it runs on the step engine only")
    if kind.cls.every_step and not steps:
        raise AgentError(kind.name, "replans after every step, so it needs a length, such as --steps 5000")
    return engine or ("step" if kind.cls.every_step or (steps and steps <= FEW_STEPS) else "leap")


def _nothing_to_learn(s: Setting, start: int) -> Trace:
    """With Vmax = 0 every policy is optimal, and the run is settled at once."""
    Q = np.full((s.N, s.K), s.vmax)
    belief = Belief(0, Q, (Q + 1) / s.K, Q > 0, optimistic_model(s))
    return Trace(start, belief, (), 1, np.zeros(0, dtype=int), (), None, 0.0)
