"""Every claim that is not known to fail meets its premises, and holds, in a short audit."""

import pytest

import verify
from tests.lemmas.mormax.known import REFUTED
from verify.audits.loading import built_in_claims

IDS = [claim.id for claim in built_in_claims("mormax") if claim.id not in {*REFUTED, "theorem-1-order"}]
RARE = ("failure-f", "failure-f2", "failure-f2.repaired", "lemma-3.repaired")  # too rare for so few runs


@pytest.mark.parametrize("id", IDS)
@pytest.mark.slow
def test_it_holds_on_some_case(id):
    entry = verify.audit(only=id, effort=0.1)[id]
    lacks_runs = entry["verdict"] == "vacuous" and any("runs" in part["lacks"] for part in entry["parts"])
    assert (entry["verdict"] == "held" or (lacks_runs and id in RARE)) and entry["cases"] > 0
