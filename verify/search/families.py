"""Fit a family through a case, and test whether measured ÷ claimed keeps growing along it.

A family is a case and an exponent for each of its magnitudes. As one variable goes toward its limit by a
factor t, each magnitude is multiplied by t to its exponent.
"""

import math
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.base.numbers import to_float
from verify.claims.magnitudes import Growth, Magnitude, Near
from verify.claims.nearness import NO_RATIO
from verify.claims.questions.question import OutOfRange
from verify.claims.scenario import Scenario
from verify.claims.space import HardFamily, Limit, Space
from verify.domains.rounding import in_checked_numbers
from verify.search.climb import Candidate, Climber
from verify.search.growth import LEAST_SLOPE, Divergence, grows_as_a_power, slope, tracks_ceiling
from verify.search.tries import Tried, Tries

EXPONENTS = (0, 0.5, 1, 1.5, 2, 3, -0.5, -1, -2)
DECADES, SIZES = 1000, 16  # the factor over which a variable must show growth, and that for N and K
LARGEST_SIZE = 256
SEEDS = 5  # a probabilistic claim's ratio at a point is the median of this many
KNOWN_SLOPE = 0.05  # the least that counts along a known family, if the claim hides no logarithm
LEAD = 1.5  # a family's far end must beat, by this factor, any case no further out than its near end


@dataclass(frozen=True)
class Family:
    anchor: Tried
    limit: Limit
    exponents: dict[Magnitude, float]
    is_known: bool = False  # the domain has given it

    def factors(self, t: float) -> dict[Magnitude, float]:
        exponents = self.exponents | {self.limit.magnitude: 1 if self.limit.is_large else -1}
        return {name: t**exponent for name, exponent in exponents.items() if exponent}


class Families:
    def __init__(self, tries: Tries, judge: Callable[..., Candidate]) -> None:
        self._tries, self._space, self._judge = tries, tries.space, judge
        self.decided: Collection[tuple[str, bool]] = ()  # the limits that were followed in closed form
        self.fitted: list[Limit] = []  # those toward which the work sufficed to fit a family

    def through(self, anchor: Tried, sizes: bool) -> Divergence | None:
        """With ``sizes`` it is N and K that may grow, and otherwise every other variable."""
        for limit in self.limits(anchor):
            if limit.is_size == sizes and (family := self._steepest(anchor, limit)) and self._is_open(family):
                with self._tries.extra(self._tries.budget):
                    if found := self._tested(family):
                        return found
        return None

    def along(self, hard: HardFamily) -> Divergence | None:
        """A family that the domain knows to be the worst needs no fitting, and shows a smaller lost power."""
        if (anchor := self._judge(hard.start)).score <= NO_RATIO:
            return None
        with self._tries.extra(self._tries.budget):
            found = self._tested(Family(anchor.tried, hard.limit, hard.exponents, is_known=True))
        self.fitted.append(hard.limit)
        return found

    def _is_open(self, family: Family) -> bool:
        """It is, unless it moves only single numbers toward a limit that was decided in closed form."""
        numbers = {"delta", *(pick.name for pick in family.anchor.scenario.picks)}
        is_decided = (family.limit.variable, family.limit.is_large) in self.decided
        return not (is_decided and all(name in numbers for name in family.factors(2)))

    def limits(self, anchor: Tried) -> list[Limit]:
        """Those that the case has gone furthest toward come first."""
        named = self._space.claim.limits
        limits = [
            limit for limit in self._space.limits(anchor.scenario) if limit.variable in named or not named
        ]
        return sorted(limits, key=lambda limit: -_position(anchor, limit) if limit.variable != "delta" else 0)

    def _steepest(self, anchor: Tried, limit: Limit) -> Family | None:
        """The exponents that make the ratio largest some way ahead or, if the case is far out, behind."""
        free = {
            name: size
            for name, size in self._space.magnitudes(anchor.scenario).items()
            if self._is_free(name)
        }
        free.pop(limit.magnitude, None)
        family, t = Family(anchor, limit, {}), 4.0 if limit.is_size else 30.0
        if not limit.is_size and _position(anchor, limit) > 10 * DECADES:
            t = 1 / DECADES
        t = limit.stride or t
        far = max(math.log(_position(anchor, limit)), 1)
        guesses: list[dict[Magnitude, float]] = [
            {
                name: min(EXPONENTS, key=lambda e: abs(e - math.log(size) / far))
                for name, size in free.items()
            },
            {name: -1 if size < 1 else 1 for name, size in free.items() if not 0.05 < size < 20},
        ]
        best, worthwhile = self._score(family, t), 0.12 * abs(math.log(t))  # A logarithm gains less.
        for exponents in guesses:
            if (score := self._score(other := replace(family, exponents=exponents), t)) > best + worthwhile:
                family, best = other, score
        adds_parts = isinstance(limit.magnitude, Growth)  # Such cases are dear, and change shape.
        for name in sorted(free, key=lambda name: -abs(math.log(free[name])))[: 0 if adds_parts else 8]:
            for change in (0.5, -0.5, 1, -1):
                other = replace(
                    family, exponents=family.exponents | {name: family.exponents.get(name, 0) + change}
                )
                score, is_simpler = self._score(other, t), not other.exponents[name]
                if score > best + (-worthwhile if is_simpler else worthwhile):
                    family, best = other, score
        self.fitted.append(limit)
        rise = (best - anchor.outcome.closeness) / math.log(t)
        return family if 0.7 * LEAST_SLOPE < rise < math.inf else None

    def _is_free(self, magnitude: Magnitude) -> bool:
        """The hidden constant may depend on a variable that is not one of the claim's limits."""
        named = self._space.claim.limits
        return not named or magnitude in named or isinstance(magnitude, Near)

    def _tested(self, family: Family) -> Divergence | None:
        """Follow the family as far as it goes, and measure its last stretch at points that are new."""
        if family.limit.is_size:
            end = self._furthest(family, 2, LARGEST_SIZE / _position(family.anchor, family.limit))
            steps = [end / 2**i for i in range(4, -1, -1)]
        else:
            end = self._furthest(family, 10**0.5, math.inf) * 0.97
            end = end if self._at(family, end) else end / 10  # The case itself may lie just out of reach.
            steps = [end / 10 ** (i / 2) for i in range(6, -1, -1)]
        if family.limit.is_size and end < SIZES:
            return None
        points = [self._measured(family, t) for t in steps]
        tries = [tried for tried in points if tried and tried.outcome.closeness > NO_RATIO]
        worsts = [tried.outcome.worst for tried in tries if tried.outcome.worst]
        if len(tries) < len(points):
            return None
        x = [_position(tried, family.limit) for tried in tries]
        ratios = [math.exp(tried.outcome.closeness) for tried in tries]
        span = SIZES if family.limit.is_size else DECADES
        least = KNOWN_SLOPE if family.is_known and self._space.claim.up_to == "constant" else LEAST_SLOPE
        if x[-1] < 0.7 * span * x[0] or len(set(x)) < len(x) or not grows_as_a_power(x, ratios, least):
            return None
        measured = [to_float(w.low) for w in worsts]
        ceilings = [to_float(w.ceiling) for w in worsts], [tried.attempt.runner.ceiling for tried in tries]
        if any(tracks_ceiling(measured, each) for each in ceilings):
            return None
        if not self._survives_checking(tries[-1]):
            return None
        claimed = [to_float(worst.claimed) for worst in worsts]
        if _speeds_up(x, claimed) if family.is_known else self._is_matched_nearer(family, tries):
            return None
        name = family.limit.name
        found = list(zip(x, ratios, strict=True))
        return Divergence(
            tries[-1].attempt.regime, name, slope(x, ratios), found, _in_words(family, self._space)
        )

    def _furthest(self, family: Family, stride: float, most: float) -> float:
        """The last power of ``stride`` within reach. N and K stop once they are far enough and costly."""
        t, start = 1.0, _position(family.anchor, family.limit)
        while t * stride <= most and (tried := self._at(family, t * stride)):
            if _position(tried, family.limit) <= 0.6 * t * stride * start:
                break
            t *= stride
            if family.limit.is_size and t >= SIZES and tried.work > self._tries.cap / 20:
                break
        return t

    def _at(self, family: Family, t: float) -> Tried | None:
        """The family's case at t, if it is within reach and meets the premises."""
        with suppress(OutOfRange):
            scenario = self._space.scaled(family.anchor.scenario, family.factors(t))
            if self._space.claim.leaves_to_chance:
                scenario = scenario.left_to_chance(self._tries.rng.getrandbits(48))
            if (candidate := self._judge(scenario)).score > 2 * NO_RATIO:
                return candidate.tried
        return None

    def _score(self, family: Family, t: float) -> float:
        return tried.outcome.closeness if (tried := self._at(family, t)) else -math.inf

    def _measured(self, family: Family, t: float) -> Tried | None:
        tries = [self._at(family, t) for _ in range(SEEDS if self._space.claim.leaves_to_chance else 1)]
        tries.sort(key=lambda tried: tried.outcome.closeness if tried else -math.inf)
        return tries[len(tries) // 2]

    def _survives_checking(self, tried: Tried) -> bool:
        """A ratio may grow only because a tiny bound is divided into the rounding of what is measured."""
        exact, worst = in_checked_numbers(tried.attempt, 4 * self._tries.cap).outcome, tried.outcome.worst
        if exact.state == "held":
            return exact.closeness > tried.outcome.closeness - (1 if tried.attempt.ran else 0.1)
        return exact.state != "unmet" and bool(worst and worst.low > 1e-9 * tried.attempt.unit)

    def _is_matched_nearer(self, family: Family, tries: list[Tried]) -> bool:
        """A bounded ratio can rise for decades from far below its bound, but then other cases beat it."""
        limits = [limit for limit in self.limits(family.anchor) if limit.variable != family.limit.variable]
        box = [(family.limit, _position(tries[0], family.limit) * 1.01)]
        box += [(limit, max(_position(tries[-1], limit), 4)) for limit in limits]
        fixed = [name for name in self._space.magnitudes(tries[0].scenario) if not self._is_free(name)]
        sizes = self._space.magnitudes(tries[0].scenario)

        def judge(scenario: Scenario, rival: Candidate | None) -> Candidate:
            candidate = self._judge(scenario, counted=False)
            own = self._space.magnitudes(candidate.scenario) if fixed else {}
            is_inside = candidate.tried.met and all(
                _position(candidate.tried, limit) <= most for limit, most in box
            )
            if not (
                is_inside and all(math.isclose(own.get(name, 0), sizes[name], rel_tol=1e-6) for name in fixed)
            ):
                return Candidate(candidate.tried, 20 * NO_RATIO)
            if candidate.score > tries[-1].outcome.closeness - math.log(LEAD):
                raise _Matched
            return candidate

        try:
            Climber(self._tries, judge).run_alone(self._tries.cap * 2, [tries[0].scenario])
        except _Matched:
            return True
        return False


def _speeds_up(x: list[float], claimed: list[float]) -> bool:
    """Whether a term of the bound that grows faster is taking over, and so may yet level the ratio off."""
    return slope(x[-3:], claimed[-3:]) > slope(x[:3], claimed[:3]) + 0.002


class _Matched(Exception):
    pass


def _position(tried: Tried, limit: Limit) -> float:
    return limit.reached_by(tried.attempt)


def _in_words(family: Family, space: Space) -> str:
    changes = [f"{space.names.get(each, each)} by t^{e:g}" for each, e in family.exponents.items() if e]
    how = family.limit.magnitude if family.limit.is_size else family.limit.name
    rest = f", and multiply {', '.join(changes)}" if changes else ""
    return "\n".join([*family.anchor.attempt.in_words(), "", f"From this case, multiply {how} by t{rest}."])
