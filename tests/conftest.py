import os
import signal
import sys

import pytest

from verify import cli
from verify.cli.first_use import compile_ahead
from verify.runs.stepwise import machines

# A job that a shell starts in the background ignores Ctrl-C, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Compile before the workers start, so that no test depends on being the one to hear about it."""
    if not hasattr(config, "workerinput"):
        compile_ahead()


@pytest.fixture(autouse=True)
def agents_must_compile(monkeypatch):
    """An agent that fell back to plain Python would pass most tests, at a hundredth of the speed."""
    monkeypatch.setattr(machines, "note", pytest.fail)


@pytest.fixture
def mormax(monkeypatch, capsys, tmp_path):
    def call(*words):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("os.environ", dict(os.environ))
        monkeypatch.setattr(sys, "argv", ["mormax", *map(str, words)])
        with pytest.raises(SystemExit) as exit:
            cli.main()
        return exit.value.code, *capsys.readouterr()

    return call
