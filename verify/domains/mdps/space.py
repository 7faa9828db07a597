"""The searched cases that have an MDP. A domain adds its own numbers, such as γ or the horizon."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, ClassVar

from verify.claims.attempt import Attempt
from verify.claims.claim import Claim
from verify.claims.magnitudes import Factors, Magnitude
from verify.claims.nearness import NO_RATIO
from verify.claims.outcome import Outcome
from verify.claims.questions.question import OutOfRange
from verify.claims.questions.scales import log_uniform
from verify.claims.space import Limit, Move, Space
from verify.domains.mdps import edits, larger, magnitudes
from verify.domains.mdps.others import altered
from verify.domains.mdps.scenario import MDPScenario
from verify.domains.mdps.sketch import Sketch

EDITS: dict[edits.Edit, float] = {  # each with its weight
    edits.change_row: 5,
    edits.change_all_rows: 1.5,
    edits.slow_down: 0.8,
    edits.change_reward: 3,
    edits.change_unit: 0.2,
    edits.change_states: 2,
    edits.change_actions: 1.2,
}


class SketchSpace(Space[MDPScenario], ABC):
    left_out: ClassVar[tuple[edits.Edit, ...]] = ()

    def __init__(self, claim: Claim, base: MDPScenario, name: str = "") -> None:
        super().__init__(claim, base, name)
        self._runs = False  # until the claim is seen to run its agent
        self._allowed = 0.1  # the failure probability of the latest case
        self._idle_single_actions = 0  # the tries of an MDP with one action, since one last measured anything
        self._edits: dict[Move, float] = {
            partial(self._edit, edit): weight for edit, weight in EDITS.items() if edit not in self.left_out
        }

    @abstractmethod
    def _numbers(self, scenario: MDPScenario) -> Any:
        """The domain's own numbers, as the search moves them."""

    @abstractmethod
    def _built(self, like: MDPScenario, sketch: Sketch, numbers: Any) -> MDPScenario:
        """The scenario with this MDP and these numbers. It may raise ``OutOfRange``."""

    @abstractmethod
    def _small(self, numbers: Any, rng: Random) -> float:
        """A probability that is in proportion to the numbers."""

    @abstractmethod
    def _samples(self, numbers: Any) -> int:
        """About how many of a pair's steps are steered."""

    def note(self, scenario: MDPScenario, attempt: Attempt, outcome: Outcome, work: float) -> None:
        if scenario.mdp.K == 1:
            self._idle_single_actions = 0 if outcome.closeness > NO_RATIO else self._idle_single_actions + 1
        self._runs, self._allowed = self._runs or attempt.ran, float(outcome.allowed or self._allowed)

    def repeated(self, scenario: MDPScenario) -> Iterator[MDPScenario]:
        sketch, numbers = Sketch.of(scenario), self._numbers(scenario)
        times = max(2, larger.TENS // sketch.R[0].size)
        with suppress(OutOfRange):
            yield self._built(scenario, sketch.with_actions([*range(sketch.K)] * times), numbers)
            yield self._built(scenario, sketch.with_copies([*range(sketch.N)] * (times - 1)), numbers)

    def magnitudes(self, scenario: MDPScenario) -> dict[Magnitude, float]:
        return super().magnitudes(scenario) | magnitudes.magnitudes(Sketch.of(scenario))

    def limits(self, scenario: MDPScenario) -> Iterator[Limit]:
        yield from (
            Limit(way.variable, way, True, is_size=True) for way in larger.growths(Sketch.of(scenario))
        )
        yield from super().limits(scenario)

    def _scaled_sketch(self, scenario: MDPScenario, factors: Factors) -> Sketch:
        """The magnitudes that ``limits`` gives for N and K take whole factors."""
        sketch = magnitudes.scaled(Sketch.of(scenario), factors)
        for name, grow in larger.growths(sketch).items():
            sketch = grow(round(factors[name])) if factors.get(name, 1) > 1 else sketch
        return sketch

    def _each_built(self, scenario: MDPScenario, sketches: Iterator[Sketch]) -> Iterator[MDPScenario]:
        numbers = self._numbers(scenario)
        for sketch in sketches:
            with suppress(OutOfRange):
                yield self._built(scenario, sketch, numbers)

    def _is_idle(self, sketch: Sketch, rng: Random) -> bool:
        """Many claims need a choice of actions."""
        return sketch.K == 1 and rng.random() * self._idle_single_actions > 5

    def _steer(self, scenario: MDPScenario, rng: Random) -> MDPScenario:
        """A pair strays by about as much as the claim allows for, or by another small number of the case."""
        numbers, rarity = (
            self._numbers(scenario),
            math.sqrt(max(1, -math.log(max(self._allowed, 1e-300)) / 2)),
        )
        likely = min(
            0.5, log_uniform(rng, 0.3, 1 + 2 / rarity**2) * rarity / math.sqrt(self._samples(numbers))
        )
        small = likely if scenario.picks_samples or rng.random() < 0.3 else self._small(numbers, rng)
        edit = edits.steer_by if scenario.picks_samples and rng.random() < 0.6 else edits.steer
        return self._built(scenario, edit(Sketch.of(scenario), rng, small), numbers)

    def _may_steer(self, scenario: MDPScenario) -> bool:
        return self._runs and (scenario.picks_samples or not self.claim.leaves_to_chance)

    def _edit(self, edit: edits.Edit, scenario: MDPScenario, rng: Random) -> MDPScenario:
        numbers = self._numbers(scenario)
        return self._built(scenario, edit(Sketch.of(scenario), rng, self._small(numbers, rng)), numbers)

    def _liken_other(self, scenario: MDPScenario, rng: Random) -> MDPScenario:
        if not (scenario.others or scenario.mdp.earlier):
            raise OutOfRange
        return self._edit(edits.liken_other, scenario, rng)

    def _with(self, scenario: MDPScenario, **numbers: Any) -> MDPScenario:
        return self._built(scenario, Sketch.of(scenario), self._numbers(scenario)._replace(**numbers))


class GivenMDPSpace(Space[MDPScenario]):
    """The user has named the MDP, so only what the claim asks for is searched. ``base`` is the whole case."""

    unread = ("delta", "m")

    def __init__(self, claim: Claim, base: MDPScenario) -> None:
        super().__init__(claim, base)
        self.varies_delta, self.shared, self.subject = False, {}, base.name

    def moves(self, scenario: MDPScenario) -> dict[Move, float]:
        return super().moves(scenario) | {self._change_other: 5 if scenario.others else 0}

    def _change_other(self, scenario: MDPScenario, rng: Random) -> MDPScenario:
        others, i = list(scenario.others), rng.randrange(len(scenario.others))
        others[i] = altered(others[i], rng)
        return replace(scenario, others=tuple(others))
