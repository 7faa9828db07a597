"""What a claim about an MDP is handed."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from verify.base.arithmetic import Array
from verify.claims.case import Case
from verify.mdp.core import MDP
from verify.runs.run import Run

if TYPE_CHECKING:
    from verify.domains.discounted.attempt import MDPAttempt


class MDPCase(Case):
    """Claims share MDPs and runs, so those of a user's claim are read-only."""

    _attempt: MDPAttempt

    @property
    def mdp(self) -> MDP:
        mdp = self._attempt.mdp
        if not self._attempt.claim.built_in:
            _freeze(mdp.R, mdp.reward, mdp.start)
        return mdp

    @property
    def run(self) -> Run:
        """It is made when it is first read."""
        return self._attempt.run if self._attempt.claim.built_in else self._own_run

    def another_mdp(self) -> MDP:
        """Any second MDP of the same sizes, with rewards from 0 to Rmax."""
        return self._attempt.another_mdp()

    @property
    def agent(self) -> str | None:
        """The agent's name."""
        return self._attempt.agent.name if self._attempt.agent else None

    @property
    def steps(self) -> int | None:
        """The length that the run is given, or None if it lasts until it is settled."""
        return self._attempt.scenario.steps

    @cached_property
    def _own_run(self) -> Run:
        """What instruments work out from the trace belongs to this copy alone."""
        run = replace(self._attempt.run)
        _freeze(run.mdp.R, run.mdp.reward, run.mdp.start, run.optimal.V, run.optimal.Q)
        for belief in run.beliefs:
            _freeze(belief.Q, belief.V, belief.known, belief.policy, belief.model.R)
        return run


def _freeze(*arrays: Array) -> None:
    for array in arrays:
        array.flags.writeable = False
