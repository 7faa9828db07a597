"""Climb toward a violation, with restarts. It knows a case only through its space, and by its score."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import TypeAlias

from verify.claims.comparison import NO_RATIO
from verify.claims.questions.question import OutOfRange
from verify.claims.scenario import Scenario
from verify.search.tries import Tried, Tries

SCOUTS = 30  # random cases drawn for one start, if they are cheap
PATIENCE = 70  # tries with no real gain, after which a climb that is not the best ends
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

    def __init__(self, tries: Tries, judge: Judge) -> None:
        self._tries, self._judge, self._space, self._rng = tries, judge, tries.space, tries.rng
        self.peaks: list[Candidate] = []  # where climbs ended, the highest first

    def run(self, until: float, starts: Iterable[Scenario] = (), pace: float | None = None) -> None:
        """Stop once the work spent is ``until``. Climbs are as long as suits a search of ``pace`` in all."""
        self._length, self._until = pace or until - self._tries.spent, until
        for start in starts:
            self._ascend(self._judge(start, None))
        has_toured = False
        while self._tries.spent < until:
            if self.peaks and self.peaks[0].tried.met and not has_toured:
                has_toured = True
                self._ascend(self._tour())
            elif self.peaks and self.peaks[0].tried.met and self._rng.random() < 0.45:
                self._ascend(self._kicked(self._some_peak()))
            else:
                self._ascend(self._scouted())

    def _scouted(self) -> Candidate:
        """The best of some random cases. Sometimes they are few, so that not every start is of one kind."""
        until, best = self._tries.spent + self._length / 40, None
        for _ in range(self._rng.choice([3, SCOUTS, SCOUTS, 4 * SCOUTS])):
            with suppress(OutOfRange):
                candidate = self._judge(self._space.draw(self._rng), best)
                best = candidate if best is None or candidate.score > best.score else best
            if best and self._tries.spent > until:
                break
        return best or self._scouted()

    def _tour(self) -> Candidate:
        """The best of the extremes of a cheap peak. So each is reached, even if no climb would lead there."""
        met = [peak for peak in self.peaks if peak.tried.met]
        start, until = min(met[:5], key=lambda peak: peak.tried.work), self._tries.spent + self._length / 6
        extremes = []
        for scenario in self._space.extremes(start.scenario):
            extremes.append(self._judge(scenario, start))
            if self._tries.spent > until and start.tried.work > self._length / 200:
                break
        return max(extremes, key=lambda candidate: candidate.score, default=start)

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
                changed = self._judge(self._space.change(kicked.scenario, self._rng), None)
                kicked = changed if changed.tried.met else kicked
        return kicked

    def _ascend(self, current: Candidate) -> None:
        """A change is kept if it scores higher, or the same at no more cost. One that gained is repeated."""
        tries, began, repeat = self._tries, self._tries.spent, None
        mark, idle, idle_since = current, 0, tries.spent
        try:
            while tries.spent < self._until and self._is_promising(
                current, idle, tries.spent - idle_since, began
            ):
                seed, repeat, idle = repeat or self._rng.getrandbits(32), None, idle + 1
                try:
                    candidate = self._judge(self._changed(current.scenario, Random(seed)), current)
                except OutOfRange:
                    tries.spent += 30
                    continue
                gain, growth = candidate.score - current.score, candidate.tried.work / mark.tried.work
                if gain > max(1e-12, _distance(current) * GAIN / 4 * math.log(growth)):
                    current, repeat = candidate, seed
                elif abs(gain) <= 1e-12 and growth < 1.3:
                    current = candidate
                if current.score - mark.score > GAIN * _distance(mark):
                    mark, idle, idle_since = current, 0, tries.spent
        finally:
            self.peaks = sorted(dict.fromkeys([*self.peaks, current]), key=lambda peak: -peak.score)

    def _changed(self, scenario: Scenario, rng: Random) -> Scenario:
        """One change, or at times two, since some steps gain only together."""
        changed = self._space.change(scenario, rng)
        return self._space.change(changed, rng) if rng.random() < 0.15 else changed

    def _is_promising(self, current: Candidate, idle: int, idle_work: float, began: float) -> bool:
        """A climb goes on while it is still rising, and is given longer if it is as close as any has come."""
        is_close = not self.peaks or current.score >= self.peaks[0].score - _distance(self.peaks[0])
        allowance = 2 if is_close and current.score > NO_RATIO else 1
        patience = allowance * (PATIENCE + 3 * min(len(current.scenario.picks), 60))
        has_time = self._tries.spent - began < allowance * self._length / 5
        return idle < patience and idle_work < allowance * self._length / 25 and has_time


def _distance(candidate: Candidate) -> float:
    """The scale on which a gain is judged. Near a violation, a small one counts."""
    return min(abs(candidate.score), 2) if candidate.score > NO_RATIO else 0.01
