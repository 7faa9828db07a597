"""A claim as a pytest test. The plugin, ``pytest_mormax``, imports this once it has met one."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest

from verify.api.audit import audit
from verify.audits.records import Entry
from verify.base.errors import InputError
from verify.base.text import printable
from verify.claims.claim import Claim


def tests_of(collector: pytest.Module, claim: Claim) -> list[pytest.Item]:
    """A built-in claim, which a user's may import to build on, is a test only in its own file."""
    config, file = collector.config, Path(collector.module.__file__)
    root = config.inipath.parent if config.inipath else config.invocation_params.dir
    if any(file.is_relative_to(root / ignored) for ignored in config.getini("mormax_ignore")):
        return []
    if claim.built_in and Path(claim.check.__code__.co_filename) != file:
        return []
    return [ClaimTest.from_parent(collector, name=claim.id, claim=claim, file=file)]


class ClaimTest(pytest.Item):
    def __init__(self, *, claim: Claim, file: Path, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.claim, self._file = claim, file

    def runtest(self) -> None:
        mark = self.get_closest_marker("mormax") or pytest.mark.mormax.mark
        keywords = dict(mark.kwargs)
        for name in ("agent", "profile", "effort", "seed"):
            if (value := self.config.getoption(f"mormax_{name}")) is not None:
                keywords[name] = value
        refuted = keywords.pop("refuted", ())
        expected = self.claim.id in ([refuted] if isinstance(refuted, str) else refuted)
        entry = audit(*mark.args, claims=self.claim, **keywords).report.claims[0]

        result = entry.outcome
        if expected and entry.has_fallen:
            self.add_marker(pytest.mark.xfail(reason=f"{result}, as expected"))
        elif not expected and result == "held":
            return
        elif not expected and result in ("vacuous", "skipped"):
            pytest.skip(printable(f"{self.claim.id} is {result}: {'; '.join(_details(entry, result))}"))
        surprise = ", but it is marked as refuted" if expected and not entry.has_fallen else ""
        heading = f"{self.claim.id}: {result}{surprise}"
        pytest.fail(printable("\n\n".join([heading, *_details(entry, result)])), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if excinfo.errisinstance(InputError) else super().repr_failure(excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self._file, 0, self.claim.id


def _details(entry: Entry, result: str) -> list[str]:
    parts = entry.parts
    witnesses = sorted((witness.text for part in parts for witness in part.witnesses), key=len)
    details = {
        "refuted": [entry.statement, *witnesses[:1]],
        "diverges": [entry.statement, entry.divergence.family if entry.divergence else ""],
        "inconclusive": [text for part in parts for text in (*part.doubts, part.doubted_case) if text],
        "vacuous": [
            f"it needs {premise}" for part in parts for premise in [part.lacks, *part.unmet] if premise
        ],
        "skipped": entry.skipped,
        "error": entry.errors[:1],
    }
    return list(dict.fromkeys(details.get(result, [])))
