"""Questions whose answer is a vector."""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np
from flint import arb

from verify.arithmetic.arithmetics import CHECKED, Arithmetic
from verify.arithmetic.judgement import Judgement, judging
from verify.arithmetic.numbers import to_arb
from verify.base.numbers import Array, Number, read_fraction
from verify.base.work import spend
from verify.claims.questions import laws
from verify.claims.questions.question import OutOfRange, Question
from verify.claims.questions.scales import SMALLEST, log_uniform, step


class Simplex(Question):
    """A probability vector."""

    def __init__(self, n: int) -> None:
        self.n = _whole(n, 1, "case.simplex needs a whole number of entries")
        spend(10 + self.n)

    def draw(self, rng: Random) -> Array:
        return laws.draw_law(self.n, rng)

    def fit(self, answer: Any, earlier: Any, rng: Random) -> Array:
        """A vector that is too short is repeated, and one that is too long is cut."""
        if isinstance(answer, list | tuple):
            answer = np.array([read_fraction(x) if isinstance(x, str) else x for x in answer])
        if not isinstance(answer, np.ndarray) or answer.min() < 0 or not answer[: self.n].any():
            return self.draw(rng)
        return answer if len(answer) == self.n else laws.normalised(np.resize(answer, self.n).astype(float))

    def value(self, answer: Array, arithmetic: Arithmetic) -> Array:
        p = arithmetic.parameters(answer)
        return p / p.sum()

    def stored(self, answer: Array) -> list[str]:
        return list(map(str, self.value(answer, CHECKED)))

    def change(self, answer: Array, rng: Random) -> Array:
        return laws.change_law(answer, rng)

    def between(self, answer: Array, other: Array, share: float) -> Array:
        return laws.normalised(answer + min(share, 1) * (other - answer)) if len(other) == self.n else answer

    def simpler(self, answer: Array) -> Iterator[Array]:
        return laws.simpler_laws(answer)

    def magnitudes(self, answer: Array) -> list[float]:
        return answer[laws.small_entries(answer)].tolist()

    def scaled(self, answer: Array, factors: list[float]) -> Array:
        small, p = laws.small_entries(answer), answer.copy()
        p[small] *= factors
        if p[small].sum() >= 1 or p[small].min() < SMALLEST:
            raise OutOfRange
        return laws.with_largest_as_rest(p, small)

    def coordinates(self, answer: Array) -> list[tuple[float, float, float]]:
        """Roots of the entries, in which small ones move as freely as large."""
        return [(math.sqrt(p), 0, 1) for p in answer.tolist()]

    def at(self, coordinates: list[float]) -> Array:
        return laws.normalised(np.square(coordinates) + 1e-300)

    def extremes(self, answer: Array) -> Iterator[Array]:
        yield np.full(self.n, 1 / self.n)
        yield laws.with_entry(answer, int(answer.argmin()), SMALLEST)


class Draws(Question):
    """How often each entry comes up in n draws from p. Any counts are possible that are 0 where p is."""

    is_chance = True

    def __init__(self, p: Any, n: int) -> None:
        self.n, self._given = _whole(n, 0, "case.sample needs a whole number of draws"), np.asarray(p)
        self.p = self._given.astype(float)
        if self.p.ndim != 1 or not (len(self.p) and self._given.min() >= 0 and abs(self.p.sum() - 1) < 1e-9):
            raise ValueError(f"case.sample needs a vector of probabilities that sum to 1, not {p!r:.80}")
        spend(35 + len(self.p))

    def draw(self, rng: Random) -> list[int]:
        if rng.random() < 0.3:
            return self._nearest(self.n * laws.draw_law(len(self.p), rng))
        deviations = log_uniform(rng, 0.5, 8) * np.array([rng.gauss() for _ in self.p])
        return self._nearest(self.n * self.p + deviations * self._spread)

    def fit(self, answer: Any, earlier: Any, rng: Random) -> list[int]:
        """If p or n has changed, it keeps the deviations, the frequencies or the small counts."""
        if not (isinstance(answer, list) and all(type(count) is int for count in answer)):
            return self.draw(rng)
        if earlier is None or (earlier.n == self.n and np.array_equal(earlier.p, self.p)):
            return answer if self._is_possible(answer) else self._nearest(np.resize(answer, len(self.p)))
        counts, kind = np.array(answer, dtype=float), rng.random()
        if kind < 0.6:
            deviations = np.resize((counts - earlier.n * earlier.p) / earlier._spread, len(self.p))
            return self._nearest(self.n * self.p + deviations * self._spread)
        return self._nearest(
            np.resize(counts * (self.n / max(1, earlier.n) if kind < 0.75 else 1), len(self.p))
        )

    def value(self, answer: list[int], arithmetic: Arithmetic) -> Array:
        return np.array(answer, dtype=np.int64 if self.n < 2**31 else object)  # A product of two must fit.

    def change(self, answer: list[int], rng: Random) -> list[int]:
        counts, kind, mean = np.array(answer, dtype=float), rng.random(), self.n * self.p
        if kind < 0.1:
            return self.draw(rng)
        if kind < 0.4:
            return self._nearest(mean + (counts - mean) * step(rng))
        i, j = rng.randrange(len(counts)), rng.choice(np.flatnonzero(self.p).tolist())
        moved = min(counts[i], math.ceil(rng.choice([1, self._spread[j], counts[i]]) * min(step(rng), 3)))
        counts[i] -= moved
        counts[j] += moved
        return self._nearest(counts)

    def between(self, answer: list[int], other: list[int], share: float) -> list[int]:
        return other if self._is_possible(other) else answer

    def simpler(self, answer: list[int]) -> Iterator[list[int]]:
        if max(answer) < self.n:
            sure = (self._nearest(self.n * (np.arange(len(answer)) == i)) for i in np.flatnonzero(answer)[:4])
            yield from sure

    def tilted(self, law: Sequence[float]) -> Array:
        """The law, on the entries that are possible. One that does not fit gives p."""
        weights = np.array(law, dtype=float) * (self.p > 0) if len(law) == len(self.p) else self.p
        return weights / weights.sum() if weights.min() >= 0 and 0 < weights.sum() < math.inf else self.p

    def log_probability(self, answer: list[int]) -> float:
        """Worked out in balls, since the terms are huge and nearly cancel, and rounded down."""
        with judging(Judgement()):
            weights, total = CHECKED.array(self._given), arb(self.n + 1).lgamma()
            p = weights / weights.sum()
            for count, chance in zip(answer, p, strict=True):
                if count:
                    total += count * to_arb(chance).log() - arb(count + 1).lgamma()
        return 0.0 if np.count_nonzero(p) == 1 or not self.n else float(total.lower())

    @property
    def _spread(self) -> Array:
        return np.sqrt(self.n * self.p * (1 - self.p) + 1)

    def _is_possible(self, counts: list[int]) -> bool:
        fits = len(counts) == len(self.p) and sum(counts) == self.n and min(counts) >= 0
        return fits and not any(count and not p for count, p in zip(counts, self._given, strict=True))

    def _nearest(self, wanted: Array) -> list[int]:
        """Possible counts that are near to these. The largest makes up the sum."""
        wanted = np.where(self.p > 0, np.clip(wanted, 0, self.n), -1)
        counts, largest = [max(0, round(x)) for x in wanted.tolist()], int(wanted.argmax())
        if (total := sum(counts)) - counts[largest] > self.n:
            counts = [count * self.n // total for count in counts]
        counts[largest] += self.n - sum(counts)
        return counts


def _whole(n: Number, least: int, message: str) -> int:
    if not (least <= n < math.inf and n == int(n)):
        raise ValueError(f"{message} from {least} up, not {n}")
    return int(n)
