from math import log

from verify import Case, Checks, at_most, claim


@claim(
    "sample-size", source="Algorithm 1, line 3", quantity="the m that Lemma 2 needs, against the printed m"
)
def sample_size(case: Case) -> Checks:
    r"""The printed $m$ is at least $8V_{\max}^2/\varepsilon_2^2 \cdot \ln(2/\delta_1)$."""
    s = case.setting
    yield at_most(8 * s.vmax**2 / s.eps2**2 * log(2 / s.delta1), s.m)
