"""Play a ``StepAgent``: compiled if it can be and the run is in floats, and otherwise as it was written."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from copy import copy
from itertools import groupby
from types import SimpleNamespace
from typing import Any

import numpy as np

from verify.agents.attributes import is_numeric
from verify.arithmetic.swapping import swapped
from verify.base.errors import InputError
from verify.base.numbers import Array
from verify.base.text import first_few
from verify.base.work import SECOND, STEP, charges_itself, free_of_charge, spend
from verify.claims.showing import MOST, some
from verify.runs.runner import Recipe
from verify.runs.stepwise.dice import Dice, RecordingDice, ScriptedDice
from verify.runs.stepwise.first_steps import compare_first_steps, rounds_to_compare
from verify.runs.stepwise.guards import guard_in_place
from verify.runs.stepwise.instrument import NoInstrument, StepInstrument
from verify.runs.stepwise.machines import Machine, machine_for
from verify.runs.stepwise.player import Player, copied

RETRACED = 10**4  # steps that are played again as plain Python, to find the line at which an error arose
STEPS_A_LINE = 10  # of a witness, where there are no episodes
WORLD, AGENT, INSTRUMENT = 0, 3, 4  # their places among the objects
CHUNK = SECOND / 200  # the work between two returns to Python, where Ctrl-C is heard
SLOWER, SLOWEST = 100, 600  # than compiled code, are our own loops as plain Python and in checked numbers


class StepPlayer(Player):
    @charges_itself
    def __init__(
        self, recipe: Recipe, instrument: type[StepInstrument] = NoInstrument, compile: bool = True
    ) -> None:
        super().__init__(recipe, instrument)
        problem = self.problem
        if recipe.path is None:
            self.chance = (RecordingDice if self.arithmetic.is_sure else Dice)(self.steered_kernel())
        else:
            self.chance = ScriptedDice(self.P, problem.mdp.N, recipe.path["script"] or [])
        with self.following(instrument):
            self._objects: list[Any] = [
                problem.mixed_world() if recipe.kind.draws else problem.world(),
                self.chance,
                self.luck,
                self.agent,
                instrument(problem.setting, problem.mdp),
            ]
            can_compile = compile and not self.arithmetic.is_sure
            self._machine = free_of_charge(self._compile) if can_compile else None
        self._length, self._rounds = problem.round, 0
        self._entries = sum(map(np.size, self._arrays()))
        spend(450 + self.arithmetic.work(len(self.P.succ) + self._entries, 0.04))
        self._play(problem.first_draws)

    def test_itself(self) -> None:
        if self._machine:
            rounds = min(self.steps // self._length, rounds_to_compare(self.problem))
            recipe = self.recipe.cut_to(rounds * self._length)
            compare_first_steps(*(type(self)(recipe, self.instrument_type, each) for each in (True, False)))

    @classmethod
    def retrace(cls, recipe: Recipe, instrument: type[StepInstrument]) -> None:
        if not recipe.problem.setting.exact:
            cls(recipe.cut_to(min(recipe.problem.steps, RETRACED)), instrument, compile=False).finish()

    def finish(self) -> None:
        self._advance(self.steps // self._length)

    def pauses(self, when: Any) -> Iterator[None]:
        last = self.steps // self._length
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
        measured = self.problem.measured(SimpleNamespace(**vars(self._objects[WORLD])))
        return SimpleNamespace(**copied(vars(self.agent)) | measured)

    def instrument(self) -> StepInstrument:
        instrument = copy(self._objects[INSTRUMENT])
        vars(instrument).update(copied(vars(instrument)))
        return instrument

    def state(self) -> dict[str, Any]:
        """The attributes of the agent and of the instrument, by their full names."""
        owners = {type(self._objects[i]).__name__: vars(self._objects[i]) for i in (AGENT, INSTRUMENT)}
        return {
            f"{owner}.{name}": x for owner, now in owners.items() for name, x in now.items() if is_numeric(x)
        }

    def lines(self) -> Iterator[str]:
        P, N, length = (
            self.P,
            self.problem.mdp.N,
            self._length if self.problem.restart_draws else STEPS_A_LINE,
        )

        def line(edges: list[int]) -> str:
            pairs = (f"({P.pair[e] // P.K % N}, {P.pair[e] % P.K})" for e in edges)
            return f"  {first_few(pairs, MOST, ' ')} → {P.succ[edges[-1]] % N}"

        edges = [e for e in self.chance.edges if P.pair[e] // P.K < self.first_restart]
        lines = (line(edges[i : i + length]) for i in range(0, len(edges), length))
        counts = [(text, len(list(alike))) for text, alike in groupby(lines)]
        yield "It took these pairs, and came to these states:"
        yield from some([f"{text}, {n:,} times" if n > 1 else text for text, n in counts], len(counts))

    def script(self) -> list[int]:
        return (self.P.succ[self.chance.edges] % self.problem.mdp.N).tolist()

    @property
    def counts(self) -> Array:
        return self._objects[WORLD].counts

    @property
    def departure(self) -> float:
        outcomes = self.P.widest + self.recipe.is_lucky * (self.P.K + 2)
        return 2 * self.steps * outcomes * 2.0**-50

    def _compile(self) -> Machine | None:
        return machine_for(self.recipe.kind, self._objects)

    def _advance(self, rounds: int) -> None:
        """The work is charged first, so that a run which is too long for a search costs it nothing."""
        work = self._work_of_a_round()
        spend((rounds - self._rounds) * work)
        while self._rounds < rounds:
            taken = min(rounds - self._rounds, int(CHUNK / work) + 1)
            self._play(taken * (self._length + self.problem.restart_draws))
            self._rounds += taken

    def _play(self, draws: int) -> None:
        if self._machine:
            self._machine.play(self.rng.random(draws))
        else:
            world, *others = self._objects
            with self.uncompiled():
                world.play(*others, self.rng.random(draws))

    @contextmanager
    def uncompiled(self) -> Iterator[None]:
        """Call the agent inside this block. In floats it has the guards that it has when it is compiled."""
        users = self.recipe.kind.cls, self.instrument_type
        with (
            self.following(*users),
            nullcontext() if self.arithmetic.is_sure else swapped(users, guard_in_place),
        ):
            yield

    def _work_of_a_round(self) -> float:
        steps = self._length * (3 if self.instrument_type is NoInstrument else 9)
        steps += self._work_between_rounds()
        steps += self._length * self.recipe.is_lucky * (2 + self.P.K)
        return STEP * steps * (1 if self._machine else SLOWEST if self.arithmetic.is_sure else SLOWER)

    def _work_between_rounds(self) -> float:
        return self.problem.work_between_rounds(self._entries) * (4 if self.recipe.kind.draws else 1)

    def _arrays(self) -> list[Array]:
        return [
            x
            for i in (AGENT, INSTRUMENT)
            for x in vars(self._objects[i]).values()
            if isinstance(x, np.ndarray)
        ]
