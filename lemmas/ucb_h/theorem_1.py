from math import e, log, sqrt
from typing import Any

import numpy as np

from lemmas.ucb_h.agent import iota
from verify import Case, Checks, Number, at_most, claim, example, from_edges, require

USES = ["optimism", "recursion", "pigeonhole", "martingale"]

# One action pays nothing, so that a poor policy would pass the bound.
TWO_STATES = from_edges([(x, a, y, 1 / 2, a / (1 + x)) for x, a, y in np.ndindex(2, 2, 2)], name="two-states")


def leading_term(s: Any) -> Number:
    return sqrt(s.horizon**4 * s.N * s.K * s.T * iota(s))


def explicit_bound(s: Any) -> Number:
    """For c = √2."""
    H = s.horizon
    return (e - 1) * (H**2 * s.N * s.K + 8 * sqrt(2) * leading_term(s)) + e * H * sqrt(
        s.T * log(1 / s.delta) / 2
    )


@claim(
    "theorem-1", source="Theorem 1", domain="episodic", rests_on=USES, probability=lambda s: s.delta,
    up_to="constant", quantity="regret",
)  # fmt: skip
def theorem_1(case: Case) -> Checks:
    r"""With probability $1 - \delta$, the regret is $O(\sqrt{H^4 SAT \iota})$, for $\iota = \ln(SAT/\delta)$.

    A case counts only where the root is below T, so long horizons are out of reach.
    """
    s = case.setting
    require(leading_term(s) < s.T, "a bound below T, which no regret can pass")
    yield at_most(case.run.regret, leading_term(s), ceiling=s.T)


@claim(
    "theorem-1.explicit", domain="episodic", rests_on=USES, probability=lambda s: 2 * s.delta, ours=True,
    examples=[example(TWO_STATES, horizon=2, steps=10**6, shows="a run long enough to test the bound")],
    quantity="regret",
)  # fmt: skip
def explicit(case: Case) -> Checks:
    r"""For $c = \sqrt 2$, with probability $1 - 2\delta$, the regret is at most
    $(e-1)(H^2 SA + 8c\sqrt{H^4 SAT\iota}) + eH\sqrt{T \ln(1/\delta)/2}$.

    This is above T, and so says nothing, until T is about $380\,H^4 SA\iota$.
    """
    s = case.setting
    require(explicit_bound(s) < s.n_episodes * case.mdp.largest_regret, "a bound that some policy would pass")
    yield at_most(case.run.regret, explicit_bound(s))
