"""A large run keeps its arrays on a shelf, and reads as if it did not."""

import gc
import pickle
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from verify import InputError, audit, run
from verify.runs.traced import driver, shelf, store, trace
from verify.runs.traced.shelf import Shelf, ShelvedArray

MDP, OPTIONS = "random:n=25,k=4,successors=10", {"gamma": 0.5, "epsilon": 0.1}


@pytest.fixture
def on_disk(monkeypatch):
    monkeypatch.setattr(trace, "LARGE", 1)
    monkeypatch.setattr(shelf, "IN_MEMORY", 0)


def test_arrays_come_back_as_they_were_and_small_changes_take_little_room(on_disk):
    rng, kept, arrays, handles = np.random.default_rng(0), Shelf(), [np.zeros((500, 4))], [None]
    for i in range(200):
        array = arrays[-1].astype(int if i == 70 else float)
        array.flat[rng.choice(2000, 2000 if i % 50 == 49 else 1)] = rng.random() * 10
        arrays.append(array)
        handles.append(ShelvedArray(kept, array.copy(), handles[-1]))
    kept.recent.clear()
    for i in rng.permutation(200) + 1:
        assert handles[i].get().dtype == arrays[i].dtype and (handles[i].get() == arrays[i]).all()
    assert kept.size < 200 * 16_000 / 10


def test_an_unchanged_array_is_still_the_same_object(on_disk):
    beliefs = run(MDP, **OPTIONS).beliefs
    sameness = [(old.Q is new.Q, (old.Q == new.Q).all()) for old, new in pairwise(beliefs[::-1])]
    assert all(is_same == is_equal for is_same, is_equal in sameness)
    policies = [
        (old.policy is new.policy, (old.policy == new.policy).all()) for old, new in pairwise(beliefs)
    ]
    assert {True, False} == {is_same for is_same, is_equal in policies if is_same == is_equal}
    assert all(is_same == is_equal for is_same, is_equal in policies)


def test_a_shelved_belief_is_read_only_and_can_be_replaced_and_pickled(on_disk):
    result = run(MDP, **OPTIONS)
    belief = result.beliefs[30]
    with pytest.raises(ValueError, match="read-only"):
        belief.Q[0, 0] = 0
    assert (replace(belief, Q=belief.Q + 1).V == belief.V + 1).all()
    copy = replace(result, trace=pickle.loads(pickle.dumps(result.trace)))
    assert copy.summary() == result.summary()


def test_the_file_goes_with_the_run(on_disk, monkeypatch):
    files, opened = [], shelf.TemporaryFile
    monkeypatch.setattr(shelf, "TemporaryFile", lambda **how: files.append(opened(**how)) or files[-1])
    result = run(MDP, **OPTIONS)
    result.summary()
    assert not files[0].closed
    del result
    gc.collect()
    assert files[0].closed


def test_a_full_disk_ends_the_run_with_its_reason_and_loses_nothing(on_disk, monkeypatch, tmp_path):
    whole = run(MDP, **OPTIONS)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    monkeypatch.setattr(shelf, "IN_MEMORY", 50_000)
    part = run(MDP, **OPTIONS)
    assert not part.settled and "TMPDIR" in part.trace.stopped
    assert len(part.spans) > 5 and part.table() == whole.table()[: len(part.spans)]


def test_the_shelf_has_a_limit(on_disk, monkeypatch):
    monkeypatch.setattr(driver, "SHELVED", 1e-3)
    assert "the trace is full" in run(MDP, **OPTIONS).trace.stopped


def test_a_trace_that_is_too_large_to_save_says_so_at_once(on_disk, monkeypatch, tmp_path):
    monkeypatch.setattr(store, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="too large to save"):
        run(MDP, **OPTIONS).save(tmp_path / "run.gz")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_an_audit_finds_the_same_on_disk_as_in_memory(request):
    def found():
        ids = ["eq-1", "eq-1.repaired", "eq-3", "eq-7", "failure-f", "listing-residuals", "monotone-values"]
        claims = audit(MDP, only=ids, **OPTIONS).document["claims"]
        return [(claim["id"], claim["status"], claim["verdict"], claim["worst_ratio"]) for claim in claims]

    in_memory = found()
    request.getfixturevalue("on_disk")
    assert found() == in_memory and {status for _, status, *_ in in_memory} == {"ok"}
