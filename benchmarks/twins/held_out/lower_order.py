"""The slip of a lower-order term that is dropped."""

import math

from verify import Case, Checks, at_most, claim, log, require, sqrt
from verify.planning import evaluate, solve

from ._common import greedy, kl


def check_kl_interval(case: Case, *, range_term: bool) -> Checks:
    n, heads, p = case.integer(100, 10**6), case.integer(1, 10**6), case.real(0, 1)
    require(heads <= n, "there are no more heads than tosses")
    require(0 < p < 1, "0 < p < 1")
    q, level = case.number(heads) / n, log(1 / case.setting.delta) / n
    require(kl([q, 1 - q], [p, 1 - p]) <= level, "p is in the interval")
    yield at_most(p, q + sqrt(2 * q * level) + (2 * level if range_term else 0))


@claim("kl-interval", domain="plain")
def kl_interval(case: Case) -> Checks:
    r"""Let $q > 0$ be the share of heads in $n \ge 100$ tosses, and $c = \ln(1/\delta) / n$. If
    $\mathrm{kl}(q, p) \le c$, then $p \le q + \sqrt{2qc} + 2c$.

    For p > q the divergence is at least (p − q)²/2p, which leaves a quadratic in √p.
    """
    yield from check_kl_interval(case, range_term=True)


@claim("kl-interval.slip", domain="plain")
def kl_interval_slip(case: Case) -> Checks:
    r"""Let $q > 0$ be the share of heads in $n \ge 100$ tosses, and $c = \ln(1/\delta) / n$. If
    $\mathrm{kl}(q, p) \le c$, then $p \le q + \sqrt{2qc}$.

    The term in 1/n is dropped.
    """
    yield from check_kl_interval(case, range_term=False)


def check_sample_size(case: Case, *, second_log: bool) -> Checks:
    a = case.real(8, math.inf)
    per_unit = 4 * log(a) / 3 + (2 * log(log(a)) if second_log else 0)
    # Both sides are divided by a, so that a large one cannot overflow.
    yield at_most(log(a) + log(per_unit), per_unit)


@claim("implicit-sample-size", domain="plain")
def implicit_sample_size(case: Case) -> Checks:
    r"""For $a \ge 8$, the size $n = \frac{4}{3} a \ln a + 2a \ln \ln a$ meets $n \ge a \ln n$.

    With u = ln a ≥ 2, this says that 4u/3 + 2 ln u ≤ u² exp(u/3), where the left side is below 3u.
    """
    yield from check_sample_size(case, second_log=True)


@claim("implicit-sample-size.slip", domain="plain")
def implicit_sample_size_slip(case: Case) -> Checks:
    r"""For $a \ge 8$, the size $n = \frac{4}{3} a \ln a$ meets $n \ge a \ln n$.

    The term in ln ln a is dropped, as if the slack in the first term covered it.
    """
    yield from check_sample_size(case, second_log=False)


def check_first_order(case: Case, *, remainder: bool) -> Checks:
    mdp, s = case.mdp, case.setting
    model = case.another_mdp().P
    distance = mdp.P.distance(model).max()
    require(distance <= 1 - s.gamma, "d ≤ 1 − γ")
    policy = greedy(solve(mdp.P, mdp.R, s.gamma).Q)
    V = evaluate(mdp.P, mdp.R, s.gamma, policy)
    first = evaluate(mdp.P, s.gamma * abs(model @ V - mdp.P @ V), s.gamma, policy)
    second = distance**2 * s.rmax / (1 - s.gamma) ** 3 if remainder else 0
    error = abs(evaluate(model, mdp.R, s.gamma, policy) - V)
    yield at_most(error, 2 * first + second, scale=s.rmax / (1 - s.gamma) ** 2)


@claim("first-order-error")
def first_order_error(case: Case) -> Checks:
    r"""If a model's rows are within $d \le 1 - \gamma$ in $L_1$, it values an optimal policy $\pi$ to within
    $2 \gamma (I - \gamma P^\pi)^{-1} |(\hat P - P) V^\pi| + d^2 R_{max} / (1 - \gamma)^3$.

    The error e is γ(I − γP)⁻¹(P̂ − P)(V + e), and the simulation lemma gives |e| ≤ d Rmax/(1 − γ)².
    """
    yield from check_first_order(case, remainder=True)


@claim("first-order-error.slip")
def first_order_error_slip(case: Case) -> Checks:
    r"""If a model's rows are within $d \le 1 - \gamma$ in $L_1$, it values an optimal policy $\pi$ to within
    $2 \gamma (I - \gamma P^\pi)^{-1} |(\hat P - P) V^\pi|$.

    The term in d² is dropped, as if doubling the first term covered it.
    """
    yield from check_first_order(case, remainder=False)
