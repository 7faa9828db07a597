"""What "held" says: where the claim was tried, how near it came to failing, and what could not be tested."""

from collections.abc import Iterable, Sequence

from verify.audits.evidence import Evidence
from verify.audits.records import ClosestCall, Part
from verify.base.text import listed, rounded_up, short
from verify.claims.claim import Claim
from verify.search.tally import widen

TIGHT = 0.99
RARE = 1e-3  # about the least failure probability that an audit's runs can measure


def searched(evidence: Iterable[Evidence]) -> dict[str, list[float]]:
    ranges: dict[str, list[float]] = {}
    for each in evidence:
        for more in [*(seen.variables for seen in each.seen), *(counts.ranges for counts in each.counts)]:
            widen(ranges, more)
    return {
        name: [int(x) if x.is_integer() else x for x in map(float, ends)] for name, ends in ranges.items()
    }


def closest_call(claim: Claim, parts: Sequence[Part], evidence: Iterable[Evidence]) -> ClosestCall | None:
    """The search's cases have been made simple, so one of them is shown unless another came much nearer."""
    calls = [(found.ratio, found.case) for each in evidence for found in each.closest]
    named = [
        (p.ratio, p.mdp) for part in parts for p in part.points if p.mdp and p.ratio and p.state == "held"
    ]
    calls += [(ratio, name) for ratio, name in named if all(ratio > 1.02 * other for other, _ in calls)]
    largest = max((part.worst_ratio or 0 for part in parts), default=0)
    return ClosestCall(*max(calls), _slack(claim, largest)) if calls else None


def _slack(claim: Claim, ratio: float) -> str:
    if claim.up_to:
        hidden = "constant" if claim.up_to == "constant" else "factor"
        return f"the hidden {hidden} is at least {short(ratio)}"
    if claim.probability and ratio > 1:
        return "some runs failed, but on no case more often than is allowed"
    if ratio >= TIGHT:
        return "tight"
    if claim.constant:
        value, power = claim.constant
        return f"{short(value)} could be {rounded_up(value * ratio ** (1 / power))}"
    return f"the bound could be {rounded_up(ratio)} times what it is"


def untested(claim: Claim, evidence: Sequence[Evidence]) -> list[str]:
    notes = []
    if claim.limits:
        notes.append(f"The hidden factor may depend on anything but {listed(claim.limits)}.")
    elif claim.up_to:
        notes.append(
            "A variable of the claim's own that has a bounded range was taken to no limit, so the hidden "
            "factor may depend on it. Name it in limits= to rule that out."
        )
    allowed = [
        seen.allowed for each in evidence for seen in each.seen + each.kept if seen.allowed is not None
    ]
    if min(allowed, default=1) < RARE:
        notes.append(
            f"Where the claim allows a failure probability below about {RARE:g}, runs are too few to test "
            "it. They would show only failures that are far more frequent."
        )
    if any(each.out_of_reach for each in evidence):
        notes.append("Some cases were left out, as too costly or as beyond what floats resolve.")
    return notes
