"""What the runs on a large MDP will cost, roughly, said before they begin.

The figures were measured with the Mormax paper's claims on sparse random MDPs. They change no result.
"""

import math

from verify.audits.plan import Group, Profile, trials
from verify.domains import CRITERIA
from verify.runs.runner import SHELVED

# Each cost has a part for each pair, and a part for each pair times each edge.
RUNNING, CHECKING = (2e-3, 1.5e-6), (4e-4, 1e-7)  # seconds, of one agent's run and of one claim
NUMBERS, DISK = 3000, 8  # of one run: the numbers in memory for each pair, and the bytes for each times edges
WORTH_SAYING = 60  # seconds


def forecast(group: Group, profile: Profile) -> str | None:
    tasks = list(trials(group, profile))
    kinds = [domain.agent_of(c) for c in group.claims if (domain := CRITERIA[c.domain]).keeps_trace(c)]
    agents = len({(kind.cls, kind.name) for kind in kinds if kind})
    pairs, edges = group.scenario.mdp.R.size, len(group.scenario.mdp.reward)
    running, checking = (pairs * (first + second * edges) for first, second in (RUNNING, CHECKING))
    seconds = running * agents * len(tasks) + checking * sum(len(claims) for claims, *_ in tasks)
    share = min(1, profile.size / (NUMBERS * pairs), SHELVED * profile.size / (DISK * pairs * edges))
    if not agents or group.scenario.steps or (seconds < WORTH_SAYING and share == 1):
        return None

    def cost(share: float) -> str:
        memory, disk = 0.4 + 12e-9 * share * agents * NUMBERS * pairs, share * agents * DISK * pairs * edges
        return (
            f"roughly {_duration(share * seconds)} of one core, {memory:.1f} GB of memory, and "
            f"{disk / 1e9:.1f} GB in the temporary folder."
        )

    text = f"{group.scenario.name}: expect {cost(share)}"
    if share < 1:
        text += (
            f" A trace has room for about {100 * share:.2g}% of a run, so claims about a whole run will be "
            f"skipped. Whole runs need {math.ceil(1.2 / share)} times the --effort, and {cost(1)}"
        )
    return text


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:,.0f} hours" if seconds > 7200 else f"{max(2, seconds / 60):.0f} minutes"
