import numpy as np

from verify import Case, Checks, at_most, claim, require


@claim("pinsker", domain="plain", source="Pinsker's inequality", constant=2, quantity="‖p − q‖₁²")
def pinsker(case: Case) -> Checks:
    r"""$\|p - q\|_1^2 \le 2 \KL(p \| q)$."""
    N = case.integer(2, 30)
    p, q = case.simplex(N), case.simplex(N)
    require((q[p > 0] > 0).all(), "a finite divergence")
    divergence = p[p > 0] @ np.log(p[p > 0] / q[p > 0])
    yield at_most(abs(p - q).sum() ** 2, 2 * divergence)
