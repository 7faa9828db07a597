import threading

import pytest

from verify.parallel.fingerprint import Fingerprints


def cell(code):
    """A function as a notebook defines it."""
    names = {"__name__": "__main__"}
    exec("import cmath, enum, functools, math, numba, numpy as np\n" + code, names)
    return names


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("def f(x=1): return x", "1", "1.0"),
        ("def f(): return [x + 1 for x in ()]", "1", "2"),
        ("g = math.sqrt\ndef f(): return g(1)", "= math", "= cmath"),
        ("g = np.log\ndef f(): return g(1)", "log", "exp"),
        ("T = {'a': {'b', 'c'}}\ndef f(): return T", "'c'", "'d'"),
        ("T = np.zeros((2, 3))\ndef f(): return T", "2, 3", "3, 2"),
        ("f = functools.partial(pow, 2)", "2", "3"),
        ("@functools.cache\ndef f(): return 1", "1", "2"),
        ("@numba.njit(fastmath=True)\ndef f(): return 1", "1", "2"),
        ("@numba.njit(fastmath=True)\ndef f(): return 1", "True", "False"),
        ("class f:\n    @property\n    def p(self): return 1", "1", "2"),
        ("class A:\n    x = 1\nclass f(A):\n    def __init__(self): super().__init__()", "1", "2"),
        ("class A: pass\nf = A(); f.x = 1", "1", "2"),
        ("class A(enum.Enum):\n    X = 1\ndef f(): return A.X", "1", "2"),
        ("rng = np.random.default_rng(1)\ndef f(): return rng", "1", "2"),
    ],
)
def test_equal_code_has_one_fingerprint_and_changed_code_another(code, old, new):
    first, again, changed = (
        Fingerprints().of(cell(text)["f"]) for text in (code, code, code.replace(old, new))
    )
    assert first and changed and first == again != changed


def test_each_function_of_a_cycle_covers_the_others():
    def second(constant):
        names, fingerprints = cell(f"def f(): return g() + {constant}\ndef g(): return f()"), Fingerprints()
        return [fingerprints.of(names[name]) for name in "fg"][1]

    assert second(1) != second(2)


def test_what_cannot_be_described_has_none():
    assert Fingerprints().of((abs, threading.Lock())) is None


def test_runs_are_not_reused_once_a_notebook_changes_a_global():
    names = cell("""
from verify import *
SIZE = 1
class Mine(Agent):
    sample_size = staticmethod(lambda s: 1)
    def wants(self): return ~self.known
    def learn(self, event):
        self.known[event.x, event.a] = True
        self.Q[event.x, event.a] -= SIZE - 1
        return True
@claim("none", agent=Mine, examples=[example("coin")], only_examples=True)
def none(case): return at_most(case.setting.vmax, case.run.beliefs[-1].Q)
""")
    assert names["audit"](claims=names["none"]).verdicts == {"none": "held"}
    names["SIZE"] = 2
    assert names["audit"](claims=names["none"]).verdicts == {"none": "refuted"}
