import csv

import pytest
from typer.testing import CliRunner

from verify.cli import app


def test_the_doors_cost_what_their_closed_form_says(tmp_path):
    command = ["study", "states", "--largest", "64", "--runs", "1", "--jobs", "1", "--out", str(tmp_path)]
    CliRunner().invoke(app, command, catch_exceptions=False)
    rows = list(csv.DictReader((tmp_path / "states.csv").read_text().splitlines()))
    assert [(row["family"], int(row["N"])) for row in rows] == [
        ("rare-doors", 16), ("rare-doors", 64), ("random", 16), ("random", 32), ("random", 64)
    ]  # fmt: skip
    q = 0.011 / (0.989 * 9)
    # Each door's wrong action is taken m times, and a door is reached once in 1/q steps.
    for row in rows[:2]:
        assert int(row["low"]) == pytest.approx(int(row["m"]) * (int(row["N"]) - 2) / q, rel=0.01)
    assert (tmp_path / "states.png").read_bytes().startswith(b"\x89PNG")
