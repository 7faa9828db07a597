import pytest

from verify.base.text import listed, ratio, rounded_up, short


@pytest.mark.parametrize(
    ("x", "text"),
    [(None, "–"), ("inf", "∞"), (1234, "1,234"), (2699.9, "2.7e3"), (10**20, "1e20"), (3.05e-9, "3.05e-9")],
)
def test_short(x, text):
    assert short(x) == text


def test_a_ratio_near_1_shows_its_side():
    assert [ratio(x) for x in (1.0004, 0.9999, 1 + 2e-15, 2.391, None)] == [
        "1.0004",
        "0.9999",
        "1",
        "2.39",
        "–",
    ]


def test_an_upper_bound_is_never_rounded_down():
    assert [rounded_up(x) for x in (0.69801, 0.1, 1.0, 0.0)] == ["0.699", "0.1", "1", "0"]


def test_listed():
    assert [listed(words) for words in ("", "a", "aba", "abc")] == ["", "a", "a and b", "a, b and c"]
