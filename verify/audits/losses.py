"""A claim that hangs, or raises where no try catches it, is lost. The audit then goes on without it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from traceback import walk_tb

from verify.base.watchdog import Hung, watchdog
from verify.claims.claim import Claim
from verify.claims.trial import traceback_of
from verify.runs.start import launch


class Lost(Exception):
    """Its arguments are the claim's id, the reason, and whether it was the agent's run that hung."""


@contextmanager
def guarded(claim: Claim, seconds: float) -> Iterator[None]:
    """``seconds`` is about how long the work in the block may take if nothing is wrong."""
    try:
        with watchdog(seconds):
            yield
    except Hung as error:
        frames = walk_tb((error.__cause__ or error).__traceback__)
        in_a_run = any(frame.f_code is launch.__code__ for frame, _ in frames)
        raise Lost(claim.id, f"{error}\n", in_a_run) from None
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise Lost(claim.id, traceback_of(error), False) from None


def after(lost: Lost, claims: Sequence[Claim], errors: dict[str, str]) -> list[Claim]:
    """The claims that are left. The lost one's reason goes into ``errors``.

    An agent that hung is not run again. Its claims stay, since some of them may not read the run.
    """
    id, reason, in_a_run = lost.args
    agent = next(claim.agent for claim in claims if claim.id == id)
    if in_a_run and agent and not agent.fault:
        fault = f"was stopped: {reason.strip()}"
        return [
            replace(c, agent=replace(c.agent, fault=fault)) if c.agent and c.agent.cls is agent.cls else c
            for c in claims
        ]
    errors[id] = reason
    return [claim for claim in claims if claim.id != id]
