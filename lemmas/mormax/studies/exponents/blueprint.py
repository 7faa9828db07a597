"""Small MDPs whose probabilities and rewards scale with η = ε/Vmax, and random changes to them."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify import MDP, Array, from_edges

GAMMAS = (0.5, 0.9)
POWERS = (0, 0, 0.5, 1, 1, 2)
REWARDS = (0, 0, 0.5, 1, 1)
WIDEST = 16  # coefficients lie between this and its inverse, so that none can pass for a power of η


@dataclass
class Blueprint:
    """An edge weighs ``weight``·η^``power`` in its row. A pair pays ``base`` + ``tilt``·η, cut to [0, 1]."""

    gamma: float
    weight: Array  # (N, K, N) 0 for no edge; a row with no edge stays put
    power: Array  # (N, K, N)
    base: Array  # (N, K)
    tilt: Array  # (N, K)

    @classmethod
    def blank(cls, N: int, K: int, gamma: float) -> Blueprint:
        return cls(gamma, np.zeros((N, K, N)), np.zeros((N, K, N)), np.zeros((N, K)), np.zeros((N, K)))

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Blueprint:
        return cls(fields["gamma"], *(np.array(fields[name]) for name in ("weight", "power", "base", "tilt")))

    def as_json(self) -> dict[str, Any]:
        return {name: np.asarray(value).tolist() for name, value in vars(self).items()}

    def at(self, accuracy: float) -> MDP:
        N = len(self.base)
        P = self.weight * accuracy**self.power
        P += np.eye(N)[:, None] * ~P.any(axis=2, keepdims=True)
        P /= P.sum(axis=2, keepdims=True)
        x, a, y = np.nonzero(P)
        R = np.clip(self.base + self.tilt * accuracy, 0, 1)
        return from_edges(zip(x, a, y, P[x, a, y], R[x, a], strict=True), name="blueprint")

    def mutated(self, rng: np.random.Generator) -> Blueprint:
        """A copy with a few changes, each to a state's every action or to one."""
        child, (N, K) = deepcopy(self), self.base.shape
        for _ in range(rng.geometric(0.4)):
            x, y = rng.integers(N, size=2)
            a = slice(None) if rng.random() < 0.3 else rng.integers(K)
            match rng.choice(["edge", "cut", "sure", "nudge", "reward"]):
                case "edge":
                    child.weight[x, a, y], child.power[x, a, y] = _coefficient(rng), rng.choice(POWERS)
                case "cut":
                    child.weight[x, a, y] = 0
                case "sure":
                    child.weight[x, a], child.power[x, a, y] = np.eye(N)[y], 0
                case "nudge":
                    nudged = np.clip(child.weight[x, a] * rng.lognormal(0, 0.4, N), 1 / WIDEST, WIDEST)
                    child.weight[x, a] = nudged * (child.weight[x, a] > 0)
                case "reward":
                    child.base[x, a] = rng.choice(REWARDS)
                    child.tilt[x, a] = rng.integers(-1, 2) * _coefficient(rng)
        return child


def random_blueprint(rng: np.random.Generator) -> Blueprint:
    """From 2 to 5 states, 2 or 3 actions, and about two edges a row."""
    N, K = rng.integers(2, 6), rng.integers(2, 4)
    weight, power = rng.random((N, K, N)) < 2 / N, rng.choice(POWERS, (N, K, N))
    return Blueprint(
        float(rng.choice(GAMMAS)), weight * 1.0, power, rng.choice(REWARDS, (N, K)), np.zeros((N, K))
    )


def staircase(N: int = 6) -> Blueprint:
    """Built to force re-updates behind a rare gate.

    State 0 pays nothing, and rarely enters a lock whose first action resets it. Each stair pays a little
    less than the one before, so each discovery lowers every earlier pair's Q by a little more than ε₂.
    """
    stairs, plan = np.arange(1, N), Blueprint.blank(N, 2, 0.9)
    plan.weight[:, 0, 0] = plan.weight[0, 1, 0] = plan.weight[stairs, 1, np.minimum(stairs + 1, N - 1)] = 1
    plan.weight[0, :, 1], plan.power[0, :, 1] = 1 / 8, 1
    plan.base[stairs], plan.tilt[stairs] = 1, -stairs[:, None] / 8
    return plan


def _coefficient(rng: np.random.Generator) -> float:
    return WIDEST ** rng.uniform(-1, 1)
