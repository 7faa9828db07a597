"""The example, the tutorial and the API page, used as a reader would."""

import inspect
import json
import re
import runpy
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from typer.testing import CliRunner

import verify
import verify.planning
from verify.cli import app

ROOT = Path(__file__).parents[1]
EXAMPLE = (ROOT / "examples/my_paper.py").read_text(encoding="utf-8")
TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
API = (ROOT / "docs/api.md").read_text(encoding="utf-8")


def test_the_example_is_short_and_public():
    assert len(EXAMPLE.splitlines()) < 80
    assert re.findall(r"^(?:from|import) (\S+)", EXAMPLE, re.MULTILINE) == ["verify"]


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    paper, said = Path("my_paper.py"), {}
    paper.write_text(EXAMPLE, encoding="utf-8")
    for language, code in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL, re.DOTALL):
        if language == "sh":
            said |= {line: command(*shlex.split(line)) for line in code.splitlines()}
        elif language == "csv":
            Path("shop.csv").write_text(code)
        elif code.startswith("# add to"):
            paper.write_text(f"{EXAMPLE}\n\n{code}", encoding="utf-8")
        elif code.startswith("# test_"):
            Path(code.split()[1]).write_text(code, encoding="utf-8")
        elif code.startswith("# in a notebook"):
            Path("cell.py").write_text(code, encoding="utf-8")
            cell = runpy.run_path("cell.py")
        elif language == "python":
            assert code in EXAMPLE

    assert verdicts("audit") == {"unknown-steps": "held", "optimism": "refuted"}
    assert verdicts("shop") == {"optimism.repaired": "held"}
    assert "optimism" in Path("audit/report.html").read_text(encoding="utf-8")
    assert "1 passed, 1 xfailed" in said["pytest test_my_paper.py"]
    assert cell["run"].settled and cell["result"].verdicts == {"unknown-steps": "held"}
    witness = json.loads(Path("audit/witnesses/optimism_standard_search.json").read_bytes())
    assert Fraction(witness["measured"]) > Fraction(witness["claimed"])
    assert len(witness["case"]["mdp"]["states"]) <= 4 and witness["case"]["parameters"]["m"] <= 3


def command(program, *words):
    if program == "pytest":
        done = subprocess.run([sys.executable, "-m", "pytest", *words], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        return done.stdout
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert program == "mormax" and result.exit_code == 0, result.output
    return result.output


def verdicts(out):
    claims = json.loads(Path(out, "audit.json").read_bytes())["claims"]
    return {claim["id"]: claim["verdict"] for claim in claims}


# A released name or parameter must keep working: add to these, and never take away or reorder.
SIGNATURES = """
Bracket(low, high)
Certificate(failure_probability, argument)
Online(mdp, agent, *, seed, **parameters)
at_most(measured, claimed, *, among, scale, ceiling, where)
audit(*mdps, claims, only, agent, profile, seed, steps, engine, out, jobs, scheduler, progress, **parameters)
claim(id, *, source, rests_on, probability, agent, any_m, any_vmax, examples, only_examples, readings, \
covers, quantity, ours, certificate)
compare(*mdps, agents, runs, steps, mistakes, engine, seed, jobs, scheduler, out, pdf, progress, **parameters)
example(mdp, *, shows, steps, first_batches, **parameters)
from_arrays(P, R, *, layout, s_indices, a_indices, name, start, episodes)
from_edges(edges, *, name, start, episodes)
from_gym(env, *, start, episodes)
load_mdp(spec, *, start, episodes)
load_run(path)
log(x)
replay(witness, *, claims, agent)
require(condition, premise)
run(mdp, agent, *, steps, engine, seed, **parameters)
solve_mdp(mdp, gamma)
sqrt(x)
""".strip().splitlines()
PLANNERS = [
    "solve(P, R, gamma, guess, *, tolerance)",
    "evaluate(P, R, gamma, policy, *, stop)",
    "truncated(P, R, gamma, policy, H, final, *, stop)",
]
TYPES = [
    "Agent",
    "Audit",
    "Batch",
    "Case",
    "Checks",
    "Event",
    "InputError",
    "MDP",
    "Run",
    "Setting",
    "Standings",
]


def parameters(function):
    bare = [
        p.replace(annotation=p.empty, default=p.empty)
        for p in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(bare))


def test_the_public_names_are_pinned_and_documented():
    assert set(verify.__all__) >= {*TYPES, *(line.partition("(")[0] for line in SIGNATURES)}
    assert [name for name in TYPES if f"`{name}`" not in API] == []
    for module, lines in (verify, SIGNATURES), (verify.planning, PLANNERS):
        for line in lines:
            name = line.partition("(")[0]
            assert name + re.sub(r", (\*, paper(?=\))|paper)", "", parameters(getattr(module, name))) == line
            assert f"{line}`" in API


@pytest.fixture(scope="module")
def objects():
    seen = {}

    class Spy(verify.Agent):
        sample_size = staticmethod(lambda s: 2)

        def wants(self):
            return ~self.known

        def learn(self, event):
            seen.update(Agent=self, Event=event, Batch=event.batch)
            self.known[event.x, event.a] = True
            return True

    @verify.claim("spy", agent=Spy, examples=[verify.example("coin")], only_examples=True)
    def spy(case):
        run = case.run
        seen.update(
            Case=case, Setting=case.setting, MDP=case.mdp, Kernel=case.mdp.P, Run=run, Moment=run.at(1)
        )
        seen.update(Belief=run.beliefs[0], Update=run.updates[0], Span=run.spans[0])
        return verify.at_most(0, 1)

    seen["Audit"] = verify.audit(claims=spy)
    return seen | {"Online": verify.Online("coin"), "Standings": verify.Standings(())}


SECTIONS = dict(re.findall(r"^### `(\w+)`\n(.*?)(?=^#)", API, re.DOTALL | re.MULTILINE))


@pytest.mark.parametrize("kind", SECTIONS)
def test_each_documented_attribute_exists(objects, kind):
    cells = " ".join(re.findall(r"^\| (`.*?) \|", SECTIONS[kind], re.MULTILINE))
    attributes = re.findall(r"`(\w+)(\(.*?\))?`", cells)
    assert attributes
    for name, call in attributes:
        value = getattr(objects[kind], name)
        assert not call or parameters(value).startswith(call[:-1]), name
