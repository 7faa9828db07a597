import os
import sys

import pytest

from verify import cli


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
