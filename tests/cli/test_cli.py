"""The command-line contract."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from verify import cli

WITNESS = Path(__file__).parents[1] / "stored" / "format-1" / "witness-sure-path.json"
CYCLE = ["tight-cycle", "--gamma", "1/2", "--epsilon", "0.05"]


def test_help_imports_nothing_heavy():
    code = "import sys, verify.cli; print({'numpy', 'numba', 'matplotlib', 'hypothesis'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("command", [[], *([name] for name in cli.COMMANDS)])
def test_help_shows_examples(mormax, command):
    code, out, _ = mormax(*command, "--help")
    assert code == 0
    assert "Example" in out


def test_run_prints_the_agreed_json(mormax):
    code, out, _ = mormax("run", "riverswim", "--json", "--runs", 2, "--seed", 5, "--jobs", 1)
    document = json.loads(out)
    assert (code, document["format"], [run["seed"] for run in document["runs"]]) == (0, 2, [5, 6])
    assert document["constants"].keys() >= {"m", "H", "eps1", "eps2", "delta1", "kappa", "vmax"}
    assert (document["constants"]["m"], document["constants"]["H"]) == (533_778_504_548, 139)
    run = document["runs"][0]
    assert (run["settled"], run["known"], run["nice"]) == (True, 12, 12)
    assert run["failures"] == {"F": False, "F1": False, "F2": False}
    assert 0 < run["mistakes"]["low"] <= run["mistakes"]["high"] < run["last_update"] <= run["steps"]


def test_run_takes_exactly_the_steps_asked_for(mormax):
    run = json.loads(mormax("run", *CYCLE, "--steps", "1e20", "--json")[1])["runs"][0]
    assert run["steps"] == 10**20


@pytest.mark.parametrize("text", ["2.99999999999999999", "3.00000000000000001", "30e-1", "6/2"])
def test_a_number_is_rounded_and_never_cut(mormax, text):
    document = json.loads(mormax("run", "riverswim", "--epsilon", text, "--steps", 1, "--json")[1])
    assert document["constants"]["epsilon"] == 3


@pytest.mark.parametrize("command", ["solve", "run --steps 1", "compare --steps 1 --runs 1 --agent rmax"])
def test_each_command_takes_an_encoding(mormax, tmp_path, command):
    (tmp_path / "m.csv").write_text("s,a,sp,p,r\nété,go,été,1,1\n", encoding="utf-16")
    code, _, err = mormax(*command.split(), "m.csv")
    assert code == 2 and "--encoding" in err
    assert mormax(*command.split(), "m.csv", "--encoding", "utf-16")[0] == 0


def test_an_endless_count_is_inf_with_its_class(mormax):
    run = json.loads(mormax("run", *CYCLE, "--vmax", "tight", "--json")[1])["runs"][0]
    assert (run["mistakes"], run["recurrent_class"]) == ({"low": "inf", "high": "inf"}, ["0", "1"])
    assert "errs for ever in the states 0, 1" in mormax("run", *CYCLE, "--vmax", "tight")[1]


def test_solve_uses_the_sink_and_run_restarts(mormax):
    assert json.loads(mormax("solve", "gym:FrozenLake-v1", "--json")[1])["start_value"] == pytest.approx(
        0.180472, abs=1e-6
    )
    assert "restarts" in mormax("run", "gym:FrozenLake-v1", "--m", 5, "--steps", 100)[2]


def test_names_stay_text_in_the_terminal(mormax, tmp_path):
    (tmp_path / "m.csv").write_text(
        "state,action,next_state,probability,reward\n[red]\x1b[2J,go,[red]\x1b[2J,1,1\n"
    )
    out = mormax("solve", "m.csv")[1]
    assert "[red]\\x1b[2J" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run riverswim --gamma 1", "gamma"),
        ("run riverswim --gamma x", "not a number"),
        ("run riverswim --epsilon 0", "epsilon"),
        ("run riverswim --epsilon nan", "epsilon"),
        ("run riverswim --delta 2", "delta"),
        ("run riverswim --vmax 5", "vmax = 5"),
        ("run riverswim --m 0", "m must"),
        ("run riverswim --m 1.5", "m must"),
        ("run riverswim --steps inf", "steps must"),
        ("run riverswim --seed -1", "seed must"),
        ("run riverswim --jobs 0", "jobs"),
        ("run riverswim --engine warp", "warp"),
        ("run riverswim --ties none", "none"),
        ("run riverswim --agent nobody", "nobody"),
        ("run riverswin", "riverswim"),
        ("solve coin --gamma 0.99999999999999999", "below 1"),
        ("solve missing.csv", "missing.csv"),
        ("audit --only lemma-55", "lemma-5"),
        ("audit --gamma 1", "gamma"),
        ("audit riverswim --vmax 5", "vmax = 5"),
        ("audit --profile slow", "slow"),
        ("audit --claims missing.py", "missing.py"),
        ("replay missing.json", "missing.json"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(mormax, words, cause):
    code, out, err = mormax(*words.split())
    assert (code, out) == (2, "")
    assert cause in err


def test_replay_exits_with_1_on_a_tampered_witness(mormax, tmp_path):
    assert mormax("replay", WITNESS)[0] == 0
    (tmp_path / "w.json").write_text(WITNESS.read_text().replace('"9/10"', '"1"'))
    assert mormax("replay", "w.json")[0] == 1


@pytest.mark.parametrize(("vmax", "code"), [("tight", 1), ("2", 0)])
def test_fail_on_refuted(mormax, tmp_path, vmax, code):
    assert (
        mormax(
            "audit", *CYCLE, "--vmax", vmax, "--only", "non-nice-visits", "--jobs", 1, "--fail-on-refuted"
        )[0]
        == code
    )
    (entry,) = json.loads((tmp_path / "audit" / "audit.json").read_bytes())["claims"]
    assert len(entry["witnesses"]) == code
    assert entry["figures"]
    assert all((tmp_path / "audit" / path).is_file() for path in entry["witnesses"] + entry["figures"])


def test_claims_that_all_raise_fail_the_check(mormax, tmp_path):
    (tmp_path / "p.py").write_text("import sys, verify\n@verify.claim('a')\ndef f(case): sys.exit(0)")
    words = "audit", "coin", "--claims", "p.py", "--jobs", 1
    assert (mormax(*words)[0], mormax(*words, "--fail-on-refuted")[0]) == (0, 1)


def command(folder, *words, **env):
    """As the installed script runs it, with the working folder off the path."""
    line = [sys.executable, "-P", "-c", "from verify.cli import main; main()", *words]
    return subprocess.run(line, cwd=folder, env=os.environ | env, capture_output=True, check=True).stdout


def test_workers_ignore_files_that_are_named_like_pythons_own(tmp_path):
    for name in ("random", "signal", "numpy"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(3)")
    out = command(tmp_path, "run", "coin", "--runs", "2", "--jobs", "2", "--json")
    assert [run["seed"] for run in json.loads(out)["runs"]] == [0, 1]


@pytest.mark.parametrize(("encoding", "label"), [("cp1252", "usé"), ("ascii", r"us\xe9")])
def test_output_in_an_encoding_that_lacks_our_signs(tmp_path, encoding, label):
    (tmp_path / "m.csv").write_text("s,a,sp,p,r\nusé,go,usé,1,1\n", encoding="utf-8")
    assert label in command(tmp_path, "solve", "m.csv", PYTHONIOENCODING=encoding).decode(encoding)
    assert b"gamma = 0.95" in command(tmp_path, "run", "coin", "--jobs", "1", PYTHONIOENCODING=encoding)


@pytest.mark.slow
def test_the_first_run_says_that_it_compiles_and_the_second_need_not(tmp_path):
    command, env = [sys.executable, "-m", "verify", "run", "chain"], {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (subprocess.run(command, env=os.environ | env, capture_output=True) for _ in range(2))
    assert first.stderr.startswith(b"Compiling") and not second.stderr.strip()
    assert first.stdout == second.stdout != b""
