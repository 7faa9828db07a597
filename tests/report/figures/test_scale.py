import math

import pytest
from matplotlib.figure import Figure

from verify.report.figures.scale import Scale


def test_tiny_values_share_the_low_end_under_a_label_that_says_so():
    scale, axes = Scale([0, 1e-15, 1e-3, 1], floor=-6), Figure().subplots()
    scale.apply(axes, "y")
    assert scale(0) == scale(1e-15) < scale(1e-3) == -3
    assert dict(zip(axes.get_yticks(), axes.get_yticklabels(), strict=True))[scale(0)].get_text() == "< 10⁻⁶"


@pytest.mark.parametrize(
    ("values", "ends"),
    [
        ([0, 1e-20, 3, math.inf], {"0", "∞"}),
        ([-2, 0, 5], {"≤ 0"}),
        ([0], {"0"}),
        ([math.inf], {"∞"}),
        ([7e9], set()),
        ([0.11, 0.9], set()),
        ([1e-300, 1e300], set()),
    ],
)
def test_every_value_has_a_place_in_order_and_every_tick_is_true(values, ends):
    scale, axes = Scale(values), Figure().subplots()
    scale.apply(axes, "x")
    low, high = axes.get_xlim()
    places = [scale(x) for x in values]
    assert places == sorted(places) and low < places[0] and places[-1] < high
    ticks = {
        label.get_text(): at for label, at in zip(axes.get_xticklabels(), axes.get_xticks(), strict=True)
    }
    assert ticks.keys() & {"0", "≤ 0", "∞"} == ends and len(ticks.keys() - ends) >= 2
    for label in ticks.keys() - ends:
        plain = label.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
        if plain != label:
            plain = plain.replace("·10", "e") if "·" in plain else plain.replace("10", "1e", 1)
        assert math.log10(float(plain)) == pytest.approx(ticks[label])
