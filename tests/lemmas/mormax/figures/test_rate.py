import csv

import pytest

from lemmas.mormax.figures.rate import exponent, formulas, measure, sweep, write_rows
from verify.studies import Study

# With q = 1.1ε. ε: m, mistakes, and mistakes ÷ bound to the digits given, from the paper's formulas and m/q.
TABLE = {
    1e-3: (1.32e11, 1.20e14, "0.05"),
    1e-4: (1.49e13, 1.35e17, "0.33"),
    1e-5: (1.65e15, 1.50e20, "2.4"),
    1e-6: (1.82e17, 1.65e23, "17"),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return sweep(Study(tmp_path_factory.mktemp("rate")))


@pytest.mark.parametrize("epsilon", TABLE)
def test_the_table_is_reproduced_to_one_percent(epsilon):
    m, mistakes, over = TABLE[epsilon]
    row = measure("first", epsilon, seed=0, rarity=1.1)
    assert (row.m, row.mistakes_low, row.mistakes_high) == pytest.approx((m, mistakes, mistakes), rel=0.01)
    assert f"{row.mistakes_low / row.bound:.{len(over.partition('.')[2])}f}" == over


def test_random_ties_hide_that_case():
    row = measure("random", 1e-6, seed=0, rarity=1.1)
    assert row.mistakes_high < row.bound / 1000


def test_no_rule_hides_the_case_that_is_drawn(rows):
    small = [row for row in rows if row.epsilon <= 1e-6]
    assert {row.ties for row in small} == {"first", "last", "random"}
    for row in small:
        assert (
            row.mistakes_low == pytest.approx(row.closed_form, rel=1e-3) and row.mistakes_low > 2 * row.bound
        )


def test_exponents_are_fitted_without_ms_logarithm(rows):
    assert exponent(rows, "closed_form") == pytest.approx(1, abs=1e-9)
    assert exponent(rows, "mistakes_low") == pytest.approx(1, abs=0.01)
    assert 0 < exponent(rows, "bound") < 0.25


def test_the_curves_cross_where_the_leading_terms_do():
    grid, _, closed, bound = formulas()
    assert grid[closed <= bound].min() == pytest.approx(1 / (8 * 48 * 31**2), rel=0.03)  # m/q = 48mH²


def test_the_numbers_are_written(rows, tmp_path):
    write_rows(rows, Study(tmp_path))
    written = list(csv.DictReader((tmp_path / "theorem-1-rate.csv").read_text().splitlines()))
    assert [int(row["mistakes_low"]) for row in written] == [row.mistakes_low for row in rows]
