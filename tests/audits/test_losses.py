"""Whatever a claim or an agent does, it is named and the other results survive."""

import sys
import time
from fractions import Fraction

import pytest

import verify
from verify import Agent, InputError, at_most, claim, exp
from verify.comparing.start import Incomplete


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setenv("MORMAX_PATIENCE", "1")


@claim("true")
def true(case):
    yield at_most(case.mdp.R, 1)


@claim("false")
def false(case):
    yield at_most(case.mdp.R, 0)


@claim("runs")
def runs(case):
    yield at_most(len(case.run.updates), 10**6)


def loops(case):
    while True:
        pass


def sleeps(case):
    time.sleep(10**6)


def yields(case):
    while True:
        yield at_most(0, 1)


def swallows(case):
    while True:
        try:  # noqa: SIM105
            time.sleep(0.01)
        except Exception:
            pass


def exits(case):
    sys.exit(0)


def closes(case):
    raise GeneratorExit


def beside_others(*claims, **options):
    result = verify.audit("coin", claims=[true, *claims, false], **options)
    assert (result.verdicts["true"], result.verdicts["false"]) == ("held", "refuted")
    return result


@pytest.mark.parametrize("check", [loops, sleeps, yields, swallows, exits, closes])
def test_a_claim_that_never_returns(check):
    entry = beside_others(claim("lost")(check))["lost"]
    assert (entry["status"], entry["verdict"]) == ("error", None)
    assert check.__name__ in entry["errors"][0]


def test_a_claim_that_hangs_in_a_worker_changes_no_other_result():
    with_it, without = beside_others(claim("lost")(loops), jobs=2), beside_others()
    assert "loops at line" in with_it["lost"]["errors"][0]
    assert with_it.witnesses == without.witnesses
    assert with_it["true"]["parts"] == without["true"]["parts"]


def test_a_loop_that_the_search_can_count_is_too_costly():
    entry = verify.audit(claims=claim("lost", domain="plain")(yields), effort=0.05)["lost"]
    assert (entry["status"], entry["skipped"]) == ("skipped", ["its cases cost too much"])


class Once(Agent):
    @staticmethod
    def sample_size(s):
        return 2

    def wants(self):
        return ~self.known

    def learn(self, event):
        self.known[event.x, event.a] = True
        return True


class Loops(Once):
    def learn(self, event):
        while True:
            pass


class Exits(Once):
    def learn(self, event):
        sys.exit(0)


@pytest.mark.parametrize("agent", [Loops, Exits])
def test_an_agent_that_never_returns(agent, tmp_path):
    culprit = f"{agent.__name__}.learn at line"
    assert culprit in beside_others(runs, agent=agent)["runs"]["errors"][0].splitlines()[-1]
    with pytest.raises(Incomplete, match=f"the agent {agent.__name__}") as failure:
        verify.compare("coin", agents=[agent, Once], runs=2, out=tmp_path)
    assert failure.value.standings.table() == verify.compare("coin", agents=Once, runs=2).table()
    assert "coin,Once," in (tmp_path / "compare.csv").read_text()


@pytest.mark.parametrize("size", [-3, float("nan"), float("inf"), "4", None, 2j, [1, 2]])
def test_a_sample_size_that_is_no_size(size):
    class Odd(Once):
        sample_size = staticmethod(lambda s: size)

    message = "the agent Odd has a sample_size of"
    for start in (verify.run, verify.Online, lambda mdp, agent: verify.compare(mdp, agents=agent)):
        with pytest.raises(InputError, match=message):
            start("coin", Odd)
    assert verify.audit("coin", claims=runs, agent=Odd)["runs"]["errors"][0].startswith(message)


def test_an_agent_that_needs_steps_says_so_with_no_traceback():
    assert beside_others(runs, agent="mbie")["runs"]["errors"] == [
        "the agent mbie replans after every step, so it needs a length, such as --steps 5000\n"
    ]


@pytest.mark.parametrize(
    ("sides", "verdict"),
    [
        (lambda x: (x, 10**400), "held"),
        (lambda x: (10**401, 10**400), "refuted"),
        (lambda x: (x, -(10**5000)), "refuted"),
        (lambda x: (Fraction(10**400, 3), 1), "refuted"),
        (lambda x: (x, exp(1000 + x)), "held"),
        (lambda x: (exp(2000 + x), exp(1000 + x)), "refuted"),
    ],
)
def test_numbers_beyond_floats_get_a_verdict(sides, verdict, tmp_path):
    huge = claim("huge", domain="plain")(lambda case: at_most(*sides(case.real(0, 1))))
    result = verify.audit(claims=huge, effort=0.02, out=tmp_path)
    assert result.verdicts == {"huge": verdict}
    assert all(verify.replay(witness, claims=huge).confirmed for witness in result.witnesses.values())


def test_the_patience_must_be_a_number(monkeypatch):
    monkeypatch.setenv("MORMAX_PATIENCE", "long")
    with pytest.raises(InputError, match="MORMAX_PATIENCE must be a number of seconds"):
        beside_others()
