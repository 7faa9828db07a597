"""A run as JSON, as a table, and as a terminal or a notebook shows it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.agents.setting import Setting
from verify.base.files import as_json
from verify.base.numbers import Array, Bracket
from verify.base.tables import html_table
from verify.base.text import short
from verify.runs.traced.instrument import labels

if TYPE_CHECKING:
    from verify.runs.traced.moment import Moment
    from verify.runs.traced.run import Run

MOST = 20  # states that a notebook shows


def summary(run: Run) -> dict[str, Any]:
    """Counts are over the steps asked for or else over infinite time, as whole numbers or ``"inf"``."""
    accepted, forever = sum(update.accepted for update in run.updates), run.trace.forever
    entry = {
        "seed": run.seed,
        "engine": run.engine,
        "steps": run.steps,
        "settled": run.settled,
        "stopped": run.trace.stopped,
        "recurrent_class": None if forever is None else [run.mdp.states[x] for x in forever],
        "last_update": run.updates[-1].t if run.updates else 0,
        "updates": {"accepted": accepted, "rejected": len(run.updates) - accepted},
        "known": int(run.trace.final.known.sum()),
        "reachable": int(run.reachable.sum()) * run.mdp.K,
        "mistakes": run.total(lambda span: span.mistakes, as_asked=True),
        "total_reward": run.total_reward,
        "departure": run.trace.departure,
    }
    return as_json(entry | {key: x for each in run.instruments for key, x in each.summary().items()})


def table(run: Run) -> list[dict[str, Any]]:
    offset = float(run.mdp.shift / (1 - run.setting.gamma))
    updates: dict[float, Any] = {update.t: update for update in run.updates}
    rows = []
    for span in run.spans:
        update = updates.get(span.t + span.steps)
        rows.append({
            "t": span.t,
            "steps": span.steps,
            "known": int(span.belief.known.sum()),
            "start_value": float(span.belief.V[run.start]) - offset,
            **{key: x for each in run.instruments for key, x in each.columns(span).items()},
            "mistakes_low": span.mistakes.low,
            "mistakes_high": span.mistakes.high,
            "update_state": update and run.mdp.states[update.x],
            "update_action": update and run.mdp.actions[update.x][update.a],
            "accepted": update and update.accepted,
        })  # fmt: skip
    return rows


def in_words(entry: Mapping[str, Any], s: Setting) -> dict[str, str]:
    """A run's summary, as rows of a label and a text."""
    rows = {
        "engine": entry["engine"],
        "steps": entry["steps"],
        "settled": entry["settled"],
        "last update": entry["last_update"],
        "accepted, rejected": entry["updates"],
        "known of reachable": f"{entry['known']} of {entry['reachable']}",
    }
    keys = list(entry)
    rows |= _labelled({key: entry[key] for key in keys[keys.index("departure") + 1 :]}, s)
    rows |= {
        "mistakes": entry["mistakes"],
        "total reward": entry["total_reward"],
        "departure from exact law": entry["departure"],
    }
    return {label: shown(value) for label, value in rows.items()}


def run_html(run: Run) -> str:
    rows = {"counted over": "the steps taken" if run.fixed_length else "infinite time", "seed": str(run.seed)}
    rows |= in_words(run.summary(), run.setting)
    if run.trace.stopped:
        rows["stopped early"] = run.trace.stopped
    return html_table(repr(run), rows.items())


def moment_html(now: Moment, measured: Mapping[str, Any], s: Setting) -> str:
    """An instrument's arrays are shown by state, and the rest above them."""
    arrays = {key: value for key, value in measured.items() if isinstance(value, np.ndarray)}
    rows = {
        "state": "not drawn" if now.x is None else now.x,
        "the agent's own value": now.value,
        "updates": f"{now.accepted} accepted, {now.rejected} rejected",
    } | _labelled({key: value for key, value in measured.items() if key not in arrays}, s)
    columns = {"known": now.known} | _labelled(arrays, s)
    states = [
        [x, f"{float(now.V[x]):.6g}", *(_of_state(column[x]) for column in columns.values())]
        for x in range(min(MOST, s.N))
    ]
    top = html_table(f"After {now.t:,} steps", ((label, shown(value)) for label, value in rows.items()))
    title = f"The first {MOST} of {s.N:,} states" if s.N > MOST else "By state"
    return top + html_table(title, [["state", "V", *columns], *states])


def _labelled(values: Mapping[str, Any], s: Setting) -> dict[str, Any]:
    return {labels(s).get(key, key.replace("_", " ")): value for key, value in values.items()}


def _of_state(entry: Array) -> str:
    """A mask of actions is shown as a list of them."""
    if np.ndim(entry) and entry.dtype == bool:
        return ", ".join(map(str, np.flatnonzero(entry))) or "–"
    return shown(as_json(entry))


def shown(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"low", "high"}:
        value = Bracket(**value)
    if isinstance(value, Bracket):
        return " to ".join(dict.fromkeys(map(short, value)))
    if isinstance(value, dict | list):
        return ", ".join(map(shown, value.values() if isinstance(value, dict) else value))
    if isinstance(value, bool | None):
        return {True: "yes", False: "no", None: "?"}[value]
    return value if isinstance(value, str) and value != str(math.inf) else short(value)
