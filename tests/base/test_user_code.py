"""A user's files: loading them, and what becomes of a newcomer's slips."""

import subprocess
import sys
from pathlib import Path

import pytest

import verify
from verify import InputError
from verify.base.user_code import load_module


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8", newline="")
        return name

    return write


def test_a_file_runs_again_only_when_it_or_a_neighbour_changes(write):
    write("side.py", "x = 1")
    first = load_module(write("main_file.py", "from side import x"))
    assert load_module("./main_file.py") is first
    write("side.py", "x = 2")
    assert load_module("main_file.py").x == 2
    assert load_module(write("main_file.py", "x = 3")).x == 3


def test_each_folder_has_its_own_neighbours(write):
    for folder in "ab":
        write(f"{folder}/side.py", f"x = {folder!r}")
        write(f"{folder}/main_file.py", "from side import x")
    assert [load_module(f"{folder}/main_file.py").x for folder in "aba"] == list("aba")


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_that_is_named_and_imported_runs_once(write, order):
    names = [write("base.py", "x = object()"), write("more.py", "from base import x")][::order]
    assert load_module(names[0]).x is load_module(names[1]).x


@pytest.mark.parametrize("name", ["json.py", "my paper-2.py", "verify.py"])
def test_any_name_a_bom_and_crlf(write, name, capsys):
    assert (
        load_module(write(name, "\ufeffimport json\r\nprint('hi')\r\nx = json.dumps('ε')\r\n")).x
        == '"\\u03b5"'
    )
    assert capsys.readouterr() == ("", "hi\n")


def test_a_module_in_the_working_folder(write):
    write("proofs/__init__.py", "x = 1")
    assert load_module("proofs").x == 1


HEAD = "import math, sys\nimport numpy as np\nfrom verify import *\n"
CLAIM = "@claim({})\ndef {}(case): return at_most(0, 1)\n"
AGENT = """
class Mine(Agent):
    @staticmethod
    def sample_size(s): return 0.5 * math.log(100 / s.delta)
    def wants(self): return ~self.known
    def learn(self, event):
        self.known[event.x, event.a] = True
        self.Q[event.x, event.a] *= 0.5
        return True
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def f(:", r"cannot import p\.py: SyntaxError: .*line 4"),
        ("sys.exit(0)", r"p\.py, line 4: SystemExit"),
        ("import bad_side", r"p\.py, line 1 of bad_side\.py: ZeroDivisionError"),
        ("", "holds no claim"),
        ("@claim\ndef f(case): pass", r'line 4: write @claim\("an-id"\)'),
        (CLAIM.format("'a'", "f") + CLAIM.format("'a'", "g"), "two claims have the id 'a'"),
        (CLAIM.format("'a'", "f") + CLAIM.format("'b'", "f"), "both named f"),
        (CLAIM.format("'my-1'", "f") + CLAIM.format("'b', rests_on=['my1']", "g"), "did you mean my-1"),
        (CLAIM.format("'a', examples=['coin']", "f"), "examples must be a list such as"),
        (CLAIM.format("'a', examples=[example('coin', gama=0.5)]", "f"), "unknown parameter 'gama'"),
        (CLAIM.format("'a', examples=[example('coin', gamma=2)]", "f"), "an example of a: gamma must"),
        (CLAIM.format("'a', agent='p.py:Mine'", "f"), r"p\.py has no class Mine"),
        (AGENT.replace("wants", "want") + CLAIM.format("'a', agent=Mine", "f"), "Mine must define wants"),
        (
            AGENT.replace("@staticmethod", "").replace("(s)", "(self, s)")
            + CLAIM.format("'a', agent=Mine", "f"),
            "as a @staticmethod",
        ),
    ],
)
def test_a_slip_in_the_file_is_named(write, text, message):
    write("bad_side.py", "1 / 0")
    with pytest.raises(InputError, match=message):
        verify.audit(claims=write("p.py", HEAD + text))


def test_a_missing_file():
    with pytest.raises(InputError, match=r"cannot read nowhere\.py: No such file"):
        load_module("nowhere.py")
    with pytest.raises(
        InputError, match=r"not a \.py file, a folder with an __init__\.py, or a module's name"
    ):
        load_module("./proofs/")


def test_a_claim_may_rest_on_the_papers(write):
    file = write("p.py", HEAD + CLAIM.format("'a', rests_on=['lemma-4']", "f"))
    assert verify.audit("coin", claims=file).verdicts == {"a": "held"}


def audit_beside_a_true_claim(write, body, agent=AGENT, options="", name="p.py"):
    """The true claim comes second, and reads the arrays that the first might have changed."""
    text = f"""{HEAD}{agent}
@claim("slip", agent=Mine, examples=[example("coin")], only_examples=True, {options})
def slip(case):
    {body}
@claim("true", agent=Mine, examples=[example("coin")], only_examples=True)
def true(case):
    yield at_most(case.mdp.R, 1)
"""
    result = verify.audit(claims=write(name, text))
    assert result.verdicts["true"] == "held"
    return result["slip"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("yield at_most(1 / 0, 1)", "in slip\n    yield at_most(1 / 0, 1)\nZeroDivisionError"),
        ("sys.exit(0)", "SystemExit"),
        ("return False", "must yield, or return, what at_most gives"),
        ("assert case.mdp.N > 0", "must yield, or return, what at_most gives"),
        ("assert case.mdp.N < 0", "AssertionError"),
        ("at_most(2, 1); yield at_most(0, 1)", "dropped the result"),
        ("return at_most(2, 1) and at_most(0, 1)", "neither true nor false"),
        ("require(at_most(2, 1)); yield at_most(2, 1)", "neither true nor false"),
        ("case.mdp.R[0] = 7; yield at_most(0, 1)", "work on a .copy()"),
        ("case.run.beliefs[0].Q[0] = 7; yield at_most(0, 1)", "work on a .copy()"),
        ("case.run.optimal.V[0] = 7; yield at_most(0, 1)", "work on a .copy()"),
        ("case.run.updates[0].batch.counts[0] = 7; yield at_most(0, 1)", "work on a .copy()"),
    ],
)
def test_a_slip_in_a_check_is_an_error_and_no_verdict(write, body, message):
    entry = audit_beside_a_true_claim(write, body)
    assert (entry["status"], entry["verdict"]) == ("error", None)
    assert message in entry["errors"][0]


@pytest.mark.parametrize(
    ("body", "options", "verdict"),
    [
        ("print('hi'); yield at_most(case.mdp.R, 0.5 * math.log(100))", "", "held"),
        ("yield at_most(case.mdp.R, 0.5)", "", "refuted"),
        ("yield at_most(case.mdp.R, np.log(1 + case.mdp.R))", "", "refuted"),
        ("yield at_most(case.mdp.R, case.number(0.5))", "", "refuted"),
        ("yield at_most(len(case.run.updates), 1)", "", "refuted"),
        ("yield at_most(case.run.beliefs[-1].Q, 1)", "", "refuted"),
        ("yield at_most(np.log(case.run.beliefs[0].Q), 1)", "probability=lambda s: 0.1", "refuted"),
    ],
)
def test_floats_never_give_a_wrong_verdict(write, body, options, verdict):
    assert audit_beside_a_true_claim(write, body, options=options)["verdict"] == verdict


def test_what_the_instruments_give_one_claim_is_not_shared(write):
    text = f"""{HEAD}{AGENT}
@claim("first", agent=Mine)
def first(case):
    case.run.spans[0].value.high[:] = 1e9
    yield at_most(0, 1)
@claim("second", agent=Mine)
def second(case):
    yield at_most(case.run.spans[0].value.high, case.setting.vmax)
"""
    assert verify.audit("coin", claims=write("p.py", text)).verdicts["second"] == "held"


def test_a_certificate_that_raises(write):
    options = "probability=lambda s: 0.1, certificate=lambda case: 1 / 0"
    entry = audit_beside_a_true_claim(write, "yield at_most(0, 1)", options=options)
    assert entry["verdict"] is None and "ZeroDivisionError" in entry["errors"][0]


def test_an_agent_that_never_settles(write, monkeypatch):
    monkeypatch.setattr("verify.runs.traced.settling.SIZE", 20_000)
    agent = AGENT.replace("~self.known", "self.known | True")
    entry = audit_beside_a_true_claim(write, "yield at_most(case.run.mistakes, 1)", agent)
    assert entry["verdict"] is None and "Mine does not settle" in entry["errors"][0]


def test_a_claim_with_a_memory(write):
    text = f"{HEAD}seen = []\n@claim('a', any_vmax=True)\ndef f(case):\n    seen.append(case.mdp.name)\n"
    text += "    yield at_most(seen.count('search') == 3, 0)"
    entry = verify.audit(claims=write("p.py", text), effort=0.1)["a"]
    assert entry["verdict"] is None and "One case gave two results" in entry["errors"][0]


@pytest.mark.parametrize(
    ("file", "name"),
    [
        *(("lemmas.py", name) for name in ("lemmas.py", "./lemmas.py")),
        *(("lemmas/__init__.py", name) for name in ("lemmas", "lemmas/", "./lemmas", "lemmas/__init__.py")),
        ("lemmas/rivals.py", "lemmas/rivals.py"),
    ],
)
def test_a_users_own_lemmas_are_theirs(write, file, name):
    write(file, HEAD + CLAIM.format("'own'", "f"))
    assert verify.audit("coin", claims=name).verdicts == {"own": "held"}


@pytest.mark.parametrize(
    ("file", "name"),
    [("lemmas.py", "lemmas"), ("lemmas/a.py", "lemmas"), ("lemmas/rivals.py", "lemmas.rivals")],
)
def test_a_name_that_may_be_theirs_or_ours_is_refused(write, file, name):
    write(file, HEAD + AGENT + CLAIM.format("'own'", "f"))
    message = f"may mean your {file} or the package lemmas of built-in papers"
    with pytest.raises(InputError, match=message):
        verify.audit("coin", claims=name)
    with pytest.raises(InputError, match=message):
        verify.run("coin", f"{name}:Mine")
    assert verify.audit("coin", only="lemma-5", effort=0.01).report.paper.name == "mormax"


def test_an_import_that_finds_our_lemmas_says_so(write):
    write("lemmas.py", "own = 1")
    with pytest.raises(InputError, match="If you meant your own lemmas, rename it"):
        verify.audit(claims=write("p.py", "from lemmas import own"))


def test_a_script_beside_its_own_lemmas_is_told_that_they_hide_ours(write):
    write("lemmas.py", "")
    script = write("script.py", "import verify; verify.run('coin')")
    errors = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False).stderr
    assert "lemmas.py hides the package lemmas of built-in papers" in errors
