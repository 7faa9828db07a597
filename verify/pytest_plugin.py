"""Let pytest collect claims as tests. It loads this in every project, so nothing heavy is imported here."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from verify.base.errors import InputError

if TYPE_CHECKING:
    from verify.audits.records import Entry
    from verify.claims.claim import Claim

MARK = "mormax(*mdps, refuted=[ID, …], **keywords): the known refutations, and verify.audit's arguments"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mormax", "claims (mormax-verify)")
    group.addoption("--mormax-agent", metavar="AGENT", help="Try every claim on this agent.")
    group.addoption("--mormax-profile", metavar="quick|full", help="How hard to try each claim.")
    group.addoption("--mormax-effort", metavar="X", type=float, help="Multiply the search's work.")
    group.addoption("--mormax-seed", metavar="SEED", type=int, help="The seed of each claim's audit.")
    parser.addini("mormax_ignore", "Files and folders in which claims are not tests.", type="paths")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", MARK)


def pytest_pycollect_makeitem(collector: pytest.Collector, obj: object) -> list[pytest.Item] | None:
    """A built-in claim, which a user's may import to build on, is a test only in its own file."""
    module = sys.modules.get("verify.claims.claim")
    if not (module and type(obj) is module.Claim):
        return None
    claim: Any = obj
    if any(map(collector.path.is_relative_to, collector.config.getini("mormax_ignore"))):
        return []
    if claim.built_in and Path(claim.check.__code__.co_filename) != collector.path:
        return []
    return [ClaimTest.from_parent(collector, name=claim.id, claim=claim)]


class ClaimTest(pytest.Item):
    def __init__(self, *, claim: "Claim", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.claim = claim

    def runtest(self) -> None:
        from verify import audit
        from verify.base.text import printable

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
        return self.path, 0, self.claim.id


def _details(entry: "Entry", result: str) -> list[str]:
    parts = entry.parts
    witnesses = sorted((witness.text for part in parts for witness in part.witnesses), key=len)
    details = {
        "refuted": [entry.statement, *witnesses[:1]],
        "diverges": [entry.statement, entry.divergence.family if entry.divergence else ""],
        "inconclusive": [doubt for part in parts for doubt in part.doubts],
        "vacuous": [f"it needs {premise}" for part in parts for premise in part.unmet],
        "skipped": entry.skipped,
        "error": entry.errors[:1],
    }
    return list(dict.fromkeys(details.get(result, [])))
