"""The slip of a lost factor in the number of states or actions."""

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt
from verify.planning import solve


def sure_paths(mdp):
    """The (N, N) mask of the states x and y ≠ x such that steps of probability 1 lead from x to y."""
    leads = np.zeros((mdp.N, mdp.N), dtype=bool)
    for x, a in np.ndindex(mdp.N, mdp.K):
        successors = [y for y, p in mdp.P.row(x, a).items() if p > 0]
        if len(successors) == 1:
            leads[x, successors[0]] = True
    for via in range(mdp.N):
        leads |= np.outer(leads[:, via], leads[via])
    return leads & ~np.eye(mdp.N, dtype=bool)


def check_sure_path(case: Case, length) -> Checks:
    mdp, s = case.mdp, case.setting
    leads = sure_paths(mdp)
    require(leads.any(), "some step to another state has probability 1")
    V = solve(mdp.P, mdp.R, s.gamma).V
    yield at_most(V[None, :] - V[:, None], length * s.rmax, among=leads, scale=s.vmax)


@claim("sure-path")
def sure_path(case: Case) -> Checks:
    r"""If steps of probability 1 lead from $x$ to $y$, then $V^*(y) - V^*(x) \le (N - 1) R_{max}$."""
    yield from check_sure_path(case, case.setting.N - 1)


@claim("sure-path.slip")
def sure_path_slip(case: Case) -> Checks:
    r"""If steps of probability 1 lead from $x$ to $y$, then $V^*(y) - V^*(x) \le 2 R_{max} \log_2 N$.

    The shortest path is taken to be as short as one through a balanced tree.
    """
    yield from check_sure_path(case, 2 * log(case.number(case.setting.N)) / log(case.number(2)))


def check_gap_free(case: Case, *, every_arm: bool) -> Checks:
    K = case.integer(2, 50)
    L = log(2 / case.setting.delta)
    pulls = [case.integer(1, 10**6) for _ in range(K)]
    regret = sum(n * case.real(0, 1) * min(1, sqrt(L / n)) for n in pulls)
    size = K if every_arm else log(case.number(K))
    yield at_most(regret, 2 * sqrt(size * sum(pulls) * L))


@claim("gap-free-regret", domain="plain")
def gap_free_regret(case: Case) -> Checks:
    r"""Let $L = \ln(2/\delta)$. If each of $K$ arms has a gap $\Delta \le 1$ and gets $n \le L / \Delta^2$ of
    $T$ pulls, then the regret $\sum n \Delta$ is at most $2 \sqrt{KTL}$."""
    yield from check_gap_free(case, every_arm=True)


@claim("gap-free-regret.slip", domain="plain")
def gap_free_regret_slip(case: Case) -> Checks:
    r"""Let $L = \ln(2/\delta)$. If each of $K$ arms has a gap $\Delta \le 1$ and gets $n \le L / \Delta^2$ of
    $T$ pulls, then the regret $\sum n \Delta$ is at most $2 \sqrt{TL \ln K}$.

    The ln K of full information stands where a bandit pays K.
    """
    yield from check_gap_free(case, every_arm=False)
