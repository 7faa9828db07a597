from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from verify import InputError, from_edges, solve_mdp


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ((0, 1), (np.int64(0), np.int64(1))),
        ((0, 1), (0.0, True)),
        (1, 1.0),
        (1, True),
        (1, "1"),
        (1, "+1.00"),
        (0, -0.0),
        (0.5, Fraction(1, 2)),
        (np.float32(2), np.uint8(2)),
        (100000, "1e+05"),
        ("1e-04", "0.0001"),
        ("é", "e\u0301"),
        (frozenset([0, 8]), frozenset([8, 0])),
        ([0, 1], [0, 1]),
    ],
    ids=repr,
)
def test_labels_that_are_the_same_for_states_actions_and_the_start(one, other):
    edges = [("first", "go", other, 1, 0), (one, one, one, 0.5, 1), (one, other, other, 0.5, 1)]
    assert solve_mdp(from_edges(edges), 0.9).start_value == pytest.approx(9)
    alone = [("first", "go", one, 1, 0), (one, "stay", one, 1, 1)]
    assert solve_mdp(from_edges(alone, start=other), 0.9).start_value == pytest.approx(10)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1.1", "1.10"),
        ("01", "1"),
        ("0e1", "0e2"),
        ("a", "A"),
        (2**53, 2**53 + 1),
        (str(2**53), str(2**53 + 1)),
    ],
)
def test_labels_that_differ(one, other):
    mdp = from_edges([(one, 0, one, 1, 1), (other, 0, other, 1, 2)])
    assert solve_mdp(mdp, 0.5).v == {str(one): 2, str(other): 4}


def test_a_label_is_shown_in_its_shortest_spelling():
    assert from_edges([(1.0, 0, (np.int64(0),), 1, 0), ((0,), 0, 1, 1, 0)]).states == ("1", "(0,)")


def test_a_start_is_a_label_before_it_is_a_vector():
    grid = [((0, 1), 0, (1, 1), 1, 0), ((1, 1), 0, (0, 1), 1, 0)]
    assert from_edges(grid, start=(0, 1)).start.tolist() == [1, 0]
    assert from_edges(grid, start=[0, 1]).start.tolist() == [0, 1]
    with pytest.raises(InputError, match="not one of the states"):
        from_edges(grid, start=(1, 0))


def test_a_series_gives_the_start_by_its_labels():
    mdp = from_edges([("a", 0, "b", 1, 0), ("b", 0, "a", 1, 0)], start=pd.Series({"b": 0.75, "a": 0.25}))
    assert mdp.start.tolist() == [0.25, 0.75]
