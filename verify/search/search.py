"""One search: a claim, a space of cases, and an amount of work."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from random import Random
from typing import Any

from msgspec import Struct

from verify.base.seeds import derived_seed
from verify.base.text import listed
from verify.claims.claim import Claim
from verify.claims.outcome import Observation
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.claims.trial import observe
from verify.domains import domain_of
from verify.search.averaging import Averaging
from verify.search.blind import Blind
from verify.search.chance import RAREST, Sampling, is_chancy
from verify.search.climb import Candidate
from verify.search.growth import Divergence
from verify.search.leads import Leads
from verify.search.pathwise import Found, Pathwise
from verify.search.rates import Rates
from verify.search.shrink import shrink
from verify.search.tally import Tally
from verify.search.tries import Spent, Tried, Tries

FIRST_LOOK = 0.1  # of the work, after which a search ends if it has no prospect
TOUR = 0.25  # of the work, the most that goes to trying the extremes
RAREST_SAMPLED = 1e-4  # If the claim allows less than this, sampling is no use and leads take nearly all.
SAME_RATIO = 1 - 1e-12  # A ratio that is this share of another, or more, differs only by rounding.
FLAKY = (
    "One case gave two results. A claim and its agent may draw no random numbers of their own, and keep "
    "nothing from one case to the next: use case.choose in a claim, and weights in an agent's policy or a "
    "verify.RandomAgent.\n"
)


class Suspect(Struct):
    seen: Observation
    case: dict[str, Any]  # as a witness holds it
    seed: int
    steering: dict[str, Any]

    def scenario(self, claim: Claim) -> Scenario:
        return replace(domain_of(claim).read(self.case), seed=self.seed, **self.steering)


class Closest(Struct):
    """The case on which the claim came nearest to failing, made simple."""

    seen: Observation
    case: str


class Searched(Struct):
    tally: Tally
    suspects: list[Suspect] = []  # the simplest first
    divergence: Divergence | None = None
    closest: Closest | None = None
    work: float = 0.0
    rate_lacks: str = ""  # what it would have taken to test a rate
    unnamed: list[str] = []  # where a rate grows, toward an end that is not one of its limits


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Python then looks for garbage only once most of what a try has made is gone, which saves time."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 10_000), 3, 3)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def search(space: Space, work: float, starts: Sequence[Scenario] = ()) -> Searched:
    """``starts`` are cases from which a rate's family may be looked for."""
    claim = space.claim
    tries = Tries(space, work, Random(derived_seed(space.base.seed, space.name)))
    result = Searched(tries.tally)
    method = _method(tries)
    try:
        with suppress(Spent):
            _climb(tries, method)
        if claim.up_to:
            result.divergence = method.find(starts)
            result.rate_lacks, result.unnamed = method.lacks, method.unnamed
        elif not (method.doubtful or tries.tally.errors or claim.expectation):
            Blind(tries, method.climber.peaks).look()
        suspects = getattr(method, "doubtful", [])
    except Found as found:
        suspects = list(found.args)
    if any(not tries.repeats(tried) for tried in suspects[:1]):
        tries.tally.errors["flaky"], suspects = FLAKY, []
    if unknown := _unknown_limits(space, tries.tally):
        tries.tally.errors["limits"] = unknown
    result.suspects = list(map(_suspect, suspects))
    if not result.divergence:
        result.closest = _closest(tries, method.climber.peaks, suspects)
    result.work = tries.spent
    return result


def _method(tries: Tries) -> Any:
    claim = tries.space.claim
    if claim.up_to:
        return Rates(tries)
    return (
        Averaging(tries) if claim.expectation else Sampling(tries) if claim.probability else Pathwise(tries)
    )


def _climb(tries: Tries, method: Any) -> None:
    claim, climber, work = tries.space.claim, method.climber, tries.budget
    climber.run(FIRST_LOOK * work)
    if not tries.space.has_prospects(tries.tally.met > 0) or (tries.tally.errors and not tries.tally.met):
        return
    leads = []
    if isinstance(method, Sampling) and any(is_chancy(peak.tried) for peak in climber.peaks):
        leads = Leads(tries, method.look_into).follow(_share_of_leads(climber.peaks) * work)
    while not (met := [peak for peak in climber.peaks if peak.tried.met]):
        climber.run(FIRST_LOOK * work)
    climber.tour(
        min(met[:5], key=lambda peak: peak.tried.work),
        TOUR * work / (2 if claim.up_to or claim.probability else 1),
    )
    climber.run(0.45 * work - tries.spent if isinstance(method, Rates) else work, leads)


def _share_of_leads(peaks: list[Candidate]) -> float:
    """They get the more of the work, the less sampling can see. A steered run refutes nothing by itself."""
    allowed = [peak.tried.outcome.allowed or 0 for peak in peaks if peak.tried.met]
    if allowed and max(allowed) < RAREST_SAMPLED:
        return 0.8
    return 0.15 if allowed and max(allowed) >= RAREST and peaks[0].tried.attempt.ran else 0.35


def _unknown_limits(space: Space, tally: Tally) -> str | None:
    """A mistyped name would leave no family to be found, and so make any rate hold."""
    names = {name for counts in tally.by_regime.values() for name in counts.ranges}
    if tally.met and (
        unknown := [name for name in space.claim.limits if name not in {*names, *space.unread}]
    ):
        return f"limits names {listed(unknown)}, but the claim's variables are {listed(sorted(names))}\n"
    return None


def _suspect(tried: Tried) -> Suspect:
    scenario, seen = tried.scenario, observe(tried.attempt, tried.outcome)
    return Suspect(seen, scenario.to_json(), scenario.seed, scenario.steering())


def _closest(tries: Tries, peaks: list[Candidate], suspects: Sequence[Tried]) -> Closest | None:
    """It is made simpler only in ways that keep its ratio, so that a claim has one closest call."""
    seen = [tried for peak in peaks for tried in [peak.tried, *peak.more]]
    best = max([*seen, *suspects, *tries.nearest], key=lambda tried: tried.nearness, default=None)
    if not best or best.nearness <= 0:
        return None

    def keeps(scenario: Scenario) -> Tried | None:
        other = tries(scenario, counted=False)
        is_as_near = other.nearness >= SAME_RATIO * best.nearness
        is_alike = (other.outcome.state, other.attempt.regime) == (best.outcome.state, best.attempt.regime)
        return other if is_as_near and is_alike else None

    simple = best if suspects else shrink(tries, best, keeps, tries.budget / 20)
    return Closest(observe(simple.attempt, simple.outcome), "\n".join(simple.attempt.in_words()))
