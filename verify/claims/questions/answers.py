"""Answer the questions of one try."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from verify.base.caching import cached_property
from verify.base.work import spend
from verify.claims.questions.question import Pick, Question


class Answers:
    """They come from a witness's list, from the picks of an earlier try, or else at random.

    Picks are matched to questions by name, so that one list of values can grow while the others stay.
    """

    def __init__(
        self,
        given: Sequence[Any],
        seed: int,
        window: float | None = None,
        limits: Sequence[str] | None = None,
    ) -> None:
        """``limits`` are those that a rate names. No window holds back a variable that may be its limit."""
        self._given, self._seed, self._window, self._limits = given, seed, window, limits
        self._by_name: defaultdict[str, list[Pick]] = defaultdict(list)
        for pick in given:
            if isinstance(pick, Pick):
                self._by_name[pick.name].append(pick)
        self._asked, self._read = Counter[str](), 0  # the picks of each name, and the listed answers, so far
        self.made: list[Pick] = []
        self.reach: Mapping[str, int] | None = None  # as the attempt has it
        self.is_recheck = False  # The claim's code is compiled anew, which may give a question another name.

    @cached_property
    def rng(self) -> Random:
        return Random(self._seed)

    def ask(self, name: str, question: Question) -> Any:
        spend(14)
        self.require_no_chance_yet(question.is_chance)
        is_limit = self._limits is not None and (name in self._limits or question.unbounded)
        if self._window and not is_limit:
            question.narrow(self._window)
        answer = self._answer(name, question)
        if self.reach is not None and question.is_whole:
            answer = question.within(answer, self.reach[name])
        self._asked[name] += 1
        self.made.append(Pick(name, question, answer))
        return answer

    def require_no_chance_yet(self, is_chance: bool = False) -> None:
        if self.made and self.made[-1].question.is_chance and not is_chance:
            raise RuntimeError(
                'ask for each "for every" value before the first case.sample or other draw, '
                "so that none depends on it"
            )

    @property
    def are_listed(self) -> bool:
        """Whether they come from a witness's list."""
        return bool(self._given) and not self._by_name

    def stored(self) -> list[Any]:
        return [x for pick in self.made for x in pick.question.listed(pick.answer)]

    def _answer(self, name: str, question: Question) -> Any:
        if not self._by_name:
            listed = self._given[self._read : self._read + question.count]
            self._read += question.count
            return (
                question.read(listed, self.rng) if len(listed) == question.count else question.draw(self.rng)
            )
        earlier, turn = self._by_name.get(name, []), self._asked[name]
        if self.is_recheck and not earlier:
            earlier, turn = list(self._given), len(self.made)
        if turn < len(earlier) or (earlier and self._seed % 3):  # A list that grows mostly repeats itself.
            pick = earlier[turn % len(earlier)]
            if pick.question.kind == question.kind:
                return question.fit(pick.answer, pick.question, self.rng)
        return question.draw(self.rng)
