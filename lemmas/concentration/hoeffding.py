from math import log, sqrt

from lemmas.concentration._exact import RADIUS, bounded_variable, law_of_mean, least_radius
from verify import Case, Checks, at_most, claim


@claim("hoeffding", domain="plain", source="Hoeffding 1963", constant=(1 / 2, 1 / 2), quantity=RADIUS)
def hoeffding(case: Case) -> Checks:
    r"""The mean of $n$ independent draws of $X \in [0, 1]$ exceeds $E X$ by more than
    $\sqrt{\frac{1}{2} \ln(1/\delta) / n}$ with probability at most $\delta$."""
    (X, p), n, delta = bounded_variable(case), case.integer(1, 300), case.setting.delta
    means, chances = law_of_mean(p, n)
    yield at_most(least_radius(means - p @ X, chances, delta), sqrt(log(1 / delta) / (2 * n)))
