"""The base class of every agent, ours and the user's."""

from abc import ABC, abstractmethod

import numpy as np

from verify.agents.model import Model
from verify.agents.samples import Batch, Event
from verify.agents.setting import Setting
from verify.base.compiled import lean, suited
from verify.base.numbers import Array, Number, is_exact, row_max
from verify.planning import solve


class Agent(ABC):
    """An agent follows one policy until a pair that it wants has been visited often enough, and then learns.

    Define ``sample_size``, ``wants`` and ``learn``. The same code runs on floats and, to confirm a
    refutation, on checked numbers.
    """

    every_step = False  # set this if it wants control after each step: it then needs a number of steps
    caveat = ""  # what a reader should know about its ``mistake_bound``

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.Q: Array = np.full((setting.N, setting.K), setting.vmax)
        self.known: Array = np.zeros((setting.N, setting.K), dtype=bool)
        self.model: Model | None = None  # until the first ``adopt``: self-loops worth Vmax

    @staticmethod
    @abstractmethod
    def sample_size(s: Setting) -> Number:
        """The batch size m that the agent's theory asks for, before rounding up."""

    @classmethod
    def takes_stage(cls) -> bool:
        return False

    @classmethod
    def takes_state(cls) -> bool:
        return True

    @staticmethod
    def mistake_bound(s: Setting) -> Number | None:
        """The mistakes that its theory allows, for ``compare`` to show. A subclass does not inherit it."""
        return None

    @abstractmethod
    def wants(self) -> Array:
        """An (N, K) mask of the pairs at whose next full batch the agent wants control."""

    @abstractmethod
    def learn(self, event: Event) -> bool | None:
        """Take control. Return True for an accepted update, False for a rejected one, None for neither."""

    def wait(self, filled: Array) -> Array:
        """(N, K) after how many more visits the agent wants control, 0 being never.

        ``filled`` is each pair's visits modulo m. Override this to count visits in your own way.
        """
        return np.where(self.wants(), self.setting.m - filled, 0)

    def policy(self) -> Array:
        """(N, K) weights of the actions. By default greedy in Q."""
        return self.greedy(self.Q)

    def greedy(self, Q: Array) -> Array:
        """An (N, K) mask of each state's best actions, with ties broken as the setting says."""
        s, best = self.setting, np.zeros(Q.shape, dtype=bool)
        Q, tolerance = (
            (Q, s.tolerance) if is_exact(Q) else (np.array(Q, float, order="C"), float(s.tolerance))
        )
        suited(_mark_best, Q)(Q, tolerance, s.ties == "last", s.ties == "random", best)
        return best

    @property
    def V(self) -> Array:
        return row_max(self.Q)

    def backup(self, batch: Batch) -> Number:
        """R + γ·P̂·V, for the batch's reward and successors."""
        return batch.reward + self.setting.gamma * (batch @ self.V)

    def adopt(self, x: int, a: int, batch: Batch) -> None:
        """Make the batch the model's row for (x, a), and Q the new model's optimal values."""
        self.model = (self.model or optimistic_model(self.setting)).with_row(x, a, batch)
        if abs(self.backup(batch) - self.Q[x, a]) > self.setting.tolerance:  # a tie leaves Q as it is
            self.Q = solve(self.model.P, self.model.R, self.setting.gamma, self.V).Q


def optimistic_model(s: Setting) -> Model:
    return Model.self_loops(s.N, s.K, (1 - s.gamma) * s.vmax)


@lean
def _mark_best(Q: Array, tolerance: Number, from_the_last: bool, marks_all: bool, best: Array) -> None:
    N, K = Q.shape
    for x in range(N):
        top = Q[x, 0]
        for a in range(1, K):
            top = max(top, Q[x, a])
        for turn in range(K):
            a = K - 1 - turn if from_the_last else turn
            best[x, a] = top - tolerance <= Q[x, a]
            if best[x, a] and not marks_all:
                break
