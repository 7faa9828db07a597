from fractions import Fraction

import numpy as np
import pytest

from tests.planning.cases import dense, random_kernel
from verify.base.kernel import Kernel


@pytest.fixture(params=["floats", "fractions"])
def kernels(request):
    pair = [random_kernel(np.random.default_rng(seed), 5, 3) for seed in (0, 1)]
    return [P.floats() for P in pair] if request.param == "floats" else pair


def test_rows_are_stored_in_order():
    P = Kernel.from_rows(2, [{1: 0.75, 0: 0.25}, {1: 1}, {0: 1}, {0: 0.5, 1: 0.5}])
    assert (P.N, P.K) == (2, 2)
    assert P.succ.tolist() == [0, 1, 1, 0, 0, 1]
    assert P.sizes.tolist() == [2, 1, 1, 2]
    assert P.pair.tolist() == [0, 0, 1, 2, 3, 3]
    assert P.row(0, 0) == {0: 0.25, 1: 0.75}


def test_self_loops_keep_their_arithmetic():
    assert (dense(Kernel.self_loops(3, 2)) == np.eye(3)[:, None, :]).all()
    assert type(Kernel.self_loops(3, 2, Fraction(1)).row(2, 1)[2]) is Fraction


def test_expectations_match_the_dense_product(kernels):
    V = np.array([3, -1, 4, 1, 5])
    assert (kernels[0] @ V).tolist() == (dense(kernels[0]) @ V).tolist()


def test_with_row_changes_one_row_of_a_copy(kernels):
    P, other = kernels
    before = dense(P)
    for x, a in np.ndindex(5, 3):
        expected = before.copy()
        expected[x, a] = dense(other)[x, a]
        edges = other.span(x, a)
        assert (dense(P.with_row(x, a, other.succ[edges], other.prob[edges])) == expected).all()
    assert (dense(P) == before).all()


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_where_picks_rows(kernels, share):
    P, other = kernels
    mask = np.random.default_rng(2).random((5, 3)) < share
    assert (dense(P.where(mask, other)) == np.where(mask[:, :, None], dense(P), dense(other))).all()


def test_exact_rows_sum_to_one():
    odd = np.random.default_rng(0).dirichlet([1, 1, 1])
    P = Kernel.from_rows(1, [dict.fromkeys(range(3), 1 / 3), {0: 0.1, 2: 0.9}, dict(enumerate(odd))]).exact()
    assert P.row(0, 0) == dict.fromkeys(range(3), Fraction(1, 3))
    assert P.row(1, 0) == {0: Fraction(1, 10), 2: Fraction(9, 10)}
    assert sum(P.row(2, 0).values()) == 1
    assert P.floats().prob[-3:] == pytest.approx(odd, rel=1e-14)


def test_a_large_kernels_product_is_the_dense_one():
    rng = np.random.default_rng(0)
    table, V = rng.dirichlet(np.ones(60), size=120), rng.normal(size=60)
    P = Kernel.from_rows(2, [dict(enumerate(row)) for row in table])
    assert np.allclose((P @ V).ravel(), table @ V, rtol=0, atol=1e-14)
