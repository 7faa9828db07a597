"""Slips in backward induction, with no agent."""

import numpy as np

from verify import Case, Checks, at_most, claim, exp, require, sqrt
from verify.planning import backward


def greedy(Q):
    """The (H, N, K) probabilities of the policy that takes the first best action at each stage and state."""
    return np.eye(Q.shape[2], dtype=int)[Q.argmax(axis=2)]


def expected(P, V):
    """The (H, N, K) expectations of the next stage's values."""
    return np.array([kernel @ values for kernel, values in zip(P, V[1:], strict=True)])


def check_simulation(case: Case, divisor: int) -> Checks:
    mdp, other, H = case.mdp, case.another_mdp(), case.setting.horizon
    distance = max(P.distance(Q).max() for P, Q in zip(mdp.P, other.P, strict=True))
    change = abs(mdp.optimal.V[0] - backward(other.P, mdp.R).V[0])
    yield at_most(change, distance * H * (H - 1) / divisor, scale=H)


@claim("staged-simulation", domain="episodic")
def staged_simulation(case: Case) -> Checks:
    r"""Moving each row by at most $d$ in $L_1$ changes $V^*_0$ by at most $d H (H - 1) / 4$.

    The values after stage h lie between 0 and H − h − 1, so that stage adds at most d(H − h − 1)/2.
    """
    yield from check_simulation(case, 4)


@claim("staged-simulation.slip", domain="episodic")
def staged_simulation_slip(case: Case) -> Checks:
    r"""Moving each row by at most $d$ in $L_1$ changes $V^*_0$ by at most $d H (H - 1) / 5$.

    The constant is a fifth too small.
    """
    yield from check_simulation(case, 5)


def summed_deviations(case: Case):
    """From each state, the expected sum over an optimal episode of the next value's standard deviation."""
    mdp = case.mdp
    V, deviation = mdp.optimal.V, 0 * mdp.R
    means = expected(mdp.P, V)
    for h, x, a in np.ndindex(deviation.shape):
        row = mdp.P[h].row(x, a)
        deviation[h, x, a] = sqrt(sum(p * (V[h + 1, y] - means[h, x, a]) ** 2 for y, p in row.items()))
    return backward(mdp.P, deviation, greedy(mdp.optimal.Q)).V[0]


@claim("episode-deviations", domain="episodic", up_to="constant")
def episode_deviations(case: Case) -> Checks:
    r"""Under an optimal policy, the standard deviations of $V^*_{h+1}$ sum to $O(H^{3/2})$ in expectation.

    The variances sum to that of the return, which is at most H². The Cauchy–Schwarz inequality adds √H.
    """
    H = case.setting.horizon
    yield at_most(summed_deviations(case), H * sqrt(H))


@claim("episode-deviations.slip", domain="episodic", up_to="constant")
def episode_deviations_slip(case: Case) -> Checks:
    r"""Under an optimal policy, the standard deviations of $V^*_{h+1}$ sum to $O(H)$ in expectation.

    The sum of the roots is taken for the root of the sum, which loses √H.
    """
    yield at_most(summed_deviations(case), case.setting.horizon)


def check_one_more_step(case: Case) -> Checks:
    V = case.mdp.optimal.V
    yield at_most(V[:-1], V[1:] + 1)


@claim("one-more-step", domain="episodic")
def one_more_step(case: Case) -> Checks:
    r"""If all stages have the same rows and rewards, then $V^*_h \le V^*_{h+1} + 1$ in every state.

    It holds at the last stage, and the one backup that all stages share is monotone and keeps a shift.
    """
    require(case.setting.stationary, "all stages are alike")
    yield from check_one_more_step(case)


@claim("one-more-step.slip", domain="episodic")
def one_more_step_slip(case: Case) -> Checks:
    r"""$V^*_h \le V^*_{h+1} + 1$ in every state.

    The proof shifts a policy by one stage, which needs the same rows at every stage.
    """
    yield from check_one_more_step(case)


def check_residuals(case: Case, *, both: bool) -> Checks:
    mdp, model = case.mdp, case.another_mdp()
    residual = abs(model.optimal.Q - mdp.R - expected(mdp.P, model.optimal.V))
    best, chosen = greedy(mdp.optimal.Q), greedy(model.optimal.Q)
    loss = mdp.optimal.V[0] - backward(mdp.P, mdp.R, chosen).V[0]
    met = sum(backward(mdp.P, residual, policy).V[0] for policy in (best, chosen if both else best))
    yield at_most(loss, met, scale=case.setting.horizon)


@claim("residuals-on-path", domain="episodic")
def residuals_on_path(case: Case) -> Checks:
    r"""Let $\pi$ be optimal in a model, and let $e$ be the true Bellman residual of the model's $Q^*$. Then
    $V^*_0 - V^\pi_0 \le E_{\pi^*} \sum_h |e_h| + E_\pi \sum_h |e_h|$.

    By telescoping, the model's value exceeds that of π by the sum of e under π. It falls short of V* by at
    most the sum of −e under π*.
    """
    yield from check_residuals(case, both=True)


@claim("residuals-on-path.slip", domain="episodic")
def residuals_on_path_slip(case: Case) -> Checks:
    r"""Let $\pi$ be optimal in a model, and let $e$ be the true Bellman residual of the model's $Q^*$. Then
    $V^*_0 - V^\pi_0 \le 2 E_{\pi^*} \sum_h |e_h|$.

    Both sums are taken along the optimal policy's path, as only a pessimistic model allows.
    """
    yield from check_residuals(case, both=False)


def check_inflation(case: Case, factor) -> Checks:
    mdp, H = case.mdp, case.setting.horizon
    W = mdp.optimal.V[-1]
    for h in reversed(range(len(mdp.P))):
        W = (mdp.R[h] + (H + 1) * (mdp.P[h] @ W) / H).max(axis=1)
    yield at_most(W, factor * mdp.optimal.V[0])


@claim("inflated-backup", domain="episodic")
def inflated_backup(case: Case) -> Checks:
    r"""If $W_H = 0$ and $W_h = \max_a (R_h + (1 + 1/H) P_h W_{h+1})$, then $W_0 \le e V^*_0$.

    No reward is multiplied by more than (1 + 1/H)ᴴ ≤ e.
    """
    yield from check_inflation(case, exp(case.number(1)))


@claim("inflated-backup.slip", domain="episodic")
def inflated_backup_slip(case: Case) -> Checks:
    r"""If $W_H = 0$ and $W_h = \max_a (R_h + (1 + 1/H) P_h W_{h+1})$, then $W_0 \le 2 V^*_0$.

    Bernoulli's inequality, (1 + 1/H)ᴴ ≥ 2, is used in the wrong direction.
    """
    yield from check_inflation(case, 2)
