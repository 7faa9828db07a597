"""Lemmas 4.2 and 4.3, on how far Q is from Q*. ``instruments.py`` defines Φ, M and β."""

from lemmas.ucb_h.instruments import Optimism, Proof, for_any_c, on_the_event
from verify import Case, Checks, at_most, claim


@claim("lemma-4-2", source="Lemma 4.2", domain="episodic")
def lemma_4_2(case: Case) -> Checks:
    r"""For a pair with $t$ visits, $Q^k_h - Q^*_h = \alpha_t^0 (H - Q^*_h) + \Phi + M_t + \beta_t/2$.

    We have this formula at second hand, from a restatement of its twin, Lemma C.1.
    """
    run = for_any_c(case)
    yield at_most(*run.measure(Proof).identity, scale=case.setting.horizon + run.width)


@claim(
    "concentration", source="Equation 4.5", domain="episodic", rests_on=["lemma-4-1b"],
    probability=lambda s: s.delta, quantity="|M_t|",
)  # fmt: skip
def concentration(case: Case) -> Checks:
    r"""With probability $1 - \delta$, $|M_t| \le b_t = c \sqrt{H^3 \iota / t}$ for every pair and every $t$.

    The paper names no c. We take the agent's, which is √2 by default. We worked the formula out from the
    proof's prose.
    """
    H = case.setting.horizon
    yield at_most(*case.run.measure(Proof).concentration, scale=H, ceiling=H - 1)


@claim(
    "optimism", source="Lemma 4.3", domain="episodic", rests_on=["lemma-4-1a", "lemma-4-2", "concentration"],
    probability=lambda s: s.delta, quantity="Q*, against Q",
)  # fmt: skip
def optimism(case: Case) -> Checks:
    r"""With probability $1 - \delta$, $Q^k_h \ge Q^*_h$ for all pairs, stages and episodes."""
    yield at_most(*case.run.measure(Optimism).check)
    yield at_most(case.mdp.optimal.Q, case.run.Q)


@claim(
    "lemma-4-3", source="Lemma 4.3", domain="episodic", rests_on=["lemma-4-1a", "lemma-4-2", "concentration"],
    probability=lambda s: s.delta, quantity="Q − Q*, and β_t",
)  # fmt: skip
def lemma_4_3(case: Case) -> Checks:
    r"""$\beta_t \le 4 b_t$, and with probability $1 - \delta$,
    $Q^k_h - Q^*_h \le \alpha_t^0 H + \Phi + \beta_t$ for all pairs, stages and episodes.

    We have the second formula at second hand, from a restatement of its twin, Lemma C.4.
    """
    proof = case.run.measure(Proof)
    yield at_most(*proof.small_beta, where="β")
    yield at_most(*proof.upper, scale=case.setting.horizon)


@claim(
    "lemma-4-3.pathwise", domain="episodic", rests_on=["lemma-4-1a", "lemma-4-2"], ours=True,
    quantity="Q* against Q, and Q − Q*",
)  # fmt: skip
def pathwise(case: Case) -> Checks:
    r"""For any $c$, both bounds of Lemma 4.3 hold on every run on which $|M_t| \le b_t$ throughout."""
    proof, H = on_the_event(case), case.setting.horizon
    yield at_most(*proof.optimism, scale=H, where="optimism")
    yield at_most(*proof.upper, scale=H, where="the upper bound")
