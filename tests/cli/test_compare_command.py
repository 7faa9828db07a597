import csv
import json
from itertools import count
from math import inf, log

from typer.testing import CliRunner

import verify
from verify.cli import app


def mormax(line, out):
    result = CliRunner().invoke(
        app, [*line.split(), "--jobs", "1", "--out", str(out)], catch_exceptions=False
    )
    return result.stdout


def test_compare_prints_a_table_and_writes_its_files(tmp_path):
    printed = mormax(
        "compare ring:n=2,at=0 --agent rmax:m=2 --steps 10 --reward-only --runs 2 --pdf", tmp_path
    )
    assert printed.splitlines()[1].split() == ["ring:n=2,at=0", "rmax:m=2", "2", "5", "±", "0"]
    written = {".written.json", "compare.csv", "reward.png", "reward.pdf", "saved"}
    assert {path.name for path in tmp_path.iterdir()} == written


def test_json_spells_infinity_out(tmp_path):
    line = "compare tight-cycle --agent mormax --gamma 0.5 --epsilon 0.05 --vmax tight --runs 1 --json"
    [row] = json.loads(mormax(line, tmp_path))["rows"]
    assert row["mistakes_low"] == "inf"


def test_the_published_study_says_whether_the_intervals_meet(tmp_path, monkeypatch):
    sure = [("ring:n=2,at=0", "rmax:m=1", 2500.0 + off, 10.0) for off in (9, 11)]
    monkeypatch.setattr("lemmas.rivals.studies.published.PUBLISHED", sure)
    mormax("study published --runs 2", tmp_path)
    rows = csv.DictReader((tmp_path / "published.csv").read_text().splitlines())
    assert [(row["reward"], row["overlap"]) for row in rows] == [("2500.0", "True"), ("2500.0", "False")]


def test_the_theory_study_finds_where_mormax_needs_fewer_samples(tmp_path, monkeypatch):
    monkeypatch.setattr("lemmas.rivals.studies.theory.FAMILIES", ["ring:n=1,at=0"])
    N = next(
        N for N in count(1) if 1800 * 0.95**2 * log(144 * 4 * N**2 * 4e4) < 8 * (N * log(2) + log(40 * N))
    )
    assert f"mormax's m is below R-max's from N = {N:,}." in mormax("study theory --runs 1", tmp_path)


def test_the_keep_study_counts_the_runs_that_err_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr("lemmas.mormax.studies.keep.SIZES", (2, 4))
    monkeypatch.setattr("lemmas.mormax.studies.keep.FAMILIES", ("chain:n=3", "coin"))
    mormax("study keep --runs 3", tmp_path)
    first = next(csv.DictReader((tmp_path / "keep.csv").read_text().splitlines()))
    endless = sum(verify.run("chain:n=3", m=2, seed=seed).mistakes.low == inf for seed in range(3))
    assert 0 < endless == int(first["endless"])
