import copy
import re

from tests.report.audits import AWKWARD, entry, large, paper, small, stated, toy
from verify import at_most, audit, claim
from verify.audits.records import Point
from verify.report.findings import GROUPS, UNDECIDED, findings, tally
from verify.report.proof import Proof


def said(result):
    return {
        finding.title: [f"{line.claim or ''} {line.text}".strip() for line in finding.lines]
        for finding in findings(Proof(result.report))
    }


def test_the_theorem_comes_first_with_its_two_failures_apart():
    title, (rate, lock) = next(iter(said(paper()).items()))
    assert title == "theorem-1 is refuted, in 2 separate ways."
    assert "standard Vmax (family): the rate in ε" in rate and "2.39 times" in rate and "certificate" in rate
    assert "stands under the 2 other readings" in rate
    assert "tight Vmax (family)" in lock and "measured ∞" in lock and "depends on a reading: line-19" in lock


def test_the_case_that_is_quoted_is_the_one_that_the_certificate_is_about():
    result = copy.deepcopy(paper())
    entry(result, "theorem-1").parts[0].points.append(Point("violated", 9.0, 9.0, 1.0, 9.0, 1, 1))
    assert "On rare-state" in said(result)["theorem-1 is refuted, in 2 separate ways."][0]


def test_only_readings_that_turn_a_finding_are_told():
    lost, gained = said(paper())["Another reading of the paper changes these findings."]
    assert lost.startswith("line-19") and lost.endswith("no longer refute theorem-1 with tight Vmax.")
    assert gained.startswith("ties=random") and "refutes footnote-2" in gained


def test_a_refutation_that_needs_a_steered_path_says_so():
    titles = [title for title, lines in said(paper()).items() if "unlikely path" in " ".join(lines)]
    assert titles == ["eq-1 is refuted."]


def test_a_gap_a_special_regime_and_a_slip_are_told_apart():
    lines = said(toy()[0])
    assert lines[GROUPS[0]] == [
        f"gap fails with standard Vmax (family): {AWKWARD}. "
        "Our repair held, but does not cover its use in middle."
    ]
    assert lines[GROUPS[1]] == [
        "edge fails with tight Vmax (family). No repair was audited, so this cuts main."
    ]
    assert lines[GROUPS[3]] == [
        "slip fails with standard Vmax (family). Our repair held, and covers its use in main."
    ]


def test_a_statement_is_kept_apart_from_its_argument():
    lines = said(toy()[0])
    assert re.fullmatch(r"main held in \d+ cases?, although its argument is cut.", next(iter(lines)))
    assert lines["Held, although the argument for it is cut."] == ["middle is cut by gap with standard Vmax."]
    assert ["Its argument: rests on empty (vacuous)."] in lines.values()


def test_ours_are_never_counted_as_the_papers():
    assert tally(Proof(toy()[0].report)) == (
        "9 claims of the paper: 3 refuted, 4 held, 1 vacuous, 1 raised an error. "
        "3 claims of ours, not the paper's: 1 refuted, 2 held."
    )
    titles = [title for title, lines in said(toy()[0]).items() if "guess_ż" in " ".join(lines)]
    assert titles == ["Statements of ours, which the paper does not make."]


def test_errors_and_unmet_premises_are_named():
    lines = said(toy()[0])
    assert lines[UNDECIDED["error"]] == [f"raises: ValueError: {AWKWARD}."]
    assert lines[UNDECIDED["vacuous"]] == ["empty: it needs a blue moon."]


def test_skipped_claims_are_named_with_the_reason():
    result = copy.deepcopy(toy()[0])
    empty = entry(result, "empty")
    empty.verdict, empty.status, empty.skipped = None, "skipped", ["too long"]
    entry(result, "sound").skipped = ["too long"]
    assert said(result)[UNDECIDED["skipped"]] == ["sound: in some cases, too long.", "empty: too long."]
    assert UNDECIDED["vacuous"] not in said(result)


def test_a_repair_that_fails_covers_nothing():
    claims = [
        stated("a", small, rests_on=["b"]),
        stated("b", large),
        stated("b.repaired", large, covers=["a"]),
    ]
    assert said(audit(claims=claims))[GROUPS[0]][0].endswith("did not hold (refuted), so this cuts a.")


def test_a_users_mdp_is_named_with_its_known_pairs_and_its_parameters():
    @claim("learns-little", any_m=True)
    def little(case):
        yield at_most(len(case.run.updates), 1)

    @claim("likely", any_m=True, probability=lambda s: 1e-6)
    def likely(case):
        yield at_most(len(case.run.updates), 100)

    claims = [little, likely]
    result = audit("coin", claims=claims, agent="rmax", m=5, gamma=0.5)
    lines = [line for lines in said(result).values() for line in lines]
    assert "learns-little fails with standard Vmax (your MDP coin)." in lines
    assert "coin: 2 of 2 reachable pairs became known." in lines
    n = result["likely"]["cases"]
    [upper] = re.findall(
        rf"likely failed in 0 of {n} runs, P ≤ (.*), claimed 1e-6 \(on coin\)", " ".join(lines)
    )
    assert 0 <= float(upper) - (1 - 0.01 ** (1 / n)) < 1e-3
    assert "speak only of coin" in tally(Proof(result.report))
    assert tally(Proof(result.report)).endswith("tried with the agent rmax, m = 5 and gamma = 0.5.")
