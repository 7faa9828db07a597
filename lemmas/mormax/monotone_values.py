from itertools import pairwise

from verify import Case, Checks, at_most, claim


@claim("monotone-values", source="§3.3", any_m=True, quantity="a value after an update, against before it")
def monotone_values(case: Case) -> Checks:
    r"""$V_{t+1}(x) \le V_t(x)$ in every state $x$."""
    for old, new in pairwise(case.run.beliefs):
        yield at_most(new.V, old.V, scale=case.setting.vmax, where=f"t = {new.t:,}")
