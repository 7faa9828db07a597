"""The cases that a search may try, and the moves between them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

from verify.claims.claim import Claim
from verify.claims.magnitudes import Factors, Magnitude, Near
from verify.claims.questions.numbers import Integer, Real
from verify.claims.questions.patterns import pattern
from verify.claims.questions.question import OutOfRange, Pick
from verify.claims.questions.scales import LARGEST, SMALLEST, log_uniform, rounder, step, tiny
from verify.claims.runner import Runner
from verify.claims.scenario import Scenario

if TYPE_CHECKING:
    from verify.claims.attempt import Attempt
    from verify.claims.outcome import Outcome

Move: TypeAlias = Callable[[Any, Random], Scenario]

S = TypeVar("S", bound=Scenario)
LARGEST_DELTA = 0.999


class Limit(NamedTuple):
    """A way in which a rate's variable can go to its limit."""

    variable: str  # as ``limits=`` names it
    magnitude: Magnitude  # the name to pass to ``Space.scaled``
    is_large: bool  # it goes to infinity, and not to 0
    is_size: bool = False  # it counts states, actions or stages, and so can only grow, and not far
    stride: float | None = None  # the factor by which to look ahead as a family is fitted, if not the usual
    label: str = ""  # what a report calls the number that grows, if that is not the variable or its inverse
    position: Callable[[dict[str, list[float]]], float] | None = None  # that number, from a case's variables

    @property
    def name(self) -> str:
        return self.label or (self.variable if self.is_large else f"1/{self.variable}")

    def reached_by(self, attempt: Attempt) -> float:
        """How far the case has gone toward the limit, as a number that grows."""
        if self.position:
            return self.position(attempt.variables())
        found = [abs(x) for x in attempt.variables().get(self.variable, [1])]
        return max(max(found), 1e-300) if self.is_large else 1 / max(min(found), 1e-300)


class HardFamily(NamedTuple):
    """A small case, and how to change it as a variable goes to its limit, as a lower bound's proof would."""

    start: Scenario
    limit: Limit
    exponents: dict[
        Magnitude, float
    ]  # If there are none, the case is so easy that any learner soon learns it.


class Space(Generic[S]):
    """Here a case is δ and the answers to the claim's questions. A domain with more to a case has a subclass.

    ``base`` holds what the user gave, which stays fixed. A *magnitude* is a named part of a case that can be
    scaled, such as δ or the small entries of a vector.
    """

    names: ClassVar[Mapping[Magnitude, str]] = {}  # of magnitudes, where a report does not use their own
    unread: ClassVar[tuple[str, ...]] = (
        "delta",
    )  # variables that a case reports only if the claim uses them

    def __init__(self, claim: Claim, base: S, name: str = "") -> None:
        self.claim, self.base, self.name = claim, base, name
        self.subject: str | None = None  # the name of the case, if the user has named it
        self.shared: dict[Any, Runner] | None = None  # runs, if all the cases have the same
        # Some slips show only where a magnitude is tiny, while a climb would lead away from there.
        self.pins: dict[str, float] = {}  # the largest size of each, in a climb that keeps it tiny
        self.varies_delta = "delta" not in base.parameters
        self.largest_delta = 0.25 if claim.up_to else LARGEST_DELTA  # A rate says nothing of a δ near 1.

    @property
    def takes_delta_far(self) -> bool:
        """Whether its cases can have a δ that is astronomically small."""
        return False

    def hard_families(self) -> Iterator[HardFamily]:
        return iter(())

    def admits(self, attempt: Attempt) -> bool:
        """Whether the case belongs to this search, once its setting is known."""
        return True

    def has_prospects(self, any_met: bool) -> bool:
        """Whether to go on, after a first look."""
        return True

    def is_within_means(self, scenario: S, budget: float, spent: float) -> bool:
        """Whether a climb may move to the case, so far into its work. Extremes and families go further."""
        return True

    def is_short_run(self, scenario: S, cap: float) -> bool:
        """Whether the case has a run whose length is searched, and could grow 1000-fold within this work."""
        return False

    def note(self, scenario: S, attempt: Attempt, outcome: Outcome, work: float) -> None:
        """Learn from a finished try which cases and moves can matter."""

    def draw(self, rng: Random, picks_samples: bool = False, pinned: str | None = None) -> S:
        scenario = self.base.but(choices=None, picks_samples=picks_samples)
        return scenario.with_parameters(delta=self._draw_delta(rng)) if self.varies_delta else scenario

    def adopted(self, example: S) -> S:
        """The case of this space that is most like a claim's example. It may raise ``OutOfRange``."""
        raise OutOfRange

    def moves(self, scenario: S) -> dict[Move, float]:
        """Each kind of move, and its weight."""
        asked = min(8, scenario.entries)
        return {
            self._change_delta: 0.8 if self.varies_delta else 1e-9,
            self._change_answer: asked * (1 + (scenario.entries > len(scenario.picks))),
            self._liken_answers: max(min(8, len(scenario.picks)) - 1, 0) / 3,
            self._pattern_answers: min(max(len(scenario.picks) - 3, 0) / 3, 3),
            self._scale_answers: min(max(len(scenario.picks) - 2, 0) / 4, 1.5),
            self._move_together: 0.5 + asked / 4,
            self._tie_magnitudes: 0.2 + asked / 10,
        }

    def extremes(self, scenario: S) -> Iterator[S]:
        """The case, with one part at a time taken as far as the search goes."""
        if self.varies_delta:
            yield from (scenario.with_parameters(delta=delta) for delta in (SMALLEST, self.largest_delta))
        for i, pick in {pick.name: (i, pick) for i, pick in enumerate(scenario.picks)}.values():
            yield from (with_answers(scenario, {i: answer}) for answer in pick.question.extremes(pick.answer))

    def repeated(self, scenario: S) -> Iterator[S]:
        """The case with its parts many times over, each of which is another chance to fail."""
        return iter(())

    def simpler(self, scenario: S) -> Iterator[S]:
        """Cases that are easier to check by hand."""
        for i, pick in enumerate(scenario.picks):
            yield from (with_answers(scenario, {i: answer}) for answer in pick.question.simpler(pick.answer))
        if self.varies_delta:
            for delta in rounder(scenario.parameters["delta"], toward=0.1):
                if SMALLEST <= delta <= self.largest_delta:
                    yield scenario.with_parameters(delta=delta)

    def magnitudes(self, scenario: S) -> dict[Magnitude, float]:
        sizes = {name: size for named in _magnitudes_of_answers(scenario) for name, size in named}
        return sizes | {"delta": scenario.parameters["delta"]} if self.varies_delta else sizes

    def scaled(self, scenario: S, factors: Factors) -> S:
        """The case with some of its magnitudes multiplied. It may raise ``OutOfRange``."""
        answers = {}
        for i, (pick, named) in enumerate(zip(scenario.picks, _magnitudes_of_answers(scenario), strict=True)):
            if any(name in factors for name, _ in named):
                answers[i] = pick.question.scaled(pick.answer, [factors.get(name, 1) for name, _ in named])
        scenario = with_answers(scenario, answers)
        if "delta" not in factors:
            return scenario
        if not SMALLEST <= (delta := scenario.parameters["delta"] * factors["delta"]) <= self.largest_delta:
            raise OutOfRange
        return scenario.with_parameters(delta=delta)

    def limits(self, scenario: S) -> Iterator[Limit]:
        """δ goes to 0, and each number with no bound to infinity. Any other may, if the claim names it."""
        for pick, named in zip(scenario.picks, _magnitudes_of_answers(scenario), strict=True):
            if named and isinstance(pick.question, Real | Integer):
                is_large = pick.question.unbounded or isinstance(pick.question, Integer)
                if pick.question.unbounded or pick.name in self.claim.limits:
                    yield Limit(pick.name, named[0][0], is_large)
                if pick.name in self.claim.limits and not is_large and pick.question.high > 1000:
                    yield Limit(pick.name, named[0][0], is_large=True)
        if self.varies_delta:
            yield Limit("delta", "delta", is_large=False, label="1/δ")

    def _draw_delta(self, rng: Random) -> float:
        kind = rng.random()
        delta = 0.1 if kind < 0.3 else log_uniform(rng, 0.01, 0.9) if kind < 0.7 else tiny(rng)
        return min(delta, self.largest_delta)

    def _change_delta(self, scenario: S, rng: Random) -> S:
        if not self.varies_delta:
            return scenario
        delta = self._draw_delta(rng) if rng.random() < 0.25 else scenario.parameters["delta"] * step(rng)
        return scenario.with_parameters(delta=min(max(delta, SMALLEST), self.largest_delta))

    def _change_answer(self, scenario: S, rng: Random) -> S:
        """One answer changes, or all that share its name change alike."""
        picks, seed = scenario.picks, rng.getrandbits(32)
        alike = _of_one_name(picks, rng)
        chosen = alike if rng.random() < 0.12 else [rng.choice(alike)]
        return with_answers(
            scenario, {i: picks[i].question.change(picks[i].answer, Random(seed)) for i in chosen}
        )

    def _liken_answers(self, scenario: S, rng: Random) -> S:
        """An answer, or all of its name, move to another of their kind, or near it, or away from it."""
        picks, alike = scenario.picks, _of_one_name(scenario.picks, rng)
        kind = picks[alike[0]].question.kind
        model = rng.choice([pick for pick in picks if pick.question.kind == kind]).answer
        share = rng.choice([1, 1 - tiny(rng), 1 - min(step(rng), 2) if kind is Real else rng.random()])
        chosen = [i for i in alike if picks[i].question.kind == kind]
        chosen = chosen if rng.random() < 0.3 else [rng.choice(chosen)]
        return with_answers(
            scenario, {i: picks[i].question.between(picks[i].answer, model, share) for i in chosen}
        )

    def _pattern_answers(self, scenario: S, rng: Random) -> S:
        """A list of answers takes just two values, or rises from one to the other."""
        picks, places = scenario.picks, _of_one_name(scenario.picks, rng)
        question, own = picks[places[0]].question, picks[rng.choice(places)].answer
        if len(places) < 2 or len({(picks[i].question.kind, picks[i].question.shape) for i in places}) > 1:
            raise OutOfRange
        ends = list(question.extremes(own))[:2]
        pair = ends if len(ends) == 2 and rng.random() < 0.6 else [own, question.draw(rng)]
        low, high = rng.sample(pair, 2)
        sizes = [pick.answer for pick in picks if isinstance(pick.question, Integer)]
        shares = pattern(len(places), sizes, rng)
        answers = [question.between(low, high, share) if share else low for share in shares]
        return with_answers(scenario, dict(zip(places, answers, strict=True)))

    def _scale_answers(self, scenario: S, rng: Random) -> S:
        """A list of numbers is multiplied by one factor, which may bring it to the size of another."""
        reals = [
            i for i, pick in enumerate(scenario.picks) if isinstance(pick.question, Real) and pick.answer
        ]
        picks, places = scenario.picks, [i for i in _of_one_name(scenario.picks, rng) if i in reals]
        if not places:
            raise OutOfRange
        size = rng.choice([1, abs(picks[rng.choice(reals)].answer)]) / max(
            abs(picks[i].answer) for i in places
        )
        factor = step(rng) if rng.random() < 0.6 else size * log_uniform(rng, 0.1, 2)
        return with_answers(
            scenario, {i: picks[i].question.between(0, picks[i].answer, factor) for i in places}
        )

    def _move_together(self, scenario: S, rng: Random) -> S:
        """Hard cases have their magnitudes in proportion to powers of each other, so several move at once."""
        factor, share, sizes = step(rng), rng.choice([0.4, 0.7, 1]), self.magnitudes(scenario)
        kind, furthest = rng.random(), max((abs(math.log(size)) for size in sizes.values()), default=0)

        def exponent(size: float) -> float:
            if kind < 0.3:  # The case becomes more extreme, or less so, in proportion.
                return -math.log(size) / max(furthest, 1)
            return (1 if size < 1 else -1) * (1 if kind < 0.7 else rng.choice([0.5, 1, 1, 2, -1]))

        chosen = {name: size for name, size in sizes.items() if rng.random() < share}
        return self.scaled(scenario, {name: factor ** exponent(size) for name, size in chosen.items()})

    def _tie_magnitudes(self, scenario: S, rng: Random) -> S:
        """One magnitude jumps to near a power of another."""
        sizes = self.magnitudes(scenario)
        if len(sizes) < 2:
            raise OutOfRange
        name, other = rng.sample(list(sizes), 2)
        target = sizes[other] ** rng.choice([1, 1, -1, -1, 0.5, -0.5, 2, -2]) * math.exp(1.5 * rng.gauss())
        return self.scaled(scenario, {name: min(target, LARGEST) / sizes[name]})


def _of_one_name(picks: tuple[Pick, ...], rng: Random) -> list[int]:
    """The places of the picks that share a name. A long list is chosen more often, but not in proportion."""
    if not picks:
        raise OutOfRange
    counts = Counter[str]()
    for pick in picks:
        counts[pick.name] += pick.question.count or 1
    (name,) = rng.choices(list(counts), [math.sqrt(count) for count in counts.values()])
    return [i for i, pick in enumerate(picks) if pick.name == name]


def with_answers(scenario: S, answers: Mapping[int, Any]) -> S:
    if not answers:
        return scenario
    picks = list(scenario.picks)
    for i, answer in answers.items():
        picks[i] = picks[i]._replace(answer=answer)
    return scenario.but(choices=tuple(picks))


@lru_cache(maxsize=4)
def _magnitudes_of_answers(scenario: Scenario) -> list[list[tuple[Magnitude, float]]]:
    """For each pick, the names and sizes of its magnitudes. A lone number goes by its own name."""
    counts, named = Counter(pick.name for pick in scenario.picks), []
    for name, question, answer in scenario.picks:
        is_lone, sizes = (
            counts[name] == 1 and isinstance(question, Real | Integer),
            question.magnitudes(answer),
        )
        names: dict[float, Magnitude] = {
            size: name if is_lone else Near.of(name, size) for size in set(sizes)
        }
        named.append([(names[size], size) for size in sizes])
    return named
