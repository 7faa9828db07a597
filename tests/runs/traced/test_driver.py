from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

from tests.oracles.cases import small_case
from tests.oracles.walks import Walker, key
from verify import load_mdp, load_run, run
from verify.agents import model
from verify.agents.load import load_agent
from verify.claims.runner import LeftOut
from verify.domains.running import pose
from verify.engines.base import Stretch
from verify.engines.step import StepEngine
from verify.runs.runner import Recipe, runner_for
from verify.runs.traced import packed, shelf, trace


class Stopping(Walker, StepEngine):
    """Draws the same path, but is stopped at every batch that is watched."""


def kept(result):
    batches = [(w.x, w.a, w.belief.t, w.batch and w.batch.counts.tolist()) for w in result.watched]
    return sorted(batches, key=lambda batch: batch[:3])


def test_walking_past_full_batches_saves_stops_and_changes_nothing_else():
    stops = np.zeros(2)
    for seed in range(150):
        mdp, parameters = small_case(seed)
        walkers = Walker(seed), Stopping(seed)
        passing, stopping = (run(mdp.floats(), engine=each, seed=seed, **parameters) for each in walkers)
        assert walkers[0].path == walkers[1].path
        assert passing.settled and stopping.settled
        assert kept(passing) == kept(stopping)
        assert passing.summary() == stopping.summary() | {
            "total_reward": pytest.approx(stopping.total_reward)
        }
        stops += len(passing.spans), len(stopping.spans)
    assert stops[0] < stops[1]


def keep_the_same(part, whole):
    return kept(part) == kept(whole)


def count_as_closely(part, whole):
    """A further stop can only make a pair near sooner, which widens a bracket."""
    pairs = (part.mistakes, whole.mistakes), (part.escape_steps, whole.escape_steps)
    return all(outer.low <= inner.low <= inner.high <= outer.high for inner, outer in pairs)


@pytest.mark.parametrize(("extra", "agree"), [("spans", keep_the_same), ("watched", count_as_closely)])
def test_a_run_that_leaves_out_one_extra_saves_stops_and_gives_the_other_as_ever(extra, agree):
    stops, kind = np.zeros(2), load_agent("mormax")
    for seed in range(25):
        mdp, parameters = small_case(seed)
        problem = pose(mdp.floats(), kind, None, None, parameters | {"m": 80})
        part, whole = (
            runner_for(Recipe(problem, kind, Walker(seed), seed, left_out=frozenset(left_out))).finished()
            for left_out in ([extra], [])
        )
        assert agree(part, whole)
        with pytest.raises(LeftOut, match=extra):
            getattr(part, extra)
        stops += len(part.trace.records), len(whole.trace.records)
    assert stops[0] < stops[1]


@pytest.mark.parametrize("bits", [1, 8, 9, 16, 33, 40, 53])
def test_a_packed_stretch_reads_as_it_was(bits):
    rng = np.random.default_rng(bits)
    edges = np.sort(rng.choice(1000, 300, replace=False))
    counts = np.append(rng.integers(1, 2**bits, 299), 2**bits - 1)
    stretch = Stretch(edges, counts, np.where(rng.random(300) < 0.1, counts // 3, counts), int(edges[7]))
    small, before = packed.packed(stretch, kept := shelf.Shelf()), key(stretch)
    del stretch
    kept.recent.clear()
    assert key(small) == before and kept.size < 8 * 900 / 2


def test_a_large_run_reads_the_same_packed_or_not(monkeypatch, tmp_path):
    def readings(result):
        models = [belief.model for belief in result.beliefs[::-7]]
        rows = [(m.P.offsets.tolist(), m.P.succ.tolist(), m.P.prob.tolist(), m.R.tolist()) for m in models]
        return result.summary(), result.table(), rows

    def draw():
        return run("random:n=25,k=4,successors=10", gamma=0.5, epsilon=0.1)

    monkeypatch.setattr(trace, "LARGE", 1)
    monkeypatch.setattr(shelf, "IN_MEMORY", 10_000)
    small = draw()
    assert small.trace.shelved > 100_000
    small.save(tmp_path / "run.gz")
    monkeypatch.setattr(packed, "LONG", 10**9)
    monkeypatch.setattr(model, "LARGE", 10**9)
    monkeypatch.setattr(trace, "LARGE", 10**9)
    whole = draw()
    assert readings(small) == readings(whole) == readings(load_run(tmp_path / "run.gz"))
    assert sum(r.size for r in small.trace.records) < sum(r.size for r in whole.trace.records) / 2


def test_a_large_model_can_be_copied_and_changed_like_any_other():
    last = run("lock:n=50", m=1).beliefs[40].model
    assert (deepcopy(last).R == last.R).all()
    assert (replace(last, R=last.R + 1).R == last.R + 1).all()


def test_the_first_state_is_the_one_that_numpy_draws():
    mdp = replace(load_mdp("chain"), start=np.array([0, 0.2, 0, 0.7, 0.1]))
    for seed in range(40):
        assert run(mdp, steps=1, seed=seed).start == np.random.default_rng(seed).choice(5, p=mdp.start)
