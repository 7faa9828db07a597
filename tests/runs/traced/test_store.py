import copy
import gzip
import json
import math
import random
from pathlib import Path

import numpy as np
import pytest

from verify import InputError, from_edges, load_mdp, load_run, run
from verify.engines.scripted import stretch_to_json
from verify.runs.traced import store
from verify.runs.traced.packed import Packed

STORED = Path(__file__).parents[2] / "stored" / "format-1"
COSTS = from_edges(
    [("a", "go", "b", 0.5, -1), ("a", "go", "a", 0.5, 2), ("b", "back", "a", 1, 0)], name="ε <b>"
)
RUNS = {
    "floats": lambda: run("chain:n=3", gamma=0.5, m=40, engine="step", ties="random", seed=3),
    "exact": lambda: run(load_mdp("chain:n=3").exact(), gamma=0.25, m=3, engine="step", vmax="tight"),
    "past int64": lambda: run("rare-state:q=8e-8", gamma=0.5, epsilon=1e-8),
    "unsettled": lambda: run("riverswim", m=30, steps=200),
    "stopped": lambda: run("riverswim", engine="step"),
    "endless mistakes": lambda: run("tight-cycle", gamma=0.5, vmax="tight", reading="model"),
    "learned costs": lambda: run(COSTS, m=9, learn_rewards=True, engine="step"),
    "no model": lambda: run("chain", "delayed-q", gamma=0.5, m=5, steps=100),
    "no rewards": lambda: run(from_edges([(0, 0, 0, 1, 0)], name="idle")),
}
OF_A_MOMENT = [
    "t",
    "x",
    "known",
    "nice",
    "V",
    "Q",
    "escape",
    "value",
    "accepted",
    "rejected",
    "F",
    "F1",
    "F2",
]


def readings(result):
    """All that a user can read off a run, as plain data."""
    times = sorted({result.steps * i // 7 for i in range(7) if result.steps})
    moments = [{name: np.array(getattr(result.at(t), name)).tolist() for name in OF_A_MOMENT} for t in times]
    misses = [(check.t, check.x, check.a, result.batch_miss(check)) for check in result.watched]
    return repr(result), result.setting, result.summary(), result.table(), moments, misses


@pytest.mark.parametrize("name", RUNS)
def test_a_loaded_run_reads_as_the_saved_one(name, tmp_path):
    saved = RUNS[name]()
    saved.save(tmp_path / "first.gz")
    loaded = load_run(tmp_path / "first.gz")
    assert readings(loaded) == readings(saved)
    assert name != "past int64" or loaded.setting.m > 2**63
    loaded.save(tmp_path / "second.gz")
    assert unpacked(tmp_path / "second.gz") == unpacked(tmp_path / "first.gz")


@pytest.mark.parametrize("name", ["step", "exact", "leap"])
def test_a_trace_of_format_1_opens_whole(name, tmp_path):
    """These files are never written again. Beside them is what they read as when they were saved."""
    loaded, expected = (
        load_run(STORED / f"{name}.gz"),
        json.loads((STORED / "readings.json").read_text())[name],
    )
    summary = loaded.summary()
    assert {key: summary[key] for key in expected["summary"]} == expected["summary"]
    assert [loaded.at(t).x for t in range(len(expected["states"]))] == expected["states"]
    assert loaded.trace.final.Q.astype(float).tolist() == expected["Q"]
    assert [[u.t, u.x, u.a, u.batch.counts.tolist(), u.accepted] for u in loaded.updates] == expected[
        "updates"
    ]
    assert [float(loaded.batch_miss(check)) for check in loaded.watched] == pytest.approx(
        expected["misses"], abs=1e-14
    )


def unpacked(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def written(path, document, checksum=False):
    if checksum:
        document = {key: value for key, value in document.items() if key != "sha256"}
        document["sha256"] = store._checksum(document)
    path.write_bytes(gzip.compress(json.dumps(document).encode(), 1))
    return path


def test_a_damaged_file_is_refused(tmp_path):
    whole, path = (STORED / "step.gz").read_bytes(), tmp_path / "run.gz"
    flipped = [whole[:i] + bytes([whole[i] ^ 4]) + whole[i + 1 :] for i in range(10, len(whole), 41)]
    others = [gzip.compress(text) for text in (b"", b"[]", b"{}", b"\xff", b"[" * 10**5)]
    for content in [b"", b"text", whole[:-1], whole[:100], *flipped, *others]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"run\.gz"):
            load_run(path)
    for missing in tmp_path / "absent.gz", tmp_path:
        with pytest.raises(InputError, match="cannot read"):
            load_run(missing)


def test_an_edited_or_a_later_file_is_refused(tmp_path):
    document = unpacked(STORED / "step.gz")
    with pytest.raises(InputError, match="changed since it was saved"):
        load_run(written(tmp_path / "run.gz", document | {"seed": 1}))
    with pytest.raises(InputError, match="format 3"):
        load_run(written(tmp_path / "run.gz", document | {"format": 3}))


def places(node, path=()):
    """The path to every part of a document."""
    parts = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, part in parts:
        yield (*path, key)
        yield from places(part, (*path, key))


def forgeries(document, count):
    """Copies with one part replaced, spread evenly over the kinds of part."""
    rng, kinds = random.Random(0), {}
    for place in places(document):
        kinds.setdefault(tuple(key for key in place if isinstance(key, str)), []).append(place)
    junk = [
        -1,
        0,
        1,
        2,
        99,
        10**40,
        0.5,
        1e308,
        math.nan,
        math.inf,
        None,
        True,
        "",
        "x",
        "0/1",
        "-1/2",
        [],
        [0],
        {},
    ]
    for _ in range(count):
        *path, last = rng.choice(rng.choice(list(kinds.values())))
        node = forged = copy.deepcopy(document)
        for key in path:
            node = node[key]
        node[last] = rng.choice(junk)
        yield forged


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # of overflow
@pytest.mark.parametrize(("name", "count"), [("step", 400), ("exact", 100)])
def test_a_forgery_with_a_true_checksum_is_refused_or_harmless(name, count, tmp_path):
    refused = 0
    for forged in forgeries(unpacked(STORED / f"{name}.gz"), count):
        try:
            readings(load_run(written(tmp_path / "run.gz", forged, checksum=True)))
        except InputError:
            refused += 1
    assert refused > count / 2


def test_a_policy_with_no_action_never_reaches_the_step_engine(tmp_path):
    document = unpacked(STORED / "step.gz")
    document["beliefs"][0]["policy"][1][-2:] = 0, 0
    with pytest.raises(InputError, match="a belief"):
        load_run(written(tmp_path / "run.gz", document, checksum=True))


@pytest.fixture(scope="module")
def long_run():
    """A run whose stretches are packed, with counts of several bytes."""
    result = run("random:n=25,k=4,successors=10", gamma=0.5, epsilon=0.1)
    assert any(isinstance(record.stretch, Packed) for record in result.trace.records)
    return result


def counts_of(result):
    return [stretch_to_json(record.stretch) for record in result.trace.records]


def test_a_run_whose_counts_would_not_fit_as_text_is_saved_whole(long_run, tmp_path, monkeypatch):
    long_run.save(tmp_path / "run.gz")
    document = unpacked(tmp_path / "run.gz")
    listed = [
        {key: record[key] for key in ("near", "after", "update", "watched")} | counts
        for record, counts in zip(document["records"], counts_of(long_run), strict=True)
    ]
    as_lists = written(tmp_path / "lists.gz", document | {"records": listed}, checksum=True)
    assert counts_of(load_run(as_lists)) == counts_of(long_run)

    monkeypatch.setattr(store, "MAX_BYTES", len(gzip.decompress(as_lists.read_bytes())) * 3 // 4)
    long_run.save(tmp_path / "run.gz")
    assert counts_of(load_run(tmp_path / "run.gz")) == counts_of(long_run)
    with pytest.raises(InputError, match="unpacks to more than"):
        load_run(as_lists)


@pytest.mark.parametrize(
    "change",
    [
        {"taken": "/" * 4000, "bytes": ["A" * 32000]},  # more edges than the MDP has
        {"taken": ""},
        {"taken": 7},
        {"bytes": []},
        {"bytes": ["AA=="]},
        {"before": [[0], [2**61]]},
        {"before": [[10**6], [1]]},
        {"before": [[0], [10**40]]},
        {"last": 10**6},
        {"last": 0.5},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_forged_packed_stretch_is_refused(long_run, change, tmp_path):
    long_run.save(tmp_path / "run.gz")
    document = unpacked(tmp_path / "run.gz")
    next(record for record in document["records"] if "taken" in record).update(change)
    with pytest.raises(InputError, match="is damaged"):
        load_run(written(tmp_path / "run.gz", document, checksum=True))


@pytest.mark.parametrize("options", [[], ["--json"]])
@pytest.mark.parametrize(
    ("name", "value", "why"),
    [("MAX_BYTES", 100, "more than 100 bytes"), ("_checksum", lambda _: bytes(2**62), "not enough memory")],
)
def test_a_failure_to_save_keeps_the_summary(mormax, monkeypatch, tmp_path, options, name, value, why):
    command = "run", "chain", "--m", 5, "--steps", 100, *options
    summary = mormax(*command)[1]
    assert mormax(*command, "--save", tmp_path / "kept.gz")[:2] == (0, summary)
    monkeypatch.setattr(store, name, value)
    code, out, err = mormax(*command, "--save", tmp_path / "lost.gz")
    assert (code, out) == (2, summary)
    assert why in err and not list(tmp_path.glob("*lost*"))
