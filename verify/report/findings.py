"""What an audit found, in a few plain sentences: the faults, what survives, and the counts."""

import math
from collections import Counter
from typing import NamedTuple

from verify.audits.records import Cause, Entry
from verify.base.text import counted, listed, ratio, short
from verify.report import wording
from verify.report.proof import Proof

TALLY = {"diverges": "diverging", "error": "raised an error", "skipped": "skipped"}


class Finding(NamedTuple):
    cause: Cause
    title: str
    meaning: str
    weight: str  # how much it matters
    caveat: str  # the readings on which it depends


def findings(proof: Proof) -> list[Finding]:
    """A fault that the paper does not declare is put into words from the evidence."""
    found = []
    for cause in proof.report.faults:
        lead = proof.claims[cause.claims[0]]
        words = cause.title, cause.meaning, cause.weight
        if not cause.title:
            words = _title(proof, cause), _evidence(proof, lead), _consequence(proof, lead)
        readings = listed(map(proof.quoted, cause.depends_on), "or")
        caveat = f"It depends on how the paper is read, and goes away on the reading {readings}."
        found.append(Finding(cause, *words, caveat if cause.depends_on else ""))
    return found


def headline(proof: Proof) -> str:
    slips = sum(cause.slip for cause in proof.report.faults)
    counts = [(len(proof.report.faults) - slips, "fault"), (slips, "slip")]
    if words := [counted(n, noun) for n, noun in counts if n]:
        return f"The audit found {listed(words)}"
    is_whole = all(claim.outcome == "held" for claim in proof.papers)
    return "The audit found no fault" + ("" if is_whole else ", but could not judge every claim")


def survivals(proof: Proof) -> list[str]:
    """The paper's own sentences, each if its claim held and no step of its argument fell."""
    own = [(proof.claims.get(id), words) for id, words in proof.report.paper.survives.items()]
    return [words for claim, words in own if claim and claim.verdict == "held" and not claim.cut_by]


def tally(proof: Proof) -> str:
    """The paper's claims and ours, counted apart, and what they were tried on if it is not the default."""
    sentences = []
    for claims, whose in [(proof.papers, " of the paper"), (proof.ours, " of ours, not the paper's")]:
        counts = Counter(claim.outcome for claim in claims if claim.is_counted)
        if words := [f"{counts[name]} {TALLY.get(name, name)}" for name in wording.MARKS if counts[name]]:
            sentences.append(f"{counted(counts.total(), 'claim')}{whose}: {', '.join(words)}.")
    if uncounted := sum(not claim.is_counted for claim in proof.claims.values()):
        sentences.append(f"Not counted, as true by construction: {counted(uncounted, 'claim')}.")
    if (mdps := proof.report.mdps) and proof.has_mdps:
        gammas = {
            tuple(claim.searched["gamma"]) for claim in proof.claims.values() if "gamma" in claim.searched
        }
        at = "".join(f", at γ = {short(low)}" for low, high in gammas if low == high and len(gammas) == 1)
        sentences.append(f"The verdicts on MDPs speak only of {listed(mdp.name for mdp in mdps)}{at}.")
    agents = [claim.agent for claim in proof.papers if claim.agent and _has_run(claim)]
    given = [f"the agent {listed(agents)}"] if agents and proof.report.paper.agent not in agents else []
    given += [f"{name} = {value}" for name, value in proof.report.parameters.items()]
    given += [f"runs of {counted(steps, 'step')}" for steps in [proof.report.steps] if steps]
    given += ["the search alone"] if proof.report.search_only else []
    if given:
        sentences.append(f"The claims were tried with {listed(given)}.")
    return " ".join(sentences)


def _has_run(claim: Entry) -> bool:
    """A discounted case reports its m only if it has run its agent."""
    return bool(wording.known(claim.parts)) or "m" in claim.searched or claim.domain == "episodic"


def _title(proof: Proof, cause: Cause) -> str:
    lead, *others = (proof.claims[id] for id in cause.claims)
    title = f"{wording.name(lead)} {'is refuted' if lead.verdict == 'refuted' else 'diverges'}"
    title += proof.within(lead.where) if wording.USUAL.isdisjoint(lead.where) else ""
    if others:
        title += f", and the same counterexample refutes {listed(map(wording.name, others))}"
    return f"{title}."


def _evidence(proof: Proof, claim: Entry) -> str:
    """A named MDP is quoted before a searched one, as certificates and other readings speak only of those."""
    if claim.verdict == "diverges" and claim.divergence:
        return wording.growth(claim.divergence)
    text = proof.failure(claim)
    over = [p for part in claim.parts for p in part.points if p.state == "violated" and p.ratio]
    if over and not claim.probabilistic:
        p = max(over, key=lambda p: (bool(p.mdp), p.ratio, -(p.reachable or 0)))
        times = "" if p.ratio == math.inf else f", which is {ratio(p.ratio)} times as much"
        text += (
            f" On {p.mdp or 'one case'} it allows {short(p.claimed)}, and we measured {short(p.low)}{times}."
        )
    return text


def _consequence(proof: Proof, claim: Entry) -> str:
    if said := proof.repair(claim):
        return said
    return "No other audited claim rests on it." if len(proof.papers) > 1 and not claim.rests_on else ""
