"""The slip of a lost power of the horizon or of the accuracy."""

import math

import numpy as np

from verify import Case, Checks, at_most, claim, require
from verify.planning import evaluate, solve


def check_dithering(case: Case, exponent: int) -> Checks:
    mdp, s = case.mdp, case.setting
    alpha = case.real(0, 1)
    require(s.rmax > 0, "some reward is positive")
    Q = solve(mdp.P, mdp.R, s.gamma).Q
    policy = (1 - alpha) * np.eye(s.K, dtype=int)[Q.argmax(axis=1)] + alpha / s.K
    # The loss is the discounted sum of the gaps of the actions taken, in which nothing cancels.
    loss = evaluate(mdp.P, Q.max(axis=1, keepdims=True) - Q, s.gamma, policy)
    yield at_most(loss, alpha * s.rmax / (1 - s.gamma) ** exponent)


@claim("dithering-loss", up_to="constant")
def dithering_loss(case: Case) -> Checks:
    r"""A policy that acts at random with probability $\alpha$ at each step, and otherwise optimally, loses
    $O(\alpha R_{max} / (1 - \gamma)^2)$."""
    yield from check_dithering(case, 2)


@claim("dithering-loss.slip", up_to="constant")
def dithering_loss_slip(case: Case) -> Checks:
    r"""A policy that acts at random with probability $\alpha$ at each step, and otherwise optimally, loses
    $O(\alpha R_{max} / (1 - \gamma))$.

    A random action is charged one step's reward, though it may cost all later ones too.
    """
    yield from check_dithering(case, 1)


def clipping(case: Case):
    """The level at which importance weights are clipped, the mean that this loses, and their mean square."""
    N, B = case.integer(2, 8), case.real(1, math.inf)
    p, q = case.simplex(N), case.simplex(N)
    require(min(p) > 0, "every entry of p is positive")
    return B, sum(max(0, excess) for excess in q - B * p), q @ (q / p)


@claim("clipping-bias", domain="plain", up_to="constant")
def clipping_bias(case: Case) -> Checks:
    r"""Clipping the importance weights $w = q/p$ at $B \ge 1$ lowers their mean under $p$ by
    $O(E_p w^2 / B)$."""
    B, bias, moment = clipping(case)
    yield at_most(bias, moment / B)


@claim("clipping-bias.slip", domain="plain", up_to="constant")
def clipping_bias_slip(case: Case) -> Checks:
    r"""Clipping the importance weights $w = q/p$ at $B \ge 1$ lowers their mean under $p$ by
    $O(E_p w^2 / B^2)$.

    Chebyshev's bound on the chance of a clip is taken for the bias, so that a level of 1/√ε seems to do the
    work of 1/ε.
    """
    B, bias, moment = clipping(case)
    yield at_most(bias, moment / B / B)
