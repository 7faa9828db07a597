"""From the gap in one episode to the regret."""

from math import e, log, sqrt
from typing import Any

import numpy as np

from lemmas.ucbvi.instruments import Martingale, Proof, for_any_scale
from verify import Case, Checks, Number, at_most, claim, example, from_edges, require

# One action pays nothing, so that a poor policy would pass the bound.
TWO_STATES = from_edges([(x, a, y, 1 / 2, a / (1 + x)) for x, a, y in np.ndindex(2, 2, 2)], name="two-states")


@claim(
    "recursion", source="Lemma 3", domain="episodic", rests_on=["confidence", "optimism", "bounded"],
    quantity="V − V^π",
)  # fmt: skip
def recursion(case: Case) -> Checks:
    r"""On the event of Lemma 1, where the later values are optimistic, $(V_{k,h} - V_h^{\pi_k})(x_{k,h}) \le
    \sum_{i \ge h} (1 + 1/H)^{i-h} (\varepsilon_i + 2\sqrt L\,\bar\varepsilon_i + c_1 + 4H^2SAL/n + b)$.

    This is the restatement's form. It keeps the weights, which the paper is reported to replace by e, and
    it needs two actions and pairs that have been seen. We try a bonus of any scale.
    """
    require(case.setting.K >= 2, "two actions or more")
    proof = for_any_scale(case).measure(Proof)
    require(all(error <= width for error, width in (proof.values, proof.entries)), "the event of Lemma 1")
    yield at_most(*proof.recursion, scale=case.setting.horizon)


@claim(
    "martingale", source="Proof of Theorem 1", domain="episodic", rests_on=["bounded"],
    probability=lambda s: s.delta, quantity="the weighted sum of ε",
)  # fmt: skip
def martingale(case: Case) -> Checks:
    r"""With probability $1 - \delta$,
    $\sum_{k,h} (1 + 1/H)^{h-1} \varepsilon_{k,h} \le e H \sqrt{2T \ln(1/\delta)}$.

    This is Azuma's inequality, for values in [0, H]. We recall the step, and the constants are ours.
    """
    s = case.setting
    require(s.horizon > 1, "a second stage")
    yield at_most(
        for_any_scale(case).measure(Martingale).total, e * s.horizon * sqrt(2 * s.T * log(1 / s.delta))
    )


@claim("pigeonhole", source="Proof of Theorem 1", domain="episodic", constant=2, quantity="Σ 1/√n")
def pigeonhole(case: Case) -> Checks:
    r"""$\sum_{x,a} \sum_{n=1}^{N(x,a)} 1/\sqrt n \le 2\sqrt{SAT}$, where $N(x,a)$ is a pair's last count.

    We recall this step, and have not checked it against the paper.
    """
    s = case.setting
    require(s.T <= 10**5, "at most 10⁵ terms")
    counts = case.run.visits.sum(axis=0).ravel()
    total = sum((1 / np.sqrt(np.arange(1, n + 1))).sum() for n in counts if n)
    yield at_most(total, 2 * sqrt(s.N * s.K * s.T))


@claim("pigeonhole.frozen", domain="episodic", rests_on=["pigeonhole"], ours=True, quantity="Σ 1/√N_k")
def frozen(case: Case) -> Checks:
    r"""Over all steps whose pair had been seen, $\sum_{k,h} 1/\sqrt{N_k} \le 2HSA + 2\sqrt{2SAT}$.

    The bonus uses the count N_k from before the episode. So this sum can pass 2√(SAT), and needs the extra
    terms. They are far smaller than the second term of Theorem 1.
    """
    s = case.setting
    total = for_any_scale(case).measure(Proof).inverse_roots
    yield at_most(total, 2 * s.horizon * s.N * s.K + 2 * sqrt(2 * s.N * s.K * s.T))


def regret_bound(s: Any) -> Number:
    H, S, A, L = s.horizon, s.N, s.K, log(5 * s.horizon * s.N * s.K * s.T / s.delta)
    return 20 * H * L * sqrt(H * S * A * s.n_episodes) + 250 * H**2 * S**2 * A * L**2


@claim(
    "theorem-1", source="Theorem 1", domain="episodic",
    rests_on=["optimism", "recursion", "martingale", "pigeonhole"],
    probability=lambda s: s.delta, quantity="regret",
    examples=[example(TWO_STATES, horizon=2, steps=2 * 10**7, shows="a run long enough to test the bound")],
)  # fmt: skip
def theorem_1(case: Case) -> Checks:
    r"""With probability $1 - \delta$, the regret of $K$ episodes is at most
    $20 H^{3/2} L \sqrt{SAK} + 250 H^2 S^2 A L^2$, where now $L = \ln(5HSAT/\delta)$.

    This is at second hand. It is above T, and so says nothing, on all but the smallest MDPs at every T that
    an audit reaches.
    """
    s = case.setting
    require(regret_bound(s) < s.n_episodes * case.mdp.largest_regret, "a bound that some policy would pass")
    yield at_most(case.run.regret, regret_bound(s))
