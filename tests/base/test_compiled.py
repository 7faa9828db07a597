import os
import subprocess
import sys

INTERRUPTED = """
import ctypes, os, signal
import numpy as np
from verify.base.compiled import compiled

press = ctypes.CDLL(None).kill
press.argtypes = ctypes.c_int, ctypes.c_int

@compiled
def arrays(press, pid, number):
    press(pid, number)
    return np.zeros(2), np.ones(2)

try:
    arrays(press, os.getpid(), int(signal.SIGINT))
except KeyboardInterrupt:
    print("heard", signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""


def output(folder, code, **env):
    (folder / "code_.py").write_text(code)
    env = {name: x for name, x in os.environ.items() if name != "NUMBA_CACHE_DIR"} | env
    return subprocess.check_output([sys.executable, folder / "code_.py"], env=env, text=True)


def test_ctrl_c_inside_compiled_code_is_an_ordinary_interrupt(tmp_path):
    assert output(tmp_path, INTERRUPTED) == "heard True\n"


def test_so_it_is_in_code_that_returns_only_numbers(tmp_path):
    code = INTERRUPTED.replace("import compiled", "import quick as compiled").replace(
        "np.zeros(2), np.ones(2)", "1, 2.0"
    )
    assert output(tmp_path, code) == "heard True\n"


def test_it_runs_with_nowhere_to_keep_the_code(tmp_path):
    """A file in a folder's place stops even the superuser from writing there."""
    (blocked := tmp_path / "__pycache__").touch()
    code = "from verify.base.compiled import compiled\n@compiled\ndef f(x): return 2 * x\nprint(f(21))"
    assert output(tmp_path, code, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "42\n"
