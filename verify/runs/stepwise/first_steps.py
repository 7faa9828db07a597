"""Hold a compiled run's first steps against the same code as plain Python."""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from verify.base.errors import AgentError
from verify.runs.stepwise.instrument import StepInstrument
from verify.runs.stepwise.player import Recipe
from verify.runs.stepwise.steps import StepPlayer

MOST_STEPS = 24
MOST_CALLS = 2000  # of ``act``, which in each episode is asked about every stage and state


def compare_first_steps(recipe: Recipe, instrument: type[StepInstrument]) -> None:
    """Raise an ``AgentError`` if they differ. Rounding may break a tie otherwise, which ends the test."""
    length = getattr(recipe.mdp, "horizon", 1)
    rounds = min(recipe.steps // length, max(2, MOST_STEPS // length), MOST_CALLS // (length * recipe.mdp.N))
    beginning = replace(recipe, steps=rounds * length)
    compiled, plain = (StepPlayer(beginning, instrument, compile) for compile in (True, False))
    for done, _ in enumerate(zip(plain.pauses(None), compiled.pauses(None), strict=True)):
        if (compiled.counts != plain.counts).any():
            return
        _require_pure_act(plain)
        theirs = compiled.state()
        for name, x in plain.state().items():
            ours, size = np.asarray(x, float), np.max(np.abs(x), where=np.isfinite(x), initial=1)
            if np.shape(theirs[name]) != ours.shape or not np.allclose(
                theirs[name], ours, 1e-6, 1e-9 * size, True
            ):
                raise AgentError(
                    recipe.kind.name,
                    f"computes another {name} when it is compiled, within {done * length} steps. Numba "
                    "differs from Python in some line before that. NUMBA_DISABLE_JIT=1 runs it uncompiled",
                )


def _require_pure_act(plain: StepPlayer) -> None:
    """This catches what a look at its source does not, such as a change that a helper makes."""
    kind, before = plain.recipe.kind, deepcopy(plain.state())
    with plain.uncompiled():
        plain.agent.act(*[0] * (1 + kind.is_episodic))
    for name, x in plain.state().items():
        if not np.array_equal(x, before.get(name), equal_nan=True):  # type: ignore[arg-type]
            raise AgentError(kind.name, f"changes {name} in act, which must change nothing")
