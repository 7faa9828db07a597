"""The digest of a class's code changes with all that Numba would build into machine code."""

import sys
from types import ModuleType

import numpy as np
import pytest

from lemmas.ucb_h import agent as ucb_h
from verify.runs.stepwise.frozen import Frozen


def cell(code, **given):
    """As a notebook defines it, but with no source."""
    names = {"__name__": "__main__", **given}
    exec("import cmath, collections, enum, math, numba, numpy as np\n" + code, names)
    return names


def frozen(code, **given):
    return Frozen(cell(code, **given)["A"]())


READS_X = "\nclass A:\n    def f(self): return X"


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("class A:\n    def f(self): return 1", "1", "2"),
        ("class A:\n    def f(self, x): return x if x else 0", "if x", "if not x"),
        ("class B:\n    def f(self): return 1\nclass A(B): pass", "1", "2"),
        ("class A:\n    def f(self, x=1): return x", "1", "1.0"),
        ("class A:\n    @staticmethod\n    def f(): return [x + 1 for x in ()]", "1", "2"),
        ("class A:\n    def f(self): return 1\n    g = f", "g =", "h ="),
        ("def make(c):\n    class A:\n        def f(self): return c\n    return A\nA = make(1)", "1", "2"),
        ("X = 0.0" + READS_X, "0.0", "-0.0"),
        ("X = 1" + READS_X, "1", "True"),
        ("X = np.float32(1)" + READS_X, "32", "64"),
        ("X = np.arange(2000); X[1000] = 7" + READS_X, "7", "8"),
        ("X = np.zeros((2, 3))" + READS_X, "2, 3", "3, 2"),
        ("X = (1, np.ones(2))" + READS_X, "ones", "zeros"),
        ("X = collections.namedtuple('P', 'a b')(1, 2)" + READS_X, "a b", "b a"),
        ("X = math.sqrt" + READS_X, "= math", "= cmath"),
        ("X = np.log" + READS_X, "log", "exp"),
        ("X = np.argmax" + READS_X, "max", "min"),
        ("X = math" + READS_X, "= math", "= np"),
        ("C = 1\ndef g(): return X() + C\ndef X(): return g()" + READS_X, "1", "2"),
        ("C = 1\n@numba.njit\ndef X(): return C" + READS_X, "1", "2"),
        ("def g(): return 1\ndef X(f=g): return f()" + READS_X, "1", "2"),
        ("low = max\nclass A:\n    def f(self): return min(1, 2)", "low", "min"),
    ],
)
def test_equal_code_has_one_digest_and_changed_code_another(code, old, new):
    first, again, changed = map(frozen, (code, code, code.replace(old, new)))
    assert first.digest == again.digest != changed.digest and not first.unsure


def test_what_is_read_through_a_module_counts_and_nothing_else_of_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mine", mine := ModuleType("mine"))
    exec("__file__ = '/home/me/mine.py'\nRATE = DEEP = UNUSED = 1\ndef g(): return DEEP", vars(mine))
    digests = []
    for name in ("UNUSED", "UNUSED", "RATE", "DEEP"):
        setattr(mine, name, getattr(mine, name) + 1)
        digests.append(frozen("class A:\n    def f(self): return mine.RATE + mine.g()", mine=mine).digest)
    assert digests[0] == digests[1] and len(set(digests)) == 3


def test_a_patch_of_a_built_in_agent_counts(monkeypatch):
    agent = object.__new__(ucb_h.UCBH)
    before = Frozen(agent).digest
    monkeypatch.setattr(ucb_h, "alpha", lambda t, H: 1 / t)
    assert Frozen(agent).digest != before


def test_a_later_change_does_not_reach_the_copy():
    code = frozen(READS_X, X=(table := np.zeros(2)))
    table += 1
    assert not code.methods["f"](None).any()


@pytest.mark.parametrize("value", ["enum.Enum('E', {'a': 1})", "type('Oops', (Exception,), {'a': 1})"])
def test_what_cannot_be_described_is_marked_and_still_told_apart_in_this_process(value):
    first, changed = (frozen(f"X = {text}{READS_X}") for text in (value, value.replace("1", "2")))
    assert first.unsure == {first.methods["f"]} and first.key != changed.key
