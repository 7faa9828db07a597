"""Search among cases whose scores are noisy, with one try for each.

A climb would need many seeds to tell whether a move has gained. Here each new case is a change of one of the
best recent ones, and none is kept for long. So a case that was only lucky dies out, while the offspring of a
good one go on scoring well. This is the aging evolution of Real, Aggarwal, Huang and Le (2019).
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from operator import attrgetter

from verify.claims.questions.question import OutOfRange
from verify.claims.scenario import Scenario
from verify.search.climb import WINDOWS, Candidate
from verify.search.moves import Moves
from verify.search.tries import Tries

LIFE = 1200  # cases, after which the search starts afresh
SCOUTS = 100  # random cases, of which the best are the first parents
RECENT = 32  # cases, from which parents are chosen
RIVALS = 8  # of them, drawn at random, of which the best is a parent
PEAKS = 20

_score = attrgetter("score")


class Breeder:
    """It can stand in for a ``Climber``."""

    def __init__(self, tries: Tries, judge: Callable[[Scenario], Candidate]) -> None:
        self._tries, self._judge, self._space, self._rng = tries, judge, tries.space, tries.rng
        self._moves, self._age = Moves(tries.space), 0
        self._recent: deque[Candidate] = deque(maxlen=RECENT)
        self._window: float | None = None
        self.peaks: list[Candidate] = []  # the best cases so far, the highest first

    def run(self, work: float, starts: Iterable[Scenario] = ()) -> None:
        tries = self._tries
        until = tries.spent + work
        for start in starts:
            self.add(self._judge(start))
        while tries.spent < until:
            try:
                scenario = self._next()
                if not self._space.is_within_means(scenario, tries.budget, tries.spent):
                    raise OutOfRange
            except OutOfRange:
                tries.spent += 30
            else:
                self.add(self._judge(scenario))

    def tour(self, start: Candidate, work: float) -> None:
        """Try each extreme of a case."""
        until = self._tries.spent + work
        for scenario in self._space.extremes(start.scenario):
            if self._tries.spent < until:
                self.add(self._judge(scenario))

    def add(self, candidate: Candidate) -> None:
        """It takes the place of the oldest case, or of the worst while scouts are drawn."""
        self.peaks = sorted([*self.peaks, candidate], key=_score, reverse=True)[:PEAKS]
        self._age += 1
        if self._age > LIFE:
            self._age, self._window = 1, self._rng.choice(WINDOWS)
            self._recent.clear()
        if self._age <= SCOUTS and len(self._recent) == RECENT:
            self._recent.remove(min(self._recent, key=_score))
        if candidate.tried.met or not any(each.tried.met for each in self._recent):
            self._recent.append(candidate)

    def _next(self) -> Scenario:
        """A new case, or a parent that is repeated, is given some of another's parameters, or has moved."""
        rng, kind = self._rng, self._rng.random()
        if self._age < SCOUTS or kind < 0.1:
            return replace(self._space.draw(rng), window=self._window)
        parent = self._parent()
        if kind < 0.13 and (larger := list(self._space.repeated(parent))):
            return rng.choice(larger)
        if kind < 0.28:
            given = {name: x for name, x in self._parent().parameters.items() if rng.random() < 0.5}
            if (child := parent.with_parameters(**given)).parameters != parent.parameters:
                return child
        return self._moves.draw(parent, rng)(parent)

    def _parent(self) -> Scenario:
        return max(self._rng.choices(self._recent, k=RIVALS), key=_score).scenario
