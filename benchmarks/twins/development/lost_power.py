"""The slip of a lost power of the horizon or of the accuracy."""

import math

import numpy as np

from verify import Case, Checks, at_most, claim, exp, log, require, sqrt
from verify.planning import evaluate, solve


def next_deviation(mdp, V):
    """The (N, K) standard deviations of V at the next state."""
    mean = mdp.P @ V
    result = 0 * mean
    for x, a in np.ndindex(mean.shape):
        result[x, a] = sqrt(sum(p * (V[y] - mean[x, a]) ** 2 for y, p in mdp.P.row(x, a).items()))
    return result


def summed_deviation(case: Case):
    mdp, s = case.mdp, case.setting
    require(s.rmax > 0, "some reward is positive")
    policy = np.eye(s.K, dtype=int)[solve(mdp.P, mdp.R, s.gamma).Q.argmax(axis=1)]
    V = evaluate(mdp.P, mdp.R, s.gamma, policy)
    return evaluate(mdp.P, s.gamma * next_deviation(mdp, V), s.gamma, policy)


@claim("total-deviation", up_to="constant")
def total_deviation(case: Case) -> Checks:
    r"""For an optimal policy $\pi$,
    $\gamma (I - \gamma P^\pi)^{-1} \sqrt{\mathrm{Var}_P V^\pi} = O(R_{max} / (1 - \gamma)^{3/2})$."""
    s = case.setting
    yield at_most(summed_deviation(case), s.rmax / sqrt(1 - s.gamma) ** 3)


@claim("total-deviation.slip", up_to="constant")
def total_deviation_slip(case: Case) -> Checks:
    r"""For an optimal policy $\pi$,
    $\gamma (I - \gamma P^\pi)^{-1} \sqrt{\mathrm{Var}_P V^\pi} = O(R_{max} / (1 - \gamma))$.

    The sum of the roots is taken for the root of the sum, which loses a factor of 1/√(1 − γ).
    """
    s = case.setting
    yield at_most(summed_deviation(case), s.rmax / (1 - s.gamma))


def check_simulation(case: Case, exponent: int) -> Checks:
    mdp, s = case.mdp, case.setting
    other = case.another_mdp().P
    distance = mdp.P.distance(other).max()
    error = abs(solve(mdp.P, mdp.R, s.gamma).V - solve(other, mdp.R, s.gamma).V)
    yield at_most(error, 5 * distance * s.rmax / (1 - s.gamma) ** exponent, scale=s.vmax / (1 - s.gamma))


@claim("simulation")
def simulation(case: Case) -> Checks:
    r"""If two MDPs share their rewards, and their rows are within $d$ in $L_1$, then their optimal values
    are within $5 d R_{max} / (1 - \gamma)^2$."""
    yield from check_simulation(case, 2)


@claim("simulation.slip")
def simulation_slip(case: Case) -> Checks:
    r"""If two MDPs share their rewards, and their rows are within $d$ in $L_1$, then their optimal values
    are within $5 d R_{max} / (1 - \gamma)$.

    The error of one step is multiplied by Rmax where it should be multiplied by Rmax/(1 − γ).
    """
    yield from check_simulation(case, 1)


def check_stay(case: Case, exponent: int) -> Checks:
    horizon, n = case.real(1, math.inf), case.integer(1, math.inf)
    q, side = case.real(0, 1), case.real(-1, 1)
    L = log(2 / case.setting.delta)
    require(q * horizon >= 1, "q ≥ 1/h")
    require(n >= 16 * horizon * L, "n ≥ 16hL")
    miss = side * (sqrt(2 * q * L / n) + L / n)
    require(q + miss <= 1, "the estimate is a probability")
    # This is |1/(q + miss) − 1/q|, written so that nothing cancels.
    yield at_most(abs(miss) / (q * (q + miss)), sqrt(horizon**exponent / n))


@claim("length-of-stay", domain="plain", up_to="logs")
def length_of_stay(case: Case) -> Checks:
    r"""Let a state be left with probability $q \ge 1/h$, and let $L = \ln(2/\delta)$ and $n \ge 16hL$. If
    $|\hat q - q| \le \sqrt{2qL/n} + L/n$, then $|1/\hat q - 1/q| = \tilde O(\sqrt{h^3 / n})$."""
    yield from check_stay(case, 3)


@claim("length-of-stay.slip", domain="plain", up_to="logs")
def length_of_stay_slip(case: Case) -> Checks:
    r"""Let a state be left with probability $q \ge 1/h$, and let $L = \ln(2/\delta)$ and $n \ge 16hL$. If
    $|\hat q - q| \le \sqrt{2qL/n} + L/n$, then $|1/\hat q - 1/q| = \tilde O(\sqrt{h^2 / n})$.

    One power of the horizon h is lost under the root.
    """
    yield from check_stay(case, 2)


def commitment(case: Case):
    """A number of pulls, and the gap times Hoeffding's bound on the chance of picking the worse arm."""
    n, gap = case.number(case.integer(1, math.inf)), case.real(0, 1)
    require(n * gap**2 <= 400, "nΔ² ≤ 400")
    return n, gap * exp(-n * gap**2 / 2)


@claim("simple-regret", domain="plain", up_to="constant")
def simple_regret(case: Case) -> Checks:
    r"""After $n$ pulls each of two arms with a gap of $\Delta$, the bound $\Delta e^{-n \Delta^2 / 2}$
    on the simple regret is $O(1 / \sqrt n)$, uniformly in $\Delta$."""
    n, regret = commitment(case)
    yield at_most(regret, 1 / sqrt(n))


@claim("simple-regret.slip", domain="plain", up_to="constant")
def simple_regret_slip(case: Case) -> Checks:
    r"""After $n$ pulls each of two arms with a gap of $\Delta$, the bound $\Delta e^{-n \Delta^2 / 2}$
    on the simple regret is $O(1 / n)$, uniformly in $\Delta$.

    The bound 2/(nΔ) is read as if 1/Δ were a constant, so that 1/ε pulls seem to do the work of 1/ε².
    """
    n, regret = commitment(case)
    yield at_most(regret, 1 / n)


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
