import math

import numpy as np
import pytest
from scipy.stats import nbinom

import verify
from lemmas.rivals.agents._bounds import near_escapes
from tests.agents import naive
from verify.audits.loading import load_claims
from verify.comparing.bounds import allowed, phases, references
from verify.domains import attempt


@pytest.mark.parametrize(
    ("module", "id"),
    [
        ("rivals.rmax", "rmax-bound"),
        ("rivals.delayed_q", "delayed-q-bound"),
        ("mormax", "fresh-theorem"),
        ("mormax.theorem_1", "theorem-1"),
    ],
)
def test_allowed_is_the_bound_that_the_audit_checks(module, id):
    claim = {claim.id: claim for claim in load_claims(f"lemmas.{module}")}[id]
    tried = attempt(claim, verify.example("coin", gamma=0.5, epsilon=0.3))
    [comparison] = claim.check(tried.case())
    assert allowed(tried.agent, tried.setting)[0] == pytest.approx(comparison.claimed)


@pytest.mark.parametrize(("escapes", "q", "gamma"), [(1, 0.01, 0.5), (1000, 1e-6, 0.5), (50, 1e-3, 0.99)])
def test_near_escapes_covers_a_geometric_wait_and_is_not_far_above_it(escapes, q, gamma):
    """With an escape at each step with chance q, E[γ^T] = q/(1 − γ + γq). The steps are negative binomial."""
    bound = near_escapes(escapes, q / (1 - gamma + gamma * q), gamma, 0.01)
    steps = escapes + nbinom.isf(0.01, escapes, q)
    assert steps <= bound <= 20 * steps


def test_phased_q_learning_with_that_many_samples_is_accurate_enough():
    mdp, rng = verify.load_mdp("riverswim"), np.random.default_rng(0)
    s = verify.run(mdp, steps=1, gamma=0.8).setting
    (count, samples), P, Q = phases(s), naive.dense(mdp)[0], np.zeros((s.N, s.K))
    for _ in range(count):
        Q = mdp.R + s.gamma * rng.multinomial(samples, P) / samples @ Q.max(axis=1)
    assert abs(Q - naive.optimal_Q(P, mdp.R, s.gamma)).max() <= s.epsilon * (1 - s.gamma) / 2
    assert references(s) == pytest.approx(
        {"phased_q": 12 * count * samples, "lower_bound": 12 * 40**2 * math.log(60)}
    )
