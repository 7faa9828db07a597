"""One search: a claim, a space of cases, and an amount of work."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from msgspec import Struct

from verify.base.seeds import derived_seed
from verify.claims.claim import Claim
from verify.claims.comparison import NO_RATIO
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.claims.trial import Observation, observe
from verify.domains import domain_of
from verify.search.chance import LikelySamples, Sampling
from verify.search.climb import Climber
from verify.search.pathwise import Found, Pathwise
from verify.search.rates import Divergence, Rates
from verify.search.shrink import shrink
from verify.search.tally import Tally
from verify.search.tries import Spent, Tried, Tries

FIRST_LOOK = 0.12  # of the work, after which a search ends if it has no prospect
FLAKY = (
    "One case gave two results. A claim and its agent may draw no random numbers of their own, and keep "
    "nothing from one case to the next: use case.choose in a claim, and weights in an agent's policy.\n"
)


class Suspect(Struct):
    seen: Observation
    case: dict[str, Any]  # as a witness holds it
    seed: int
    first_batches: Any = ()
    picks_samples: bool = False

    def scenario(self, claim: Claim) -> Scenario:
        steering: Any = {"first_batches": self.first_batches} if self.first_batches else {}
        return replace(
            domain_of(claim).read(self.case), seed=self.seed, picks_samples=self.picks_samples, **steering
        )


class Closest(Struct):
    """The case on which the claim came nearest to failing, made simple."""

    ratio: float
    case: str


class Searched(Struct):
    tally: Tally
    suspects: list[Suspect] = []  # the simplest first
    divergence: Divergence | None = None
    closest: Closest | None = None
    work: float = 0.0


def search(space: Space, work: float, starts: Sequence[Scenario] = ()) -> Searched:
    """``starts`` are cases from which a rate's family may be looked for."""
    claim = space.claim
    tries = Tries(space, work, Random(derived_seed(space.base.seed, space.name)))
    result = Searched(tries.tally)
    method: Any = Rates(tries) if claim.up_to else Sampling(tries) if claim.probability else Pathwise(tries)
    try:
        with suppress(Spent):
            _climb(tries, method.climber, starts)
        if claim.up_to:
            result.divergence = method.find()
        suspects = getattr(method, "doubtful", [])
    except Found as found:
        suspects = list(found.args)
    if any(not tries.repeats(tried) for tried in suspects[:1]):
        tries.tally.errors["flaky"], suspects = FLAKY, []
    result.suspects = list(map(_suspect, suspects))
    if not suspects and not result.divergence:
        result.closest = _closest(tries, method.climber)
    result.work = tries.spent
    return result


def _climb(tries: Tries, climber: Climber, starts: Sequence[Scenario]) -> None:
    """A rate leaves work for its families, and a probabilistic claim that samples for picking the samples."""
    claim, work = tries.space.claim, tries.budget
    climber.run(FIRST_LOOK * work, starts, pace=work)
    if not tries.space.has_prospects(tries.tally.met > 0):
        return
    if tries.tally.errors and not tries.tally.met:
        return
    if claim.probability and not claim.up_to and any(_only_samples(peak.tried) for peak in climber.peaks):
        LikelySamples(tries).climber.run(tries.spent + 0.25 * work)
    climber.run(0.5 * work if claim.up_to else work, pace=work)


def _only_samples(tried: Tried) -> bool:
    return not tried.attempt.ran and any(pick.question.is_chance for pick in tried.attempt.answers.made)


def _suspect(tried: Tried) -> Suspect:
    scenario, seen = tried.scenario, observe(tried.attempt, tried.outcome)
    return Suspect(
        seen,
        scenario.to_json(),
        scenario.seed,
        getattr(scenario, "first_batches", ()),
        scenario.picks_samples,
    )


def _closest(tries: Tries, climber: Climber) -> Closest | None:
    """Of the peaks, the one whose ratio is largest."""

    def ratio(tried: Tried) -> float:
        return (
            (tried.outcome.worst.ratio or 0) if tried.outcome.worst and tried.outcome.state == "held" else 0
        )

    best = max(
        (tried for peak in climber.peaks for tried in [peak.tried, *peak.more]), key=ratio, default=None
    )
    if not best or ratio(best) <= 0 or best.outcome.closeness < 2 * NO_RATIO:
        return None

    def keeps(scenario: Scenario) -> Tried | None:
        return other if ratio(other := tries(scenario, counted=False)) >= 0.99 * ratio(best) else None

    simple = shrink(tries, best, keeps, tries.budget / 20)
    return Closest(ratio(simple), "\n".join(simple.attempt.in_words()))
