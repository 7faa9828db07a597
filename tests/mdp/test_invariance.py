"""The solved values depend on the MDP alone, and not on how it is written down."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
from scipy import sparse

from verify import from_arrays, from_edges, load_mdp, solve_mdp

pytestmark = pytest.mark.parametrize("seed", range(20))

GAMMA = 0.875
STEP = 50_000  # between two states' labels, so that R would write some with an exponent
SPELLINGS = ["{}", "{:.1f}", "{:+d}", "{:e}", "{:.18e}", "{:G}"]
TYPES = [int, float, str, np.int32, np.int64, np.float64, Fraction]


def draw(seed):
    """P as (A, S, S) in eighths, and whole rewards of that shape. Sums of these are exact in floats."""
    rng = np.random.default_rng(seed)
    S, A = rng.integers(2, 6), rng.integers(1, 4)
    return rng.multinomial(8, rng.dirichlet(np.ones(S)), (A, S)) / 8, rng.integers(-9, 10, (A, S, S)) * 1.0


def optimum(P, R):
    """The best of every policy's values, each from a dense solve."""
    A, S, _ = P.shape
    x, mean = np.arange(S), (P * R).sum(axis=2)
    policies = product(range(A), repeat=S)
    return np.max([np.linalg.solve(np.eye(S) - GAMMA * P[a, x], mean[a, x]) for a in policies], axis=0)


def shuffled_edges(P, R, rng):
    """In any order, and some in two halves."""
    edges = []
    for a, x, y in np.argwhere(P).tolist():
        parts = rng.choice([1, 2])
        edges += [(x * STEP, a, y * STEP, P[a, x, y] / parts, R[a, x, y])] * parts
    return rng.sample(edges, len(edges))


def assert_solves_to(mdp, V):
    best = solve_mdp(mdp, GAMMA)
    assert [*best.v.values(), best.start_value] == pytest.approx([*V, V[0]], abs=1e-10)


def test_the_type_of_labels_and_the_order_of_edges(seed):
    (P, R), rng = draw(seed), Random(seed)
    edges = [(*(rng.choice(TYPES)(n) for n in edge[:3]), *edge[3:]) for edge in shuffled_edges(P, R, rng)]
    assert_solves_to(from_edges(edges), optimum(P, R))


def test_tuples_and_names_as_labels(seed):
    (P, R), rng = draw(seed), Random(seed)
    for label in (lambda x: (rng.choice([int, float, np.int64])(x), "left")), "room {}".format:
        edges = [(label(x), label(a), label(y), p, r) for x, a, y, p, r in shuffled_edges(P, R, rng)]
        for x, value in enumerate(optimum(P, R)):
            assert solve_mdp(from_edges(edges, start=label(x * STEP)), GAMMA).start_value == pytest.approx(
                value
            )


def test_the_spelling_of_labels_and_the_order_of_rows_in_a_csv(seed, tmp_path):
    (P, R), rng = draw(seed), Random(seed)
    rows = [
        ",".join([*(rng.choice(SPELLINGS).format(n) for n in edge[:3]), *map(str, edge[3:])])
        for edge in shuffled_edges(P, R, rng)
    ]
    (tmp_path / "m.csv").write_text("\n".join(["state,action,next_state,probability,reward", *rows]))
    assert_solves_to(load_mdp(tmp_path / "m.csv"), optimum(P, R))


def test_each_layout_of_arrays_in_python_and_in_a_file(seed, tmp_path):
    P, R = draw(seed)
    V = optimum(P, R)
    for layout, axes in {"pymdptoolbox": (0, 1, 2), "quantecon": (1, 0, 2), "matlab": (1, 2, 0)}.items():
        assert_solves_to(from_arrays(P.transpose(axes), R.transpose(axes), layout=layout), V)
        np.savez(tmp_path / "m.npz", P.transpose(axes), (P * R).sum(axis=2).T)
        assert_solves_to(load_mdp(f"{tmp_path}/m.npz:P=arr_0,R=arr_1,layout={layout}"), V)
    assert_solves_to(from_arrays(list(map(sparse.csr_array, P)), R, layout="pymdptoolbox"), V)


@pytest.mark.parametrize(
    ("scale", "shift"),
    [(1, 100), (1, -100), (1, 2.0**48), (1, -(2.0**48)), (2.0**-200, 0), (2.0**200, 0), (3, -7)],
)
def test_values_follow_a_shift_and_a_scaling_and_the_policy_stays_optimal(seed, scale, shift):
    P, R = draw(seed)
    V, best = optimum(P, R), solve_mdp(from_arrays(P, scale * R + shift, layout="pymdptoolbox"), GAMMA)
    expected = scale * V + shift / (1 - GAMMA)
    assert list(best.v.values()) == pytest.approx(expected, rel=1e-14, abs=1e-10 * scale)
    Q = (P * (R + GAMMA * V)).sum(axis=2)
    assert [Q[int(a), int(x)] for x, a in best.policy.items()] == pytest.approx(V, abs=1e-10)


@pytest.mark.parametrize("penalty", [-1e9, -1e20, -1e90])
def test_a_ruinous_action_changes_no_other_value(seed, penalty):
    P, R = draw(seed)
    edges = shuffled_edges(P, R, Random(seed))
    assert_solves_to(from_edges([*edges, (0, "jump", 0, 1, penalty)]), optimum(P, R))
    trap = [(0, "jump", 10**6, 1, 0), (10**6, "stay", 10**6, 1, penalty)]
    *V, ruin = solve_mdp(from_edges([*edges, *trap]), GAMMA).v.values()
    assert (V, ruin) == (pytest.approx(optimum(P, R), abs=1e-10), pytest.approx(penalty / (1 - GAMMA)))
