"""Learn, within one search, which kinds of move matter to its claim."""

from collections import Counter
from random import Random
from typing import NamedTuple

from verify.claims.questions.question import OutOfRange
from verify.claims.scenario import Scenario
from verify.claims.space import Move, Space


class Change(NamedTuple):
    """One change, or two. It can be made again to another case."""

    moves: list[Move]
    seed: int

    def __call__(self, scenario: Scenario) -> Scenario:
        rng = Random(self.seed)
        try:
            for move in self.moves:
                scenario = move(scenario, rng)
        except OverflowError as error:  # A claim's own ranges may end at the very edge of the floats.
            raise OutOfRange from error
        return scenario


class Moves:
    """A move that never changes the score is made less often, and one that has gained more often."""

    def __init__(self, space: Space) -> None:
        self._space, self._uses, self._credit = space, Counter[Move](), Counter[Move]()

    def draw(self, scenario: Scenario, rng: Random) -> Change:
        """At times it is two changes, since some gain only together."""
        usual = self._space.moves(scenario)
        weights = [
            weight * (0.2 + (10 + self._credit[m]) / (10 + self._uses[m])) for m, weight in usual.items()
        ]
        return Change(rng.choices(list(usual), weights, k=1 + (rng.random() < 0.15)), rng.getrandbits(32))

    def learn(self, step: Change, has_gained: bool, has_changed: bool) -> None:
        if len(step.moves) == 1:
            self._uses[step.moves[0]] += 2
            self._credit[step.moves[0]] += 20 * has_gained + has_changed
