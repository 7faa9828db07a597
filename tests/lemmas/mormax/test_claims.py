"""Every claim that is not known to fail meets its premises, and holds, in a short audit."""

import pytest

import verify
from tests.lemmas.mormax.known import REFUTED
from verify.audits.loading import built_in_claims

IDS = [claim.id for claim in built_in_claims("mormax") if claim.id not in {*REFUTED, "theorem-1-order"}]


@pytest.mark.parametrize("id", IDS)
@pytest.mark.slow
def test_it_holds_on_some_case(id):
    entry = verify.audit(only=id, effort=0.1)[id]
    assert entry["verdict"] == "held" and entry["cases"] > 0
