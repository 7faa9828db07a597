"""The pytest plugin that collects claims as tests.

Pytest loads this in every project, whatever its own version, and a project may have a ``verify`` of its own.
So this stands outside our package, and imports nothing from it until it has met a claim.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pytest

MARK = "mormax(*mdps, refuted=[ID, ...], **keywords): the known refutations, and verify.audit's arguments"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mormax", "claims (mormax-verify)")
    group.addoption("--mormax-agent", metavar="AGENT", help="Try every claim on this agent.")
    group.addoption("--mormax-profile", metavar="quick|full", help="How hard to try each claim.")
    group.addoption("--mormax-effort", metavar="X", type=float, help="Multiply the search's work.")
    group.addoption("--mormax-seed", metavar="SEED", type=int, help="The seed of each claim's audit.")
    parser.addini("mormax_ignore", "Files and folders in which claims are not tests.", type="args")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", MARK)


def pytest_pycollect_makeitem(collector: pytest.Module, obj: Any) -> list[pytest.Item] | None:
    if type(obj) is not getattr(sys.modules.get("verify.claims.claim"), "Claim", None):
        return None
    from verify.pytest_plugin import tests_of

    return tests_of(collector, obj)
