"""What an audit returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify.audits.records import Report
from verify.base.caching import cached_property
from verify.base.files import as_json, json_text, utf8
from verify.claims.paper import Paper
from verify.parallel.workers import Workers


@dataclass(frozen=True, repr=False)
class Audit:
    """``audit["an-id"]`` is that claim's entry in ``document``, which is what ``audit.json`` holds.

    The report's modules are imported when they are needed, since Matplotlib is slow to load.
    """

    report: Report
    witnesses: dict[str, dict[str, Any]]  # by path; ``replay`` takes each as it is
    paper: Paper

    @cached_property
    def document(self) -> dict[str, Any]:
        return as_json(self.report)

    def __getitem__(self, id: str) -> dict[str, Any]:
        return {claim["id"]: claim for claim in self.document["claims"]}[id]

    @property
    def verdicts(self) -> dict[str, str | None]:
        """None for a claim that raised or was skipped: see its ``status``."""
        return {claim.id: claim.verdict for claim in self.report.claims}

    def table(self) -> list[dict[str, Any]]:
        """One row for each claim, ready for ``pandas.DataFrame``."""
        return [
            {
                "id": claim.id,
                "verdict": claim.verdict,
                "status": claim.status,
                "where": ", ".join(claim.where),
                "cases": claim.cases,
                "tried": claim.tried,
                "worst_ratio": claim.worst_ratio,
                "cut_by": ", ".join(claim.cut_by),
            }
            for claim in self.report.claims
        ]

    def save(self, out: str | Path, *, workers: Workers | None = None) -> None:
        """Write ``audit.json``, ``report.html``, ``verdicts.tex``, the witnesses and the figures.

        Each claim's ``figures`` then lists its own. An earlier audit's figures in ``out`` are removed, and so
        are its witnesses against these claims.
        """
        from verify.api.leads import draw_faults
        from verify.report.figures.claims import draw_claims
        from verify.report.folder import write_folder
        from verify.report.latex import table
        from verify.report.page import page

        drawn = draw_claims(self.report, pdf=True, workers=workers or Workers())
        files = {path: utf8(json_text(witness)) for path, witness in self.witnesses.items()}
        for claim in self.report.claims:
            figures = {f"figures/{name}": content for name, content in drawn.get(claim.id, {}).items()}
            claim.figures = list(figures)
            files |= figures
        files |= draw_faults(self.report, self.paper)
        self.document.update(as_json(self.report))
        files["audit.json"] = utf8(json_text(self.document))
        files["verdicts.tex"] = utf8(table(self.report))
        files["report.html"] = utf8(page(self.report, Path(out), files))
        write_folder(Path(out), files, [(c.paper, c.id) for c in self.report.claims if c.verdict])

    def _repr_html_(self) -> str:
        from verify.report.page import fragment

        return fragment(self.report)

    def __repr__(self) -> str:
        return "\n".join(f"{claim.id}: {claim.outcome}" for claim in self.report.claims)
