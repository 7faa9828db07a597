"""A run that keeps no trace. Its seed fixes it, so it is played again for whatever else is asked of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, TypeVar, cast

from verify.base.errors import InputError
from verify.base.files import as_json
from verify.base.tables import html_table
from verify.base.work import free_of_charge
from verify.claims.comparison import Beyond
from verify.engines.base import OutOfReach
from verify.runs.problem import Optimal
from verify.runs.runner import Recipe, Summary
from verify.runs.stepwise.instrument import NoInstrument, StepInstrument
from verify.runs.stepwise.player import Player
from verify.runs.traced.summary import shown

Sums = TypeVar("Sums", bound=StepInstrument)


class StepRun:
    """It has the attributes of its last snapshot, which are the agent's and what has been measured.

    It is first played when one of them is read, so that a claim which only measures plays it once.
    """

    def __init__(self, recipe: Recipe, player: type[Player]) -> None:
        self.recipe, self.mdp, self.setting = recipe, recipe.problem.mdp, recipe.problem.setting
        self._player = player
        self.agent, self.engine, self.seed = recipe.kind.name, recipe.engine, recipe.seed
        self.latest: Player | None = None  # the pass that was last begun
        self.finished: Player | None = None  # one that has reached the end
        self._last: SimpleNamespace | None = None
        self._tested: set[type] = set()
        self._measured: dict[type, StepInstrument] = {}

    @property
    def optimal(self) -> Optimal:
        return self.recipe.problem.optimal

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
        if instrument not in self._measured:
            self._measured[instrument] = self._play(instrument).instrument()
        return cast(Sums, self._measured[instrument])

    def played(self) -> Player:
        return self.finished or self._play(NoInstrument)

    def summary(self) -> Summary:
        entry = {"seed": self.seed, "engine": self.engine, "steps": self.steps}
        entry |= self.recipe.problem.score(self._at_the_end())
        return as_json(entry | {"departure": min(1.0, self.played().departure)})

    def _at_the_end(self) -> SimpleNamespace:
        self._last = self._last or self.played().snapshot()
        return self._last

    def _play(self, instrument: type[StepInstrument]) -> Player:
        with self._playing(instrument) as player:
            player.finish()
        self.finished = player
        return player

    @contextmanager
    def _playing(self, instrument: type[StepInstrument]) -> Iterator[Player]:
        try:
            self.latest = player = self._player(self.recipe, instrument)
            if not (self.recipe.left_out or self.recipe.is_tested or instrument in self._tested):
                self._tested.add(instrument)
                free_of_charge(player.test_itself)
            yield player
        except OutOfReach as why:
            raise Beyond(f"the run did not finish: {why}") from None
        except (ArithmeticError, LookupError, ValueError) as error:
            if not isinstance(error, InputError):
                self._player.retrace(self.recipe, instrument)
            raise

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_" or "recipe" not in vars(self):  # The recipe is missing while a run is unpickled.
            raise AttributeError(name)
        if not hasattr(self._at_the_end(), name):
            raise AttributeError(f"this run has no {name!r}, and neither has its agent")
        return getattr(self._last, name)

    def __repr__(self) -> str:
        return f"Run({self.agent} on {self.mdp.name}, {self.recipe.problem.steps:,} steps)"

    def _repr_html_(self) -> str:
        return html_table(repr(self), in_words(self.summary()).items())


def in_words(entry: dict[str, Any]) -> dict[str, str]:
    """A run's summary, as rows of a label and a text."""
    labels = {"total_reward": "total reward", "departure": "departure from exact law"}
    return {labels.get(key, key): shown(value) for key, value in entry.items() if key != "seed"}
