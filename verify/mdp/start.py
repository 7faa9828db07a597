"""The law of the first state, from the ways in which a user may give it."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from verify.base.errors import InputError
from verify.base.numbers import Array, Number
from verify.mdp.labels import places, some
from verify.mdp.limits import ROW_TOLERANCE

Start: TypeAlias = Hashable | Mapping[Any, Number] | Sequence[Number] | Array


def start_law(states: Sequence[Any], start: Any) -> Array:
    """``start`` is a state, a ``{state: probability}``, or a probability for each state in turn."""
    if hasattr(start, "items"):
        named, chances = [state for state, _ in start.items()], [chance for _, chance in start.items()]
    elif _is_vector(states, start):
        named, chances = list(states), list(start)
        if len(chances) != len(states):
            raise InputError(
                f"the start {start!s:.60} is neither one of the {len(states):,} states "
                "nor a probability for each"
            )
    else:
        named, chances = [start], [1]
    law = np.zeros(len(states))
    for state, x, chance in zip(named, places(states, named), chances, strict=True):
        if x is None:
            raise InputError(f"the start {str(state)!r} is not one of the states: {some(states)}")
        try:
            law[x] += float(chance)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"the start's probabilities must be numbers, not {chance!r:.40}") from None
    if not (law.min() >= 0 and abs(law.sum() - 1) <= ROW_TOLERANCE):
        raise InputError(f"the start's probabilities must be at least 0 and sum to 1, not {law.sum():.10g}")
    return law / law.sum()


def _is_vector(states: Sequence[Any], start: Any) -> bool:
    """Where states are tuples, such as the cells of a grid, a tuple is never taken for probabilities."""
    if isinstance(start, tuple) and any(isinstance(state, tuple) for state in states):
        return False
    is_sequence = isinstance(start, list | tuple) or getattr(start, "ndim", 0) > 0
    return is_sequence and places(states, [start]) == [None]
