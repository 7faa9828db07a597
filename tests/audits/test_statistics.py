import pytest
from scipy.stats import binomtest

from verify.audits.statistics import lower_bound, upper_bound


@pytest.mark.parametrize(("k", "n"), [(0, 8), (3, 20), (16, 16), (500, 1024)])
def test_bounds_agree_with_scipy(k, n):
    interval = binomtest(k, n).proportion_ci(1 - 2e-4)
    assert (lower_bound(k, n, 1e-4), upper_bound(k, n, 1e-4)) == pytest.approx(interval, abs=1e-9)


def test_when_every_run_fails():
    assert lower_bound(16, 16, 1e-9) == pytest.approx(1e-9 ** (1 / 16))
