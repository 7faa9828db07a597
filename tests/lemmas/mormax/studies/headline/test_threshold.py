import numpy as np
from scipy.stats import norm

from lemmas.mormax.studies.headline.threshold import threshold


def test_a_sharp_threshold_is_found_from_far_below():
    found = threshold(lambda m: m >= 3_000_000, 50, guess=10)
    assert 2_900_000 < found["low"] <= found["m"] <= found["high"] < 3_150_000


def test_the_interval_covers_the_threshold_of_the_worst_of_many_normals():
    rng, truth = np.random.default_rng(0), 100 * norm.ppf(0.9 ** (1 / 64)) ** 2
    found = [threshold(lambda m: rng.normal(size=64).max() < m**0.5 / 10, 60, 256) for _ in range(20)]
    assert sum(f["low"] <= truth <= f["high"] for f in found) >= 17
    assert abs(np.median([f["m"] for f in found]) / truth - 1) < 0.08
    assert np.median([f["high"] / f["low"] for f in found]) < 2.5  # or covering would be easy
