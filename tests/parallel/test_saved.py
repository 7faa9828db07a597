import os
import sys
from pathlib import Path

import pytest

import verify
from verify.base.user_code import users_modules
from verify.parallel import saved
from verify.parallel.workers import Workers

PAPER = """
import numpy as np
import side, folder.deep
from lemmas.mormax.rules import paper
from verify import Agent, at_most, claim, example

TABLE = np.loadtxt("table.txt")

class Mine(Agent):
    SIZE = 2
    @staticmethod
    def sample_size(s): return Mine.SIZE
    def wants(self): return ~self.known
    def learn(self, event):
        self.known[event.x, event.a] = True
        return True

def make(limit):
    @claim("a", agent=Mine, examples=[example("own.csv")])
    def check(case):
        import late
        with open("calls", "a") as calls:
            calls.write(".")
        yield at_most(len(case.run.updates), limit + TABLE + side.even(2) + late.X + folder.deep.X)
    return check

a = make(10)
"""
FILES = {
    "paper.py": PAPER,
    "side.py": "def even(n): return n == 0 or odd(n - 1)\ndef odd(n): return n > 0 and even(n - 1)\n",
    "late.py": "X = 1\n",
    "folder/deep.py": "X = 1\n",
    "table.txt": "1\n",
    "own.csv": "state,action,next_state,probability,reward\n0,0,0,1,1\n",
    "shop.csv": "state,action,next_state,probability,reward\n0,0,1,1,1\n1,0,0,1,2\n",
}


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """How often the claim is tried by one more audit, of the file as a new process would read it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(verify.Audit, "save", lambda *_, **__: None)
    Path("folder").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)

    def count(**options):
        for module in users_modules():
            if Path(module.__file__).is_relative_to(tmp_path.resolve()):
                del sys.modules[module.__name__]
        sys.modules.pop("folder", None)
        Path("calls").write_text("")
        verify.audit("shop.csv", claims="paper.py", out="out", **options)
        return len(Path("calls").read_text())

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield count
    sys.modules.pop("late", None)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("paper.py", "limit +", "limit -"),
        ("paper.py", "make(10)", "make(11)"),
        ("paper.py", "SIZE = 2", "SIZE = 3"),
        ("paper.py", "return True", "return False"),
        ("side.py", "n > 0", "n > 1"),
        ("late.py", "1", "22"),
        ("folder/deep.py", "1", "2"),
        ("table.txt", "1", "2"),
        ("own.csv", "1,1", "1,2"),
        ("shop.csv", "1,2", "1,3"),
    ],
)
def test_work_is_reused_until_a_file_changes(calls, file, old, new):
    assert (first := calls()) > 0
    assert calls() == 0
    Path(file).write_text(Path(file).read_text().replace(old, new))
    assert calls() == first


def test_work_is_not_reused_with_other_parameters(calls):
    first = calls()
    for options in (
        {"seed": 1}, {"gamma": 0.9}, {"epsilon": 0.1}, {"delta": 0.2}, {"vmax": 99}, {"m": 2}, {"steps": 9},
        {"engine": "step"}, {"ties": "last"}, {"learn_rewards": True}, {"reading": "nice"}, {"agent": "rmax"},
    ):  # fmt: skip
        assert calls(**options) == first, options
    assert calls() == 0


def test_work_is_not_reused_by_another_installation(calls, monkeypatch):
    first = calls()
    monkeypatch.setattr("verify.parallel.fingerprint.installation", lambda: {"numpy": "0"})
    assert calls() == first


def test_an_error_is_not_saved(calls):
    Path("late.py").write_text("")
    assert calls() == calls() > 0


def test_a_damaged_result_is_worked_out_again(tmp_path):
    assert Workers(saved=tmp_path).map(abs, [(-1,)]) == [1]
    (file,) = tmp_path.iterdir()
    file.write_text("")
    assert Workers(saved=tmp_path).map(abs, [(-1,)]) == [1] and saved.Saved.read(file) == [1]


def test_only_the_oldest_of_other_work_is_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "SPARE", 2 * saved.BLOCK)
    (tmp_path / "notes.json").write_text("mine")
    for age, number in enumerate(range(100, 106)):
        Workers(saved=tmp_path).map(abs, [(number,)])
        (new,) = (path for path in tmp_path.iterdir() if f": {number}," in path.read_text())
        os.utime(new, (age, age))
    Workers(saved=tmp_path).map(abs, [(1,), (2,), (3,)])
    assert {x for path in tmp_path.iterdir() for x in saved.Saved.read(path)} == {1, 2, 3, 104, 105}
    assert (tmp_path / "notes.json").read_text() == "mine"


READERS = {
    "numpy": "np.loadtxt('bound.txt')",
    "kept": "kept.get(0) or kept.setdefault(0, float(Path('bound.txt').read_text()))",
    "listed": "3 - 2 * len(list(Path('marks').glob('*')))",
}


@pytest.mark.parametrize(("reader", "jobs"), [("numpy", 2), *((reader, 1) for reader in READERS)])
def test_a_file_that_a_claim_reads_as_it_runs_is_tracked(tmp_path, monkeypatch, capsys, reader, jobs):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(verify.Audit, "save", lambda *_, **__: None)
    source = "import numpy as np, verify\nfrom pathlib import Path\nkept = {}\n" + "".join(
        f"@verify.claim('{id}', domain='plain')\ndef {id}(case):\n"
        f"    yield verify.at_most(case.integer(0, 2), {READERS[reader]})\n"
        for id in "ab"
    )

    def verdicts(edit):
        Path("reads.py").write_text(f"{source}# {edit}")  # It is imported anew, as a new process would.
        result = verify.audit(claims="reads.py", out="out", effort=0.01, jobs=jobs, progress=True)
        return set(result.verdicts.values()), "saved earlier" in capsys.readouterr().err

    Path("marks").mkdir()
    Path("bound.txt").write_text("3")
    assert [verdicts(1), verdicts(2)] == [({"held"}, False), ({"held"}, True)]
    Path("marks/one").touch()
    Path("bound.txt").write_text("1")
    assert verdicts(3) == ({"refuted"}, False)
