"""Gather the evidence: try every claim, then confirm what looks like a violation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple

from verify.audits import plan
from verify.audits.confirm import Confirmation, certify, confirm
from verify.audits.losses import Lost, after, guarded
from verify.base.last_words import Death
from verify.base.work import SECOND
from verify.claims.claim import Claim
from verify.claims.outcome import Observation
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.domains import CRITERIA
from verify.domains.mdps.scenario import MDPScenario
from verify.mdp.core import MDP
from verify.parallel.workers import Workers
from verify.search.growth import Divergence
from verify.search.rates import NO_LIMIT
from verify.search.search import Closest, Searched, search
from verify.search.tally import Counts

SUSPECTS = 3  # tried for each key, until one is confirmed


class Key(NamedTuple):
    """Evidence is kept apart by all of these."""

    claim: str
    variant: str | None
    regime: str
    source: str
    mdp: str | None  # for the user's own


class Sample(NamedTuple):
    """What was seen on one named case, seed by seed."""

    scenario: Scenario
    seen: list[Observation]


@dataclass
class Evidence:
    samples: list[Sample] = field(default_factory=list)
    suspects: list[Scenario] = field(default_factory=list)
    confirmations: list[Confirmation] = field(default_factory=list)
    # The rest comes from searches.
    counts: list[Counts] = field(default_factory=list)
    found: list[Observation] = field(default_factory=list)  # on the suspects
    closest: list[Closest] = field(default_factory=list)
    divergence: Divergence | None = None
    errors: list[str] = field(default_factory=list)
    out_of_reach: list[str] = field(default_factory=list)
    rate_lacks: str = NO_LIMIT  # what it would take to test a rate
    unnamed: list[str] = field(default_factory=list)

    @property
    def seen(self) -> list[Observation]:
        """On the named cases."""
        return [seen for sample in self.samples for seen in sample.seen]

    @property
    def kept(self) -> list[Observation]:
        """On some of the search's cases, which include the worst."""
        return [seen for counts in self.counts for seen in [*counts.kept, counts.worst] if seen] + self.found


def gather(
    claims: Sequence[Claim],
    mdps: Sequence[MDP],
    base: MDPScenario,
    profile: plan.Profile,
    workers: Workers,
    search_only: bool = False,
) -> dict[Key, Evidence]:
    """If the user names MDPs, a claim about MDPs is tried on those alone.

    A result with an error in it is never saved, as an error may come of a missing package or a full memory.
    When a claim is lost the others start again, so their results do not depend on when that happened.
    """
    errors: dict[str, str] = {}
    while True:
        try:
            found = _gather(claims, mdps, base, profile, workers, search_only)
            break
        except (Lost, Death) as lost:
            claims = after(lost, claims, errors)
    for id, error in errors.items():
        found[Key(id, None, "any", "search", None)] = Evidence(errors=[error])
    return found


def _gather(
    claims: Sequence[Claim],
    mdps: Sequence[MDP],
    base: MDPScenario,
    profile: plan.Profile,
    workers: Workers,
    search_only: bool,
) -> dict[Key, Evidence]:
    found: dict[Key, Evidence] = defaultdict(Evidence)
    groups = plan.user_groups(claims, mdps, base, profile)
    if not (mdps or search_only):
        groups = list(plan.built_in_groups(claims, base, profile))
    _try_groups(groups, profile, workers, found)
    free = [claim for claim in claims if not (mdps and claim.domain in CRITERIA)]
    searches = plan.searches(free, base, profile.search, hints=not search_only)
    for group in groups if mdps else ():
        asking = {
            key.claim
            for key in found
            if key.mdp == group.scenario.name and any(s.asks for s in found[key].seen)
        }
        case = replace(group.scenario, seed=group.seeds[0])
        searches += plan.searches(
            [c for c in group.claims if c.id in asking], case, profile.search, hints=False
        )
    _search(searches, workers, found)
    _confirm({claim.id: claim for claim in claims}, profile.confirmation, workers, found)
    return found


def _try_groups(
    groups: list[plan.Group], profile: plan.Profile, workers: Workers, found: dict[Key, Evidence]
) -> None:
    tasks = [task for group in groups for task in plan.trials(group, profile)]
    results = iter(workers.map(plan.try_claims, tasks, "Running   ", keep=lambda r: _no_error(r.values())))
    seen = [[next(results) for _ in group.seeds] for group in groups]
    short = [(group, own) for group, own in zip(groups, seen, strict=True) if _needs_more_runs(group, own)]
    more = [plan.more_trials(group, profile) for group, _ in short]
    further = workers.map(plan.further_runs, more, "Sampling  ", _no_error)
    for (group, own), runs in zip(short, further, strict=True):
        own += [{group.claims[0].id: each} for each in runs]
    for group, own in zip(groups, seen, strict=True):
        _file_runs(group, own, found)


def _needs_more_runs(group: plan.Group, seen: list[dict[str, Observation]]) -> bool:
    """One that has failed is tested on fresh seeds in any case."""
    runs = [each for by_claim in seen for each in by_claim.values()]
    if not group.is_own or group.claims[0].up_to or any(each.state == "violated" for each in runs):
        return False
    return any(each.has_chance and len(runs) * (each.allowed or 0) < plan.FAILURES for each in runs)


def _file_runs(group: plan.Group, seen: list[dict[str, Observation]], found: dict[Key, Evidence]) -> None:
    by_key: dict[Key, list[Observation]] = defaultdict(list)
    name = group.scenario.name if group.source == "user" else None
    for i, by_claim in enumerate(seen):
        for id, each in by_claim.items():
            key = Key(id, group.variant, each.regime, group.source, name)
            if each.state == "violated" and all(earlier.state != "violated" for earlier in by_key[key]):
                found[key].suspects.append(plan.seeded(group.scenario, i))
            by_key[key].append(each)
    for key, sample in by_key.items():
        found[key].samples.append(Sample(group.scenario, sample))


def _search(tasks: list[plan.Search], workers: Workers, found: dict[Key, Evidence]) -> None:
    results = workers.map(_guarded_search, tasks, "Searching ", keep=lambda result: not result.tally.errors)
    for task, result in zip(tasks, results, strict=True):
        _file(task.space, result, found)


def _guarded_search(space: Space, work: float, starts: Sequence[Scenario]) -> Searched:
    with guarded(space.claim, work / SECOND):
        return search(space, work, starts)


def _file(space: Space, result: Searched, found: dict[Key, Evidence]) -> None:
    """Put what one search found under its regimes."""
    claim, tally = space.claim, result.tally
    mdp = space.subject

    def under(regime: str) -> Evidence:
        return found[Key(claim.id, None, regime, "user" if mdp else "search", mdp)]

    for regime, counts in tally.by_regime.items():
        under(regime).counts.append(counts)
        under(regime).rate_lacks = under(regime).rate_lacks and result.rate_lacks
    for suspect in result.suspects:
        under(suspect.seen.regime).suspects.append(suspect.scenario(claim))
        under(suspect.seen.regime).found.append(suspect.seen)
    if result.divergence:
        under(result.divergence.regime).divergence = result.divergence
    if tally.by_regime or tally.skipped or tally.too_costly:
        first = under(next(iter(tally.by_regime), space.name or "any"))
        first.errors += tally.errors.values()
        first.unnamed += result.unnamed
        first.closest += filter(None, [result.closest])
        first.out_of_reach += [*tally.skipped, *(["its cases cost too much"] if tally.too_costly else [])]


def _confirm(claims: dict[str, Claim], work: float, workers: Workers, found: dict[Key, Evidence]) -> None:
    tasks: list[tuple[Key, Any, list[Scenario]]] = []
    tasks += [(key, confirm, _first(each)) for key, each in found.items() if each.suspects]
    tasks += [
        (key, _certify, [sample.scenario])
        for key, each in found.items()
        for sample in each.samples
        if claims[key.claim].certificate
    ]
    calls = [(function, claims[key.claim], cases, work) for key, function, cases in tasks]
    results = workers.map(_call, calls, "Confirming", keep=lambda result: not result or bool(result.verdict))
    for (key, _, _), result in zip(tasks, results, strict=True):
        if result:
            found[key].confirmations.append(result)


def _no_error(observations: Any) -> bool:
    return all(seen.state != "error" for seen in observations)


def _first(evidence: Evidence) -> list[Scenario]:
    """Those that failed most often come first, then a claim's own examples, which say what they show."""
    rates = {
        sample.scenario.name: fmean(seen.state == "violated" for seen in sample.seen)
        for sample in evidence.samples
        if sample.seen[0].allowed is not None
    }
    return sorted(evidence.suspects, key=lambda s: (-rates.get(s.name, 0), not s.shows, s.size))[:SUSPECTS]


def _certify(claim: Claim, cases: list[Scenario], _: float) -> Confirmation | None:
    return certify(claim, *cases)


def _call(function: Any, claim: Claim, cases: list[Scenario], work: float) -> Confirmation | None:
    """Beside the work, each case is run again, in floats, as a whole and in its beginnings."""
    with guarded(claim, work / SECOND + 3 * sum(case.size for case in cases) / plan.EDGES_A_SECOND):
        return function(claim, cases, work)
