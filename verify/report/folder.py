"""Write an audit's folder. Clear away what it makes out of date, but no other claim's witness."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from verify.base.ownership import require_replaceable, write_owned
from verify.base.seeds import digest
from verify.claims.claim import Claim

FIXED = ("audit.json", "report.html", "verdicts.tex")
FIGURE, WITNESS = re.compile(r"figures/\w[\w.-]*"), re.compile(r"witnesses/\w[\w.-]*")


def check_folder(out: Path, claims: Sequence[Claim]) -> None:
    """Refuse, before any work is done, a folder in which these claims' files cannot be written."""
    witnesses = [file for claim in claims for file in out.glob(f"witnesses/{claim.id}_*.json")]
    in_each_folder = [out / folder / ".draft" for folder in ("saved", "witnesses")]
    figures = figure_files(out / "figures", claims, pdf=True)
    require_replaceable([*(out / name for name in FIXED), *in_each_folder, *witnesses, *figures])


def figure_files(folder: Path, claims: Sequence[Claim], pdf: bool) -> list[Path]:
    """Where the claims' figures would go."""
    kinds = ("png", "pdf") if pdf else ("png",)
    return [folder / f"{c.id}.{kind}" for c in claims if c.quantity or c.up_to for kind in kinds]


def write_folder(out: Path, files: Mapping[str, bytes], judged: Collection[tuple[str, str]] = ()) -> None:
    """``judged`` has the paper and the id of each claim that has a new verdict.

    Another claim's witness may have the name of a new one, as when two papers each have a "theorem-1". It
    is then kept under a longer name.
    """

    def is_stale(name: str) -> bool:
        return bool(FIGURE.fullmatch(name) or (WITNESS.fullmatch(name) and _against(out / name) in judged))

    moved = {}
    for name in filter(WITNESS.fullmatch, files):
        if (claim := _against(out / name)) and claim not in judged:
            content = (out / name).read_bytes()
            moved[f"{name.removesuffix('.json')}_{digest(content.hex())[:8]}.json"] = content
    write_owned(out, {**moved, **files}, is_stale)


def _against(witness: Path) -> tuple[Any, Any] | None:
    """The paper and the claim of a witness, if the file is one."""
    with suppress(OSError, ValueError, LookupError, AttributeError):
        document = json.loads(witness.read_bytes())
        return document.get("paper") or "", document["claim"]
    return None
