import csv
import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from lemmas.mormax.studies import exponents as study
from lemmas.mormax.studies.exponents.sweeps import SWEEPS, Point
from verify.cli import app


def test_the_command_measures_3_in_epsilon_and_writes_its_files(tmp_path, monkeypatch):
    monkeypatch.setattr(study, "STARTS", [False])
    monkeypatch.setattr(study, "AGENTS", ["mormax"])
    for name, key in [("states", "N"), ("actions", "K")]:
        monkeypatch.setitem(
            SWEEPS, name, replace(SWEEPS[name], points={n: Point(**{key: n}) for n in (4, 8)})
        )
    command = ["study", "exponents", "--runs", "1", "--tries", "2", "--jobs", "1", "--out", str(tmp_path)]
    assert "3.001" in CliRunner().invoke(app, command, catch_exceptions=False).stdout
    found = json.loads((tmp_path / "exponents.json").read_text())
    rows = list(csv.DictReader((tmp_path / "exponents.csv").read_text().splitlines()))
    doors = {s["sweep"]: s["exponent"][0] for s in found["sweeps"] if s["family"] == "rare-doors"}
    assert [doors[name] for name in list(SWEEPS)[:3]] == pytest.approx([3, 3, 6], abs=0.02)
    assert found["format"] == 2
    assert len(rows) == sum(len(curve["points"]) for curve in found["sweeps"] + found["climbs"])
    assert (tmp_path / "exponents.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("option", ["runs", "tries"])
def test_bad_options_are_refused(option):
    result = CliRunner().invoke(app, ["study", "exponents", f"--{option}", "0"])
    assert result.exit_code == 2 and f"--{option}" in result.output
