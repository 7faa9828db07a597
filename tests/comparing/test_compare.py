import csv
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import verify
from verify.runs.traced.driver import Driver

SMALL = {"gamma": 0.5, "epsilon": 0.05}


def only(*mdps, **options):
    [row] = verify.compare(*mdps, **options).table()
    return row


def test_the_means_and_intervals_are_those_of_the_same_runs_taken_singly():
    row = only("chain:n=3", agents="rmax", m=200, steps=3000, runs=5, seed=7, **SMALL)
    runs = [
        verify.run("chain:n=3", "rmax", m=200, steps=3000, seed=7 + i, **SMALL).summary() for i in range(5)
    ]
    rewards = [run["total_reward"] for run in runs]
    assert row["reward"] == pytest.approx(np.mean(rewards))
    interval = stats.ttest_1samp(rewards, 0).confidence_interval()
    assert (row["reward_ci_low"], row["reward_ci_high"]) == pytest.approx(interval)
    for end in ("low", "high"):
        counts = [run["mistakes"][end] for run in runs]
        assert row[f"mistakes_{end}"] == pytest.approx(np.mean(counts))
        assert row[f"mistakes_ci_{end}"] == pytest.approx(
            getattr(stats.ttest_1samp(counts, 0).confidence_interval(), end)
        )


def test_the_count_on_the_rare_state_is_m_over_q():
    row = only("rare-state:q=0.1", agents="rmax", runs=3, **SMALL)
    assert row["mistakes_low"] == pytest.approx(row["m"] * 11, rel=0.01)  # both states err, while it lasts
    assert row["mistakes_high"] < row["allowed"]


@pytest.mark.parametrize("mistakes", [True, False])
@pytest.mark.parametrize(("pays", "total"), [((-3, 1), -100), ((-2, -2), -200)])
def test_reward_is_in_the_users_units(pays, total, mistakes):
    mdp = verify.from_arrays(
        np.array([[[0, 1]], [[1, 0]]], float).reshape(2, 1, 2), np.c_[list(pays)], layout="quantecon"
    )
    assert only(mdp, agents="rmax:m=3", steps=100, runs=2, mistakes=mistakes)["reward"] == total


def test_an_agent_may_have_its_own_m():
    rows = verify.compare(
        "coin", agents=["e3:rounds=2, m=6", "rmax:m=1e3", "rmax"], m=4, runs=1, **SMALL
    ).table()
    assert [(row["agent"], row["m"]) for row in rows] == [
        ("e3:rounds=2, m=6", 6),
        ("rmax:m=1e3", 1000),
        ("rmax", 4),
    ]
    assert all(row["allowed"] is None and "by hand" in row["note"] for row in rows)


def test_endless_mistakes_are_infinite_and_can_be_drawn(tmp_path):
    standings = verify.compare(
        "tight-cycle", agents=["mormax", "rmax"], vmax="tight", runs=2, out=tmp_path, **SMALL
    )
    mormax, rmax = standings.table()
    assert (mormax["mistakes_low"], mormax["endless"]) == (math.inf, 2)
    assert rmax["allowed"] is None  # our derivation needs the standard Vmax
    assert "errs for ever in 2 of 2 runs" in repr(standings)
    assert (tmp_path / "mistakes.png").read_bytes().startswith(b"\x89PNG")


def test_a_run_that_ends_early_gives_a_lower_bound(monkeypatch, tmp_path):
    whole_trace = Driver.trace
    monkeypatch.setattr(Driver, "trace", lambda self, size: whole_trace(self, 1000))
    row = only("riverswim", agents="rmax", runs=2, out=tmp_path)
    assert 0 < row["mistakes_low"] < row["mistakes_high"] == math.inf
    assert "2 of 2 runs ended early" in row["note"]
    assert only("riverswim", agents="rmax:m=5", runs=2, steps=9000, out=tmp_path)["reward"] is None


def test_a_count_that_is_only_bracketed_says_so():
    assert "only bracketed" in repr(verify.compare("chain", agents="oim", steps=30, runs=2))


def test_one_seed_gives_one_result_whatever_the_jobs():
    options = {"agents": ["rmax", "delayed-q"], "m": 20, "steps": 300, "runs": 2, "mistakes": False}
    assert verify.compare("chain", jobs=2, **options) == verify.compare("chain", jobs=1, **options)


def test_names_stay_text(tmp_path):
    name = '=<b>$x^$\x1b[31m,"\n'
    mdp = replace(verify.load_mdp("coin"), name=name)
    standings = verify.compare(mdp, agents="rmax:m=2", steps=20, runs=1, out=tmp_path)
    [row] = csv.DictReader((tmp_path / "compare.csv").read_text().splitlines(keepends=True))
    assert row["mdp"] == "'=<b>$x^$\\x1b[31m,\"\n"
    assert "<b>" not in standings._repr_html_() and "&lt;b&gt;" in standings._repr_html_()
    assert "\x1b" not in repr(standings)
    assert {path.name for path in tmp_path.glob("*.png")} == {"mistakes.png", "reward.png"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agents": []}, "at least one agent"),
        ({"agents": ["rmax", "mbie"]}, "needs a length"),
        ({"agents": "mbie", "steps": 9, "engine": "leap"}, "step engine only"),
        ({"agents": "rmax:m=many"}, "m must be"),
        ({"agents": "rmax:m=0"}, "m must be"),
        ({"agents": "rmax:m=2,C=1"}, "unexpected keyword argument 'C'"),
        ({"agents": ["rmax", "e3:threshold=-1"]}, "threshold must be"),
        ({"mistakes": False}, "needs a length"),
        ({"runs": 0}, "runs must be"),
        ({"engine": "warp"}, "engine must be"),
    ],
)
def test_bad_input_is_refused_before_any_run(options, message, tmp_path):
    with pytest.raises(verify.InputError, match=message):
        verify.compare("coin", out=tmp_path, **options)
    assert not list(tmp_path.iterdir())
