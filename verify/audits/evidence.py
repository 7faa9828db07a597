"""Gather the evidence: try every claim, then confirm what looks like a violation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from verify.audits import plan
from verify.audits.confirm import Confirmation, certify, confirm
from verify.claims.claim import Claim
from verify.claims.scenario import Scenario
from verify.claims.trial import Observation
from verify.domains import domain_of
from verify.mdp.core import MDP
from verify.parallel.workers import Workers
from verify.search.search import search

SUSPECTS = 3  # tried for each key, smallest first, until one is confirmed


class Key(NamedTuple):
    """Evidence is kept apart by all of these."""

    claim: str
    variant: str | None
    regime: str
    source: str
    mdp: str | None  # for the user's own


class Sample(NamedTuple):
    """What was seen on one case, seed by seed."""

    scenario: Scenario | None  # None for a case of the search's
    seen: list[Observation]


@dataclass
class Evidence:
    samples: list[Sample] = field(default_factory=list)
    suspects: list[Scenario] = field(default_factory=list)
    confirmations: list[Confirmation] = field(default_factory=list)

    @property
    def seen(self) -> list[Observation]:
        return [seen for sample in self.samples for seen in sample.seen]


def gather(
    claims: Sequence[Claim], mdps: Sequence[MDP], base: Scenario, profile: plan.Profile, workers: Workers
) -> dict[Key, Evidence]:
    """If the user names MDPs, those alone are tried.

    A result with an error in it is never saved, as an error may come of a missing package or a full memory.
    """
    found: dict[Key, Evidence] = defaultdict(Evidence)
    if mdps:
        _try_groups(plan.user_groups(claims, mdps, base, profile), profile, workers, found)
    else:
        _try_groups(list(plan.built_in_groups(claims, base, profile)), profile, workers, found)
        _search(plan.searches(claims, base, profile), workers, found)
    _confirm({claim.id: claim for claim in claims}, workers, found)
    return found


def _try_groups(
    groups: list[plan.Group], profile: plan.Profile, workers: Workers, found: dict[Key, Evidence]
) -> None:
    tasks = [task for group in groups for task in plan.trials(group, profile)]
    results = iter(workers.map(plan.try_claims, tasks, "Running   ", keep=lambda r: _no_error(r.values())))
    for group in groups:
        by_key: dict[Key, list[Observation]] = defaultdict(list)
        name = group.scenario.name if group.source == "user" else None
        for seed in group.seeds:
            for id, seen in next(results).items():
                key = Key(id, group.variant, seen.regime, group.source, name)
                if seen.state == "violated" and all(earlier.state != "violated" for earlier in by_key[key]):
                    found[key].suspects.append(replace(group.scenario, seed=seed))
                by_key[key].append(seen)
        for key, sample in by_key.items():
            found[key].samples.append(Sample(group.scenario, sample))


def _search(
    tasks: list[tuple[Claim, str, Scenario, int]], workers: Workers, found: dict[Key, Evidence]
) -> None:
    results = workers.map(search, tasks, "Searching ", keep=lambda result: _no_error(result.seen))
    for (claim, _, base, _), result in zip(tasks, results, strict=True):
        for seen in result.seen:
            found[Key(claim.id, None, seen.regime, "search", None)].samples.append(Sample(None, [seen]))
        for regime, case in result.suspects:
            suspect = replace(domain_of(claim).read(case), seed=base.seed)
            found[Key(claim.id, None, regime, "search", None)].suspects.append(suspect)


def _confirm(claims: dict[str, Claim], workers: Workers, found: dict[Key, Evidence]) -> None:
    tasks: list[tuple[Key, Any, Any]] = []
    tasks += [(key, confirm, _smallest(each.suspects)) for key, each in found.items() if each.suspects]
    tasks += [
        (key, certify, sample.scenario)
        for key, each in found.items()
        for sample in each.samples
        if sample.scenario and claims[key.claim].certificate
    ]
    calls = [(function, claims[key.claim], cases) for key, function, cases in tasks]
    results = workers.map(_call, calls, "Confirming", keep=lambda result: not result or bool(result.verdict))
    for (key, _, _), result in zip(tasks, results, strict=True):
        if result:
            found[key].confirmations.append(result)


def _no_error(observations: Any) -> bool:
    return all(seen.state != "error" for seen in observations)


def _smallest(suspects: list[Scenario]) -> list[Scenario]:
    """A claim's own examples come first, as they say what they show."""
    return sorted(suspects, key=lambda scenario: (not scenario.shows, scenario.size))[:SUSPECTS]


def _call(function: Any, *args: Any) -> Confirmation | None:
    return function(*args)
