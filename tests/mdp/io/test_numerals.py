import pytest

from verify.mdp.io.numerals import Numerals


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "0,25": 0.25, ".5": 0.5, "+3.": 3, "−2": -2, "4,5E-05": 4.5e-5, "1/4": 0.25, "-1 / 8": -0.125,
        "25 %": 0.25, "12,5%": 0.125, "10 000": 1e4, "10\u202f000,5": 10000.5, "1'000": 1000,
        "1,234.5": 1234.5, "1.234,5": 1234.5, "1,000,000": 1e6,
        "(2.25)": -2.25, "(1,234.5)": -1234.5, "( 5% )": -0.05,
    }.items(),
)  # fmt: skip
def test_spellings(text, value):
    assert Numerals().read(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "",
        ".",
        "1/0",
        "1/3/2024",
        "03-Jan",
        "1 1/2",
        "1,2,3",
        "1.234.5",
        "1_0",
        "inf",
        "5%%",
        "1/1,000",
        "$5",
        "(-2)",
        "(1/4)",
        "1/(4)",
        "(2",
        "-2-",
        "1/4-",
        "2²",
        "()",
    ],
)
def test_what_is_no_number(text):
    with pytest.raises(ValueError):
        Numerals().read(text)
