from fractions import Fraction

import numpy as np
import pytest

from tests.planning.cases import best_of_all_policies, dense, exactly, policy_values, random_kernel
from verify.base.kernel import Kernel
from verify.mdp.load import load_mdp
from verify.planning import evaluate, path_bound, solve, truncated
from verify.planning.values import truncated_each

HALF = Fraction(1, 2)


def cases(count, rarest=6):
    """Small MDPs. Half have rewards in {0, 1, 2}, and so many ties; the others have both signs."""
    rng = np.random.default_rng(rarest)
    for i in range(count):
        N, K = int(rng.integers(1, 6)), int(rng.integers(1, 4))
        R = rng.integers(3, size=(N, K)).astype(float) if i % 2 else rng.normal(size=(N, K))
        yield rng, random_kernel(rng, N, K, rarest), R


def test_both_planners_find_the_best_of_all_policies():
    for _, P, R in cases(30):
        best = best_of_all_policies(P, R, 0.875)
        rough, exact = solve(P.floats(), R, 0.875), solve(P, exactly(R), Fraction(7, 8))
        assert pytest.approx(best, abs=1e-12) == rough.V
        assert exact.V.astype(float) == pytest.approx(best, abs=1e-12)
        assert (rough.Q.max(axis=1) == rough.V).all()
        assert (exactly(R) + Fraction(7, 8) * dense(P) @ exact.V == exact.Q).all()
        assert (exact.Q.max(axis=1) == exact.V).all()
        assert exact.error == 0 and all(type(v) is Fraction for v in exact.V)


@pytest.mark.parametrize("gamma", [0, 0.001, 0.5, 0.99, 1 - 1e-6, 1 - 1e-9, 1 - 1e-12])
def test_the_error_bound_holds_and_is_small_in_every_unit(gamma):
    for rng, P, R in cases(100, rarest=44):
        R = R * 10.0 ** rng.integers(-9, 10)
        truth = solve(P, exactly(R), Fraction(gamma))
        scale = np.abs(R).max() / (1 - gamma)
        for guess in (None, truth.V.astype(float), rng.normal(size=P.N) * 1e6):
            found = solve(P.floats(), R, gamma, guess)
            assert np.abs(exactly(found.V) - truth.V).max() <= found.error + 1e-300
            assert found.error <= 2e-14 * scale / (1 - gamma) + 1e-290
            if R.min() >= 0:
                assert np.abs(exactly(found.Q) - truth.Q).max() <= found.error + 1e-300


def test_a_tolerance_stops_early_within_its_bound():
    mdp = load_mdp("random:n=150,k=3")
    truth, rough = solve(mdp.P, mdp.R, 0.95), solve(mdp.P, mdp.R, 0.95, tolerance=1.0)
    assert 1e-6 < np.abs(rough.V - truth.V).max() <= rough.error <= 1.0


@pytest.mark.parametrize("unit", [1e-9, 1e-3, 1e9])
@pytest.mark.parametrize("spec", ["riverswim", "random:n=150"])
def test_values_scale_with_the_unit(spec, unit):
    mdp = load_mdp(spec)
    scaled = solve(mdp.P, mdp.R * unit, 0.95).V / unit
    assert scaled == pytest.approx(solve(mdp.P, mdp.R, 0.95).V, rel=1e-12)


def test_self_loops_that_tie_within_rounding_do_not_stall_the_planner():
    leak = {0: 1 - 2**-15 - 2**-31, 1: 2**-15, 2: 2**-31}
    P = Kernel.from_rows(2, [{2: 1}, {0: 0.125, 1: 0.875}, {1: 1}, {2: 1}, leak, {2: 1}])
    R, gamma = np.array([[1.0, 2], [1, 1], [2, 1]]), 1 - 1e-12
    truth = solve(Kernel(2, P.offsets, P.succ, exactly(P.prob)), exactly(R), Fraction(gamma)).V
    assert truth.astype(float) == pytest.approx(solve(P, R, gamma).V, rel=1e-3)


@pytest.mark.parametrize("n", [4, 200])
def test_when_every_action_ties_the_value_is_the_geometric_sum(n):
    P = load_mdp(f"random:n={n},k=3").P
    assert solve(P, np.full((n, 3), 0.3), 0.999).Q.ravel() == pytest.approx(300, rel=1e-12)
    assert not solve(P, np.zeros((n, 3)), 0.999).V.any()


def test_a_warm_start_changes_neither_the_answer_nor_the_guess():
    mdp = load_mdp("random:n=200,k=3")
    guess = solve(mdp.P, mdp.R, 0.95).V
    kept = guess.copy()
    P = mdp.P.with_row(0, 0, np.array([guess.argmax()]), np.ones(1))
    cold, warm = solve(P, mdp.R, 0.95), solve(P, mdp.R, 0.95, guess)
    assert np.abs(cold.V - warm.V).max() <= cold.error + warm.error < 1e-10
    assert (guess == kept).all()


def test_evaluate_matches_a_dense_solve_with_and_without_stopped_pairs():
    for rng, P, R in cases(30):
        weights = rng.integers(3, size=R.shape) + np.eye(P.K, dtype=int)[rng.integers(P.K, size=P.N)]
        policy = exactly(weights) / weights.sum(axis=1)[:, None].astype(object)
        for stop in (None, rng.random(R.shape) < 0.3):
            table = dense(P) if stop is None else dense(P) * ~stop[:, :, None]
            expected = pytest.approx(policy_values(table, R, 0.5, policy), abs=1e-12)
            assert evaluate(P.floats(), R, 0.5, policy.astype(float), stop=stop) == expected
            V = evaluate(P, exactly(R), HALF, policy, stop=stop)
            assert ((policy * (exactly(R) + HALF * table @ V)).sum(axis=1) == V).all()


@pytest.mark.parametrize("gamma", [HALF, Fraction(1)])
def test_truncated_matches_plain_backups(gamma):
    for rng, P, R in cases(20):
        policy, stop = np.full(R.shape, Fraction(1, P.K)), rng.random(R.shape) < 0.3
        V = final = exactly(rng.normal(size=P.N))
        for H in range(5):
            assert (truncated(P, exactly(R), gamma, policy, H, final, stop=stop) == V).all()
            rough = truncated(P.floats(), R, gamma, policy, H, final.astype(float), stop=stop)
            assert rough == pytest.approx(V.astype(float), abs=1e-12)
            V = (policy * (exactly(R) + gamma * (dense(P) @ V) * ~stop)).sum(axis=1)


def test_a_long_truncation_is_the_value_and_ends_early():
    mdp, policy = load_mdp("riverswim"), np.full((6, 2), 0.5)
    expected = evaluate(mdp.P, mdp.R, 0.95, policy)
    assert truncated(mdp.P, mdp.R, 0.95, policy, 10**15) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("spec", "bound"), [("tight-cycle", Fraction(4, 3)), ("coin", 2), ("return-coin", Fraction(4, 3))]
)
def test_path_bound_is_the_luckiest_return(spec, bound):
    mdp = load_mdp(spec)
    assert path_bound(mdp.exact().P, mdp.exact().R, HALF) == bound
    assert path_bound(mdp.P, mdp.R, 0.5) == pytest.approx(float(bound), rel=1e-14)


def test_path_bound_matches_a_search_over_paths():
    for _, P, R in cases(20):
        V = np.zeros(P.N)
        for _ in range(60):
            V = (R + 0.5 * np.where(dense(P) > 0, V, -np.inf).max(axis=2)).max(axis=1)
        assert path_bound(P.floats(), R, 0.5) == pytest.approx(V.max(), abs=1e-12)


def test_nonsense_raises_and_is_never_a_value():
    mdp = load_mdp("coin")
    for gamma in (1, -0.1, np.nan):
        with pytest.raises(ValueError, match="γ"):
            solve(mdp.P, mdp.R, gamma)
    for bad in (np.nan, np.inf):
        with pytest.raises(FloatingPointError):
            solve(mdp.P, np.array([[1], [bad]]), 0.5)
    with pytest.raises(ValueError, match="shape"):
        solve(mdp.P, np.zeros((3, 1)), 0.5)
    with pytest.raises(ValueError, match="shape"):
        solve(mdp.P, mdp.R, 0.5, np.zeros(3))
    with pytest.raises(ValueError, match="no action"):
        evaluate(mdp.P, mdp.R, 0.5, np.zeros((2, 1)))


@pytest.mark.parametrize("spec", ["riverswim", "lock:n=30", "random:n=60,k=2", "ring:n=19"])
@pytest.mark.parametrize(("gamma", "H"), [(0.5, 37), (0.99, 600), (1, 1001)])
def test_two_tables_over_a_long_horizon_match_dense_backups(spec, gamma, H):
    """Some of these chains are squared, and the others backed up step by step."""
    P, rng = load_mdp(spec).P, np.random.default_rng(H)
    R, final, stop = rng.random((2, P.N, P.K)), rng.random((2, P.N)), rng.random((P.N, P.K)) < 0.03
    policy = np.eye(P.K)[rng.integers(P.K, size=P.N)]
    moves, V = np.einsum("xa,xay->xy", policy * ~stop, dense(P).astype(float)), final
    for _ in range(H):
        V = (policy * R).sum(axis=2) + gamma * V @ moves.T
    assert truncated_each(P, R, gamma, policy, H, final, stop) == pytest.approx(V, rel=1e-12)
