"""A claim that hangs, crashes, or raises where no try catches it, is lost. The audit goes on without it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from traceback import extract_tb

from verify.base.last_words import Death, working_on
from verify.base.watchdog import Hung, watchdog
from verify.claims.claim import Claim
from verify.claims.trial import traceback_of
from verify.runs.stepwise.run import StepRun
from verify.runs.traced.launch import launch

RUNNING = {
    (f.__code__.co_filename, f.__name__) for f in (launch, StepRun.played)
}  # Only the agent runs here.


class Lost(Exception):
    """Its arguments are the claim's id, the reason, and the stack if it hung."""


@contextmanager
def guarded(claim: Claim, seconds: float) -> Iterator[None]:
    """``seconds`` is about how long the work in the block may take if nothing is wrong."""
    try:
        with working_on(claim.id), watchdog(seconds):
            yield
    except Hung as error:
        frames = extract_tb((error.__cause__ or error).__traceback__)
        raise Lost(claim.id, str(error), [(f.filename, f.lineno, f.name) for f in frames]) from None
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise Lost(claim.id, traceback_of(error), []) from None


def after(lost: Lost | Death, claims: Sequence[Claim], errors: dict[str, str]) -> list[Claim]:
    """The claims that are left. The lost one's reason goes into ``errors``.

    An agent that hung is not run again. Its claims stay, since some of them may not read the run.
    """
    id, reason, stack = lost.args
    if not id:  # A worker died between two claims.
        raise lost
    agent = next(claim.agent for claim in claims if claim.id == id)
    if any((file, name) in RUNNING for file, _, name in stack) and agent and not agent.fault:
        fault = f"was stopped: {reason}"
        return [
            replace(c, agent=replace(c.agent, fault=fault)) if c.agent and c.agent.cls is agent.cls else c
            for c in claims
        ]
    errors[id] = f"{reason.rstrip()}\n"
    return [claim for claim in claims if claim.id != id]
