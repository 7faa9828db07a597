from math import log, sqrt

from lemmas.concentration._exact import RADIUS, law_of_counts, least_radius
from verify import Case, Checks, Number, at_most, claim

SOURCE = "Weissman, Ordentlich, Seroussi, Verdú and Weinberger 2003"
MOST_DRAWS = {2: 300, 3: 30, 4: 12}  # for each N, so that every vector of counts can be listed


def radius(N: int, n: int, delta: Number) -> Number:
    return sqrt(2 * log((2**N - 2) / delta) / n)


@claim("weissman", domain="plain", source=SOURCE, constant=(2, 1 / 2), quantity=RADIUS)
def weissman(case: Case) -> Checks:
    r"""The frequencies $\hat p$ of $n$ independent draws from $N$ outcomes have
    $\|\hat p - p\|_1 > \sqrt{2 \ln((2^N - 2)/\delta) / n}$ with probability at most $\delta$.

    The tail is exact, for up to 4 outcomes.
    """
    N = case.integer(2, 4)
    n, p, delta = case.integer(1, MOST_DRAWS[N]), case.simplex(N), case.setting.delta
    counts, chances = law_of_counts(p, n)
    distances = abs(counts / n - p).sum(axis=1)
    yield at_most(least_radius(distances, chances, delta), radius(N, n, delta), ceiling=2)


@claim("weissman.sampled", domain="plain", source=SOURCE, probability=lambda s: s.delta, quantity="‖p̂ − p‖₁")
def sampled(case: Case) -> Checks:
    r"""The same, by sampling, for up to 200 outcomes and $10^{12}$ draws."""
    N, n = case.integer(2, 200), case.integer(1, 10**12)
    p = case.simplex(N)
    distance = abs(case.sample(p, n) / n - p).sum()
    yield at_most(distance, radius(N, n, case.setting.delta), ceiling=2)
