"""What a claim about an MDP is handed, under any criterion."""

from typing import TYPE_CHECKING, Any

import numpy as np

from verify.base.kernel import Kernel
from verify.base.numbers import Array
from verify.base.work import charges_itself
from verify.claims.case import Case
from verify.claims.questions.arrays import Each
from verify.claims.questions.chance import Draws
from verify.claims.questions.question import Choice, whole_number
from verify.claims.questions.vectors import Simplex
from verify.planning.values import as_probabilities
from verify.runs.noise import checked_noise

if TYPE_CHECKING:
    from verify.domains.mdps.attempt import MDPAttempt


class MDPCase(Case):
    _attempt: "MDPAttempt"
    _advice = ""

    @property
    def mdp(self) -> Any:
        return self._attempt.seen_mdp

    @property
    def run(self) -> Any:
        """It is made when it is first read."""
        return self._attempt.run_with({})

    def run_with(self, **options: Any) -> Any:
        """The run of a ``StepAgent`` or a ``DoublingAgent`` that is given these options."""
        return self._attempt.run_with(options)

    def noisy_run(self, noise: Any, /, **options: Any) -> Any:
        """The same for a ``StepAgent`` whose rewards are drawn around their means.

        ``noise`` is "bernoulli", "gaussian" for a standard normal, or the standard deviation of a Gaussian.
        """
        return self._attempt.run_with(options, checked_noise(noise))

    def another_mdp(self) -> Any:
        """Any second MDP of the same sizes, with rewards from 0 to Rmax."""
        return self._attempt.another_mdp()

    @charges_itself
    def policy(self, deterministic: bool = False) -> Array:
        """Any policy, as probabilities of the same shape as the MDP's mean rewards."""
        site, attempt, (*axes, K) = self._site(), self._attempt, self.mdp.R.shape
        if not deterministic:
            return self._ask(site, Each(Simplex(K), axes))
        actions = np.reshape(attempt.answers.ask(site.name, Each(Choice(K), axes)), axes)
        return attempt.shown.note(site, attempt.arithmetic.array(as_probabilities(actions, (*axes, K))))

    @charges_itself
    def empirical(self, n: int) -> Any:
        """The kernel of n draws from every pair. An episodic MDP has one for each stage."""
        site, P, n = (
            self._site(),
            self.mdp.P,
            whole_number(n, 1, "case.empirical needs a whole number of draws"),
        )
        drawn = [self._sampled(site.name, stage, n) for stage in (P if isinstance(P, tuple) else [P])]
        return self._drawn(site, tuple(drawn) if isinstance(P, tuple) else drawn[0])

    def _sampled(self, name: str, P: Kernel, n: int) -> Kernel:
        attempt, rows = self._attempt, []
        for x, a in np.ndindex(P.N, P.K):
            succ, p = P.succ[P.span(x, a)].tolist(), P.prob[P.span(x, a)]
            counts = attempt.sample(name, Draws(p, n, attempt.draw_counts)) if len(p) > 1 else [n]
            rows.append({y: attempt.arithmetic.number(k) / n for y, k in zip(succ, counts, strict=True) if k})
        return Kernel.from_rows(P.K, rows, attempt.arithmetic.dtype)

    @property
    def agent(self) -> str | None:
        """The agent's name."""
        return self._attempt.agent.name if self._attempt.agent else None

    @property
    def steps(self) -> int | None:
        """The length that the run is given, or None if it lasts until it is settled."""
        return self._attempt.problem.steps
