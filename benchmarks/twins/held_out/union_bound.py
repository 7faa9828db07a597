"""The slip of a union bound that is left out."""

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt


def check_entries(case: Case, events: int) -> Checks:
    s = case.setting
    require(10 * s.delta <= 1, "δ ≤ 1/10")
    L = log(events / s.delta)
    first = {(update.x, update.a): update.batch for update in reversed(case.run.updates)}
    for (x, a), batch in sorted(first.items()):
        row, seen = case.mdp.P.row(x, a), dict(zip(batch.succ, batch.prob, strict=True))
        p, estimate = (np.array([law.get(y, case.number(0)) for y in range(s.N)]) for law in (row, seen))
        radius = np.array([sqrt(2 * entry * L / s.m) for entry in p])
        yield at_most(p - estimate, radius, among=p > 0, scale=1, where=f"pair ({x}, {a})")


@claim("every-entry", any_m=True, probability=lambda s: s.delta)
def every_entry(case: Case) -> Checks:
    r"""With probability $1 - \delta$, Mormax's first batch of every pair has
    $P(y) - \hat P(y) \le \sqrt{2 P(y) \ln(N^2 K / \delta) / m}$ at every successor $y$."""
    yield from check_entries(case, case.setting.N**2 * case.setting.K)


@claim("every-entry.slip", any_m=True, probability=lambda s: s.delta)
def every_entry_slip(case: Case) -> Checks:
    r"""With probability $1 - \delta$, Mormax's first batch of every pair has
    $P(y) - \hat P(y) \le \sqrt{2 P(y) \ln(NK / \delta) / m}$ at every successor $y$.

    The union bound covers the pairs, and leaves out the successors.
    """
    yield from check_entries(case, case.setting.N * case.setting.K)
