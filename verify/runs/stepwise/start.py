"""Check what a run with no trace is asked for, and fix it as a recipe."""

from typing import Any

from verify.agents.episodic import configure_episodes, horizon_for
from verify.agents.load import AgentKind
from verify.agents.setting import Parameters, check_names, configure
from verify.agents.stepwise import DoublingAgent
from verify.base.errors import AgentError, InputError
from verify.base.options import one_of, whole
from verify.base.text import listed
from verify.claims.comparison import Beyond
from verify.engines.base import STEP_LIMIT
from verify.mdp.core import MDP
from verify.mdp.episodic import with_horizon
from verify.runs.stepwise.player import Recipe
from verify.runs.stepwise.run import StepRun

MOST_STEPS = 10**11  # that are taken one by one


def recipe_for(
    mdp: MDP, kind: AgentKind, horizon: Any, steps: Any, engine: Any, seed: int, given: Parameters
) -> Recipe:
    check_names(given)
    seed = whole("seed", seed, 10**38, least=0) or 0
    if horizon is None and not kind.is_episodic:
        steps = whole("steps", steps, STEP_LIMIT)
        setting = configure(mdp, kind.sample_size, kind.paper, **given)
        return Recipe(mdp, kind, setting, steps or 0, engine_for(kind, steps, engine), seed)
    kind.require_episodic()
    refuse_discounted(given)
    episodic = with_horizon(mdp, horizon_for(mdp, horizon))
    s = configure_episodes(episodic, steps, given.get("delta"), kind.paper)
    return Recipe(episodic, kind, s, int(s.T), engine_for(kind, s.T, engine), seed)


def engine_for(kind: AgentKind, steps: int | None, engine: Any) -> str:
    if not steps:
        raise AgentError(kind.name, "learns at every step, so it needs a length, such as --steps 1e6")
    if issubclass(kind.cls, DoublingAgent):
        return one_of("engine", engine or "leap", ("step", "leap"))
    if one_of("engine", engine or "step", ("step", "leap")) == "leap":
        raise AgentError(kind.name, "learns at every step, so it cannot run on the leap engine")
    return "step"


def refuse_discounted(given: Any) -> None:
    if unused := [
        name for name, value in given.items() if name != "delta" and value is not None and value is not False
    ]:
        raise InputError(f"an episodic run has no {listed(unused, 'or')}")


def begin(recipe: Recipe) -> StepRun:
    """A run that has not been played yet."""
    if recipe.engine == "step" and recipe.steps > MOST_STEPS:
        raise Beyond(f"at most {MOST_STEPS:.0e} steps are taken one by one")
    return StepRun(recipe)


def play(recipe: Recipe) -> StepRun:
    try:
        (run := begin(recipe)).played()
    except Beyond as why:
        raise InputError(str(why)) from None
    return run
