"""A Hypothesis search for a case that breaks a claim, steered toward the worst measured ÷ claimed."""

import math
from dataclasses import replace
from typing import Any

import hypothesis
from hypothesis import strategies as st
from msgspec import Struct

from verify import domains
from verify.base.seeds import derived_seed, digest
from verify.claims.claim import Claim
from verify.claims.scenario import Scenario
from verify.claims.trial import Observation, observe
from verify.search.strategies import index_below, scenarios

SHRINKS = 150  # new cases tried after the first violation
SIZE = 10**6  # of a trace: about 5,000 records, where these cases need under 500
FLAKY = (
    "One case gave two results. A claim and its agent may draw no random numbers of their own, and keep "
    "nothing from one case to the next: use case.choose in a claim, and weights in an agent's policy.\n"
)


class Searched(Struct):
    seen: list[Observation]
    suspects: list[tuple[str, dict[str, Any]]]


class _Found(Exception):
    pass


def search(claim: Claim, regime: str, base: Scenario, examples: int) -> Searched:
    """Return what was seen up to the first violation, and the suspects: the shrunk case, then the first.

    A case with a hand-set m may refute only a claim that is made for every m.
    """
    seen: list[Observation] = []
    tried: dict[str, Observation] = {}
    found: list[tuple[str, dict[str, Any]]] = []

    @hypothesis.seed(derived_seed(base.seed, regime))
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(scenarios(regime, claim.any_m, base), st.data())
    def attempt(scenario: Scenario, data: st.DataObject) -> None:
        case = domains.attempt(claim, replace(scenario, room=SIZE))
        case.answers._rng.randrange = lambda count: data.draw(index_below(count))  # type: ignore
        key = digest(scenario.to_json())
        if found and len(tried) > len(seen) + SHRINKS and key not in tried:
            return
        hypothesis.assume(case.suits())
        if "setting" in vars(case) and not (claim.any_vmax or "vmax" in base.parameters):
            hypothesis.assume(case.setting.regime == regime)
        result = observe(case)
        if not found and (key not in tried or case.answers.made):
            seen.append(result)
        tried[key] = result
        if result.state == "violated":
            found.append((result.regime, replace(scenario, choices=tuple(case.answers.made)).to_json()))
            raise _Found
        if result.ratio is not None and result.ratio > 0:
            hypothesis.target(round(math.log(result.ratio), 6))

    try:
        attempt()
    except (_Found, hypothesis.errors.Unsatisfiable):
        pass  # contextlib.suppress would also swallow a Flaky, which is a group that holds a _Found
    except hypothesis.errors.Flaky:
        return Searched([Observation("error", FLAKY, regime)], [])
    return Searched(seen, found[-1:] + found[:1])
