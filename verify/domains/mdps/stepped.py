"""The part of a try that has a run with no trace."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import rel_entr

from verify.agents.load import AgentKind
from verify.domains.mdps.attempt import EXACT_EDGES, MDPAttempt
from verify.runs.stepwise.player import Player, Recipe
from verify.runs.stepwise.run import StepRun
from verify.runs.stepwise.start import begin, engine_for

EXACT_STEPS = 200_000  # the most that are taken one by one in checked numbers


class SteppedAttempt(MDPAttempt):
    mdp: Any
    replayed: dict[str, Any] | None = None  # in a replay, the witness's evidence
    _run: StepRun | None = None

    @property
    @abstractmethod
    def steps(self) -> int | None:
        """The length of its run."""

    def run_with(self, options: dict[str, Any]) -> StepRun:
        """The options that the user has given the agent stay as they are."""
        kind = self.named_agent()
        options = options | kind.options
        if self._run is None:
            self._run = begin(self._recipe(kind, options))
            player = (
                self._run.played() if self.arithmetic.is_sure else None
            )  # A witness needs the whole path.
            if player and self.replayed and player.chance.used != len(self.replayed["script"]):
                raise ValueError("the script goes on after the run has ended")
        elif self._run.recipe.options != options:
            raise RuntimeError("a case has one run: call case.run_with once, and not after case.run")
        return self._run

    def start_again(self) -> None:
        super().start_again()
        self._run = None

    def _recipe(self, kind: AgentKind, options: dict[str, Any]) -> Recipe:
        scenario = self.scenario
        return Recipe(
            self.mdp, kind, self.setting, int(self.steps or 0), engine_for(kind, self.steps, scenario.engine),
            scenario.seed, options, {(x, a): dict(row) for x, a, row in scenario.first_batches},
            self.replayed and self.replayed["script"], is_compared=not scenario.bare,
        )  # fmt: skip

    @property
    def ran(self) -> bool:
        return self._run is not None

    @property
    def engine(self) -> str | None:
        return self._run.engine if self._run else None

    @property
    def _player(self) -> Player | None:
        """The latest pass through the run."""
        return self._run.latest if self._run else None

    @property
    def departure(self) -> float:
        return 1.0 if self.scenario.steered else self._player.departure if self._player else 0.0

    @property
    def ceiling(self) -> float:
        return float(self.steps or np.inf) if self.ran else np.inf

    def surprise(self) -> float:
        if not (player := self._player):
            return 0.0
        P, counts = player.P, np.zeros(len(player.P.succ))
        counts[: len(player.counts)] = player.counts
        is_steered = P.total(player.steered_kernel().prob != P.prob).ravel()[P.pair] > 0
        return float(rel_entr(counts, P.total(counts).ravel()[P.pair] * P.prob)[is_steered].sum())

    def path(self) -> dict[str, Any]:
        return {"kind": "path", "script": self._run.played().script()} if self._run else super().path()

    @property
    def run_is_certain(self) -> bool:
        return not self._run or bool(self.replayed and self._run.played().chance.certain)

    def log_probability(self) -> float | None:
        of_samples = super().log_probability()
        if not (self._run and self.replayed) or self.run_is_certain:
            return of_samples
        return self._run.played().chance.log_probability + (of_samples or 0)

    @property
    def affordable(self) -> bool:
        is_long = self.engine == "step" and (self.steps or 0) > EXACT_STEPS
        return self.scenario.size <= EXACT_EDGES and not is_long

    def following(self, path: dict[str, Any]) -> "SteppedAttempt":
        """This attempt, whose run must follow a witness's script."""
        self.replayed = path if path["script"] is not None else path | {"script": []}
        self.scenario = replace(self.scenario, picks_samples=True)
        return self
