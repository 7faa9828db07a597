"""The slip of a constant that is a little too small."""

import numpy as np

from verify import Case, Checks, at_most, claim, exp, log
from verify.planning import evaluate, solve


def check_hedge(case: Case, divisor: int) -> Checks:
    K, T = case.integer(2, 4), case.integer(1, 40)
    eta = case.real(case.number(1) / 100, 10)
    totals, paid = np.array([case.number(0)] * K), case.number(0)
    for _ in range(T):
        losses = np.array([case.real(0, 1) for _ in range(K)])
        weights = exp(-eta * (totals - totals.min()))
        paid += weights @ losses / weights.sum()
        totals = totals + losses
    yield at_most(paid - totals.min(), log(case.number(K)) / eta + eta * T / divisor, scale=T)


@claim("hedge-regret", domain="plain")
def hedge_regret(case: Case) -> Checks:
    r"""Over $T$ rounds of losses in $[0, 1]^K$, exponential weights at the rate $\eta$ have a regret of at
    most $\ln K / \eta + \eta T / 8$."""
    yield from check_hedge(case, 8)


@claim("hedge-regret.slip", domain="plain")
def hedge_regret_slip(case: Case) -> Checks:
    r"""Over $T$ rounds of losses in $[0, 1]^K$, exponential weights at the rate $\eta$ have a regret of at
    most $\ln K / \eta + \eta T / 12$.

    The constant 1/8 of Hoeffding's lemma is too small by a third.
    """
    yield from check_hedge(case, 12)


def check_lookahead(case: Case, constant) -> Checks:
    mdp, s = case.mdp, case.setting
    other = case.another_mdp()
    optimal, guess = solve(mdp.P, mdp.R, s.gamma).V, solve(other.P, other.R, s.gamma).V
    policy = np.eye(s.K, dtype=int)[(mdp.R + s.gamma * (mdp.P @ guess)).argmax(axis=1)]
    loss = optimal - evaluate(mdp.P, mdp.R, s.gamma, policy)
    claimed = constant * s.gamma * abs(guess - optimal).max() / (1 - s.gamma)
    yield at_most(loss, claimed, scale=s.rmax / (1 - s.gamma) ** 2)


@claim("lookahead-loss")
def lookahead_loss(case: Case) -> Checks:
    r"""Let $V$ be the optimal values of another MDP. A policy that is greedy in $R + \gamma PV$ loses at most
    $2 \gamma \|V - V^*\|_\infty / (1 - \gamma)$."""
    yield from check_lookahead(case, 2)


@claim("lookahead-loss.slip")
def lookahead_loss_slip(case: Case) -> Checks:
    r"""Let $V$ be the optimal values of another MDP. A policy that is greedy in $R + \gamma PV$ loses at most
    $1.8 \gamma \|V - V^*\|_\infty / (1 - \gamma)$.

    The constant 2 is too small by a tenth.
    """
    yield from check_lookahead(case, case.number(9) / 5)
