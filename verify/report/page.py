"""An audit as HTML: one page that works offline, and a fragment for a notebook."""

import base64
import shlex
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from verify.audits.records import Report
from verify.base import text
from verify.report import graph, wording
from verify.report.findings import findings, tally
from verify.report.mathml import typeset
from verify.report.proof import Proof, changes


def page(report: Report, out: Path, figures: Mapping[str, bytes]) -> str:
    """``figures`` holds the PNG files that the claims list, by their paths in ``out``."""

    def replay(path: str) -> str:
        file = str(out / path)
        return shlex.join(
            ["mormax", "replay", f"./{file}" if file[0] == "-" else file, *report.replay_options]
        )

    def embedded(path: str) -> str:
        return f"data:image/png;base64,{base64.b64encode(figures[path]).decode()}"

    return _render("report.html", Proof(report), replay=replay, embedded=embedded)


def fragment(report: Report) -> str:
    return _render("notebook.html", Proof(report))


def _render(template: str, proof: Proof, **more: Any) -> str:
    about = {"proof": proof, "report": proof.report, "findings": findings(proof), "tally": tally(proof)}
    return _environment().get_template(template).render(about | more)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verify.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: text.printable(value) if type(value) is str else value,
    )
    environment.globals |= {"graph": graph, "wording": wording, "changes": changes}
    environment.filters |= {f.__name__: f for f in (text.short, text.ratio, text.counted, text.rounded_up)}
    environment.filters["typeset"] = lambda words, macros: typeset(text.printable(words), macros)
    return environment
