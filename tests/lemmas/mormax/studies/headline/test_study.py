import csv
import json
import math

import numpy as np
import pytest
from scipy.stats import binom
from typer.testing import CliRunner

from lemmas.mormax.studies.headline import measure as study
from lemmas.mormax.studies.headline.measure import CASES, fit, measure
from verify import InputError
from verify.cli import app


def test_each_law_is_recovered_from_its_own_points():
    N = np.array([16, 64, 256, 1024])
    log, linear = fit(N, 5 + 7 * np.log(N)), fit(N, 5 + 7 * N)
    assert (log["better"], linear["better"]) == ("log", "linear")
    assert log["log"] == pytest.approx({"a": 5, "b": 7, "rms_miss": 0})
    assert linear["linear"] == pytest.approx({"a": 5, "b": 7, "rms_miss": 0})


def test_the_threshold_for_two_states_is_the_binomials():
    """Four rows, each a coin that must land within half of the L1 radius of 0.0125."""
    point = measure("rmax", CASES[0], "rows", 2, 600, 256, 0)

    def chance(m):
        coin = binom(m, 0.61)
        return (coin.cdf(m * (0.61 + 0.00625)) - coin.cdf(m * (0.61 - 0.00625))) ** 4

    assert chance(point["low"]) < 0.9 < chance(point["high"]) < 0.97
    assert point["theory_m"] == math.ceil(2 * math.log(4 * 80) / 0.0125**2)


def test_the_command_writes_its_files_and_a_threshold_depends_on_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(study, "SMALLEST", 2)
    monkeypatch.setattr(study, "CASES", CASES[:1])
    command = ["study", "headline", "--largest", "8", "--runs", "20", "--jobs", "1", "--out", str(tmp_path)]
    assert "Definition 1" in CliRunner().invoke(app, command, catch_exceptions=False).stdout
    found = json.loads((tmp_path / "headline.json").read_text())
    rows = list(csv.DictReader((tmp_path / "headline.csv").read_text().splitlines()))
    assert (found["format"], len(found["fits"]), len(rows)) == (2, 5, 15)
    assert [int(row["m"]) for row in rows] == [point["m"] for point in found["points"]]
    assert (tmp_path / "headline.png").read_bytes().startswith(b"\x89PNG")
    alone = measure("rmax", CASES[0], "nice", 8, 20, study.FIRST_GUESS, 0)
    assert json.loads(json.dumps(alone)) in found["points"]


@pytest.mark.parametrize(("option", "value"), [("largest", 32), ("largest", 4096), ("runs", 3), ("seed", -1)])
def test_bad_options_are_refused(option, value):
    result = CliRunner().invoke(app, ["study", "headline", f"--{option}={value}"])
    assert result.exit_code == 2 or isinstance(result.exception, InputError)
    assert option in f"{result.output} {result.exception}"
