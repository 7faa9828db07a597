import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from lemmas.mormax.agent import Mormax
from tests.oracles.cases import history, small_case, walked
from verify import InputError, from_edges, load_mdp, run
from verify.agents.load import load_agent
from verify.runs.traced.launch import launch


@pytest.mark.parametrize(
    ("engine", "steps"), [("step", 1), ("step", 12_345), ("leap", 1), ("leap", 10**25 + 1)]
)
def test_a_run_takes_exactly_the_steps_asked_for(engine, steps):
    result = run("riverswim", m=20, steps=steps, engine=engine)
    assert (
        result.steps
        == result.summary()["steps"]
        == sum(span.steps for span in result.spans if span.steps < math.inf)
    )
    assert result.steps == steps and result.summary()["mistakes"]["high"] <= steps


@pytest.mark.parametrize("seed", range(8))
def test_a_summary_counts_the_steps_asked_for(seed):
    mdp, parameters = small_case(seed)
    result, path = walked(mdp.floats(), parameters, seed, 50)
    naive, summary = history(mdp, parameters, path), result.summary()
    outcomes = Counter(update[-1] for update in naive.last.updates)
    assert summary["updates"] == {"accepted": outcomes[True], "rejected": outcomes[False]}
    assert summary["last_update"] == naive.last.updates[-1][0]
    assert (summary["known"], summary["nice"]) == (len(naive.last.known), len(naive.nice[-1]))
    assert summary["non_nice_visits"] == len(naive.B)
    assert summary["total_reward"] == pytest.approx(float(sum(mdp.R[x, a] for x, a, _ in path)))
    assert sum(row["non_nice_visits"] for row in result.table() if row["t"] < 50) == len(naive.B)


def test_an_unsettled_run_claims_no_upper_bound():
    result = run("riverswim", m=1000, steps=500)
    assert not result.settled and result.mistakes.high == result.escape_steps.high == math.inf
    assert (result.F, result.F1, result.F2) == (None, None, None)


def test_a_full_trace_ends_the_run_with_its_reason():
    whole = run("riverswim", m=50, engine="step")
    part = launch(whole.mdp, load_agent("mormax"), whole.setting, None, "step", 0, size=2000)
    assert "the trace is full" in part.trace.stopped and not part.settled
    assert part.mistakes.low <= whole.mistakes.low and part.mistakes.high == math.inf


def test_the_trace_does_not_grow_with_the_steps():
    short, long = (run("riverswim", m=10, steps=steps, engine="step") for steps in (10**5, 10**7))
    assert short.settled and len(short.trace.records) == len(long.trace.records)


@pytest.mark.parametrize("engine", ["step", "leap"])
def test_a_seed_fixes_the_run(engine):
    first, again, other = (run("riverswim", m=300, engine=engine, seed=seed).summary() for seed in (1, 1, 2))
    assert first == again and first["steps"] != other["steps"]


def test_the_first_state_follows_the_start_law():
    starts = Counter(run("riverswim", m=5, steps=1, seed=seed).trace.start for seed in range(200))
    assert starts.keys() == {1, 2} and abs(starts[1] - 100) < 30


@pytest.mark.parametrize("vmax", [None, "tight", 3])
@pytest.mark.parametrize("exact", [False, True])
def test_with_no_rewards_there_are_no_mistakes(vmax, exact):
    mdp = from_edges([(0, 0, 1, 1, 0), (0, 1, 0, 1, 0), (1, 0, 0, 1, 0), (1, 1, 1, 1, 0)], name="idle")
    result = run(mdp.exact() if exact else mdp, gamma=0.5, vmax=vmax)
    assert result.settled and result.mistakes == (0, 0) and not result.optimal.V.any()
    assert result.summary()["mistakes"] == {"low": 0, "high": 0} and result.setting.m >= 1


@pytest.mark.parametrize("family", ["riverswim", "sixarms", "chain", "random:n=5", "lower-bound:n=2,k=2"])
@pytest.mark.parametrize(
    "options", [{}, {"vmax": "tight", "gamma": 0.9}, {"m": 40, "engine": "step"}], ids=str
)
def test_counts_do_not_depend_on_the_rewards_unit(family, options):
    mdp = load_mdp(family)
    usual = run(mdp, **options).summary()
    for unit in 1e-9, math.pi * 1e-4, 1e9:
        scaled = run(replace(mdp, reward=mdp.reward * unit), **options).summary()
        assert scaled == usual | {"total_reward": pytest.approx(usual["total_reward"] * unit)}


@pytest.mark.parametrize(
    ("options", "message"),
    [*(({"steps": steps}, "steps") for steps in (0, 1.5, 1e31, "9")),
     ({"seed": -1}, "seed"), ({"engine": "hop"}, "hop"), ({"agent": "mormx"}, "mormx")],
)  # fmt: skip
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        run("coin", **options)


@pytest.mark.parametrize(
    ("method", "answer", "message"),
    [("policy", np.zeros((2, 1)), "policy"), ("policy", np.ones((1, 2)), "policy"),
     ("policy", np.full((2, 1), math.nan), "policy"), ("policy", np.full((2, 1), math.inf), "policy"),
     ("wait", np.full((2, 1), -1), "waits"), ("wait", np.full((2, 1), 0.5), "waits")],
)  # fmt: skip
def test_an_agents_nonsense_never_reaches_an_engine(method, answer, message):
    with pytest.raises(ValueError, match=message):
        run("coin", type("Broken", (Mormax,), {method: lambda *_: answer}), m=3, steps=10)
