"""Every command that writes follows the one rule."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from matplotlib.figure import Figure
from typer.testing import CliRunner

import verify
from tests.report.audits import toy
from verify import InputError
from verify.base.ownership import LEDGER, require_replaceable, write_owned
from verify.cli import app
from verify.parallel.workers import Workers
from verify.studies import Study

FIGURES = Path(__file__).parents[2] / "figures"
AUDIT, COMPARE = "audit --only lemma-5 --out .", "compare coin --steps 9 --pdf --out ."


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((AUDIT, name) for name in ("report.html", "audit.json", "verdicts.tex", "saved", "figures")),
        (AUDIT, "figures/lemma-5.pdf"),
        (AUDIT, "witnesses/lemma-5_search.json"),
        *((COMPARE, name) for name in ("compare.csv", "mistakes.png", "reward.pdf")),
        ("figures --out .", "theorem-1.png"),
        ("study keep --out .", "keep.csv"),
        ("run coin --save shop.csv", "shop.csv"),
    ],
)
def test_a_users_file_is_refused_before_any_work(command, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(Workers, "map")
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("mine")
    error = CliRunner().invoke(app, command.split()).exception
    assert isinstance(error, InputError) and f"cannot write {name}" in str(error)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_python_follows_the_rule_too(tmp_path):
    standings = verify.compare("coin", agents="rmax:m=1", steps=9, runs=1)
    run, study = verify.run("coin", "rmax", m=1), Study(tmp_path)
    for name, write in {
        "verdicts.tex": lambda: toy()[0].save(tmp_path),
        "reward.png": lambda: standings.save(tmp_path),
        "run.gz": lambda: run.save(tmp_path / "run.gz"),
        "a.png": lambda: study.draw("a", standings),
        "a.json": lambda: study.write("a", {"x": 1}),
        "a.csv": lambda: study.write("a", [{"x": 1}]),
    }.items():
        Figure().savefig(tmp_path / name, format="png")
        before = contents(tmp_path)
        with pytest.raises(InputError, match=f"{name}: it was not written by mormax"):
            write()
        assert contents(tmp_path) == before
        (tmp_path / name).unlink()


def test_our_own_is_replaced_until_it_is_edited(tmp_path):
    for text in (b"one", b"two"):
        write_owned(tmp_path, {"figures/a.txt": text})
        write_owned(tmp_path / "figures", {"a.txt": text.upper()})
    (tmp_path / "figures/a.txt").write_text("TWO, with a note")
    with pytest.raises(InputError, match="has been changed since"):
        write_owned(tmp_path, {"figures/a.txt": b"three"})


def test_a_saved_run_is_replaced_and_so_is_an_empty_file(tmp_path):
    (tmp_path / "run.gz").touch()
    for seed in (1, 2):
        verify.run("coin", "rmax", m=1, seed=seed).save(tmp_path / "run.gz")
    assert verify.load_run(tmp_path / "run.gz").seed == 2


def test_a_folder_of_the_first_release_loses_nothing(tmp_path):
    ZipFile(Path(__file__).parents[1] / "stored/format-1/folder.zip").extractall(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"audit\.json: it was not written by mormax, as far as"):
        verify.audit(only="lemma-5", out=tmp_path)
    assert contents(tmp_path) == before


def test_a_copy_without_its_ledger_is_refused_before_any_work(tmp_path, monkeypatch):
    out = shutil.copytree(toy()[1], tmp_path / "audit", ignore=shutil.ignore_patterns(".*", "saved"))
    with (out / "verdicts.tex").open("a") as table:
        table.write("% my note")
    before = contents(out)
    monkeypatch.delattr(Workers, "map")
    with pytest.raises(InputError, match=f"was not written by mormax, as far as the folder's {LEDGER} shows"):
        verify.audit(only="lemma-5", out=out)
    assert len(before) > 5 and contents(out) == before


def test_a_users_table_beside_a_copy_of_our_picture_is_theirs(tmp_path):
    shutil.copy(FIGURES / "states.png", tmp_path)
    (tmp_path / "states.csv").write_text("mine")
    with pytest.raises(InputError, match=r"states\.csv: it was not written by mormax"):
        Study(tmp_path).write("states", [{"x": 1}])


def test_a_checkout_can_redraw_its_figures():
    drawn = [*FIGURES.glob("*.png"), *FIGURES.glob("*.csv")]
    assert drawn
    require_replaceable(drawn)
