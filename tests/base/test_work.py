import sys

import pytest

import verify
from verify.base.work import SECOND, Meter, TooCostly, counting_lines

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
