"""Play a ``StepAgent``: compiled if it can be and the run is in floats, and otherwise as it was written."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from copy import copy
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from verify.agents.attributes import is_numeric
from verify.arithmetic.swapping import swapped
from verify.base.errors import InputError
from verify.base.numbers import Array, Bracket
from verify.base.work import SECOND, STEP, charges_itself, free_of_charge, spend
from verify.mdp.episodic import EpisodicMDP
from verify.planning import solve
from verify.runs.stepwise.dice import Dice, RecordingDice, ScriptedDice
from verify.runs.stepwise.guards import guard_in_place
from verify.runs.stepwise.instrument import NoInstrument, StepInstrument
from verify.runs.stepwise.machines import machine_for
from verify.runs.stepwise.player import Player, Recipe, copied, of_episodes
from verify.runs.stepwise.worlds import Episodes, OneLife, with_start

WORLD, AGENT, INSTRUMENT = 0, 2, 3  # their places among the objects
CHUNK = SECOND / 200  # the work between two returns to Python, where Ctrl-C is heard
SLOWER, SLOWEST = 100, 600  # than compiled code, are our own loops as plain Python and in checked numbers


class StepPlayer(Player):
    """It goes in *rounds*, which are episodes or, in a discounted run, steps."""

    @charges_itself
    def __init__(
        self, recipe: Recipe, instrument: type[StepInstrument] = NoInstrument, compile: bool = True
    ) -> None:
        super().__init__(recipe)
        mdp, s = recipe.mdp, recipe.setting
        self._is_episodic = isinstance(mdp, EpisodicMDP)
        self.P = mdp.unrolled if self._is_episodic else with_start(mdp)
        world = Episodes(mdp) if self._is_episodic else OneLife(mdp, self.P, s.learn_rewards)
        if recipe.script is None:
            self.chance = (RecordingDice if self.arithmetic.is_sure else Dice)(self.steered_kernel())
        else:
            self.chance = ScriptedDice(self.P, mdp.N, recipe.script)
        with self.following(instrument):
            self._objects: list[Any] = [world, self.chance, self.agent, instrument(s, mdp)]
            can_compile = compile and not self.arithmetic.is_sure
            self._machine = free_of_charge(machine_for, recipe.kind, self._objects) if can_compile else None
        self._boxes = self._machine.boxes(self._objects) if self._machine else []
        self._length = mdp.horizon if self._is_episodic else 1  # of a round
        self._rounds = 0
        self._entries = sum(map(np.size, self._arrays()))
        spend(450 + self.arithmetic.work(len(self.P.succ) + self._entries, 0.04))
        self._play(0 if self._is_episodic else 1)  # This asks for the first policy, or draws the first state.

    def finish(self) -> None:
        self._advance(self.recipe.steps // self._length)

    def pauses(self, when: Any) -> Iterator[None]:
        last = self.recipe.steps // self._length
        for rounds in range(last + 1) if when is None else when:
            if not (self._rounds <= rounds <= last and rounds == int(rounds)):
                raise InputError(
                    f"a run's history goes forward through whole numbers up to {last:,}, not {rounds}"
                )
            self._advance(int(rounds))
            yield

    @charges_itself
    def snapshot(self) -> SimpleNamespace:
        spend(45 + self.arithmetic.work(len(self.P.succ) + self._entries, 0.005))
        world = SimpleNamespace(**self._now(WORLD))
        if self._is_episodic:
            measured = of_episodes(self.recipe.mdp, world.counts, world.regret, world.policy, world.value)
        else:
            measured = self._of_one_life()
        return SimpleNamespace(**copied(self._now(AGENT)) | measured)

    def instrument(self) -> StepInstrument:
        instrument = copy(self._objects[INSTRUMENT])
        vars(instrument).update(copied(self._now(INSTRUMENT)))
        return instrument

    def state(self) -> dict[str, Any]:
        """The attributes of the agent and of the instrument, by their full names."""
        owners = {type(self._objects[i]).__name__: self._now(i) for i in (AGENT, INSTRUMENT)}
        return {
            f"{owner}.{name}": x for owner, now in owners.items() for name, x in now.items() if is_numeric(x)
        }

    @property
    def is_compiled(self) -> bool:
        return bool(self._machine)

    def script(self) -> list[int]:
        return (self.P.succ[self.chance.edges] % self.recipe.mdp.N).tolist()

    @property
    def counts(self) -> Array:
        return self._objects[WORLD].counts

    @property
    def departure(self) -> float:
        return 2 * self.recipe.steps * int(self.P.sizes.max()) * 2.0**-50

    def _now(self, i: int) -> dict[str, Any]:
        return vars(self._objects[i]) | (self._machine.read(self._boxes, i) if self._machine else {})

    @cached_property
    def _is_mistake(self) -> Array:
        """The agent's own value is not known, so only a step whose action loses ε is sure to be a mistake."""
        mdp, s = self.recipe.mdp, self.recipe.setting
        best = solve(mdp.P, mdp.R, s.gamma)
        return best.V[:, None] - best.Q > s.epsilon + 2 * best.error

    def _of_one_life(self) -> dict[str, Any]:
        mdp = self.recipe.mdp
        visits = mdp.P.total(self.counts)
        return {
            "steps": self._rounds,
            "visits": visits,
            "total_reward": float(self.counts @ mdp.floats().paid),
            "mistakes": Bracket(int(visits[self._is_mistake].sum()), np.inf),
        }

    def _advance(self, rounds: int) -> None:
        """The work is charged first, so that a run which is too long for a search costs it nothing."""
        work = self._work_of_a_round()
        spend((rounds - self._rounds) * work)
        while self._rounds < rounds:
            taken = min(rounds - self._rounds, int(CHUNK / work) + 1)
            self._play(taken * (self._length + self._is_episodic))
            self._rounds += taken

    def _play(self, draws: int) -> None:
        if self._machine:
            self._machine.play(self._boxes, self.rng.random(draws))
        else:
            world, *others = self._objects
            with self.uncompiled():
                world.play(*others, self.rng.random(draws))

    @contextmanager
    def uncompiled(self) -> Iterator[None]:
        """Call the agent inside this block. In floats it has the guards that it has when it is compiled."""
        users = self.recipe.kind.cls, type(self._objects[INSTRUMENT])
        with (
            self.following(*users),
            nullcontext() if self.arithmetic.is_sure else swapped(users, guard_in_place),
        ):
            yield

    def _work_of_a_round(self) -> float:
        """In an episode the agent is asked about each stage and state, and may read all of its arrays."""
        mdp, is_watched = self.recipe.mdp, not isinstance(self._objects[INSTRUMENT], NoInstrument)
        steps = self._length * (3 + 6 * is_watched)
        if self._is_episodic:
            steps += mdp.R.size / 3 + len(self.P.succ) / 20 + self._entries / 10
        return STEP * steps * (1 if self._machine else SLOWEST if self.arithmetic.is_sure else SLOWER)

    def _arrays(self) -> list[Array]:
        return [
            x
            for i in (AGENT, INSTRUMENT)
            for x in vars(self._objects[i]).values()
            if isinstance(x, np.ndarray)
        ]
