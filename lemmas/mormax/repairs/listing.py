"""What we expect of Mormax as it is printed."""

from math import log

from lemmas.mormax.examples import RARE_STATE
from lemmas.mormax.models import require_standard_vmax
from lemmas.mormax.repairs.fresh import RARE_DOORS
from lemmas.mormax.repairs.fresh_agent import most_mistakes
from verify import Case, Checks, at_most, claim, require


@claim(
    "listing-conjecture",
    ours=True,
    source="our conjecture",
    probability=lambda s: s.delta,
    examples=[RARE_STATE, RARE_DOORS],
    quantity="mistakes",
)
def conjecture(case: Case) -> Checks:
    r"""Conjecture. Let $\lambda = 1 - \gamma$ and $V_{\max} = R_{\max}/\lambda$, let a fixed rule break
    ties, and let $L$ be the logarithm in the paper's $m$. If $N \le 3250L$, then with probability
    $1 - \delta$ Mormax makes at most
    $\frac{15V_{\max}}{\varepsilon\lambda}(mNK + N + 2/\lambda + 2\ln(2/\delta)/\lambda^2)$ mistakes.

    We have only a sketch of its proof. For a larger $N$, even near-linear growth in $N$ is open.
    """
    s = case.setting
    require_standard_vmax(case)
    require(s.ties != "random" and not s.learn_rewards, "a fixed rule for ties, and known rewards")
    L = log(144 * s.N**2 * s.K**2 * s.vmax / (s.delta * s.epsilon * (1 - s.gamma)))
    require(3250 * L >= s.N, "N ≤ 3250·L")
    yield at_most(case.run.mistakes, most_mistakes(s, s.m * s.N * s.K, 2 * s.epsilon / 15))
