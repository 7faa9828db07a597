"""What the runs on a large MDP will cost, roughly, said before they begin.

The figures were measured with Mormax on sparse random MDPs. They change no result.
"""

import math

from verify.audits.plan import Group, Profile, trials
from verify.domains import CRITERIA

EVENTS_A_PAIR = 3
RUNNING, CHECKING = 4e-7, 5e-8  # seconds for each edge at each event: of one agent's run, and of one claim
WORTH_SAYING = 60  # seconds


def forecast(group: Group, profile: Profile) -> str | None:
    tasks = list(trials(group, profile))
    kinds = [domain.agent_of(c) for c in group.claims if (domain := CRITERIA[c.domain]).keeps_trace(c)]
    agents = {(kind.cls, kind.name) for kind in kinds if kind}
    mdp = group.scenario.mdp
    pairs, edges = mdp.R.size, len(mdp.reward)
    events = EVENTS_A_PAIR * pairs
    size = events * (500 + 1.2 * pairs + edges / 8)  # of a whole run's trace
    share = min(1, profile.size / size)
    checks = sum(len(claims) for claims, *_ in tasks)
    seconds = share * events * edges * (RUNNING * len(agents) * len(tasks) + CHECKING * checks)
    if not agents or group.scenario.steps or (seconds < WORTH_SAYING and share == 1):
        return None
    text = (
        f"{group.scenario.name}: expect roughly {_duration(seconds)} of one core, "
        f"and {0.3 + 8e-9 * share * size * len(agents):.1f} GB."
    )
    if share < 1:
        text += (
            f" A trace has room for about {100 * share:.2g}% of a run, so claims about a whole run will be "
            f"skipped. Whole runs need {math.ceil(1.2 / share)} times the --effort, "
            f"roughly {_duration(seconds / share)} and {8e-9 * size * len(agents):,.0f} GB."
        )
    return text


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:,.0f} hours" if seconds > 7200 else f"{max(2, seconds / 60):.0f} minutes"
