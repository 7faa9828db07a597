"""Probabilistic claims, and the sequential test behind them."""

import math
from random import Random

import numpy as np
import pytest
from scipy.stats import binom

import verify
from lemmas.mormax.rules import paper  # noqa: F401 (It is the paper of the claims in this file.)
from tests.search.lemmas import plain, searched
from verify import at_most, claim, example
from verify.base.work import SECOND
from verify.domains import domain_of
from verify.domains.mdps.scenario import MDPScenario
from verify.planning import solve
from verify.search.chance import Sampling
from verify.search.sequential import least_chance, log_evidence
from verify.search.tries import Tries


@pytest.mark.parametrize("p", [1e-6, 0.01, 0.5, 0.9])
def test_the_evidence_has_a_mean_of_1_if_the_claim_is_tight_and_less_if_it_has_slack(p):
    def mean(chance):
        terms = [binom.logpmf(k, 30, chance) + log_evidence(k, 30, p) for k in range(31)]
        return np.exp(terms).sum()

    assert mean(p) == pytest.approx(1) and mean(p / 2) < 1


def test_the_chance_of_ever_rejecting_a_true_claim_is_within_the_level():
    """The law of the failures is followed for 600 runs, less the paths that have stopped."""
    p, level, going = 0.1, 0.05, np.array([1.0])
    for runs in range(1, 601):
        going = np.convolve(going, [1 - p, p])
        while log_evidence(len(going) - 1, runs, p) >= -math.log(level):
            going = going[:-1]
    assert level / 5 < 1 - going.sum() <= level


def test_the_lower_bound_is_where_the_evidence_reaches_the_level():
    least = least_chance(40, 100, 1e-9)
    assert 0.1 < least < 0.4 and log_evidence(40, 100, least) == pytest.approx(9 * math.log(10))


def coin(chance):
    """It fails with about this chance, on any of a thousand outcomes, so that no one sample refutes it."""

    def check(case):
        p = np.array([case.number(chance) / 1000] * 2 + [1 - case.number(chance) / 500])
        counts = case.sample(p, 500)
        case.sample([case.number(1) / 2] * 2, 10**6)
        yield at_most(counts[0] + counts[1], 0)

    return check


@pytest.mark.parametrize("seed", range(2))
def test_a_chance_that_is_understated_threefold_is_refuted_by_default(seed):
    entry = plain(coin(0.03), probability=lambda s: 0.01, effort=1, parameters={"seed": seed})
    evidence = entry["found"][0]["evidence"]
    assert evidence["kind"] == "seeds" and evidence["runs"] < 6000


def test_a_chance_that_is_tight_is_not_refuted():
    assert plain(coin(0.1), probability=lambda s: 0.1)["verdict"] in ("held", "inconclusive")


def test_a_tiny_chance_is_refuted_by_one_sample_that_is_likelier():
    def ten_heads(case):
        yield at_most(case.sample([case.number(1) / 10, case.number(9) / 10], 10)[0], 9)

    assert "at least 9.999e-11; it allows 1e-11" in plain(ten_heads, probability=lambda s: 1e-11)["texts"][0]
    entry = plain(ten_heads, probability=lambda s: 1e-9)
    assert entry["verdict"] == "held"


def test_frequent_failures_on_a_named_case_are_never_held():
    def four_tails(case):
        """It fails with the chance 1/16."""
        yield at_most(case.run.updates[0].batch @ np.array([0, 1]), case.number(0.9))

    often = claim("c", any_m=True, probability=lambda s: 0.01)(four_tails)
    mdp = verify.from_edges([(x, 0, y, 0.5, x) for x in (0, 1) for y in (0, 1)], name="tosses")
    assert verify.audit(mdp, claims=often, m=4, gamma=0.5).verdicts == {"c": "refuted"}


def test_failures_that_confirmation_cannot_settle_are_inconclusive(monkeypatch):
    monkeypatch.setattr("verify.audits.confirm.MOST_RUNS", 32)
    toss = example("coin", gamma=0.5, m=1, steps=1)
    options = {"any_m": True, "probability": lambda s: 0.15, "examples": [toss], "only_examples": True}
    tails = claim("c", **options)(lambda case: at_most(case.run.updates[0].batch.succ[0], 0))
    (part,) = verify.audit(claims=tails)["c"]["parts"]
    assert part["verdict"] == "inconclusive" and "More runs would settle it" in part["doubts"][0]


@pytest.mark.parametrize("probability", [None, lambda s: s.delta])
def test_rounding_never_refutes(probability):
    def bellman(case):
        M, gamma = case.mdp, case.setting.gamma
        V = solve(M.P, M.R, gamma).V
        yield at_most(abs((M.R + gamma * (M.P @ V)).max(axis=1) - V), 0)

    assert (
        verify.audit("random:n=20", claims=claim("c", probability=probability)(bellman))["c"]["verdict"]
        == "held"
    )
    assert searched(bellman, probability=probability, effort=0.1)["verdict"] == "held"


def test_breeding_climbs_where_one_run_says_less_than_its_noise():
    """No one of the eight numbers can add more than half of the noise's standard deviation."""

    def noisy(case):
        x = [case.real(0, 1, name=f"x{i}") for i in range(8)]
        yield at_most(1 + sum(x) / 8 + case.normal() / 4, 100)

    bound = claim("c", domain="plain", probability=lambda s: 0.1)(noisy)
    tries = Tries(domain_of(bound).spaces(bound, MDPScenario())[0][0], math.inf, Random(0))
    breeder = Sampling(tries).climber
    while tries.tally.tried < 1000:
        breeder.run(1)
    means = [np.mean([pick.answer for pick in peak.scenario.picks]) for peak in breeder.peaks]
    assert np.mean(means) > 0.7


@pytest.mark.slow
def test_the_smallest_runs_come_first_and_larger_ones_get_their_turn():
    pairs = []

    def rows(case):
        pairs.append(case.mdp.R.size)
        last = case.run.beliefs[-1]
        yield at_most(last.model.P.distance(case.mdp.P)[last.known].sum(), 10**4)

    bound = claim("c", agent="rmax", any_m=True, any_vmax=True, probability=lambda s: 0.1)(rows)
    tries = Tries(domain_of(bound).spaces(bound, MDPScenario())[0][0], 5 * SECOND, Random(0))
    breeder = Sampling(tries).climber
    breeder.run(tries.budget / 2)
    early = len(pairs)
    breeder.run(0.98 * tries.budget - tries.spent)
    assert np.quantile(pairs[:early], 0.8) <= 6 < np.quantile(pairs[early:], 0.8)
