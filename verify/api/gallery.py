"""Draw a paper's own figures, and those of its claims."""

from collections.abc import Sequence

from verify.api.audit import audit
from verify.audits.loading import figures_of
from verify.base.files import write_bytes
from verify.report.figures.claims import draw_claims
from verify.studies import Study


def draw_figures(
    study: Study,
    *,
    paper: str | None = None,
    claims: Sequence[str] | None = None,
    only: Sequence[str] = (),
    effort: float = 1,
) -> None:
    """A paper's own figures come from ``main`` in its ``figures``, and its claims' from a fresh audit."""
    workers = study.workers
    result = audit(
        paper=paper, claims=claims, only=only, seed=study.seed, jobs=workers.jobs,
        scheduler=workers.scheduler, progress=workers.progress, effort=effort,
    )  # fmt: skip
    if main := getattr(figures_of(result.paper), "main", None):
        main(study)
    for files in draw_claims(result.report, study.pdf, workers).values():
        for name, content in files.items():
            study.written.append(study.out / name)
            write_bytes(study.out / name, content)
