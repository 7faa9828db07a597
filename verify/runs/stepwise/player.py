"""One pass through a run. A run keeps nothing of its past, and is played again to look there."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from verify.agents.load import AgentKind
from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.numbers import Array, Number
from verify.engines.tilted import Rows


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that fixes a run."""

    mdp: Any  # an ``EpisodicMDP``, or an ``MDP`` for a discounted run
    kind: AgentKind
    setting: Any
    steps: int
    engine: str
    seed: int
    options: dict[str, Any] = field(default_factory=dict)  # of the agent, beside those of its kind
    steered: Rows = field(default_factory=dict)  # these pairs' steps are drawn from other rows
    script: Any = None  # what ``Player.script`` gave, for chance to follow
    is_compared: bool = True  # its first compiled steps are held against plain Python


class Player(ABC):
    """``P`` is the kernel that is walked, and ``chance`` the dice or the engine that walks it."""

    P: Kernel
    chance: Any

    def __init__(self, recipe: Recipe) -> None:
        kind = replace(recipe.kind, options=recipe.options | recipe.kind.options)
        self.recipe, self.arithmetic = recipe, recipe.setting.arithmetic
        with self.following():
            self.agent = kind(recipe.setting)
        self.rng = np.random.default_rng(recipe.seed)

    def following(self, *more: Any) -> AbstractContextManager[Any]:
        """Call the agent inside this block, so that it computes in the run's arithmetic."""
        return self.arithmetic.following(self.recipe.kind.cls, self.recipe.setting.paper, *more)

    @abstractmethod
    def finish(self) -> None:
        """Play to the end of the run."""

    @abstractmethod
    def pauses(self, when: Any) -> Iterator[None]:
        """Play on, and pause after these numbers of episodes, or by default whenever the agent may change."""

    @abstractmethod
    def snapshot(self) -> SimpleNamespace:
        """Copies of the agent's attributes, and what has been measured so far."""

    @abstractmethod
    def script(self) -> Any:
        """What chance has done in an exact run, as JSON."""

    @property
    @abstractmethod
    def counts(self) -> Array:
        """How often each edge of ``P`` has been taken."""

    @property
    @abstractmethod
    def departure(self) -> float:
        """A bound on the total variation between the run's law and the exact one."""

    @property
    def first_restart(self) -> int:
        """From this state on, those of ``P`` only lead to the start."""
        return self.recipe.mdp.N * getattr(self.recipe.mdp, "horizon", 1)

    def steered_kernel(self) -> Kernel:
        """``P`` with the steered rows, at each stage at which they are possible."""
        P, N, prob = self.P, self.recipe.mdp.N, self.P.prob.astype(float)
        for (x, a), row in self.recipe.steered.items():
            law = np.array([row.get(y, 0) for y in range(N)], dtype=float)
            if not (0 <= x < N and 0 <= a < P.K and law.min() >= 0 and 0 < law.sum() < np.inf):
                raise InputError(f"({x}, {a}) cannot be steered: name a pair, and weights from 0 up")
            is_own = (P.pair % (N * P.K) == x * P.K + a) & (P.pair < self.first_restart * P.K)
            weights = law[P.succ % N] / law.sum() * is_own
            is_possible = P.total((weights > 0).astype(int)).ravel()[P.pair] == np.count_nonzero(law)
            prob = np.where(is_possible, weights, prob)
        return replace(P, prob=prob)


def copied(attributes: Mapping[str, Any]) -> dict[str, Any]:
    copies = {name: _copy(x) for name, x in attributes.items() if name != "setting"}
    for name, x in copies.items():
        if isinstance(x, float | np.ndarray) and np.any(x != x):
            raise FloatingPointError(f"{name} holds a NaN")
    return copies


def _copy(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) else deepcopy(value)


def of_episodes(mdp: Any, counts: Array, regret: Number, policy: Array, value: Array) -> dict[str, Any]:
    """What every episodic run measures. ``counts`` is by edge, and ``policy`` is (H, N) actions."""
    visits = mdp.by_pair(counts)
    episodes = int(visits[0].sum())
    return {
        "episodes": episodes,
        "steps": episodes * mdp.horizon,
        "regret": regret * mdp.unit,
        "visits": visits,
        "policy": np.eye(mdp.K, dtype=int)[policy],
        "value": value.copy(),
    }
