import json
import pickle
import threading

import pytest

from verify import InputError
from verify.base.user_code import load_module
from verify.parallel.packing import pack


def test_a_numba_function_travels_without_its_file(tmp_path, capsys):
    file = tmp_path / "compiled.py"
    file.write_text(
        "import numba\n@numba.njit\ndef twice(x): return 2 * x\ndef f(x): print('hi'); return twice(x)"
    )
    (parcel,) = pack(load_module(str(file)).f, [(21,)], {})
    file.write_text("")
    assert not hasattr(load_module(str(file)), "f")
    assert json.loads(pickle.loads(parcel))["result"] == 42
    assert capsys.readouterr() == ("", "hi\n")


def test_what_cannot_travel_is_named():
    with pytest.raises(InputError, match=r"cannot be sent to other processes .*lock"):
        pack(abs, [(threading.Lock(),)], {})
