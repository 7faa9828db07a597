"""A declared paper gets what it declares, and nothing of another's."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import verify
from lemmas.mormax import rules
from verify import InputError, Instrument, Paper, Regime, at_most, claim, example
from verify.cli import app

OF_MORMAX = re.compile(r"ε[₁₂]|δ₁|\bnice\b|line.19|qprev|F′|escape|Szita|\bMormax\b|Lemma 3")
CLAIMS = '''
from verify import *

@claim("few-known", agent="rmax", any_m=True, quantity="known pairs")
def few_known(case):
    r"""At most one pair becomes known."""
    yield at_most(case.run.beliefs[-1].known.sum(), 1)

@claim("small-values", agent="rmax", rests_on=["few-known"], quantity="V*")
def small_values(case):
    yield at_most(case.run.optimal.V, case.setting.vmax)
'''


def mormax(*words):
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("declaration", ["", "paper = Paper('On <b>bold</b> agents', authors=['A & B'])"])
def test_no_output_speaks_of_mormax(declaration, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(CLAIMS + declaration)
    said = mormax("audit", "--claims", "mine.py", "--effort", "0.05", "--jobs", "1")
    said += mormax("replay", "audit/witnesses/few-known_standard_family.json", "--claims", "mine.py")
    page, table = (Path("audit", name).read_text("utf-8") for name in ("report.html", "verdicts.tex"))
    assert OF_MORMAX.findall(said + table + re.sub(r"base64,[^\"]*", "", page)) == []
    assert ("On &lt;b&gt;bold&lt;/b&gt; agents" in page) == bool(declaration)


def test_it_inherits_no_premise_constant_instrument_or_agent():
    def verdict(check, paper, **parameters):
        own = claim("c", examples=[example("coin", **parameters)], only_examples=True)(check)
        return verify.audit(claims=own, paper=paper)["c"]

    def anything(case):
        return at_most(1, 2)

    assert verdict(anything, rules.paper, gamma=0.5, epsilon=5)["verdict"] == "vacuous"  # It needs ε < Vmax.
    assert verdict(anything, Paper("Mine"), gamma=0.5, epsilon=5)["verdict"] == "held"
    assert "no 'eps2'" in verdict(lambda case: at_most(case.setting.eps2, 1), Paper("Mine"))["errors"][0]
    assert "needs an agent" in verdict(lambda case: at_most(case.run.steps, 1), Paper("Mine"))["errors"][0]
    assert not hasattr(verify.run("coin", "rmax", paper=Paper("Mine")), "F")


def test_its_constants_premises_and_regimes():
    paper = Paper(
        "Mine",
        constants={"horizon": lambda s: 1 / (1 - s.gamma)},
        symbols={"horizon": "h"},
        premises={"two states": lambda s: s.N >= 2},
        regimes={"patient": Regime("a patient agent", "γ is above 0.99", lambda s: s.gamma > 0.99)},
    )
    short = claim("short")(lambda case: at_most(case.setting.horizon, 150))
    result = verify.audit(claims=short, paper=paper, search_only=True, effort=0.5)
    assert (result["short"]["where"], result["short"]["searched"]["N"][0]) == (["patient"], 2)
    (witness,) = result.witnesses.values()
    assert witness["paper"] == "mine"
    assert "h = " in result["short"]["parts"][-1]["witnesses"][0]["text"]


class Visits(Instrument):
    labels = {"to_start": "steps at the start"}  # noqa: RUF012

    @property
    def to_start(self):
        return self.run.total(self.in_start, as_asked=True).low

    def in_start(self, span):
        return span.count_steps(lambda x, a, y: x == self.run.start)

    def summary(self):
        return {"to_start": self.to_start}

    def columns(self, span):
        return {"to_start": self.in_start(span)}

    def on_moment(self, moment):
        return {"spans": 1 + self.run.spans.index(moment.span)}


def test_its_instrument_shows_wherever_a_run_does(tmp_path):
    paper = Paper("Mine", agent="rmax", instruments=[Visits])
    run = verify.run("ring:n=4,at=1", paper=paper, m=3, steps=21)  # The start is passed at every fourth step.
    assert run.to_start == run.summary()["to_start"] == 6
    assert run.table()[0]["to_start"] >= 1 and run.at(0).spans == 1
    assert "steps at the start" in run._repr_html_()
    run.save(tmp_path / "run.gz")
    assert verify.load_run(tmp_path / "run.gz", paper=paper).to_start == 6


def test_a_witness_is_replayed_against_its_own_paper_alone(tmp_path):
    for name in ("one", "two"):
        text = f"paper = Paper('{name}')\n@claim('c', domain='plain')\ndef c(case): return at_most(2, 1)"
        (tmp_path / f"{name}.py").write_text(f"from verify import *\n{text}")
    (witness,) = verify.audit(claims=tmp_path / "one.py", effort=0.01).witnesses.values()
    assert verify.replay(witness, claims=tmp_path / "one.py").confirmed
    with pytest.raises(InputError, match="of the paper 'one', not of 'two'"):
        verify.replay(witness, claims=tmp_path / "two.py")


def test_the_built_in_papers_are_listed_and_picked():
    assert {"mormax", "rivals", "concentration"} <= set(mormax("papers").split())
    assert verify.audit(paper="concentration", only="pinsker", effort=0.02).verdicts == {"pinsker": "held"}
    with pytest.raises(InputError, match="no built-in paper is named 'mormx'"):
        verify.audit(paper="mormx")
    with pytest.raises(InputError, match="--paper"):
        verify.audit(paper="rivals", claims="lemmas")


@pytest.mark.parametrize("wrong", [{"constants": {"x": 1}}, {"instruments": Visits}, {"premises": ["N > 1"]}])
def test_a_wrong_declaration_is_refused_by_name(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        Paper("Mine", **wrong)
