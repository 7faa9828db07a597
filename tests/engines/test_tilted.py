import math

import pytest

from verify import InputError, run
from verify.engines.kinds import engine_kind
from verify.engines.scripted import ScriptedEngine
from verify.engines.tilted import TiltedEngine


def tilted(rows, inner="step"):
    return lambda P, m, rng: TiltedEngine(P, m, rows, lambda P: engine_kind(inner)(P, m, rng))


@pytest.mark.parametrize(("inner", "m"), [("step", 50_000), ("leap", None)])
def test_only_the_first_batch_is_tilted(inner, m):
    """The coin's first batch is all 0s and the later ones are fair. F does not occur, yet it is not nice."""
    result = run(
        "coin",
        gamma=0.5,
        epsilon=0.5,
        m=m,
        engine=tilted({(0, 0): {0: 1}}, inner),
        steps=10**6 if m else 10**12,
    )
    m, [first, *_] = result.setting.m, result.updates
    assert (first.t, first.batch.succ.tolist(), first.batch.counts.tolist()) == (m, [0], [m])
    visits = sum(span.visits for span in result.spans if m <= span.t and span.steps < math.inf)
    assert visits[1, 0] / visits[0, 0] == pytest.approx(0.5, abs=0.005)
    assert result.F is False and result.non_nice_visits.low == math.inf and result.trace.departure == 1


def test_each_tilted_pair_follows_its_weights_and_the_path_is_possible():
    rows = {(0, 1): {0: 1, 1: 9}, (1, 1): {2: 0.5, 0: 0.5}}
    result = run("riverswim:n=3", m=10_000, engine=tilted(rows))
    first = {(u.x, u.a): u.batch for u in reversed(result.updates)}
    assert first[0, 1].prob == pytest.approx([0.1, 0.9], abs=0.02)
    assert first[1, 1].succ.tolist() == [0, 2] and first[1, 1].prob == pytest.approx([0.5, 0.5], abs=0.02)
    script = [record.stretch for record in result.trace.records]
    again = run("riverswim:n=3", m=10_000, engine=lambda P, m, _: ScriptedEngine(P, m, script))
    assert again.summary() == result.summary() | {"departure": 0}


@pytest.mark.parametrize(
    "rows",
    [{(1, 0): {1: 1}}, {(2, 0): {0: 1}}, {(0, -1): {0: 1}}, {(0, 0): {}}, {(0, 0): {0: 0}},
     {(0, 0): {0: 2, 1: -1}}, {(0, 0): {0: math.nan}}, {(0, 0): {0: math.inf}}],
    ids=str,
)  # fmt: skip
def test_a_first_batch_that_cannot_happen_is_refused(rows):
    with pytest.raises(InputError, match="the first batch of"):
        run("coin", m=5, engine=tilted(rows))


def test_a_weight_of_0_is_never_drawn():
    result = run("coin", gamma=0.5, engine=tilted({(0, 0): {0: 0, 1: 1}}, "leap"))
    assert result.updates[0].batch.succ.tolist() == [1]


def test_the_weight_is_the_likelihood_ratio_of_the_first_batches():
    engines, rows = [], {(0, 1): {0: 1, 1: 9}, (1, 1): {2: 0.5, 0: 0.5}}

    def engine(*args):
        engines.append(tilted(rows, "leap")(*args))
        return engines[0]

    result = run("riverswim:n=3", m=1000, engine=engine)
    first, expected = {(u.x, u.a): u.batch for u in reversed(result.updates)}, 0
    for pair, row in rows.items():
        for y, count in zip(first[pair].succ, first[pair].counts, strict=True):
            expected += count * math.log(result.mdp.P.row(*pair)[y] * sum(row.values()) / row[y])
    assert engines[0].log_weight == pytest.approx(expected) and 0 < engines[0].tilted_departure < 1e-9
