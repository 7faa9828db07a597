"""What a claim about an MDP is handed, in either domain."""

from typing import Any

from verify.claims.case import Case


class MDPCase(Case):
    _attempt: Any

    @property
    def mdp(self) -> Any:
        return self._attempt.mdp

    @property
    def run(self) -> Any:
        """It is made when it is first read."""
        return self._attempt.run_to_read({})

    def run_with(self, **options: Any) -> Any:
        """The run of a ``StepAgent`` or a ``DoublingAgent`` that is given these options."""
        return self._attempt.run_to_read(options)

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
        return self._attempt.steps
