import subprocess
import sys
from pathlib import Path

import pytest

CLAIMS = """
from verify import at_most, claim, example, require
from lemmas.mormax.lemma_4 import lemma_4

def on_coin(id):
    return claim(id, examples=[example("coin", m=2)], only_examples=True, any_m=True)

@on_coin("true")
def a(case):
    yield at_most(case.mdp.R, 1)

@on_coin("false")
def b(case):
    "No reward is above 0."
    yield at_most(case.mdp.R, 0)

@on_coin("unsure")
def c(case):
    yield at_most(case.mdp.R, 0.5)
    require(case.mdp.N > 9)

@on_coin("empty")
def d(case):
    require(case.mdp.N > 9, "ten states")
    yield at_most(0, 1)

@on_coin("broken")
def e(case):
    yield at_most(1 / 0, 1)

@claim("settings")
def f(case):
    require(case.mdp.name == "coin" and case.setting.gamma == 0.25, "the mark's arguments")
    yield at_most(case.run.agent != "rmax", 0)
"""


@pytest.fixture
def run_pytest(tmp_path, monkeypatch):
    """Each test's outcome and text, from a pytest of its own in this process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("some_claims.py").write_text(CLAIMS)

    def run(*words):
        outcomes = {}

        class Recorder:
            def pytest_runtest_logreport(self, report):
                if report.when == "call":
                    outcome = "xfailed" if hasattr(report, "wasxfail") else report.outcome
                    outcomes[report.nodeid.partition("::")[2]] = outcome, report.longreprtext

        pytest.main(["-p", "no:cacheprovider", "--strict-markers", *words], [Recorder()])
        return outcomes

    yield run
    for name in ("some_claims", "test_some_claims"):
        sys.modules.pop(name, None)


def test_a_named_file(run_pytest):
    outcomes = run_pytest("some_claims.py", "-k", "not settings")
    expected = {
        "true": ("passed", ""),
        "false": ("failed", "Measured 1, claimed at most 0"),
        "unsure": ("failed", "only then does the require"),
        "empty": ("skipped", "empty is vacuous: it needs ten states"),
        "broken": ("failed", "yield at_most(1 / 0, 1)"),
    }
    assert outcomes.keys() == expected.keys()
    for id, (outcome, text) in expected.items():
        assert outcomes[id][0] == outcome and text in outcomes[id][1]


def test_imported_claims_with_known_refutations(run_pytest):
    mark = "pytest.mark.mormax(refuted=['false', 'true', 'broken'])"
    Path("test_some_claims.py").write_text(
        f"import pytest\nfrom some_claims import a, b, e\npytestmark = {mark}"
    )
    outcomes = run_pytest()
    assert {id: outcome for id, (outcome, _) in outcomes.items()} == {
        "true": "failed",
        "false": "xfailed",
        "broken": "failed",
    }
    assert "held, but it is marked as refuted" in outcomes["true"][1]


def test_options_override_the_mark(run_pytest):
    mark = "pytest.mark.mormax('coin', gamma=0.25, agent='rmax', m=None)"
    Path("test_some_claims.py").write_text(f"import pytest\nfrom some_claims import f\npytestmark = {mark}")
    assert run_pytest()["settings"][0] == "passed"
    assert run_pytest("--mormax-agent", "mormax")["settings"][0] == "failed"
    assert (
        run_pytest("--mormax-profile", "slow")["settings"][1] == "profile must be quick or full, not 'slow'"
    )
    assert "seed must be" in run_pytest("--mormax-seed=-1")["settings"][1]


def test_an_ignored_file(run_pytest):
    assert run_pytest("some_claims.py", "-o", "mormax_ignore=some_claims.py") == {}


def test_the_plugin_imports_nothing_of_ours():
    code = "import sys, pytest_mormax; print({'verify', 'lemmas', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("options", [[], ["-P"]], ids=["python -m pytest", "pytest"])
def test_a_project_keeps_its_own_verify(tmp_path, options):
    (tmp_path / "verify.py").write_text("ANSWER = 42")
    (tmp_path / "test_own.py").write_text("import verify\ndef test(): assert verify.ANSWER == 42")
    output = subprocess.check_output([sys.executable, *options, "-m", "pytest"], cwd=tmp_path, text=True)
    assert "mormax" in output and "1 passed in" in output
