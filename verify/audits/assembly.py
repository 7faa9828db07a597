"""Put an audit's evidence together as a report and its witnesses."""

import platform
import re
from collections.abc import Sequence
from importlib.metadata import version
from itertools import count
from typing import Any

from verify.agents.load import load_agent
from verify.audits import verdicts
from verify.audits.contents import in_papers_order, name_of
from verify.audits.evidence import Evidence, Key
from verify.audits.records import About, Entry, ErrorBudget, RegimeWords, TwoReadings
from verify.audits.statistics import REFUTATION_ALPHA, REPORT_ALPHA
from verify.audits.support import add_support
from verify.claims.claim import Claim
from verify.claims.paper import Paper
from verify.parallel.fingerprint import LIBRARIES


def name_witnesses(found: dict[Key, Evidence]) -> dict[str, dict[str, Any]]:
    """Give each witness a path of its own, and return them by path."""
    witnesses: dict[str, dict[str, Any]] = {}
    for key, evidence in found.items():
        for confirmation in evidence.confirmations:
            if witness := confirmation.witness:
                stem = _stem(key, witness["evidence"]["kind"])
                paths = (f"witnesses/{stem}{f'_{i}' if i > 1 else ''}.json" for i in count(1))
                confirmation.path = next(path for path in paths if path not in witnesses)
                witnesses[confirmation.path] = witness
    return witnesses


def _stem(key: Key, evidence: str) -> str:
    words = [key.claim, key.variant and f"reading-{key.variant}", key.regime, key.mdp or key.source]
    if evidence == "certificate":
        words.append(evidence)
    return re.sub(r"[^\w.-]+", "-", "_".join(word for word in words if word and word != "any"))[:120]


def error_budget(claims: Sequence[Claim], found: dict[Key, Evidence]) -> ErrorBudget:
    by_id = {claim.id: claim for claim in claims}
    bounds = sum(verdicts.bounds_needed(by_id[key.claim], evidence) for key, evidence in found.items())
    samples = [s for each in found.values() for s in each.samples if not s.scenario.steered]
    departure = max((seen.departure for sample in samples for seen in sample.seen), default=0.0)
    return ErrorBudget(bounds, REPORT_ALPHA, REPORT_ALPHA / max(1, bounds), REFUTATION_ALPHA, departure)


def entries(claims: Sequence[Claim], found: dict[Key, Evidence], budget: ErrorBudget) -> list[Entry]:
    judged, places = [], {claim.id: i for i, claim in enumerate(in_papers_order(claims))}
    for claim in claims:
        own = {key: each for key, each in found.items() if key.claim == claim.id}
        judged.append(verdicts.entry(claim, name_of(claim, claims), places[claim.id], own, budget.alpha_each))
    add_support(judged, regimes(claims))
    return judged


def regimes(claims: Sequence[Claim]) -> dict[str, RegimeWords]:
    own = {name: regime for claim in reversed(claims) for name, regime in claim.paper.regimes.items()}
    return verdicts.REGIMES | {
        name: RegimeWords(regime.title, regime.meaning) for name, regime in own.items()
    }


def readings(claims: Sequence[Claim], given: str | None) -> dict[str, TwoReadings]:
    """The readings that these claims or the user call on. A paper may know of others."""
    used = {given, *(name for claim in claims for name in claim.readings)}
    used |= {own.parameters.get("reading") for claim in claims for own in claim.examples}
    known = {name: reading for claim in reversed(claims) for name, reading in claim.paper.readings.items()}
    return {name: TwoReadings(r.taken, r.other) for name, r in known.items() if name in used}


def about(paper: Paper) -> About:
    authors = [paper.authors] if isinstance(paper.authors, str) else list(paper.authors)
    agent = paper.agent and load_agent(None, paper).name
    return About(
        paper.name, paper.title, authors, paper.citation, agent, dict(paper.macros), dict(paper.survives)
    )


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {
        name: version(name) for name in ("mormax-verify", "hypothesis", *LIBRARIES)
    }
