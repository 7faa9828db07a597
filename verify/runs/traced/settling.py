"""Spot an agent that never settles, before each of an audit's runs has taken minutes to find that out."""

from functools import lru_cache

from verify.agents.load import AgentKind, has_short_name
from verify.base.errors import InputError
from verify.base.work import free_of_charge
from verify.claims.claim import NO_PAPER
from verify.mdp.load import load_mdp
from verify.parallel.fingerprint import Fingerprints
from verify.runs.traced.launch import launch

PROBE = "random:n=2,k=2,successors=2"
SIZE = 10**6  # of its trace: about 4,000 records, where the built-in agents need under 200

_events: dict[str | None, int] = {}  # by fingerprint, since in a notebook a class outlives its globals


def require_settling(agent: AgentKind, steps: int | None) -> None:
    if not steps and (events := _known_events(agent)):
        raise InputError(
            f"{agent.name} does not settle: on {PROBE} it still wanted control after {events:,} stops. "
            "Let wants() turn false, or give the runs a length with --steps"
        )


@lru_cache(maxsize=1)
def _known_events(agent: AgentKind) -> int:
    """A search asks before each run, and a fingerprint is slow to take. Each audit loads its agents anew."""
    if has_short_name(agent.name, NO_PAPER):
        return 0
    if (key := Fingerprints().of(agent)) is None or key not in _events:
        _events[key] = free_of_charge(_events_without_end, agent)
    return _events[key]


def _events_without_end(agent: AgentKind) -> int:
    mdp = load_mdp(PROBE)
    try:
        setting = agent.configure(mdp, gamma=0.5, epsilon=0.5)
        trace = launch(mdp, agent, setting, None, None, 0, size=SIZE).trace
    except Exception:  # it may be written for other MDPs, and its own runs will show a real error
        return 0
    return len(trace.records) if sum(record.size for record in trace.records) > SIZE else 0
