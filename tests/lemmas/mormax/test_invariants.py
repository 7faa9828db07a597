"""The invariant suite: every claim that is not known to fail, as a Hypothesis property."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.lemmas.mormax.known import REFUTED
from verify.audits.loading import load_claims
from verify.claims.scenario import Scenario
from verify.claims.trial import trial
from verify.domains import attempt
from verify.search.strategies import index_below, scenarios

PROPERTIES = [
    pytest.param(claim, regime, id=f"{claim.id}-{regime}")
    for claim in load_claims("lemmas")
    for regime in ("standard", "tight")
    if not claim.only_examples and not REFUTED.get(claim.id, set()) & {regime, "any"}
]


@pytest.mark.parametrize(("claim", "regime"), PROPERTIES)
def test_invariant(claim, regime):
    ties = ["first", "last"] + ["random"] * (claim.id != "footnote-2")
    cases = st.sampled_from(ties).flatmap(
        lambda rule: scenarios(regime, claim.any_m, Scenario(parameters={"ties": rule}))
    )
    states = set()

    @settings(
        max_examples=15,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.data())
    def holds(scenario, data):
        tried = attempt(claim, scenario)
        tried.answers._rng.randrange = lambda count: data.draw(index_below(count))
        outcome = trial(tried)
        assert outcome.state in ("held", "unmet"), outcome
        states.add(outcome.reason or outcome.state)

    holds()
    assert states & {"held", "Vmax ≥ Rmax/(1−γ)"} or claim.id == "sparse-space"  # which needs m < N
