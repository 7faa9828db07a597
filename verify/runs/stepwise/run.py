"""A run that keeps no trace. Its seed fixes it, so it is played again for whatever else is asked of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from types import SimpleNamespace
from typing import Any, TypeVar, cast

from verify.agents.stepwise import DoublingAgent
from verify.base.errors import InputError
from verify.base.files import plain
from verify.base.tables import html_table
from verify.base.work import free_of_charge
from verify.claims.comparison import Beyond
from verify.engines.base import OutOfReach
from verify.mdp.episodic import EpisodicMDP
from verify.planning import solve
from verify.runs.stepwise.first_steps import compare_first_steps
from verify.runs.stepwise.instrument import NoInstrument, StepInstrument
from verify.runs.stepwise.leaps import LeapPlayer
from verify.runs.stepwise.player import Player, Recipe
from verify.runs.stepwise.steps import StepPlayer
from verify.runs.summary import shown

Sums = TypeVar("Sums", bound=StepInstrument)

RETRACED = 10**4  # steps that are played again as plain Python, to find the line at which an error arose


class StepRun:
    """It has the attributes of its last snapshot, which are the agent's and what has been measured.

    It is first played when one of them is read, so that a claim which only measures plays it once.
    """

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.mdp, self.setting = recipe, recipe.mdp, recipe.setting
        self.agent, self.engine, self.seed = recipe.kind.name, recipe.engine, recipe.seed
        self.latest: Player | None = None  # the pass that was last begun
        self.finished: Player | None = None  # one that has reached the end
        self._last: SimpleNamespace | None = None
        self._compared: set[type] = set()
        self._measured: dict[type, StepInstrument] = {}

    @cached_property
    def optimal(self) -> Any:
        """V* and Q*, as ``.V`` and ``.Q``."""
        mdp = self.mdp
        return mdp.optimal if isinstance(mdp, EpisodicMDP) else solve(mdp.P, mdp.R, self.setting.gamma)

    def history(self, when: Iterable[int] | None = None) -> Iterator[Any]:
        """Snapshots after these numbers of episodes, or of steps if the run is discounted.

        By default they are at the start, and wherever the agent may have changed.
        """
        with self._playing(NoInstrument) as player:
            for _ in player.pauses(when):
                yield player.snapshot()
        self.finished = player if when is None else self.finished

    def at(self, when: int) -> Any:
        return next(self.history([when]))

    def measure(self, instrument: type[Sums]) -> Sums:
        """The instrument, once it has been carried through the whole run."""
        if not (isinstance(instrument, type) and issubclass(instrument, StepInstrument)):
            raise InputError(f"measure takes a subclass of verify.StepInstrument, not {instrument!r:.60}")
        if issubclass(self.recipe.kind.cls, DoublingAgent):
            raise InputError("a DoublingAgent's run has no single steps to measure: use run.history()")
        if instrument not in self._measured:
            self._measured[instrument] = cast(StepPlayer, self._play(instrument)).instrument()
        return cast(Sums, self._measured[instrument])

    def played(self) -> Player:
        return self.finished or self._play(NoInstrument)

    def summary(self) -> dict[str, Any]:
        """The run's entry in ``mormax run --json``."""
        entry = {"seed": self.seed, "engine": self.engine, "steps": self.steps}
        if isinstance(self.mdp, EpisodicMDP):
            entry |= {"episodes": self.episodes, "regret": float(self.regret)}
        else:
            entry |= {"mistakes": self.mistakes._replace(high=self.steps), "total_reward": self.total_reward}
        return plain(entry | {"departure": min(1.0, self.played().departure)})

    def _play(self, instrument: type[StepInstrument]) -> Player:
        with self._playing(instrument) as player:
            player.finish()
        self.finished = player
        return player

    @contextmanager
    def _playing(self, instrument: type[StepInstrument]) -> Iterator[Player]:
        if issubclass(self.recipe.kind.cls, DoublingAgent):
            try:
                self.latest = LeapPlayer(self.recipe)
                yield self.latest
            except OutOfReach as why:
                raise Beyond(f"the run did not finish: {why}") from None
            return
        try:
            self.latest = StepPlayer(self.recipe, instrument)
            if self.recipe.is_compared and self.latest.is_compiled and instrument not in self._compared:
                self._compared.add(instrument)
                free_of_charge(compare_first_steps, self.recipe, instrument)
            yield self.latest
        except (ArithmeticError, LookupError, ValueError) as error:
            if not (self.setting.exact or isinstance(error, InputError)):
                beginning = replace(self.recipe, steps=min(self.recipe.steps, RETRACED))
                StepPlayer(beginning, instrument, compile=False).finish()
            raise

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_" or "recipe" not in vars(self):  # The recipe is missing while a run is unpickled.
            raise AttributeError(name)
        self._last = self._last or self.played().snapshot()
        if not hasattr(self._last, name):
            raise AttributeError(f"this run has no {name!r}, and neither has its agent")
        return getattr(self._last, name)

    def __repr__(self) -> str:
        return f"Run({self.agent} on {self.mdp.name}, {self.recipe.steps:,} steps)"

    def _repr_html_(self) -> str:
        return html_table(repr(self), in_words(self.summary()).items())


def in_words(entry: dict[str, Any]) -> dict[str, str]:
    """A run's summary, as rows of a label and a text."""
    labels = {"total_reward": "total reward", "departure": "departure from exact law"}
    return {labels.get(key, key): shown(value) for key, value in entry.items() if key != "seed"}
