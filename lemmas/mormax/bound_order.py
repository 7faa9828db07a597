from math import ceil, inf
from types import SimpleNamespace
from typing import Any

from lemmas.mormax.agent import Mormax
from lemmas.mormax.constants import delta1, escape_bound
from verify import Case, Checks, at_most, claim, require


@claim("bound-order", domain="plain", up_to="logs", limits=["N", "K", "epsilon", "gamma", "delta"], ours=True)
def bound_order(case: Case) -> Checks:
    r"""At the paper's $m$, the explicit bound of §3.4 is
    $\tilde O(NK V_{\max}^2 / (\varepsilon^2 (1-\gamma)^4))$.

    This is arithmetic alone, and says nothing of the agent. Both sides depend on $\varepsilon$ and $V_{\max}$
    only through their ratio, so $V_{\max}$ is 1.
    """
    N, K = case.integer(1, inf), case.integer(1, inf)
    epsilon, gamma = case.real(0, 1), case.real(0, 1)
    require(0 < epsilon < 1 and 0 < gamma < 1, "ε and γ strictly between 0 and 1")
    s: Any = SimpleNamespace(
        N=N, K=K, epsilon=epsilon, gamma=gamma, delta=case.setting.delta, vmax=1, reading=None
    )
    require(delta1(s) < 1, "δ₁ < 1")
    s.m = max(1, ceil(Mormax.sample_size(s)))
    yield at_most(escape_bound(s), N * K / (epsilon**2 * (1 - gamma) ** 4))
