"""The discounted domain, as the search and the audit see it."""

from verify.claims.claim import Claim
from verify.claims.space import Space
from verify.domains.discounted.attempt import DiscountedAttempt
from verify.domains.discounted.problem import DiscountedProblem
from verify.domains.discounted.space import DiscountedSpace
from verify.domains.mdps.domain import MDPDomain
from verify.domains.mdps.scenario import MDPScenario, example


class Discounted(MDPDomain):
    problem, attempts, usual_length = DiscountedProblem, DiscountedAttempt, "until settled"
    families = (
        example("riverswim"),
        example("sixarms"),
        example("chain"),
        example("lock:n=4"),
        example("random:n=5", gamma=0.9),
        example("lower-bound:n=2,k=2", gamma=0.9),
        example("rare-state", gamma=0.5),
        example("lower-bound:n=2,k=2", gamma=0.9, vmax="tight"),
        example("random:n=4,successors=2", gamma=0.75, vmax="tight"),
    )

    def drawn_spaces(self, claim: Claim, base: MDPScenario) -> list[tuple[Space, float]]:
        """Each regime has a verdict, and so a search, of its own."""
        if claim.any_vmax or "vmax" in base.parameters:
            return [(DiscountedSpace(claim, base, None), 1)]
        special = {name: 0.06 / len(claim.paper.regimes) for name in claim.paper.regimes}
        shares = {"standard": 0.8 - sum(special.values()), "tight": 0.2} | special
        return [(DiscountedSpace(claim, base, regime), share) for regime, share in shares.items()]
