from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from tests.mdp.edges import edges_of
from tests.mdp.forest import VALUES, P, R
from verify.base.errors import InputError
from verify.mdp.io.arrays import from_arrays
from verify.mdp.solution import solve_mdp

Q = P.transpose(1, 0, 2)
EDGE_R = R.T[:, :, None] * np.ones(3)
PAIRS = {"s_indices": [2, 2, 1, 1, 0, 0], "a_indices": [1, 0, 1, 0, 1, 0]}
FORMS = {
    "pymdptoolbox": (P, R, {}),
    "quantecon": (Q, R, {}),
    "named layout": (Q, R, {"layout": "QuantEcon"}),
    "matlab": (P.transpose(1, 2, 0), R, {"layout": "matlab"}),
    "matlab edge rewards": (P.transpose(1, 2, 0).tolist(), EDGE_R.transpose(1, 2, 0), {"layout": "MATLAB"}),
    "lists": (P.tolist(), R.tolist(), {}),
    "fractions": (np.frompyfunc(Fraction, 1, 1)(P), R.astype(int), {}),
    "dense matrices": (tuple(P), R, {}),
    "sparse matrices": ([sparse.csr_matrix(block) for block in P], sparse.csr_array(R), {}),
    "an array of sparse matrices": (np.array([sparse.csc_array(block) for block in P]), R, {}),
    "edge rewards": (P, EDGE_R, {}),
    "sparse edge rewards": (P, [sparse.lil_matrix(block) for block in EDGE_R], {}),
    "quantecon edge rewards": (Q, EDGE_R.transpose(1, 0, 2), {}),
    "stacked by action": (sparse.csr_array(P.reshape(6, 3)), R, {"layout": "pymdptoolbox"}),
    "stacked by state": (Q.reshape(6, 3), R.ravel(), {"layout": "quantecon"}),
    "listed pairs": (sparse.csr_array(Q.reshape(6, 3)[::-1]), R.ravel()[::-1], PAIRS),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_forest_in_every_form(form):
    transitions, rewards, options = FORMS[form]
    mdp = from_arrays(transitions, rewards, **options)
    assert solve_mdp(mdp, 0.9).v == pytest.approx(VALUES, abs=1e-9)
    assert edges_of(mdp) == edges_of(from_arrays(P, R))


def test_a_reward_for_each_state():
    assert pytest.approx(np.array([[1, 1], [2, 2], [3, 3]])) == from_arrays(P, [1, 2, 3]).R


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_a_start_that_is_a_vector(kind):
    best = solve_mdp(from_arrays(P, R, start=kind([0.25, 0, 0.75])), 0.9)
    assert best.start_value == pytest.approx(0.25 * VALUES["0"] + 0.75 * VALUES["2"])


def test_a_square_array_needs_its_layout():
    square, rewards = np.array([[[1, 0], [1, 0]], [[0, 1], [0, 1]]]), [[0, 0], [1, 1]]
    with pytest.raises(InputError, match=r"layout=pymdptoolbox .* layout=quantecon"):
        from_arrays(square, rewards)
    assert solve_mdp(from_arrays(square, rewards, layout="pymdptoolbox"), 0.5).v == {"0": 1, "1": 2}
    assert solve_mdp(from_arrays(square, rewards, layout="quantecon"), 0.5).v == {"0": 0, "1": 2}
    assert from_arrays([[[1]]], [[3]]).R.tolist() == [[3]]


def test_minus_infinity_marks_a_missing_action():
    """Puterman's two-state example, whose values have a closed form."""
    transitions, rewards = [[(0.5, 0.5), (0, 1)], [(0, 1), (np.nan, 7)]], [[5, 10], [-1, -np.inf]]
    best = solve_mdp(from_arrays(transitions, rewards, layout="quantecon"), 0.95)
    assert best.v == pytest.approx({"0": (5 - 5.5 * 0.95) / (0.525 * 0.05), "1": -20})
    assert best.policy == {"0": "0", "1": "0"}


def test_a_large_sparse_mdp_is_never_made_dense():
    S = 100_000
    mdp = from_arrays([sparse.eye_array(S, format="csr")], [sparse.eye_array(S) * 2])
    assert (mdp.N, mdp.K, mdp.reward.sum()) == (S, 1, 2 * S)


@pytest.mark.parametrize(
    ("transitions", "rewards", "options", "message"),
    [
        (P * [[[1]], [[0]]], R, {}, "state '0', action '1': .* sum to 0,"),
        (P.transpose(0, 2, 1), R, {}, "sum to 0.3"),
        (P.transpose(1, 2, 0), R, {}, r"shape \(3, 3, 2\).*layout=matlab"),
        (P, R, {"layout": "matlab"}, r"do not fit \(S, S, A\)"),
        (list(P), R, {"layout": "matlab"}, "give pymdptoolbox"),
        (P, R, {"start": [0.5, 0.5]}, "neither one of the 3 states nor a probability for each"),
        (P, R, {"start": np.eye(3)}, "must be numbers"),
        (P, R, {"layout": "quantecon"}, r"not \(S, A, S\)"),
        (P, R, {"layout": "other"}, "'other'"),
        (P.reshape(6, 3), R, {}, "both layouts"),
        (P, R.T, {}, r"R has shape \(2, 3\)"),
        (P, R * np.nan, {}, "reward nan"),
        (P, R - [[0], [np.inf], [0]], {}, "state 1 has no action"),
        (P + 0j, R, {}, "real numbers"),
        ("P", R, {}, "real numbers"),
        ([[1], [1, 0]], R, {}, "rectangular"),
        ([np.eye(2), np.eye(3)], R, {}, "differ in shape"),
        ([], R, {}, "fits no MDP"),
        (None, R, {}, "fits no MDP"),
        (Q.reshape(6, 3), R.ravel(), {"s_indices": PAIRS["s_indices"]}, "must each hold"),
        (Q.reshape(6, 3), R.ravel(), {**PAIRS, "s_indices": [3] * 6}, "must lie in 0 to 2"),
        (sparse.coo_array((10**9, 10**9)), R, {}, "too many states"),
    ],
    ids=lambda value: "",
)
def test_bad_arrays_are_refused(transitions, rewards, options, message):
    with pytest.raises(InputError, match=message):
        from_arrays(transitions, rewards, **options)
