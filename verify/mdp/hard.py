"""Families built to be hard for a learner. The studies use them."""

import numpy as np

from verify.base.errors import InputError
from verify.mdp.build import from_columns
from verify.mdp.core import MDP
from verify.mdp.limits import check_size


def rare_doors(n: int = 3, k: int = 2, q: float = 0.01) -> MDP:
    """State 0 leads, with probability q, to one of n − 2 doors. A door's last action opens it.

    Its other actions lead back. An open door leads to the last state, which stays put. Only opening a
    door and staying there pay, 1 a step.
    """
    if n < 3 or k < 1:
        raise InputError(f"n must be at least 3 and k at least 1, not {n} and {k}")
    if not 0 < q <= 1:
        raise InputError(f"q must lie in (0, 1], not {q:g}")
    check_size(states=n, actions=k, edges=2 * n * k)
    doors, end = range(1, n - 1), n - 1
    edges = [(0, a, y, q / len(doors) if y else 1 - q, 0) for a in range(k) for y in range(end)]
    edges += [(x, a, 0, 1, 0) for x in doors for a in range(k - 1)]
    edges += [(x, k - 1, end, 1, 1) for x in doors] + [(end, a, end, 1, 1) for a in range(k)]
    return from_columns(list(np.array(edges).T), range(n), range(k), name="")


def halves(n: int = 16, k: int = 2, gap: float = 0.2, stay: float = 0.5, seed: int = 0) -> MDP:
    """Dense rows: the odd states pay 1, the even ones 0, and each row is uniform on either half.

    A step keeps to its half with probability ``stay``, tilted by gap/2: toward the paying half for one
    action a state, which the seed picks, and away from it for the others.
    """
    if n < 2 or n % 2 or k < 1 or seed < 0:
        raise InputError(f"n must be even and positive, k positive and seed at least 0, not {n}, {k}, {seed}")
    if not 0 <= gap / 2 < min(stay, 1 - stay):
        raise InputError(f"stay ± gap/2 must lie in (0, 1), with gap at least 0, not {stay:g} ± {gap / 2:g}")
    check_size(states=n, actions=k, edges=n * n * k)
    x, a, y = np.indices((n, k, n)).reshape(3, -1)
    best = a == np.random.default_rng(seed).integers(k, size=n)[x]
    paying = np.where(x % 2, stay, 1 - stay) + np.where(best, gap, -gap) / 2
    p = np.where(y % 2, paying, 1 - paying) / (n // 2)
    return from_columns((x, a, y, p, x % 2), range(n), range(k), name="")
