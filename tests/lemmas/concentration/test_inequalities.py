from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
from scipy.stats import binom, multinomial

import verify
from lemmas.concentration import _exact
from verify.arithmetic.arithmetics import CHECKED
from verify.audits.loading import built_in_claims
from verify.claims.scenario import Scenario
from verify.claims.trial import trial
from verify.domains import attempt

CLAIMS = {claim.id: claim for claim in built_in_claims("concentration")}


@pytest.mark.parametrize("delta", [0.3, 0.01, 1e-9])
def test_the_least_radius_of_a_coin_is_the_binomial_quantile(delta):
    means, chances = _exact.law_of_mean(np.array([0.7, 0.3]), 101)
    assert chances == pytest.approx(binom.pmf(range(102), 101, 0.3))
    assert _exact.least_radius(means, chances, delta) == pytest.approx(binom.isf(delta, 101, 0.3) / 101)


def test_the_law_of_the_counts_is_multinomial():
    with CHECKED.following(_exact.law_of_counts):
        counts, chances = _exact.law_of_counts(np.array([F(1, 2), F(1, 3), F(1, 6)]), 7)
    assert (len(counts), chances.sum()) == (36, 1)
    assert chances.astype(float) == pytest.approx(
        multinomial.pmf(counts.astype(int), 7, [1 / 2, 1 / 3, 1 / 6])
    )


@pytest.mark.parametrize("id", CLAIMS)
@pytest.mark.slow
def test_it_holds_and_runs_in_checked_numbers(id):
    assert verify.audit(claims=CLAIMS[id], effort=0.1).verdicts == {id: "held"}
    small = Scenario(choices=(2, 2) if id != "hoeffding" else (2,))
    outcomes = [trial(attempt(CLAIMS[id], replace(small, draw=draw), CHECKED)) for draw in range(3)]
    assert all(outcome.state in ("held", "unmet") for outcome in outcomes)
    assert not any(isinstance(outcome.worst.claimed, float) for outcome in outcomes if outcome.worst)


@pytest.mark.parametrize("id", CLAIMS)
def test_it_falls_with_a_smaller_bound(id, monkeypatch):
    def tighter(measured, claimed, **options):
        return verify.at_most(measured, claimed * F(1, 4 if "empirical" in id else 2), **options)

    monkeypatch.setitem(CLAIMS[id].check.__globals__, "at_most", tighter)
    assert verify.audit(claims=CLAIMS[id], effort=0.3).verdicts == {id: "refuted"}
