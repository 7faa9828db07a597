"""An audit as HTML: one page that works offline and alone, and a fragment for a notebook."""

import base64
import hashlib
import json
import os
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.audits.records import Report
from verify.base import text
from verify.mdp.io.encoding import from_json
from verify.report import diagram, graph, wording
from verify.report.findings import findings, headline, survivals, tally
from verify.report.mathml import typeset
from verify.report.notes import notes
from verify.report.proof import Proof


def page(report: Report, out: Path, contents: Mapping[str, bytes]) -> str:
    """``contents`` holds the figures, the witnesses and the LaTeX table, by their paths in ``out``."""
    options = [_portable(word, out) for word in report.replay_options]
    script = (files("verify.report") / "templates" / "report.js").read_bytes()

    def embedded(path: str) -> str:
        kind = "image/png" if path.endswith(".png") else "application/octet-stream"
        return f"data:{kind};base64,{_base64(contents[path])}"

    def drawing(path: str) -> diagram.Diagram | None:
        mdp = json.loads(contents[path])["case"].get("mdp")
        return mdp and diagram.layout(from_json(mdp).floats())

    return _render(
        "report.html",
        Proof(report),
        replay=lambda path: wording.replay_command(path, options),
        embedded=embedded,
        drawing=drawing,
        script=Markup(script.decode()),
        script_digest=_base64(hashlib.sha256(script).digest()),
    )


def fragment(report: Report) -> str:
    return _render("notebook.html", Proof(report))


def _portable(word: str, out: Path) -> str:
    """A path as it is seen from the report's folder. One that lies further off is given by its name alone."""
    file, colon, rest = word.partition(".py:")
    path = Path(f"{file}.py" if colon else word)
    if word.startswith("--") or not (colon or path.exists() or path.is_absolute()):
        return word
    path, out = path.resolve(), out.resolve()
    is_near = path.is_relative_to(out.parent) and (out.parent == Path.cwd() or path.parent == out.parent)
    shown = Path(os.path.relpath(path, out)).as_posix() if is_near else path.name
    return f"{shown}:{rest}" if colon else shown


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _render(template: str, proof: Proof, **more: Any) -> str:
    said = {f.__name__: f(proof) for f in (findings, headline, notes, survivals, tally)}
    return _environment().get_template(template).render(said | more, proof=proof, report=proof.report)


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
    environment.globals |= {"graph": graph, "wording": wording}
    environment.filters |= {f.__name__: f for f in (text.short, text.ratio, text.counted, text.rounded_up)}
    environment.filters["typeset"] = lambda words, macros: typeset(text.printable(words), macros)
    return environment
