"""The verdict rules, on claims whose truth is known."""

import json
from dataclasses import replace

import numpy as np
import pytest

import verify
from lemmas.mormax.rules import paper  # noqa: F401 (It is the paper of the claims in this file.)
from verify import Bracket, at_most, claim, example, require

COIN = example("coin", gamma=0.5, m=1, steps=1)


def judged(check, *mdps, options=None, **parameters):
    options = {"examples": [COIN], "only_examples": True} if options is None else options
    return verify.audit(*mdps, claims=claim("c", any_m=True, **options)(check), **parameters)["c"]


def first_toss(case):
    """It fails with probability exactly 1/2."""
    yield at_most(case.run.updates[0].batch.succ[0], 0)


@pytest.mark.parametrize(
    ("claimed", "verdict"), [(0.02, "refuted"), (0.3, "refuted"), (0.75, "held"), (1, "vacuous")]
)
def test_a_probabilistic_claim_is_judged_by_its_chance(claimed, verdict):
    options = {"examples": [COIN], "only_examples": True, "probability": lambda s: claimed}
    assert judged(first_toss, options=options)["verdict"] == verdict


@pytest.mark.parametrize("seed", range(4))
def test_a_claim_that_is_exactly_tight_is_never_refuted(seed):
    options = {"examples": [COIN], "only_examples": True, "probability": lambda s: 0.5}
    entry = judged(first_toss, options=options, seed=seed)
    assert entry["verdict"] in ("held", "inconclusive")
    assert entry["statistics"]["upper"] > 0.5
    assert entry["statistics"]["flagged"]


def test_one_possible_path_refutes_a_pathwise_claim():
    tails = example("coin", gamma=0.5, m=1, steps=1, first_batches={(0, 0): {1: 1}})
    entry = judged(first_toss, options={"examples": [tails], "only_examples": True})
    assert entry["verdict"] == "refuted"
    assert "probability 10^(-0.301)" in entry["parts"][0]["witnesses"][0]["text"]


def test_rounding_alone_refutes_nothing():
    def check(case):
        yield at_most(case.number(0.1) + case.number(0.2) - case.number(0.3), 0)

    assert judged(check)["verdict"] == "held"


def test_a_straddling_bracket_is_inconclusive():
    assert judged(lambda case: at_most(Bracket(1, 3), 2))["verdict"] == "inconclusive"


def test_unmet_premises_are_vacuous_and_named():
    def check(case):
        require(case.mdp.N > 5, "six states")
        yield at_most(2, 1)

    entry = judged(check)
    assert (entry["verdict"], entry["cases"], list(entry["parts"][0]["unmet"])) == (
        "vacuous",
        0,
        ["six states"],
    )


def test_a_nan_is_a_status_and_no_verdict():
    entry = judged(lambda case: at_most(np.nan, 1))
    assert (entry["verdict"], entry["status"]) == (None, "error")


def test_a_hand_set_m_is_outside_the_theorem():
    verdicts = verify.audit("chain", only=["theorem-1", "monotone-values"], m=20, steps=5000).verdicts
    assert verdicts == {"theorem-1": "vacuous", "monotone-values": "held"}


def test_a_run_too_short_to_reach_the_bound_is_vacuous():
    assert verify.audit("coin", only=["theorem-1"], steps=1000).verdicts == {"theorem-1": "vacuous"}


def test_a_run_that_learns_only_a_sink_is_vacuous():
    episodic = verify.from_edges([(0, 0, 1, 1, 1)], name="one step", episodes="absorb")
    assert verify.audit(episodic, only=["monotone-values"]).verdicts == {"monotone-values": "vacuous"}


def test_what_cannot_be_afforded_is_skipped_by_name(monkeypatch):
    from verify.audits import plan

    monkeypatch.setitem(plan.PROFILES, "quick", replace(plan.PROFILES["quick"], user_seeds=2, size=3000))
    result = verify.audit("riverswim", only=["theorem-1", "monotone-values"])
    assert (result["theorem-1"]["status"], result["theorem-1"]["verdict"]) == ("skipped", None)
    assert "the trace is full" in result["theorem-1"]["skipped"][0]
    assert result["monotone-values"]["status"] == "skipped"  # The rest of the run might have broken it.


def test_the_verdict_speaks_of_the_named_mdps_alone():
    entry = verify.audit("coin", only=["theorem-1"])["theorem-1"]
    assert (entry["verdict"], [part["source"] for part in entry["parts"]]) == ("held", ["user"])
    assert entry["statistics"]["failures"] == 0
    assert entry["statistics"]["upper"] < entry["statistics"]["claimed"] == 0.1
    assert [(point["known"], point["reachable"]) for point in entry["parts"][0]["points"]] == [(2, 2)]


def test_another_reading_does_not_decide_the_verdict():
    entry = verify.audit(only=["footnote-2"], effort=0.05)["footnote-2"]
    assert entry["verdict"] == "held"
    assert {part["reading"]: part["verdict"] for part in entry["readings"]}["ties=random"] == "refuted"


def test_what_the_search_finds_at_a_small_m_is_shown_at_the_papers():
    def check(case):
        yield at_most(case.run.beliefs[-1].known.sum(), 3)

    result = verify.audit(claims=claim("c", any_m=True)(check), effort=0.2)
    assert result.witnesses
    assert all("m" not in witness["case"]["parameters"] for witness in result.witnesses.values())


@pytest.mark.parametrize("vmax", [None, "tight"])
@pytest.mark.slow
def test_verdicts_do_not_depend_on_the_unit(vmax):
    def audited(unit):
        edges = [(0, 0, 1, 1, 0.9), (0, 1, 1, 0.7, 1), (0, 1, 2, 0.3, 1), (1, 0, 0, 1, 0), (2, 0, 0, 1, 0.1)]
        mdp = verify.from_edges([(*edge[:4], edge[4] * unit) for edge in edges], name="m")
        ids = ["theorem-1", "eq-1", "eq-5", "eq-7", "lemma-4", "model-definition", "monotone-values"]
        return [
            (row["verdict"], row["id"] == "lemma-4" or row["cases"])  # The search picks its second MDP.
            for row in verify.audit(mdp, only=ids, gamma=0.5, vmax=vmax, effort=0.02).table()
        ]

    assert audited(1e-9) == audited(1) == audited(1e9)


def test_the_document_is_strict_json():
    result = verify.audit("tight-cycle", only=["theorem-1"], gamma=0.5, vmax="tight")
    assert json.loads(json.dumps(result.document, allow_nan=False))["claims"][0]["worst_ratio"] == "inf"


def test_a_long_run_gives_a_short_witness():
    def two_pairs_are_known_at_first(case):
        for belief in case.run.beliefs[:4]:
            yield at_most(belief.known.sum(), 2)

    ours = claim("c")(two_pairs_are_known_at_first)
    (witness,) = verify.audit("sixarms", claims=ours).witnesses.values()
    assert witness["case"]["steps"] and len(witness["evidence"]["script"]) <= 8
    assert verify.replay(witness, claims=ours).confirmed


def test_a_run_is_not_cut_where_that_would_make_the_violation():
    def too_many_are_known_at_the_end(case):
        yield at_most(case.mdp.R.size + 1, case.run.beliefs[-1].known.sum())

    result = verify.audit("riverswim", claims=claim("c")(too_many_are_known_at_the_end))
    (witness,) = result.witnesses.values()
    assert (witness["measured"], witness["claimed"]) == ("13", "12")
