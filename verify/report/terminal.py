"""An audit in the terminal: the verdicts, the findings, and where the rest was written."""

import shutil
import textwrap
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from verify.audits.records import Entry, Report
from verify.base.console import print_table, say
from verify.base.text import counted, printable, ratio
from verify.report import wording
from verify.report.findings import findings, tally
from verify.report.proof import Proof

STYLES = {
    "refuted": "bold red",
    "diverges": "bold red",
    "inconclusive": "yellow",
    "held": "green",
    "vacuous": "dim",
    "error": "magenta",
    "skipped": "dim",
}


def print_audit(report: Report, out: Path) -> None:
    proof = Proof(report)
    if report.paper.title:
        _paragraph(report.paper.title, style="bold")
        say()
    columns = ["verdict", "where", "cases", "worst", *(["known"] if proof.has_runs else [])]
    for title, claims in [("the paper's claim", proof.papers), ("ours, not the paper's", proof.ours)]:
        if claims:
            print_table([title, *columns], (_row(claim)[: 1 + len(columns)] for claim in claims), left=3)
            say()
    known = " known: reachable pairs that became known, per run." if proof.has_runs else ""
    _paragraph(f"worst: the largest measured ÷ claimed.{known}")
    _print_chances(proof)
    for claim in proof.claims.values():
        for error in claim.errors:
            say(f"\n{claim.id} raised an error:\n{error.rstrip()}")
    say()
    _paragraph(f"{tally(proof)} {wording.HELD}")
    for finding in findings(proof):
        say()
        _paragraph(finding.title, style="bold")
        for line in finding.lines:
            _paragraph(f"{line.claim or ''} {line.text}".lstrip(), indent="  - ")
    _print_files(proof, out)


def _row(claim: Entry) -> list[Any]:
    verdict = Text(claim.outcome, STYLES[claim.outcome])
    if claim.status != "ok":
        return [claim.id, verdict, "", "–", "–", "–"]
    where = [r for r in claim.where if r != "any" and claim.verdict not in ("held", "vacuous")]
    numbers = [f"{claim.cases:,}", ratio(claim.worst_ratio), wording.known_share(claim.parts)]
    return [claim.id, verdict, ", ".join(where), *numbers]


def _print_chances(proof: Proof) -> None:
    sampled = {wording.name(c): c.statistics for c in proof.papers + proof.ours if c.statistics and c.verdict}
    rows = [[name, wording.flagged_chance(statistics)] for name, statistics in sampled.items()]
    if rows:
        say()
        print_table(["probabilistic claim", "failures, on the case where it fails most"], rows, left=2)
    if any(statistics.flagged for statistics in sampled.values()):
        say()
        _paragraph(f"† {wording.FLAG}.")


def _print_files(proof: Proof, out: Path) -> None:
    claims = proof.claims.values()
    witnesses = sum(len(part.witnesses) for c in claims for part in c.parts + c.readings)
    files = {"report.html": "the report", "audit.json": "all the results", "verdicts.tex": "a LaTeX table"}
    if witnesses:
        files["witnesses/"] = f"{counted(witnesses, 'file')} for mormax replay"
    if figures := sum(bool(claim.figures) for claim in claims):
        files["figures/"] = f"{counted(figures, 'figure')}, as PNG and PDF"
    say(f"\nWritten to {out}:")
    for name, what in files.items():
        say(f"  {name:14}{what}")


def _paragraph(text: str, indent: str = "", style: str = "") -> None:
    """Wrapped at spaces alone, so that an id stays whole."""
    lines = textwrap.fill(
        printable(text),
        min(100, shutil.get_terminal_size().columns),
        initial_indent=indent,
        subsequent_indent=" " * len(indent),
        break_on_hyphens=False,
    )
    Console().print(Text(lines, style), soft_wrap=True)
