"""What a claim about a discounted MDP is handed."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from verify.base.numbers import Array
from verify.domains.mdps.case import MDPCase
from verify.mdp.core import MDP
from verify.runs.run import Run


class DiscountedCase(MDPCase):
    """Claims share MDPs and traces, so those of a user's claim are read-only."""

    @property
    def mdp(self) -> MDP:
        mdp = self._attempt.mdp
        if not self._attempt.claim.built_in:
            _freeze(mdp.R, mdp.reward, mdp.start)
        return mdp

    @property
    def run(self) -> Any:
        run = self._attempt.run_to_read({})
        return self._own_run if isinstance(run, Run) and not self._attempt.claim.built_in else run

    @cached_property
    def _own_run(self) -> Run:
        """What instruments work out from the trace belongs to this copy alone."""
        run = replace(self._attempt.run_to_read({}))
        _freeze(run.mdp.R, run.mdp.reward, run.mdp.start, run.optimal.V, run.optimal.Q)
        for belief in run.beliefs:
            _freeze(belief.Q, belief.V, belief.known, belief.policy, belief.model.R)
        return run


def _freeze(*arrays: Array) -> None:
    for array in arrays:
        array.flags.writeable = False
