"""Runs of a ``StepAgent``. The two papers' tests follow their agents step for step."""

import tracemalloc
from fractions import Fraction
from itertools import pairwise

import numpy as np
import psutil
import pytest
from scipy.stats import chisquare

import verify
from tests.oracles.episodes import best_value, paths, staged_mdp, value

ARM = 0  # the action of ``Fixed``


def chosen(h, x):
    return (ARM + h + x) % 2


class Fixed(verify.StepAgent):
    """It calls a plain function that reads a global, and keeps a number."""

    start_at = 0.0

    def start(self, s):
        self.paid = self.start_at

    def act(self, h, x):
        return chosen(h, x)

    def update(self, h, x, a, r, y):
        self.paid += r


class QLearning(verify.StepAgent):
    def start(self, s):
        self.Q, self.n = np.full((s.N, s.K), s.vmax), np.zeros((s.N, s.K), dtype=int)

    def act(self, x):
        return self.Q[x].argmax()

    def update(self, x, a, r, y):
        self.n[x, a] += 1
        self.Q[x, a] += (r + self.setting.gamma * self.Q[y].max() - self.Q[x, a]) / self.n[x, a]


def test_a_fixed_policy_has_its_own_law_and_regret(monkeypatch):
    mdp, H, episodes = staged_mdp(3), 4, 50_000
    for arm in (0, 1):  # The second run must not reuse code that was compiled with the first global.
        monkeypatch.setitem(globals(), "ARM", arm)
        run = verify.run(mdp.floats(), Fixed, horizon=H, steps=H * episodes)
        policy, expected = {pair: chosen(*pair) for pair in np.ndindex(H, 3)}, np.zeros((H, 3, 2))
        for chance, _, pairs in paths(mdp, H, policy, 0):
            expected[tuple(np.transpose(pairs))] += float(chance) * episodes
        assert not run.visits[expected == 0].any()
        assert chisquare(run.visits[-1][expected[-1] > 0], expected[-1][expected[-1] > 0]).pvalue > 1e-3
        assert run.regret == pytest.approx(episodes * (best_value(mdp, H, 0) - value(mdp, H, policy, 0)))
        assert run.paid == pytest.approx((run.visits * run.mdp.R).sum())


def test_regret_is_in_the_user_s_units_and_from_each_first_state():
    edges = [
        (x, a, x, 1, reward) for x, row in enumerate([(-10, 20), (5, 5)]) for a, reward in enumerate(row)
    ]
    run = verify.run(verify.from_edges(edges, start=[0.5, 0.5]), Fixed, horizon=3, steps=3000)
    assert 400 < run.visits[0, 0].sum() < 600
    assert run.regret == pytest.approx(2 * 30 * run.visits[0, 0].sum())


def test_a_terminal_state_absorbs(tmp_path):
    (file := tmp_path / "once.csv").write_text(
        "state,action,next_state,probability,reward\n0,0,1,1,0\n0,1,1,1,1\n"
    )
    assert verify.run(file, Fixed, horizon=5, steps=50).regret == 10


def test_the_history_is_the_run_itself():
    run = verify.run("random:n=3", "ucb-h:c=0.01", horizon=3, steps=600, seed=4)
    history = list(run.history())
    assert [now.episodes for now in history] == list(range(201))
    assert history[-1].regret == run.regret and (history[-1].Q == run.Q).all()
    assert (run.at(77).Q == history[77].Q).all() and (history[77].Q != history[78].Q).any()
    for now, later in pairwise(history):
        V = verify.planning.backward(run.mdp.P, run.mdp.R, now.policy).V
        assert np.allclose(now.value, V) and later.regret - now.regret == pytest.approx(
            (run.optimal.V - V)[0, 0], abs=1e-9
        )
    with pytest.raises(verify.InputError, match="up to 200, not 201"):
        run.at(201)


def test_memory_does_not_grow_with_the_episodes():
    def peak(steps):
        tracemalloc.start()
        verify.run("chain", "ucb-h", horizon=5, steps=steps)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(5)
    assert peak(5 * 10**6) < 1.2 * peak(5 * 10**5)


class Renewing(Fixed):
    def start(self, s):
        self.table, self.older = np.zeros(50_000), np.zeros(50_000)

    def update(self, h, x, a, r, y):
        self.table, self.older = self.table + 1, self.table


def test_arrays_that_compiled_code_replaces_are_kept_while_needed_and_then_freed():
    run = verify.run("chain", Renewing, horizon=1, steps=2000)
    before = psutil.Process().memory_info().rss
    assert [(now.table[-1], now.older[-1]) for now in run.history(range(1, 1000))][-2:] == [
        (998, 997),
        (999, 998),
    ]
    assert psutil.Process().memory_info().rss - before < 50e6  # One array lost at each pause would be 400 MB.


def test_a_discounted_agent_follows_its_listing():
    mdp, options = verify.load_mdp("random:n=3"), {"steps": 300, "gamma": 0.5, "epsilon": 0.01}
    exact, run = verify.run(mdp.exact(), QLearning, **options), verify.run(mdp, QLearning, **options)
    x, *path = exact.played().script()
    Q, n, R = np.full((3, 2), exact.setting.vmax), np.zeros((3, 2), dtype=int), mdp.exact().R
    for y in path:
        a = 0 if Q[x, 0] >= Q[x, 1] else 1
        n[x, a] += 1
        Q[x, a] += Fraction(1, int(n[x, a])) * (R[x, a] + max(Q[y]) / 2 - Q[x, a])
        x = y
    assert (exact.Q == Q).all() and np.allclose(run.Q, Q.astype(float)) and (run.visits == n).all()
    best = verify.planning.solve(mdp.P, mdp.R, 0.5)
    assert 0 < run.mistakes.low == n[best.V[:, None] - 0.01 > best.Q].sum()
    (row,) = verify.compare(mdp, agents=QLearning, runs=1, **options).table()
    assert (row["mistakes_low"], row["reward"]) == (run.mistakes.low, pytest.approx((n * mdp.R).sum()))


class WithADict(Fixed):
    def start(self, s):
        self.seen = {}

    def update(self, h, x, a, r, y):
        self.seen[h, x] = self.seen.get((h, x), 0) + 1


def test_code_that_cannot_be_compiled_still_runs_and_says_why(capsys, monkeypatch):
    monkeypatch.undo()  # Here an agent may fall back.
    slow, fast = (verify.run("chain", agent, horizon=3, steps=300) for agent in (WithADict, Fixed))
    assert slow.regret == fast.regret and slow.seen[0, 0] == 100
    line = WithADict.update.__code__.co_firstlineno + 1
    assert capsys.readouterr().err == (
        "WithADict runs as plain Python, which is far slower. Numba could not compile it: "
        f"line {line} of test_steps.py: Unknown attribute 'seen' of type WithADict.\n"
    )


class Faulty(verify.StepAgent):
    def start(self, s, fault):
        self.fault, self.table = fault, np.zeros(s.N)

    def act(self, h, x):
        return (1 if self.table[0] else 0) if self.fault == 0 else 2 if self.fault == 1 else 0

    def update(self, h, x, a, r, y):
        self.table[x + 99 * (self.fault == 2)] = np.nan if self.fault == 3 else 1


class Rounding(Fixed):
    start_at = 0


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (0, "changed its action within an episode"),
        (1, "from 0 to K − 1"),
        (2, "99 is out of bounds"),
        (3, "NaN"),
    ],
)
def test_an_agent_s_faults_are_named(fault, message):
    with pytest.raises((ValueError, IndexError, FloatingPointError), match=message):
        verify.run("chain", f"{__file__}:Faulty:fault={fault}", horizon=3, steps=30).summary()


def test_a_float_is_not_silently_rounded():
    with pytest.raises(
        verify.InputError, match=r"line \d+ of test_steps.py stores a float among whole numbers"
    ):
        verify.run("chain", Rounding, horizon=3, steps=30)


def test_a_check_keeps_the_nearest_call_and_is_not_fooled_by_rounding():
    instrument = verify.run(staged_mdp(0), Fixed, steps=3).measure(Nothing)
    check = instrument.new_check()
    nearer = [(1, 4), (30, 40), (1e-17, 0), (1.001, 1)]
    for sides in [*nearer[:2], (1, 2), *nearer[2:], (1e-16, 0), (5, np.inf)]:
        before = tuple(check)
        instrument.note(check, *sides)
        assert tuple(check) == (sides if sides in nearer else before)
    with pytest.raises(FloatingPointError):
        instrument.note(check, np.nan, 1)


class Nothing(verify.StepInstrument):
    def start(self, s, mdp):
        pass
