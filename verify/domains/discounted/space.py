"""The discounted cases that a search may try."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any, ClassVar, NamedTuple

from verify.agents.setting import TIES, configure
from verify.base.work import spend
from verify.claims.attempt import Attempt
from verify.claims.claim import Claim
from verify.claims.magnitudes import Factors, Magnitude
from verify.claims.outcome import Outcome
from verify.claims.paper import Paper
from verify.claims.questions.question import OutOfRange
from verify.claims.questions.scales import LARGEST, SMALLEST, log_uniform, rounder, step, tiny
from verify.claims.space import Limit, Move
from verify.domains.mdps import edits, larger, simpler
from verify.domains.mdps.scenario import MDPScenario
from verify.domains.mdps.shapes import draw_dice, draw_sketch, with_no_best_cycle
from verify.domains.mdps.sketch import STEERED, Sketch
from verify.domains.mdps.space import SketchSpace
from verify.mdp.load import load_mdp

LEAST_GAMMA, LEAST_DISCOUNT, LEAST_ACCURACY = 1e-4, 1e-6, 1e-8  # of γ, 1 − γ and ε/Vmax
LARGEST_ACCURACY = 10.0
FIRST_SHARE, LAST_SHARE = 0.0004, 0.012  # of a search, that one run by chance may take as it begins and ends
PINS = {"epsilon": 3e-5, "gamma": 3e-3}
LIMITS = (
    Limit("epsilon", "epsilon", False, label="Vmax/ε", position=lambda values: 1 / values["epsilon/vmax"][0]),
    Limit("gamma", "gamma", False, label="1/(1−γ)", position=lambda values: 1 / (1 - values["gamma"][0])),
    Limit("m", "m", True),
)


class Numbers(NamedTuple):
    """The parameters as the search moves them."""

    gamma: float
    accuracy: float  # ε over Rmax/(1−γ), which stays as it is when γ or the unit of the rewards changes
    m: int | None


class DiscountedSpace(SketchSpace):
    """The cases of one regime, or of any if ``regime`` is None."""

    names: ClassVar = {"gamma": "1−γ"}
    unread = ("delta", "m")

    def __init__(self, claim: Claim, base: MDPScenario, regime: str | None) -> None:
        super().__init__(claim, base, regime or "")
        self._regime = regime
        self.pins = {name: size for name, size in PINS.items() if name not in base.parameters}
        self._own_m = 10  # the agent's, in the latest run
        self._work_of_a_pair, self._fewest_pairs = 0.0, math.inf  # in runs that met the premises
        given = base.parameters.get("vmax")
        self._tight_share = float(regime == "tight") if regime else {None: 0.2, "tight": 0.9}.get(given, 0)
        self._ties = [rule for rule in TIES if f"ties={rule}" not in claim.readings]
        # A rate says nothing of a γ near 0, or of an ε near Vmax.
        largest = LARGEST_ACCURACY if _allows_a_large_epsilon(claim.paper) else 0.99
        self._least_gamma, self._largest_accuracy = (0.5, 0.5) if claim.up_to else (LEAST_GAMMA, largest)

    def admits(self, attempt: Attempt) -> bool:
        s = attempt.setting
        is_in_range = s.epsilon < s.vmax or self._largest_accuracy > 1 or "epsilon" in self.base.parameters
        return self._regime in (None, s.regime) and is_in_range

    def has_prospects(self, any_met: bool) -> bool:
        """Many claims rule a special regime out."""
        return any_met or self._regime in (None, "standard")

    def note(self, scenario: MDPScenario, attempt: Attempt, outcome: Outcome, work: float) -> None:
        super().note(scenario, attempt, outcome, work)
        self._own_m = attempt.setting.theory_m if attempt.ran else self._own_m
        if attempt.ran and outcome.worst:
            pairs = scenario.mdp.R.size
            self._work_of_a_pair += (work / (pairs + 2) - self._work_of_a_pair) / 10
            self._fewest_pairs = min(self._fewest_pairs, pairs)

    def is_within_means(self, scenario: MDPScenario, budget: float, spent: float) -> bool:
        """A probabilistic claim needs many runs of each case, so its smallest cases come first."""
        pairs = scenario.mdp.R.size
        share = FIRST_SHARE + LAST_SHARE * (spent / budget) ** 4
        is_cheap = (pairs + 2) * self._work_of_a_pair <= share * budget
        return is_cheap or pairs <= 2 * self._fewest_pairs + 1 or not self.claim.leaves_to_chance

    def draw(self, rng: Random, picks_samples: bool = False, pinned: str | None = None) -> MDPScenario:
        numbers = Numbers(self._draw_gamma(rng), self._draw_accuracy(rng), self._draw_m(rng))
        if pinned == "epsilon":
            numbers = numbers._replace(accuracy=self.pins[pinned] * log_uniform(rng, 0.003, 1))
        elif pinned == "gamma":
            numbers = numbers._replace(gamma=1 - self.pins[pinned] * log_uniform(rng, 0.03, 1))
        if self._runs and not pinned and rng.random() < (0.4 if self.claim.leaves_to_chance else 0.15):
            numbers = numbers._replace(gamma=log_uniform(rng, 1e-3, 0.5))  # so that V* varies as rewards do
            sketch = draw_dice(rng, self._small(numbers, rng))
        else:
            most_pairs = rng.choice([4, 6, 6, 9, 9, 9, 40]) if self._runs else 100  # Runs are costly.
            sketch = draw_sketch(rng, self._small(numbers, rng), most_pairs)
        if self._is_idle(sketch, rng):
            return self.draw(rng, picks_samples, pinned)
        if top := self.claim.largest_reward:
            sketch = sketch.with_rewards_times(float(top))
        is_tight = rng.random() < self._tight_share
        scenario = super().draw(rng, picks_samples).with_parameters(vmax="tight" if is_tight else None)
        start = scenario.with_parameters(ties=rng.choice(["first", *self._ties]))
        drawn: MDPScenario = self._built(start, with_no_best_cycle(sketch) if is_tight else sketch, numbers)
        slow_down, steers = partial(self._edit, edits.slow_down), self._may_steer(drawn)
        for move, chance in (
            (slow_down, 0.15),
            (self._tie_actions, 0.25),
            (self._steer, (0.6 + 0.4 * picks_samples) * steers),
        ):
            with suppress(OutOfRange):
                drawn = move(drawn, rng) if rng.random() < chance else drawn
        return drawn

    def adopted(self, example: MDPScenario) -> MDPScenario:
        vmax = "tight" if self._regime == "tight" else None
        like = self.base.with_parameters(vmax=vmax)
        return self._built(like, Sketch.of(example), self._numbers(example))

    def moves(self, scenario: MDPScenario) -> dict[Move, float]:
        steers = self._may_steer(scenario) * (8 if scenario.picks_samples else 3)
        return super().moves(scenario) | self._edits | {
            self._steer: steers,
            self._liken_other: 2 if scenario.others else 0,
            self._tie_actions: 1.5,
            self._change_gamma: 1.5,
            self._change_accuracy: 1,
            self._change_m: 1.5 if self.claim.any_m and self._runs else 0,
            self._move_together: 2.5,
            self._tie_magnitudes: 0.7,
            self._change_luck: 0.6 if self._runs else 0,
        }  # fmt: skip

    def extremes(self, scenario: MDPScenario) -> Iterator[MDPScenario]:
        sketch, numbers = Sketch.of(scenario), self._numbers(scenario)
        ends: list[dict[str, Any]] = [{"accuracy": LEAST_ACCURACY}, {"accuracy": self._largest_accuracy}]
        ends += [
            {"gamma": gamma, "accuracy": 0.1} for gamma in (0.999, 1 - 1e-4, 1 - 1e-5, 1 - LEAST_DISCOUNT)
        ]
        ends += [{"gamma": 0.5, "accuracy": LEAST_ACCURACY}, {"gamma": self._least_gamma}]
        ends += [{"m": m} for m in (1, int(LARGEST), None)]
        yield from (self._built(scenario, sketch, numbers._replace(**end)) for end in ends)
        yield from self._each_built(scenario, larger.extremes(sketch))
        yield from (
            scenario.with_parameters(ties=rule) for rule in self._ties if "ties" not in self.base.parameters
        )
        yield from super().extremes(scenario)

    def simpler(self, scenario: MDPScenario) -> Iterator[MDPScenario]:
        sketch, numbers = Sketch.of(scenario), self._numbers(scenario)
        yield from self._each_built(scenario, simpler.smaller(sketch))
        yield from (self._built(scenario, sketch, each) for each in self._rounder_numbers(numbers, sketch))
        if scenario.parameters["ties"] != "first" and "ties" not in self.base.parameters:
            yield scenario.with_parameters(ties="first")
        yield from self._each_built(scenario, simpler.rounded(sketch))
        yield from super().simpler(scenario)
        yield from self._each_built(scenario, simpler.smaller_and_changed(sketch))

    def magnitudes(self, scenario: MDPScenario) -> dict[Magnitude, float]:
        numbers, sizes = self._numbers(scenario), super().magnitudes(scenario)
        own = {"gamma": 1 - numbers.gamma, "epsilon": numbers.accuracy, "m": numbers.m}
        return sizes | {name: size for name, size in own.items() if size and name not in self.base.parameters}

    def scaled(self, scenario: MDPScenario, factors: Factors) -> MDPScenario:
        """The magnitude "gamma" is 1 − γ."""
        sketch, (gamma, accuracy, m) = self._scaled_sketch(scenario, factors), self._numbers(scenario)
        gamma, accuracy = 1 - (1 - gamma) * factors.get("gamma", 1), accuracy * factors.get("epsilon", 1)
        numbers = Numbers(gamma, accuracy, m and round(m * factors.get("m", 1)))
        moved = [name in factors for name in ("gamma", "epsilon", "m")]
        for is_moved, wanted, allowed in zip(moved, numbers, self._within_reach(numbers), strict=True):
            if is_moved and not math.isclose(wanted or 0, allowed or 0, rel_tol=1e-12):
                raise OutOfRange
        return self._built(super().scaled(scenario, factors), sketch, numbers)

    def limits(self, scenario: MDPScenario) -> Iterator[Limit]:
        sizes = self.magnitudes(scenario)
        yield from (limit for limit in LIMITS if limit.variable in sizes)
        yield from super().limits(scenario)

    def _built(self, like: MDPScenario, sketch: Sketch, numbers: Numbers) -> MDPScenario:
        spend(130 + sketch.P.size / 12)
        if not sketch.rmax > 0:
            raise OutOfRange
        if (top := self.claim.largest_reward) and sketch.rmax > top:
            sketch = sketch.with_rewards_times(float(top) / sketch.rmax)
        gamma, accuracy, m = self._within_reach(numbers)
        gamma = float(self.base.parameters.get("gamma", gamma))
        own = {"gamma": gamma, "epsilon": float(f"{accuracy * sketch.rmax / (1 - gamma):.9g}"), "m": m}
        return like.but(
            source=sketch.mdp(),
            first_batches=sketch.first_batches(),
            others=tuple(map(sketch.mdp, range(STEERED + 1, len(sketch.P)))),
            parameters={"delta": 0.1, "ties": "first"} | like.parameters | own | self.base.parameters,
        )

    def _numbers(self, scenario: MDPScenario) -> Numbers:
        given, top = scenario.parameters, float(scenario.mdp.R.max())
        gamma = float(given.get("gamma") or 0.95)
        accuracy = float(given["epsilon"]) * (1 - gamma) / top if given.get("epsilon") else 1 / 200
        return Numbers(gamma, accuracy, given.get("m"))

    def _within_reach(self, numbers: Numbers) -> Numbers:
        gamma = min(max(numbers.gamma, self._least_gamma), 1 - LEAST_DISCOUNT)
        accuracy = min(max(numbers.accuracy, LEAST_ACCURACY), self._largest_accuracy)
        varies_m = numbers.m is not None and self.claim.any_m and self.claim.agent
        return Numbers(gamma, accuracy, min(max(numbers.m or 1, 1), int(LARGEST)) if varies_m else None)

    def _small(self, numbers: Numbers, rng: Random) -> float:
        discount, accuracy, per_batch = 1 - numbers.gamma, numbers.accuracy, 1 / (numbers.m or self._own_m)
        size = rng.choice(
            [discount, accuracy, accuracy, accuracy * discount, per_batch, per_batch**0.5, tiny(rng)]
        )
        return min(max(size * math.exp(rng.gauss(0.7, 1.4)), SMALLEST), 0.5)

    def _tie_actions(self, scenario: MDPScenario, rng: Random) -> MDPScenario:
        return self._edit(partial(edits.tie_actions, gamma=self._numbers(scenario).gamma), scenario, rng)

    def _samples(self, numbers: Numbers) -> int:
        return numbers.m or self._own_m

    def _change_gamma(self, scenario: MDPScenario, rng: Random) -> MDPScenario:
        gamma = self._numbers(scenario).gamma
        near = 1 / (1 + (1 - gamma) / gamma * step(rng))
        return self._with(scenario, gamma=self._draw_gamma(rng) if rng.random() < 0.25 else near)

    def _change_accuracy(self, scenario: MDPScenario, rng: Random) -> MDPScenario:
        near = self._numbers(scenario).accuracy * step(rng)
        return self._with(scenario, accuracy=self._draw_accuracy(rng) if rng.random() < 0.25 else near)

    def _change_m(self, scenario: MDPScenario, rng: Random) -> MDPScenario:
        m = self._numbers(scenario).m
        near = m and round(m * step(rng)) + rng.choice([-1, 0, 1])
        return self._with(scenario, m=self._draw_m(rng) if rng.random() < 0.25 or not m else near)

    def _change_luck(self, scenario: MDPScenario, rng: Random) -> MDPScenario:
        """Another rule for ties, or another seed."""
        if self.claim.leaves_to_chance or rng.random() < 0.5:
            return scenario.with_parameters(**{"ties": rng.choice(self._ties)} | self.base.parameters)
        return scenario.but(seed=rng.getrandbits(32))

    def _draw_gamma(self, rng: Random) -> float:
        kind = rng.random()
        if kind < 0.1 or (kind < 0.5 and self._regime in self.claim.paper.regimes):
            return log_uniform(rng, LEAST_GAMMA, 0.5)
        if kind < (0.85 if self._runs else 0.6):
            return rng.choice([0.5, 0.5, 0.75, 0.9])
        return 1 - log_uniform(rng, 1e-3 if self._runs else LEAST_DISCOUNT, 0.1)

    def _draw_accuracy(self, rng: Random) -> float:
        return log_uniform(rng, 0.01 if rng.random() < 0.5 else LEAST_ACCURACY, 0.9)

    def _draw_m(self, rng: Random) -> int | None:
        if (
            self.claim.leaves_to_chance and rng.random() < 0.5
        ):  # Most bounds on a batch's error say nothing at m = 1.
            return round(log_uniform(rng, 5, 10**4))
        return rng.choice([None, 1, 2, round(log_uniform(rng, 3, 100)), round(1 / tiny(rng))])

    def _rounder_numbers(self, numbers: Numbers, sketch: Sketch) -> Iterator[Numbers]:
        gamma, accuracy, m = numbers
        if "gamma" not in self.base.parameters:
            gammas = rounder(gamma, 0.5) if gamma < 0.5 else (1 - gap for gap in rounder(1 - gamma, 0.5))
            yield from (numbers._replace(gamma=g) for g in gammas if self._least_gamma <= g < 1)
        if "epsilon" not in self.base.parameters:
            unit = sketch.rmax / (1 - gamma)
            rounded = (epsilon / unit for epsilon in rounder(accuracy * unit, unit / 20))
            yield from (
                numbers._replace(accuracy=a) for a in rounded if LEAST_ACCURACY <= a <= self._largest_accuracy
            )
        if m and "m" not in self.base.parameters:
            yield numbers._replace(m=None)  # A failure at the agent's own m says more than one at any other.
            sizes = range(1, m) if m <= 10 else (round(size) for size in rounder(m) if size >= 1)
            yield from (numbers._replace(m=size) for size in sizes)


def _allows_a_large_epsilon(paper: Paper) -> bool:
    """Most papers have the premise ε < Vmax, and then no try is spent beyond it."""
    with suppress(Exception):  # A try will report a premise that raises.
        s = configure(load_mdp("coin"), lambda _: 1, paper, gamma=0.5, epsilon=10)
        return all(holds(s) for holds in paper.premises.values())
    return False
