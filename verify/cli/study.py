"""``mormax study NAME`` calls the function ``main`` in a built-in paper's ``studies/NAME``."""

import inspect
import pkgutil
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup

from verify.cli import options as o


class Studies(TyperGroup):
    """A study is imported only when it is asked for, so that the other commands start at once."""

    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(_modules())

    def get_command(self, ctx: Any, name: str) -> Any:
        return _command(name, import_module(_modules()[name]).main) if name in _modules() else None


def _modules() -> dict[str, str]:
    from verify.claims.built_in import paper_modules

    specs = [spec for paper in paper_modules().values() if (spec := find_spec(f"{paper}.studies"))]
    return {
        part.name: f"{spec.name}.{part.name}"
        for spec in specs
        for part in pkgutil.iter_modules(spec.submodule_search_locations)
    }


def _command(name: str, main: Any) -> Any:
    """It takes the study's own options, and then those that all studies share."""

    def command(
        *,
        out: o.Out = Path("studies"),
        seed: o.Seed = 0,
        jobs: o.Jobs = None,
        scheduler: o.Scheduler = None,
        pdf: o.Pdf = False,
        **own: Any,
    ) -> None:
        from verify.base.console import say
        from verify.base.ownership import require_replaceable
        from verify.base.text import listed
        from verify.studies import Study

        require_replaceable(
            out / f"{name}.{kind}" for kind in ["json", "csv", "png", *(["pdf"] if pdf else [])]
        )
        main(study := Study(out, seed=seed, pdf=pdf, jobs=jobs, scheduler=scheduler, progress=True), **own)
        say(f"Wrote {listed(path.name for path in study.written)} in {out}.")

    (_, *own), (*shared, _) = (inspect.signature(f).parameters.values() for f in (main, command))
    vars(command)["__signature__"] = inspect.Signature([*own, *shared])
    command.__annotations__ |= main.__annotations__
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, help=inspect.getdoc(main))(command)
    return typer.main.get_command(app)
