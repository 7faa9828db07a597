import numpy as np

from verify import Case, Checks, at_most, claim


@claim("update-count", source="§3.3", any_m=True, quantity="updates considered")
def update_count(case: Case) -> Checks:
    r"""There are at most $\kappa = NK(V_{\max}/\varepsilon_2 + 1)$ updates, and at most
    $V_{\max}/\varepsilon_2 + 1$ for each pair.

    Rejected updates are counted too.
    """
    s = case.setting
    updates = np.zeros((s.N, s.K), dtype=int)
    for update in case.run.updates:
        updates[update.x, update.a] += 1
    yield at_most(updates, s.vmax / s.eps2 + 1)
    yield at_most(updates.sum(), s.kappa, where="all pairs")
