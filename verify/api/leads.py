"""Draw the figures that a paper has for its faults."""

import inspect
from pathlib import Path
from tempfile import TemporaryDirectory

from verify.audits.loading import figures_of
from verify.audits.records import Report
from verify.base.errors import InputError
from verify.claims.paper import Paper
from verify.studies import Study


def draw_faults(report: Report, paper: Paper) -> dict[str, bytes]:
    """The files by path. Each fault that was found is given its ``figures`` and its ``caption``."""
    files: dict[str, bytes] = {}
    names = {fault.title: fault.figure for fault in paper.faults}
    for cause in report.faults:
        if name := names.get(cause.title):
            draw = getattr(figures_of(paper), name)
            with TemporaryDirectory() as scratch:
                draw(study := Study(Path(scratch), seed=report.seed % 10**30, pdf=True, resume=False))
                drawn = {f"figures/{path.name}": path.read_bytes() for path in study.written}
            cause.figures, cause.caption = list(drawn), " ".join((inspect.getdoc(draw) or "").split())
            files |= drawn
    return files


def check_figures(paper: Paper) -> None:
    """Refuse a mistyped name before any work is done."""
    for name in (fault.figure for fault in paper.faults if fault.figure):
        if not callable(getattr(figures_of(paper), name, None)):
            raise InputError(
                f"a fault names the figure {name!r}, but the paper's figures has no such function"
            )
