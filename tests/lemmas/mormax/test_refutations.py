"""What is known to be false is found, replays, and has the values that a pencil gives."""

from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
from scipy.stats import binom

import verify
from lemmas.mormax import examples, lemma_2, paper
from lemmas.mormax._first_statements import old_eq_7
from tests.lemmas.mormax.known import REFUTED
from verify.arithmetic.arithmetics import CHECKED
from verify.audits.loading import load_claims
from verify.claims.trial import trial
from verify.domains import attempt
from verify.studies import run_example

CLAIMS = {claim.id: claim for claim in load_claims("lemmas.mormax")}


def worst(id, scenario, **parameters):
    scenario = replace(scenario, parameters=scenario.parameters | parameters)
    return trial(attempt(CLAIMS[id], scenario, CHECKED)).worst


@pytest.mark.parametrize("id", REFUTED)
def test_known_refutation_is_found_and_replays(id):
    result = verify.audit(claims=replace(CLAIMS[id], readings=(), rests_on=()), effort=0.2)
    assert result[id]["verdict"] == "refuted"
    assert set(result[id]["where"]) >= REFUTED[id]
    for path in result[id]["witnesses"]:
        assert verify.replay(result.witnesses[path]).confirmed


def test_every_refuted_claim_of_the_paper_has_a_repair():
    assert all(f"{id}.repaired" in CLAIMS for id in REFUTED if not CLAIMS[id].ours)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("id", "vmax"), [("lemma-5", None), ("theorem-1", "tight")])
def test_the_search_finds_these_with_no_example(id, vmax, seed):
    """The default profile finds Theorem 1's on about nine seeds in ten."""
    result = verify.audit(only=id, search_only=True, profile="full", vmax=vmax, seed=seed)
    (witness,) = result.witnesses.values()
    assert verify.replay(witness).confirmed
    assert len(witness["case"]["mdp"]["states"]) <= 3


def test_an_unlucky_batch_breaks_eq_1_off_both_failure_events():
    # Once state 2 is known, V(1) = 2 and V(2) = V(0)/2, where V(0) = 1 + (0.99·2 + 0.01·V(2))/2.
    # The batch is drawn with the chance 0.99, so its share is within 2e-4 of that: six standard deviations.
    V2 = F(199, 100) / (2 - F(1, 200))
    found = worst("eq-1", examples.UNLUCKY_FORK)
    assert found.claimed == 3 * F(1, 150)
    assert float(found.low) == pytest.approx(float((F(99, 100) - F(1, 10**6)) * (2 - V2)), abs=2e-4)
    run = run_example(examples.UNLUCKY_FORK, paper)
    assert (run.F, run.F2) == (False, False)


@pytest.mark.parametrize("case", examples.CHANGING_NICE_SET)
def test_a_pair_leaves_the_nice_set_and_enters_it_again(case):
    """With wide rows it does so in a little over half of the runs."""
    runs = [run_example(case, paper, seed=seed) for seed in range(100)]
    moves = [np.diff([run.nice(now).ravel().astype(int) for now in run.beliefs], axis=0).T for run in runs]
    assert sum(any(move[move != 0].tolist()[:3] == [1, -1, 1] for move in each) for each in moves) >= 30


@pytest.mark.parametrize(
    ("id", "case", "reading"),
    [
        ("eq-7", examples.SWAPPED_CYCLE, "listing"),
        ("failure-f2", examples.TIGHT_CYCLE, "listing"),
        ("rmax-special-case", examples.TIGHT_CYCLE, "rmax"),
    ],
)
def test_these_fail_only_on_another_reading_than_the_papers(id, case, reading):
    assert worst(id, case, reading=reading).state == "violated"
    assert trial(attempt(CLAIMS[id], case, CHECKED)).state in ("held", "unmet")


def test_eq_4_turns_on_line_19():
    assert worst("eq-4", examples.LATE_REWARD, reading="line-19").state == "held"


def test_a_reward_just_past_the_horizon():
    # H = 17. Once states 0 to 17 are known, state 0 is paid 1 at step 17, and then sits on an unknown loop.
    gamma, vmax = F(9, 10), 1 / (1 - F(9, 10) ** 19)
    found = worst("eq-4", examples.LATE_REWARD)
    assert found.claimed == F(23, 100) < found.low
    assert found.low == gamma**17 + gamma**18 * vmax


def test_an_unlikely_escape_costs_what_the_unknown_loop_would_have_paid():
    # H = 10. State 1 is first entered at step k. From then on M̄ pays 1 a step, and the agent gets nothing.
    q = F(1, 1000)
    lost = sum(q * (1 - q) ** (k - 1) * F(1, 2**step) for k in range(1, 10) for step in range(k, 10))
    found = worst("eq-3", CLAIMS["eq-3"].examples[0])
    assert (found.low, found.claimed) == (lost, F(1, 50))


def test_the_budget_in_the_corner():
    assert float(worst("delta-budget", CLAIMS["delta-budget"].examples[0]).low) == pytest.approx(
        0.243, abs=5e-4
    )


def test_a_vmax_that_bounds_only_the_values():
    found = trial(attempt(replace(CLAIMS["eq-7"], check=old_eq_7.check), examples.RETURN_COIN)).worst
    assert (found.claimed, found.low) == pytest.approx((6 / 5, 302 / 251), abs=1e-4)


@pytest.mark.parametrize(
    ("reading", "state"), [(None, "violated"), ("qprev", "violated"), ("line-19", "held")]
)
def test_the_locked_pair_turns_on_line_19(reading, state):
    assert worst("theorem-1", examples.TIGHT_CYCLE, reading=reading).state == state


def test_the_cycle_is_learned_with_the_usual_vmax():
    assert worst("theorem-1", examples.TIGHT_CYCLE, vmax=None).state == "held"


@pytest.mark.parametrize(("ties", "state"), [("first", "held"), ("last", "held"), ("random", "violated")])
def test_footnote_2_needs_a_rule_with_no_coin(ties, state):
    assert worst("footnote-2", CLAIMS["footnote-2"].examples[0], ties=ties).state == state


def test_exact_tails_agree_with_scipy():
    expected = binom.cdf(14, 80, 0.3) + binom.sf(33, 80, 0.3)
    assert float(lemma_2.exact_tail(80, F(3, 10), F(1, 8))) == pytest.approx(expected, rel=1e-10)


def test_lemma_2_sees_batches_that_never_fill_and_values_that_move():
    checks = attempt(CLAIMS["lemma-2"], CLAIMS["lemma-2"].examples[0]).case().run.watched
    assert any(check.t is None for check in checks)
    assert len({check.belief.V.tobytes() for check in checks}) > 3
