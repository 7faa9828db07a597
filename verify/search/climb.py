"""Climb toward a violation, with restarts. It knows a case only through its space, and by its score."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from verify.claims.nearness import NO_RATIO
from verify.claims.questions.question import OutOfRange, Pick
from verify.claims.scenario import Scenario
from verify.claims.space import with_answers
from verify.search.moves import Moves
from verify.search.polish import Done, polish
from verify.search.tries import Tried, Tries

SCOUTS = 30  # random cases drawn for one start, if they are cheap
PATIENCE = 70  # tries with no real gain, after which a climb that is not the best ends
LEAST_PATIENCE = 20  # and the fewest, however costly they are
PINNED = 0.45  # the share of fresh climbs in which one parameter is kept extreme
WINDOWS = (None, None, None, 1, 1, 10, 100)  # A fresh climb keeps to one, so that a wide range hides nothing.
POLISHING = 0.3  # of the work so far, the most that goes to polishing
BISECTIONS = 7
GROWTH = 10  # a step to a larger case must gain enough that growth by e to this power would be a violation
FAR = -3.0  # from a score below this, a violation is likelier to come of a new kind of case than of a climb
GAIN = 0.02  # the share of the distance to a violation that counts as a real gain


@dataclass(eq=False)
class Candidate:
    tried: Tried
    score: float  # below 0 until the claim is broken
    more: list[Tried] = field(default_factory=list)  # the same case with other seeds

    @property
    def scenario(self) -> Scenario:
        return self.tried.scenario


Judge: TypeAlias = Callable[[Scenario, Candidate | None], Candidate]  # given the candidate that it must beat


class Climber:
    """``run`` goes on until the work is spent, or until the judge raises because it has found something."""

    def __init__(
        self, tries: Tries, judge: Judge, glance: Judge | None = None, picks_samples: bool = False
    ) -> None:
        """``glance`` is a quicker and rougher judge, for picking the best of many cases."""
        self._glance = glance
        self._tries, self._judge, self._space, self._rng = tries, judge, tries.space, tries.rng
        self._picks_samples, self._moves = picks_samples, Moves(tries.space)
        self._pinned: str | None = None  # a magnitude that the present climb must keep extreme
        self._length = self._until = tries.budget
        self._polished, self._polishing = set[float](), 0.0  # the scores of peaks, and the work that it took
        self.peaks: list[Candidate] = []  # where climbs ended, the highest first

    def run_alone(self, work: float, starts: Iterable[Scenario] = ()) -> None:
        """As ``run``, but each climb is as short as suits this much work, and not the whole search's."""
        self._length = work
        self.run(work, starts)

    def run(self, work: float, starts: Iterable[Scenario] = ()) -> None:
        """Climb for this much work."""
        self._until = self._tries.spent + work
        for start in starts:
            self._ascend(self._judge(start, None))
        while self._tries.spent < self._until:
            best = self.peaks[0] if self.peaks and self.peaks[0].tried.met else None
            if best and self._rng.random() < (0.2 if _is_tight(best) or best.score < FAR else 0.45):
                self._ascend(self._kicked(self._some_peak()))
            else:
                if self._space.pins and self._rng.random() < PINNED and (best or not self.peaks):
                    self._pinned = self._rng.choice(list(self._space.pins))
                self._ascend(self._scouted())
                self._pinned = None
            self._polish()

    def tour(self, start: Candidate, work: float) -> None:
        """Try each extreme of a case, even if no climb would lead there, and climb from the best."""
        until, extremes = self._tries.spent + work, []
        for scenario in self._space.extremes(start.scenario):
            if self._tries.spent < until:
                extremes.append((self._glance or self._judge)(scenario, start))
        best = max(extremes, key=lambda candidate: candidate.score, default=start)
        if best.score > self.peaks[0].score - _distance(self.peaks[0]):
            self._until = self._tries.spent + work
            self._ascend(self._judged(best))

    def _scouted(self) -> Candidate:
        """The best of some random cases. Sometimes they are few, so that not every start is of one kind."""
        is_far = bool(self.peaks) and self.peaks[0].score < FAR
        until, best = self._tries.spent + self._length / (8 if is_far else 25), None
        window = self._rng.choice(WINDOWS)
        for _ in range(self._rng.choice([3, SCOUTS, SCOUTS, 4 * SCOUTS]) * (3 if is_far else 1)):
            with suppress(OutOfRange):
                drawn = replace(self._space.draw(self._rng, self._picks_samples, self._pinned), window=window)
                candidate = (self._glance or self._judge)(self._affordable(drawn), best)
                best = candidate if best is None or candidate.score > best.score else best
            if best and self._tries.spent > until:
                break
        return self._judged(best) if best else self._scouted()

    def _affordable(self, scenario: Scenario) -> Scenario:
        if not self._space.is_within_means(scenario, self._tries.budget, self._tries.spent):
            raise OutOfRange
        return scenario

    def _within_pin(self, scenario: Scenario) -> Scenario:
        if (
            self._pinned
            and self._space.magnitudes(scenario)[self._pinned] > 3 * self._space.pins[self._pinned]
        ):
            raise OutOfRange
        return scenario

    def _judged(self, glanced: Candidate) -> Candidate:
        return self._judge(glanced.scenario, None) if self._glance else glanced

    def _some_peak(self) -> Candidate:
        """One of the highest, or else the highest of those that cost about as much as a random one."""
        if self._rng.random() < 0.6:
            return self.peaks[min(int(self._rng.expovariate(0.6)), len(self.peaks) - 1)]
        work = self._rng.choice(self.peaks).tried.work
        return next(peak for peak in self.peaks if work / 1.5 <= peak.tried.work <= work * 1.5)

    def _kicked(self, peak: Candidate) -> Candidate:
        """A peak after a few changes, good or bad."""
        kicked = peak
        for _ in range(self._rng.choice([0, 1, 2, 4])):
            with suppress(OutOfRange):
                step = self._moves.draw(kicked.scenario, self._rng)
                changed = self._judge(self._affordable(step(kicked.scenario)), None)
                kicked = changed if changed.tried.met else kicked
        return kicked

    def _ascend(self, current: Candidate) -> None:
        """A change is kept if it scores higher, or the same at no more cost. One that gained is repeated."""
        tries, began, step = self._tries, self._tries.spent, None
        mark, idle, idle_since = current, 0, tries.spent
        try:
            while self._is_promising(current, idle, tries.spent - idle_since, tries.spent - began):
                step, idle = step or self._moves.draw(current.scenario, self._rng), idle + 1
                try:
                    candidate = self._judge(
                        self._within_pin(self._affordable(step(current.scenario))), current
                    )
                except OutOfRange:
                    tries.spent, step = tries.spent + 30, None
                    continue
                gain, growth = candidate.score - current.score, _growth(mark, candidate)
                has_gained = gain > max(1e-12, _distance(current) * _growth(current, candidate) / GROWTH)
                self._moves.learn(step, gain > GAIN * _distance(current), abs(gain) > 1e-12)
                if has_gained or (abs(gain) <= 1e-12 and growth < 0.5):
                    current = candidate
                elif gain < -GAIN * _distance(current) and self._rng.random() < 0.04 and not self._glance:
                    current = self._at_the_edge(current, candidate)
                step = step if has_gained else None
                if current.score - mark.score > GAIN * _distance(mark):
                    mark, idle, idle_since = current, 0, tries.spent
        finally:
            self.peaks = sorted(dict.fromkeys([*self.peaks, current]), key=lambda peak: -peak.score)

    def _at_the_edge(self, inside: Candidate, outside: Candidate) -> Candidate:
        """A worse case may lie beyond a threshold or a premise, just short of which the score is best."""
        start, pairs = inside.scenario, zip(inside.scenario.picks, outside.scenario.picks, strict=False)
        ends = {
            i: (own, other.answer)
            for i, (own, other) in enumerate(pairs)
            if own.name == other.name and own.question.kind == other.question.kind and _has_moved(own, other)
        }
        low, high = 0.0, 1.0
        for turn in range(BISECTIONS if ends else 0):
            share = (low + high) / 2
            answers = {i: own.question.between(own.answer, end, share) for i, (own, end) in ends.items()}
            middle = self._judge(with_answers(start, answers), inside)
            inside, low, high = (middle, share, high) if middle.score > inside.score else (inside, low, share)
            if not low and turn >= 3:
                break
        return inside

    def _polish(self) -> None:
        """The highest peak that is near its bound, and not yet polished. One seed is too noisy for this."""
        tries, began = self._tries, self._tries.spent
        near = (peak for peak in self.peaks if FAR < peak.score < -1e-6 and peak.score not in self._polished)
        best = next(near, None)
        if not best or self._glance or best.tried.attempt.ran or self._polishing > POLISHING * began:
            return
        self._polished.add(best.score)

        def score(scenario: Scenario) -> float:
            nonlocal best
            if tries.spent > began + tries.budget / 4:
                raise Done
            candidate = self._judge(scenario, best)
            best = candidate if best is None or candidate.score > best.score else best
            return candidate.score

        try:
            polish(self._space, best.scenario, score)
        finally:
            self._polished.add(best.score)
            self._polishing += tries.spent - began
            self.peaks = sorted(dict.fromkeys([*self.peaks, best]), key=lambda peak: -peak.score)

    def _is_promising(self, current: Candidate, idle: int, idle_work: float, work: float) -> bool:
        """A climb goes on while it is still rising, and is given longer if it is as close as any has come."""
        is_close = not self.peaks or current.score >= self.peaks[0].score - _distance(self.peaks[0])
        allowance = 2 if is_close and current.score > NO_RATIO else 1
        patience = allowance * (PATIENCE + 3 * min(current.scenario.entries, 60))
        if self._tries.spent >= self._until or idle >= (LEAST_PATIENCE if _is_tight(current) else patience):
            return False
        return idle < LEAST_PATIENCE or (
            idle_work < allowance * self._length / 25 and work < allowance * self._length / 5
        )


def _has_moved(own: Pick, other: Pick) -> bool:
    """Whether it is a number, or an array of them, that differs."""
    return own.question.numbers(own.answer) != other.question.numbers(other.answer)


def _growth(old: Candidate, new: Candidate) -> float:
    """The logarithm of how much larger or costlier a case has become. Changes to a large case gain less."""
    return math.log(max(new.tried.work / old.tried.work, (new.scenario.size + 4) / (old.scenario.size + 4)))


def _is_tight(candidate: Candidate) -> bool:
    """Many bounds can be nearly met in a dull way, from which no small change leads on."""
    return -1e-4 < candidate.score <= 0


def _distance(candidate: Candidate) -> float:
    """The scale on which a gain is judged. Near a violation, a small one counts."""
    score = candidate.score
    return 0.01 if score <= NO_RATIO else min(max(abs(score), 0.02), 8 if score < 0 else 2)
