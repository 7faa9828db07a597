"""From evidence to verdicts."""

from collections import Counter
from collections.abc import Iterable

from verify.audits.evidence import Evidence, Key, Sample
from verify.audits.records import Entry, Exhibit, Part, Point, RegimeWords, Statistics, Verdict
from verify.audits.statistics import upper_bound
from verify.claims.claim import Claim

VERDICTS: tuple[Verdict, ...] = ("refuted", "inconclusive", "held", "vacuous")  # worst first
MET = ("violated", "straddles", "held")  # the states of a case that met the premises, worst first
SOURCES = ("family", "search", "user")
REGIMES = {
    "any": RegimeWords("any Vmax", "the claim does not mention Vmax"),
    "standard": RegimeWords("standard Vmax", "Vmax is at least Rmax/(1−γ)"),
    "tight": RegimeWords("tight Vmax", "Vmax is below Rmax/(1−γ), and still bounds every return"),
    "values-only": RegimeWords("values-only Vmax", "Vmax bounds V* but not every return"),
}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=VERDICTS.index, default="vacuous")


def entry(claim: Claim, found: dict[Key, Evidence], alpha: float) -> Entry:
    """``alpha`` is each upper bound's share of the error budget."""
    regimes = [*REGIMES, *claim.paper.regimes]
    keys = sorted(
        found, key=lambda key: (key.variant or "", regimes.index(key.regime), SOURCES.index(key.source))
    )
    judged = [_part(key, found[key], alpha) for key in keys]
    main = [part for part in judged if part.reading is None]
    seen = [s for key in keys for s in found[key].seen]
    errors = [s.reason for s in seen if s.state == "error"]
    errors += [c.reason for key in keys for c in found[key].confirmations if not c.verdict]
    errors = list({error.splitlines()[-1]: error for error in errors}.values())  # one for each message
    skipped = list(dict.fromkeys(s.reason for s in seen if s.state == "skipped"))
    if claim.only_examples and not seen:
        skipped = ["it is tried on its own examples alone"]
    verdict = worst(part.verdict for part in main)
    judged_ok = not errors and not (skipped and verdict == "vacuous")
    samples = [point.statistics for part in main for point in part.points if point.statistics]
    return Entry(
        id=claim.id,
        verdict=verdict if judged_ok else None,
        status="ok" if judged_ok else "error" if errors else "skipped",
        where=list(dict.fromkeys(part.regime for part in main if part.verdict == verdict)),
        cases=sum(part.cases for part in main),
        tried=sum(part.tried for part in main),
        worst_ratio=_largest(part.worst_ratio for part in main),
        statistics=max(samples, key=lambda s: (s.failures / s.runs, s.runs), default=None),
        witnesses=[witness.path for part in main for witness in part.witnesses],
        statement=claim.statement,
        remark=claim.remark,
        source=claim.source,
        ours=claim.ours,
        probabilistic=claim.probability is not None,
        agent=claim.agent and claim.agent.name,
        quantity=claim.quantity,
        rests_on=list(claim.rests_on),
        covers=list(claim.covers),
        errors=errors[:3],
        skipped=skipped[:3],
        parts=main,
        readings=[part for part in judged if part.reading is not None],
    )


def bounds_needed(claim: Claim, evidence: Evidence) -> int:
    return sum(sample.scenario is not None for sample in evidence.samples) if claim.probability else 0


def _part(key: Key, evidence: Evidence, alpha: float) -> Part:
    seen, confirmations = evidence.seen, evidence.confirmations
    states = Counter(s.state for s in seen)
    verdicts = [c.verdict for c in confirmations if c.verdict]
    doubts = [c.reason for c in confirmations if c.verdict == "inconclusive"]
    if states["straddles"]:
        verdicts.append("inconclusive")
        doubts.append("a bracket straddles the bound")
    if states["held"]:
        verdicts.append("held")
    return Part(
        reading=key.variant,
        regime=key.regime,
        source=key.source,
        mdp=key.mdp,
        verdict=worst(verdicts),
        cases=sum(s.state in MET for s in seen),
        tried=len(seen),
        worst_ratio=_largest([*(s.ratio for s in seen), *(c.ratio for c in confirmations)]),
        unmet=dict(Counter(s.reason for s in seen if s.state == "unmet").most_common()),
        doubts=doubts,
        witnesses=[
            Exhibit(c.path, c.witness["evidence"]["kind"], c.shows, c.text)
            for c in confirmations
            if c.witness
        ],
        points=[point for sample in evidence.samples if (point := _point(sample, alpha))],
    )


def _point(sample: Sample, alpha: float) -> Point | None:
    """One case's worst result. The seeds of one case are a random sample; the search's tries are not."""
    met, scenario = [s for s in sample.seen if s.state in MET], sample.scenario
    if not met:
        return None
    top = max(met, key=lambda s: (-MET.index(s.state), s.ratio or 0))
    point = Point(top.state, top.low, top.high, top.claimed, top.ratio, top.known, top.reachable)
    if scenario:
        point.mdp, point.where, point.steered = scenario.name, top.where, scenario.steered
    if scenario and top.allowed is not None:
        k, n = sum(s.state != "held" for s in met), len(met)
        upper = min(1.0, upper_bound(k, n, alpha) + max(s.departure for s in met))
        point.statistics = Statistics(scenario.name, k, n, upper, top.allowed, flagged=upper > top.allowed)
    return point


def _largest(ratios: Iterable[float | None]) -> float | None:
    return max((ratio for ratio in ratios if ratio is not None), default=None)
