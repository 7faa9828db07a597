from math import log, sqrt

from lemmas.concentration._exact import RADIUS, bounded_variable, law_of_mean, least_radius
from verify import Case, Checks, at_most, claim


@claim("bernstein", domain="plain", source="Bernstein's inequality", quantity=RADIUS)
def bernstein(case: Case) -> Checks:
    r"""The mean of $n$ independent draws of $X \in [0, 1]$ exceeds $E X$ by more than
    $\sqrt{2 L \mathrm{Var}(X) / n} + L / 3n$ with probability at most $\delta$, where $L = \ln(1/\delta)$."""
    (X, p), n, delta = bounded_variable(case), case.integer(1, 300), case.setting.delta
    means, chances = law_of_mean(p, n)
    L, variance = log(1 / delta), p @ (X - p @ X) ** 2
    yield at_most(least_radius(means - p @ X, chances, delta), sqrt(2 * L * variance / n) + L / (3 * n))
