"""Which claims an audit tries and on which agent, and whether its options suit them."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from verify.agents.load import AgentSpec, load_agent
from verify.audits.loading import built_in_claims, load_claims
from verify.base.errors import InputError
from verify.claims.built_in import built_in_paper
from verify.claims.claim import Claim
from verify.claims.paper import Paper
from verify.claims.scenario import Scenario
from verify.domains import CRITERIA, attempt, domain_of
from verify.domains.mdps.scenario import MDPScenario
from verify.engines.kinds import engine_kind
from verify.mdp.core import MDP


def all_claims(sources: Any, paper: str | Paper | None) -> list[Claim]:
    if isinstance(paper, Paper):
        return load_claims(sources or paper, paper)
    if sources and paper:
        raise InputError("name a built-in paper with --paper or your own claims with --claims, but not both")
    return load_claims(sources) if sources else built_in_claims(built_in_paper(paper).name)


def choose(claims: list[Claim], only: Sequence[str], agent: AgentSpec | None, named: bool) -> list[Claim]:
    """``agent`` replaces the agent of each claim that the user ``named``.

    In a built-in paper it replaces only the paper's own, and claims about yet other agents are dropped.
    """
    ids = [claim.id for claim in claims]
    for id in only:
        if id not in ids:
            close = get_close_matches(id, ids, 1)
            hint = f"did you mean {close[0]}?" if close else f"they are {', '.join(ids)}"
            raise InputError(f"no claim has the id {id!r}: {hint}")
    chosen = []
    for claim in (claim for claim in claims if claim.id in only or not only):
        if agent and (named or not claim.agent or not claim.paper.agent):
            claim = replace(claim, agent=agent)
        elif agent and not only:
            kind = load_agent(agent, claim.paper)
            if kind.name != claim.paper.agent and kind.cls is not load_agent(claim.agent, claim.paper).cls:
                continue
        chosen.append(domain_of(claim).bind(claim))
    return chosen


def distinct(mdps: list[MDP]) -> list[MDP]:
    """Results are kept by name, so two files of one name are numbered."""
    names = [mdp.name for mdp in mdps]
    return [
        replace(mdp, name=f"{mdp.name} ({i})") if names.count(mdp.name) > 1 else mdp
        for i, mdp in enumerate(mdps, 1)
    ]


def check_parameters(claims: list[Claim], mdps: list[MDP], base: MDPScenario) -> None:
    """Refuse at once what suits none of the families, or not each of the user's MDPs."""
    if base.engine:
        engine_kind(base.engine)
    in_use = [domain for name, domain in CRITERIA.items() if any(claim.domain == name for claim in claims)]
    for domain in CRITERIA.values():
        domain.check_options(base, in_use)
    for claim in (claim for claim in claims if not claim.built_in):
        for own in claim.examples:
            try:
                _require_one_that_suits(claim, [own])
            except InputError as error:
                raise InputError(f"an example of {claim.id}: {error}") from None
    for claim in {claim.domain: claim for claim in reversed(claims)}.values():
        criterion = CRITERIA.get(claim.domain)
        named = [[MDPScenario(mdp)] for mdp in mdps if criterion]
        for group in named or [list(criterion.families) if criterion else [MDPScenario()]]:
            _require_one_that_suits(claim, [scenario.with_options(base) for scenario in group])


def _require_one_that_suits(claim: Claim, scenarios: list[Scenario]) -> None:
    attempts = [attempt(claim, scenario) for scenario in scenarios]
    if not any(each.suits() for each in attempts):
        _ = attempts[0].setting  # This raises the error that says why.
