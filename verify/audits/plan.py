"""Which claims are tried on which cases, and how hard."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from verify.audits.loading import variants
from verify.audits.losses import guarded
from verify.base.seeds import derived_seed
from verify.base.work import SECOND, Meter
from verify.claims.attempt import Attempt
from verify.claims.claim import Claim
from verify.claims.domain import SharedRuns
from verify.claims.outcome import Observation
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.claims.trial import observe, trial
from verify.domains import CRITERIA, domain_of
from verify.domains.mdps.scenario import MDPScenario
from verify.domains.rounding import needs_checking, recheck
from verify.mdp.core import MDP
from verify.runs.runner import TRACE_SIZE

RULES = ("ties", "learn_rewards", "reading")  # of the user's parameters, a claim's examples take only these
FAILURES = 3  # An example gets the runs in which this many would fail, if it failed as often as is allowed.
EDGES_A_SECOND = 10  # A claim is given one more second for this many edges, as it may loop over a long run.


@dataclass(frozen=True)
class Profile:
    search: float  # the work for each claim
    confirmation: float  # the most work for each suspect
    seeds: int  # runs of a small family for a probabilistic claim; a pathwise one sees a quarter of them
    user_seeds: int  # likewise, of a small MDP that the user names
    size: int  # of a trace; what needs a longer run is skipped


PROFILES = {
    "quick": Profile(5 * SECOND, 180 * SECOND, 8, 96, TRACE_SIZE),
    "full": Profile(30 * SECOND, 1080 * SECOND, 128, 512, 4 * TRACE_SIZE),
}


class Search(NamedTuple):
    """The arguments of ``search``."""

    space: Space
    work: float
    starts: Sequence[Scenario] = ()


class Group(NamedTuple):
    """Claims that are all tried on one case, with these seeds."""

    source: str  # "family" or "user"
    variant: str | None  # another reading or tie rule; such results stand apart from the verdict
    scenario: MDPScenario
    claims: list[Claim]
    seeds: list[int]
    pathwise: int  # how many of the seeds the pathwise claims see
    is_own: bool = False  # the case is an example of the claim's


def searches(claims: Sequence[Claim], base: MDPScenario, work: float, hints: bool) -> list[Search]:
    """With ``hints``, a rate's family may be looked for from the claim's examples too."""
    return [
        Search(
            space,
            work * share * _weight(claim),
            claim.examples if hints and claim.up_to else (),
        )
        for claim in claims
        if not claim.only_examples
        for space, share in domain_of(claim).spaces(claim, base)
    ]


def _weight(claim: Claim) -> float:
    """One run says little of a probability. A claim that holds by construction tests only the harness."""
    return 0.25 if claim.by_construction else 1.5 if claim.probability and not claim.up_to else 1


def user_groups(
    claims: Sequence[Claim], mdps: Sequence[MDP], base: MDPScenario, profile: Profile
) -> list[Group]:
    general = [claim for claim in claims if claim.domain in CRITERIA and not claim.only_examples]
    return [_group("user", None, MDPScenario(mdp).with_options(base), general, profile) for mdp in mdps]


def built_in_groups(claims: Sequence[Claim], base: MDPScenario, profile: Profile) -> Iterator[Group]:
    """The families take all the user's parameters. A claim's examples keep their own numbers."""
    for name, domain in CRITERIA.items():
        general = [claim for claim in claims if claim.domain == name and not claim.only_examples]
        for family in domain.families if general else ():
            yield _group("family", None, family.with_options(base), general, profile)
    rules = {key: value for key, value in base.parameters.items() if key in RULES}
    for claim in claims:
        for own in examples_of(claim):
            scenario = replace(own, seed=base.seed, engine=base.engine, parameters=rules | own.parameters)
            reading = own.parameters.get("reading")
            yield _group("family", reading, scenario, [claim], profile)._replace(is_own=not reading)
            for name in () if "reading" in own.parameters else claim.readings:
                other = scenario.with_parameters(**variants(claim.paper)[name])
                yield _group("family", name, other, [claim], profile)


def examples_of(claim: Claim) -> list[MDPScenario]:
    return [own for own in claim.examples if isinstance(own, MDPScenario)]


def _group(
    source: str, variant: str | None, scenario: MDPScenario, claims: list[Claim], profile: Profile
) -> Group:
    """A run's cost grows faster than its pairs, so a large MDP gets fewer seeds, and at least one."""
    most = profile.user_seeds if source == "user" else profile.seeds
    count = 1 if variant else max(1, int(most * min(1, 24 / scenario.mdp.R.size) ** 1.5))
    pathwise = max(1, min(count // 4, profile.seeds))
    count = count if any(claim.probability for claim in claims) else pathwise
    seeds = [derived_seed(scenario.seed, i) for i in range(count)]
    return Group(source, variant, scenario, claims, seeds, pathwise)


def trials(group: Group, profile: Profile) -> Iterator[tuple[list[Claim], Scenario, bool]]:
    """The arguments of ``try_claims``, one for each of the group's seeds."""
    room = profile.size if group.source == "user" else profile.size // 20  # the families are all small
    for i, seed in enumerate(group.seeds):
        claims = [claim for claim in group.claims if claim.probability or i < group.pathwise]
        is_unsearched = group.source == "user" or all(claim.only_examples for claim in claims)
        yield claims, replace(group.scenario, seed=seed, room=room), is_unsearched and i == 0


def more_trials(group: Group, profile: Profile) -> tuple[Claim, Scenario, int, float]:
    """The arguments of ``further_runs``, for an example of one claim's."""
    (claim,), scenario = group.claims, replace(group.scenario, room=profile.size // 20)
    return claim, scenario, len(group.seeds), profile.search * (20 if claim.only_examples else 0.5)


def try_claims(
    claims: Sequence[Claim], scenario: Scenario, checks_ties: bool = False
) -> dict[str, Observation]:
    """Claims about one agent share one run. A case that the parameters do not suit is left out.

    ``checks_ties`` is for a case that no search will look at where floats are blind.
    """
    shared: SharedRuns = {}
    seen = {}
    for claim in claims:
        with guarded(claim, scenario.size / EDGES_A_SECOND):
            if (tried := domain_of(claim).attempt(claim, scenario, shared=shared)).suits():
                seen[claim.id] = _observed(tried, checks_ties)
    return seen


def further_runs(claim: Claim, scenario: Scenario, done: int, work: float) -> list[Observation]:
    """An author's own example gets enough runs for its probability, as far as the work allows.

    Their number is fixed after the first, so that they are a plain sample. Their seeds follow those ``done``.
    """
    seen: list[Observation] = []
    with guarded(claim, work / SECOND):
        wanted = done + 1
        while done + len(seen) < wanted:
            tried = domain_of(claim).attempt(claim, seeded(scenario, done + len(seen)))
            with Meter(claim.check, math.inf) as meter:
                seen.append(_observed(tried, checks_ties=False))
            if len(seen) == 1 and seen[0].allowed:
                wanted = int(min(FAILURES / seen[0].allowed, done + work / (meter.spent + 500)))
    return seen


def seeded(scenario: Scenario, i: int) -> Scenario:
    return replace(scenario, seed=derived_seed(scenario.seed, i))


def _observed(tried: Attempt, checks_ties: bool) -> Observation:
    """A violation with no run in it is rechecked at once. Any other is confirmed later."""
    outcome = trial(tried)
    is_sure = outcome.state == "violated" and not tried.ran
    if needs_checking(tried, outcome) or is_sure:
        rechecked = recheck(tried, outcome, 5 * SECOND)
        if not (is_sure and rechecked.outcome.state == "straddles"):
            return observe(rechecked.attempt, rechecked.outcome)
    elif checks_ties and outcome.is_blind:
        rechecked = recheck(tried, outcome, SECOND / 2)
        if rechecked.outcome.state == "violated":
            return observe(rechecked.attempt, rechecked.outcome)
    return observe(tried, outcome)
