"""Write an audit's folder, and clear away what an earlier audit left in it, but nothing of the user's."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from verify.base.ownership import require_replaceable, write_owned
from verify.claims.claim import Claim

FIXED = ("audit.json", "report.html", "verdicts.tex")
VARYING = re.compile(r"(witnesses|figures)/\w[\w.-]*")  # the files that one audit has and the next may lack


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


def write_folder(out: Path, files: Mapping[str, bytes]) -> None:
    write_owned(out, files, stale=VARYING)
