from dataclasses import replace

import pytest

from verify import audit, load_mdp, run
from verify.audits import forecast as module
from verify.audits.forecast import forecast
from verify.audits.plan import PROFILES, user_groups
from verify.audits.selection import all_claims
from verify.domains.mdps.scenario import MDPScenario


def said(spec, profile=PROFILES["quick"], **given):
    (group,) = user_groups(all_claims(None, None), [load_mdp(spec)], MDPScenario(**given), profile)
    return forecast(group, profile)


def test_only_a_long_audit_is_announced():
    assert said("riverswim") is None
    assert said("random:n=5000,k=4", steps=1000) is None
    large = said("random:n=3000,k=4,successors=3")
    assert "minutes of one core" in large and "temporary folder" in large and "skipped" not in large
    assert "skipped" in said("random:n=10000,k=4,successors=3")


def test_it_knows_the_size_of_a_trace_to_within_a_factor_of_two():
    spec = "random:n=100,k=4"
    size = sum(record.size for record in run(spec, gamma=0.9, epsilon=0.1).trace.records)
    assert said(spec, replace(PROFILES["quick"], size=size // 2))
    assert "skipped" not in (said(spec, replace(PROFILES["quick"], size=size * 2)) or "")


@pytest.mark.parametrize(("effort", "status"), [(1, "skipped"), (200, "ok")])
def test_effort_makes_room_for_a_whole_run(effort, status, monkeypatch, capsys):
    monkeypatch.setitem(PROFILES, "quick", replace(PROFILES["quick"], size=1000, user_seeds=1))
    monkeypatch.setattr(module, "WORTH_SAYING", 0)
    result = audit("random:n=8,k=2", only="theorem-1", effort=effort, progress=True)
    assert result["theorem-1"]["status"] == status
    assert ("will be skipped" in capsys.readouterr().err) == (status == "skipped")
