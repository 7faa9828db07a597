"""What a reader should know beside the faults. All of it is derived from the report."""

from collections.abc import Iterator
from typing import NamedTuple

from verify.audits.records import Entry
from verify.base.text import listed
from verify.report import wording
from verify.report.proof import Proof

UNDECIDED = {
    "error": "The check raised an error, so there is no verdict.",
    "inconclusive": "Inconclusive.",
    "vacuous": "Vacuous: nothing that was tried could have broken it.",
    "skipped": "Skipped.",
}


class Note(NamedTuple):
    title: str
    lines: list[str]


def notes(proof: Proof) -> list[Note]:
    every = [*undecided(proof), _cut_but_held(proof), _readings(proof), ours(proof), _coverage(proof)]
    return [note for note in every if note.lines]


def undecided(proof: Proof) -> Iterator[Note]:
    """Claims that share a reason share a line."""
    names: dict[str, dict[str, list[str]]] = {name: {} for name in UNDECIDED}
    for claim in proof.papers + proof.ours:
        name = wording.name(claim)
        if claim.outcome in UNDECIDED:
            names[claim.outcome].setdefault("; ".join(wording.reasons(claim)) + _case(claim), []).append(name)
        if claim.skipped and claim.verdict:
            names["skipped"].setdefault(f"in some cases, {'; '.join(claim.skipped)}", []).append(name)
    for kind, title in UNDECIDED.items():
        yield Note(title, [f"{listed(ids)}: {why}." for why, ids in names[kind].items()])


def _case(claim: Entry) -> str:
    """A case that is in doubt, if it is short enough for one sentence."""
    case = ", ".join(wording.doubted_case(claim).splitlines())
    return case and (f". The case is {case}" if len(case) <= 120 else ". The report shows the case")


def held(proof: Proof) -> Note:
    claims = [claim for claim in proof.papers + proof.ours if claim.verdict == "held"]
    return Note("Held.", [" ".join([f"{wording.name(c)}:", proof.result(c), *c.untested]) for c in claims])


def ours(proof: Proof) -> Note:
    lines = [f"{wording.name(claim)}: {proof.result(claim)}" for claim in proof.ours if claim.has_fallen]
    return Note("Statements of ours that fell. The paper does not make them.", lines)


def _cut_but_held(proof: Proof) -> Note:
    cut = [claim for claim in proof.papers + proof.ours if claim.verdict == "held" and claim.cut_by]
    lines = [f"{wording.name(claim)}: {proof.argument(claim).text}." for claim in cut]
    return Note("Held, although the argument for it is cut.", lines)


def _readings(proof: Proof) -> Note:
    turned: dict[str, dict[tuple[bool, str], list[str]]] = {}
    for claim in proof.papers:
        for other in claim.readings:
            if claim.status == "ok" and claim.differs_under(other):
                key = other.verdict == "refuted", other.regime
                turned.setdefault(str(other.reading), {}).setdefault(key, []).append(claim.name)
    lines = []
    for name, groups in turned.items():
        effects = [
            f"an example refutes {listed(names)}{proof.within([regime])}"
            if gained
            else f"the examples no longer refute {listed(names, 'or')}{proof.within([regime])}"
            for (gained, regime), names in groups.items()
        ]
        lines.append(f"“{proof.reading(name)}” Then {'; and '.join(effects)}.")
    return Note("Another reading of the paper changes these verdicts.", lines)


def _coverage(proof: Proof) -> Note:
    lines = []
    for mdp in proof.report.mdps:
        parts = [part for claim in proof.claims.values() for part in claim.parts if part.mdp == mdp.name]
        if pairs := wording.known(parts):
            span = " to ".join(dict.fromkeys(f"{pairs[end][0]:,}" for end in (0, -1)))
            lines.append(f"{mdp.name}: {span} of {pairs[0][1]:,} reachable pairs became known.")
    return Note("How much of your MDPs the runs learned.", lines)
