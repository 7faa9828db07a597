import errno
import json
from pathlib import Path

import pytest

from verify import InputError
from verify.base.files import write_json, write_text


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    path, write = tmp_path / "new" / "a.txt", Path.write_bytes
    write_text(path, "old")

    def full_disk(self, content):
        write(self, content[:1])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(InputError, match=r"cannot write .*a\.txt: No space left"):
        write_text(path, "new")
    assert list(path.parent.iterdir()) == [path] and path.read_text() == "old"


def test_a_file_in_a_folders_place(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(InputError, match="cannot write"):
        write_text(tmp_path / "out" / "a.txt", "")


def test_json_keeps_any_name_and_any_count(tmp_path):
    document = {"name": "ε \udce9.csv", "count": 10**40}
    write_json(tmp_path / "a.json", document)
    assert json.loads((tmp_path / "a.json").read_text(encoding="utf-8")) == document
