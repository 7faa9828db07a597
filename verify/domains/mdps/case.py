"""What a claim about an MDP is handed, under any criterion."""

from typing import TYPE_CHECKING, Any

from verify.claims.case import Case

if TYPE_CHECKING:
    from verify.domains.mdps.attempt import MDPAttempt


class MDPCase(Case):
    _attempt: "MDPAttempt"

    @property
    def mdp(self) -> Any:
        return self._attempt.problem.mdp

    @property
    def run(self) -> Any:
        """It is made when it is first read."""
        return self._attempt.run_with({})

    def run_with(self, **options: Any) -> Any:
        """The run of a ``StepAgent`` or a ``DoublingAgent`` that is given these options."""
        return self._attempt.run_with(options)

    def another_mdp(self) -> Any:
        """Any second MDP of the same sizes, with rewards from 0 to Rmax."""
        return self._attempt.another_mdp()

    @property
    def agent(self) -> str | None:
        """The agent's name."""
        return self._attempt.agent.name if self._attempt.agent else None

    @property
    def steps(self) -> int | None:
        """The length that the run is given, or None if it lasts until it is settled."""
        return self._attempt.problem.steps
