"""The papers that come with the harness. Each is a folder in the package ``lemmas``."""

import pkgutil
from functools import cache
from importlib import import_module

from verify.base.errors import InputError
from verify.claims.paper import Paper

PACKAGE = "lemmas"


@cache
def paper_modules() -> dict[str, str]:
    """The name of each paper's package, by the paper's name."""
    folders = [part.name for part in pkgutil.iter_modules(import_module(PACKAGE).__path__) if part.ispkg]
    return {folder.replace("_", "-"): f"{PACKAGE}.{folder}" for folder in folders}


def built_in_paper(name: str) -> Paper:
    if name not in paper_modules():
        raise InputError(
            f"no built-in paper is named {name!r}: they are {', '.join(paper_modules())}. "
            "Name a paper of your own with --claims"
        )
    return import_module(paper_modules()[name]).paper


def is_built_in(code: object) -> bool:
    """Whether a function or a class belongs to one of these papers."""
    return str(getattr(code, "__module__", "")).partition(".")[0] == PACKAGE
