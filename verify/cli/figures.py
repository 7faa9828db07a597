from pathlib import Path
from typing import Annotated

from typer import Option

from verify.base.console import say
from verify.cli import options as o


def figures(
    out: o.Out = Path("figures"),
    only: Annotated[
        list[str] | None,
        Option("--only", metavar="ID", help="Of the claims, just this one. May be repeated."),
    ] = None,
    paper: o.Paper = None,
    claims: o.Claims = None,
    effort: o.Effort = 1,
    seed: o.Seed = 0,
    pdf: o.Pdf = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Draw a paper's own figures, and each claim's measurements beside its bound.

    The claims' figures come from a fresh audit, so this takes as long as one.

    \b
    Examples:
      mormax figures
      mormax figures --pdf --out review/figures --only theorem-1
    """
    from verify.api.gallery import draw_figures
    from verify.studies import Study

    study = Study(out, seed=seed, pdf=pdf, jobs=jobs, scheduler=scheduler, progress=True, resume=False)
    draw_figures(study, paper=paper, claims=claims, only=only or (), effort=effort)
    for path in study.written:
        say(str(path))
