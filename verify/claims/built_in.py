"""The papers that come with the harness. Each is a folder in the package ``lemmas``."""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from verify.base.errors import InputError
from verify.base.user_code import is_ours, is_users_folder
from verify.claims.paper import DEFAULT_PAPER, Paper

PACKAGE = "lemmas"


@cache
def paper_modules() -> dict[str, str]:
    """The name of each paper's package, by the paper's name."""
    spec = find_spec(PACKAGE)
    if spec and spec.origin and not is_ours(spec.origin):
        raise InputError(f"your {spec.origin} hides the package {PACKAGE} of built-in papers: rename yours")
    folders = [part.name for part in pkgutil.iter_modules(import_module(PACKAGE).__path__) if part.ispkg]
    return {folder.replace("_", "-"): f"{PACKAGE}.{folder}" for folder in folders}


def built_in_paper(name: str | None = None) -> Paper:
    if (name := name or DEFAULT_PAPER) not in paper_modules():
        raise InputError(
            f"no built-in paper is named {name!r}: they are {', '.join(paper_modules())}. "
            "Name a paper of your own with --claims"
        )
    return import_module(paper_modules()[name]).paper


def is_built_in(code: object) -> bool:
    """Whether a function or a class belongs to one of these papers."""
    return str(getattr(code, "__module__", "")).partition(".")[0] == PACKAGE


def unambiguous(name: str) -> str:
    """Refuse a module's name that stands both for built-in code and for files in the working folder."""
    parts = name.split(".")
    if (
        parts[0] != PACKAGE
        or parts[-1] == "py"
        or not all(map(str.isidentifier, parts))
        or is_users_folder(name)
    ):
        return name
    is_a_copy = all(Path(*module.split(".")).is_dir() for module in paper_modules().values())
    files = [*Path().glob(f"{'/'.join(parts)}.py"), *sorted(Path(*parts).glob("*.py"))]
    if files and not is_a_copy:
        raise InputError(
            f"{name} may mean your {files[0]} or the package {PACKAGE} of built-in papers: "
            "name yours by its path, or a built-in paper with --paper"
        )
    return name
