"""What an audit found, in a few plain lines, most important first. All of it is derived from the report."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.audits.records import Entry, Part
from verify.base.text import counted, listed, ratio, short
from verify.report import wording
from verify.report.proof import Proof, changes
from verify.report.wording import USUAL, ways


class Line(NamedTuple):
    claim: str | None  # the id that it speaks of, to be shown before the text
    text: str


class Finding(NamedTuple):
    outcome: str  # the verdict or status that it is about, "unsupported" or "note"
    title: str
    lines: Sequence[Line]
    claim: str | None = None  # the main result that it is all about


TALLY = {"diverges": "diverging", "error": "raised an error", "skipped": "skipped"}
UNDECIDED = {
    "error": "The check raised an error, so there is no verdict.",
    "inconclusive": "Inconclusive.",
    "vacuous": "Vacuous: no case met the premises.",
    "skipped": "Skipped.",
}
GROUPS = (  # of the refuted claims that are not a main result
    "Refuted, and the proof is cut there.",
    "Refuted only in a special regime, where the proof is cut.",
    "Refuted, and no other audited claim rests on it.",
    "Refuted as written, but a repair serves the proof.",
)


def tally(proof: Proof) -> str:
    """The paper's claims and ours, counted apart, and what they were tried on if it is not the default."""
    sentences = []
    for claims, whose in [(proof.papers, " of the paper"), (proof.ours, " of ours, not the paper's")]:
        counts = Counter(claim.outcome for claim in claims)
        if words := [f"{counts[name]} {TALLY.get(name, name)}" for name in wording.MARKS if counts[name]]:
            sentences.append(f"{counted(len(claims), 'claim')}{whose}: {', '.join(words)}.")
    if (mdps := proof.report.mdps) and proof.has_mdps:
        sentences.append(f"The verdicts on MDPs speak only of {listed(mdp.name for mdp in mdps)}.")
    agents = [claim.agent for claim in proof.papers if claim.agent and wording.known(claim.parts)]
    given = [f"the agent {listed(agents)}"] if agents and proof.report.paper.agent not in agents else []
    given += [f"{name} = {value}" for name, value in proof.report.parameters.items()]
    given += [f"runs of {counted(steps, 'step')}" for steps in [proof.report.steps] if steps]
    given += ["the search alone"] if proof.report.search_only else []
    if given:
        sentences.append(f"The claims were tried with {listed(given)}.")
    return " ".join(sentences)


def findings(proof: Proof) -> list[Finding]:
    results = [claim for claim in proof.papers if claim.rests_on and not proof.users(claim)]
    results.sort(key=lambda claim: (claim.verdict != "refuted", -len(proof.beneath(claim))))
    rest = [claim for claim in proof.papers if claim not in results]
    found = [_result(proof, claim) for claim in results if claim.verdict in ("refuted", "held")]
    lists = [
        _divergences(proof),
        *_refutations(proof, rest),
        *(finding for finding in found[1:] if finding.outcome == "held"),
        _cut_but_held(proof, rest),
        _readings(proof),
        *_undecided(proof),
        _unconfirmed(proof),
        _ours(proof),
        _coverage(proof),
    ]
    first = found[:1] + [finding for finding in found[1:] if finding.outcome != "held"]
    return first + [finding for finding in lists if finding.lines]


def _result(proof: Proof, claim: Entry) -> Finding:
    """A claim that rests on others, and on which none rests: a theorem."""
    if claim.verdict == "held":
        argument = proof.argument(claim)
        title = f"{claim.id} held in {counted(claim.cases, 'case')}"
        title += ", although its argument is cut." if argument.status == "cut" else "."
        kind = "unsupported" if argument.status == "cut" else "held"
        return Finding(kind, title, [Line(None, f"Its argument: {argument.text}.")], claim.id)
    found = ways(claim)
    lines = [f"It fails {proof.way(parts)}.{_strength(claim, parts)}" for parts in found.values()]
    held = [p.regime for p in claim.parts if p.verdict == "held" and p.regime not in found]
    if held and not USUAL & set(found):
        lines.append(f"It held with {proof.regimes(held)}.")
    kinds = len({wording.shows(parts) for parts in found.values()} - {""})
    title = f"{claim.id} is refuted, in {kinds} separate ways." if kinds > 1 else f"{claim.id} is refuted."
    lines += filter(None, [proof.repair(claim)])
    return Finding("refuted", title, [Line(None, text) for text in lines], claim.id)


def _strength(claim: Entry, parts: list[Part]) -> str:
    """By how much a refutation passes the bound, and what it depends on.

    A named MDP is quoted before a searched one, as certificates and other readings speak only of those.
    """
    text = ""
    if over := [p for part in parts for p in part.points if p.state == "violated" and p.ratio]:
        p = max(over, key=lambda p: (bool(p.mdp), p.ratio, -(p.reachable or 0)))
        times = "" if p.ratio == math.inf else f", which is {ratio(p.ratio)} times as much"
        text += f" On {p.mdp or 'a case of the search'} it allows {short(p.claimed)}"
        text += f", and we measured {short(p.low)}{times}."
    if any(w.evidence == "certificate" for part in parts for w in part.witnesses):
        text += " A closed-form certificate confirms it."
    others = [other for other in claim.readings if other.regime == parts[0].regime]
    if turns := [str(other.reading) for other in others if changes(claim, other)]:
        text += f" This depends on a reading: {listed(turns)}."
    elif others and all(other.verdict == "refuted" for other in others):
        text += f" It stands under the {counted(len(others), 'other reading')} that we tried."
    return text


def _refutations(proof: Proof, claims: list[Entry]) -> Iterator[Finding]:
    def group(claim: Entry) -> int:
        steps = {proof.step(user, claim.id) for user in proof.users(claim)}
        if "special" in steps and not USUAL & set(claim.where):
            return 1
        if any(user.uses[claim.id] for user in proof.users(claim)):
            return 0
        return 3 if steps else 2

    refuted = [claim for claim in claims if claim.verdict == "refuted"]
    refuted.sort(key=lambda claim: -len(proof.beneath(claim)))
    for i, title in enumerate(GROUPS):
        yield Finding("refuted", title, [_refutation(proof, c) for c in refuted if group(c) == i])


def _refutation(proof: Proof, claim: Entry) -> Line:
    text = f"fails {'; and '.join(map(proof.way, ways(claim).values()))}. {proof.repair(claim)}"
    return Line(claim.id, text.strip())


def _divergences(proof: Proof) -> Finding:
    lines = [
        Line(c.id, wording.growth(c.divergence)) for c in proof.claims.values() if c.divergence and c.verdict
    ]
    return Finding("diverges", "A claimed rate is exceeded.", lines)


def _cut_but_held(proof: Proof, claims: list[Entry]) -> Finding:
    cut = [claim for claim in claims if claim.verdict == "held" and claim.cut_by]
    lines = [Line(claim.id, f"is {proof.argument(claim).text}.") for claim in cut]
    return Finding("unsupported", "Held, although the argument for it is cut.", lines)


def _readings(proof: Proof) -> Finding:
    turned: dict[str, dict[tuple[bool, str], list[str]]] = {}
    for claim in reversed(proof.papers):
        for other in claim.readings:
            if claim.status == "ok" and changes(claim, other):
                key = other.verdict == "refuted", other.regime
                turned.setdefault(str(other.reading), {}).setdefault(key, []).append(claim.id)
    lines = []
    for name, groups in turned.items():
        effects = [
            f"an example refutes {listed(ids)} with {proof.regimes([regime])}"
            if gained
            else f"the examples no longer refute {listed(ids, 'or')} with {proof.regimes([regime])}"
            for (gained, regime), ids in groups.items()
        ]
        lines.append(Line(None, f"{name}: “{proof.reading(name)}” Then {'; and '.join(effects)}."))
    return Finding("note", "Another reading of the paper changes these findings.", lines)


def _undecided(proof: Proof) -> Iterator[Finding]:
    """Claims that share a reason share a line."""
    names: dict[str, dict[str, list[str]]] = {name: {} for name in UNDECIDED}
    for claim in proof.papers + proof.ours:
        name = wording.name(claim)
        if claim.outcome in UNDECIDED:
            names[claim.outcome].setdefault("; ".join(wording.reasons(claim)), []).append(name)
        if claim.skipped and claim.verdict:
            names["skipped"].setdefault(f"in some cases, {'; '.join(claim.skipped)}", []).append(name)
    for kind, title in UNDECIDED.items():
        yield Finding(kind, title, [Line(None, f"{listed(ids)}: {why}.") for why, ids in names[kind].items()])


def _unconfirmed(proof: Proof) -> Finding:
    lines = []
    for claim in proof.papers:
        samples = wording.samples(claim)
        if claim.verdict == "held" and (flagged := [s for s in samples if s.flagged]):
            s = max(flagged, key=lambda s: (s.failures / s.runs, s.runs))
            more = (
                f" The runs are too few on {len(flagged)} of its {len(samples)} cases."
                if len(samples) > 1
                else ""
            )
            lines.append(Line(claim.id, f"failed in {wording.chance(s)} (on {s.mdp}).{more}"))
    return Finding("note", "Held, but in too few runs to confirm the claimed probability.", lines)


def _ours(proof: Proof) -> Finding:
    """Our repairs that held are told with the claims that they repair."""
    lines = [_refutation(proof, claim) for claim in proof.ours if claim.verdict == "refuted"]
    lines += _cut_but_held(proof, [claim for claim in proof.ours if claim.id not in proof.repairs]).lines
    return Finding("note", "Statements of ours, which the paper does not make.", lines)


def _coverage(proof: Proof) -> Finding:
    lines = []
    for mdp in proof.report.mdps:
        parts = [part for claim in proof.claims.values() for part in claim.parts if part.mdp == mdp.name]
        if pairs := wording.known(parts):
            span = " to ".join(dict.fromkeys(f"{pairs[end][0]:,}" for end in (0, -1)))
            lines.append(Line(None, f"{mdp.name}: {span} of {pairs[0][1]:,} reachable pairs became known."))
    return Finding("note", "How much of your MDPs the runs learned.", lines)
