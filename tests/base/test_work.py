import sys

import pytest

import verify
from verify.base.work import SECOND, Meter, TooCostly, counting_lines
from verify.claims.scenario import Scenario
from verify.claims.trial import trial
from verify.domains import attempt

ENDLESS = """
def check():
    while True:
        try:
            len("a line")
        except Exception:
            pass
"""


def test_an_endless_loop_is_stopped_even_in_code_that_has_no_file():
    names = {}
    exec(ENDLESS, names)
    with pytest.raises(TooCostly), Meter(names["check"], cap=1000):
        counting_lines(names["check"])


def test_a_run_is_charged_for_the_steps_that_it_takes():
    def work(steps):
        with Meter(work, cap=SECOND) as meter:
            verify.run("coin", "rmax", m=10**9, steps=steps, engine="step")
        return meter.spent

    work(10)  # The first run of a process also imports the default paper.
    assert work(10**6) - work(10) == pytest.approx(SECOND / 100, rel=0.01)


def test_a_generator_that_is_dropped_past_the_cap_ends_quietly(monkeypatch):
    def numbers():
        yield 1

    def drop(kept):
        kept.clear()

    monkeypatch.setattr(sys, "unraisablehook", (ignored := []).append)
    next((kept := [numbers()])[0])
    with Meter(drop, cap=2, line=1.5):
        counting_lines(drop, kept)
    assert kept == [] and ignored == []


def test_the_lines_that_are_charged_are_the_claims_own_and_go_on_after_a_question():
    def work(turns):
        def check(case):
            x = case.real(0, 1)
            for _ in range(turns):
                x /= 2
            yield verify.at_most(x, 1)

        claim = verify.claim("c", domain="plain")(check)
        with Meter(check, cap=SECOND, line=1) as meter:
            assert trial(attempt(claim, Scenario())).state == "held"
        return meter.spent

    assert work(110) - work(10) == pytest.approx(200)
