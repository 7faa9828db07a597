"""What a paper sums up beside an agent that learns at every step."""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from verify.agents.attributes import put_in_arithmetic
from verify.base.numbers import Array, Number


class Step(NamedTuple):
    h: int  # the stage, or 0 in a discounted run
    x: int
    a: int
    r: Number
    y: int
    value: Array  # (H + 1, N) of this episode's policy. In a discounted run it is empty


class StepInstrument(ABC):
    """Like a ``StepAgent``, it is plain functions over arrays, and all but ``start`` are compiled."""

    def __init__(self, setting: Any, mdp: Any) -> None:
        self.setting = setting
        self.start(setting, mdp)
        put_in_arithmetic(self, setting.arithmetic)

    @abstractmethod
    def start(self, s: Any, mdp: Any) -> None:
        """Make its numbers and arrays."""

    def before(self, agent: Any, step: Step) -> None:
        """The step has been taken, and the agent has not yet learned from it."""
        return

    def after(self, agent: Any, step: Step) -> None:
        """The agent has learned from the step."""
        return

    def new_check(self) -> Array:
        """A place for the two sides of an inequality, which ``at_most(*check)`` takes."""
        return np.array([0, math.inf])

    def note(self, check: Array, measured: Number, claimed: Number) -> None:
        """Keep these two sides, if measured ≤ claimed is nearer to failing than it has been so far."""
        if measured != measured or claimed != claimed:
            raise FloatingPointError("a NaN was compared")
        if check[1] == math.inf or _nearness(measured, claimed) > _nearness(check[0], check[1]):
            check[0], check[1] = measured, claimed


class NoInstrument(StepInstrument):
    def start(self, s: Any, mdp: Any) -> None:
        pass


def _nearness(measured: Number, claimed: Number) -> Number:
    """It rises with measured ÷ claimed. An excess of rounding over a bound of 0 does not hide a real one."""
    if abs(measured) == math.inf or abs(claimed) == math.inf:
        return 1 if measured > claimed else -1
    return (measured - claimed) / (1 + 1_000_000 * (abs(measured) + abs(claimed)))
