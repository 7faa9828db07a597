"""Draw a paper's own figures, and those of its claims."""

from collections.abc import Sequence
from fractions import Fraction

from verify.api.audit import audit
from verify.audits.loading import figures_of
from verify.audits.selection import all_claims, choose
from verify.base.options import between
from verify.base.ownership import require_replaceable, write_owned
from verify.report.figures.claims import draw_claims
from verify.report.folder import figure_files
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
    workers, chosen = study.workers, choose(all_claims(claims, paper), only, None, named=False)
    between("effort", effort, Fraction(1))
    require_replaceable(figure_files(study.out, chosen, study.pdf))
    if main := getattr(figures_of(chosen[0].paper), "main", None):
        main(study)
    result = audit(
        paper=paper, claims=claims, only=only, seed=study.seed, jobs=workers.jobs,
        scheduler=workers.scheduler, progress=workers.progress, effort=effort,
    )  # fmt: skip
    for files in draw_claims(result.report, study.pdf, workers).values():
        write_owned(study.out, files)
        study.written += [study.out / name for name in files]
