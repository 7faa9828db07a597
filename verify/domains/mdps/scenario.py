"""A scenario with an MDP."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self, TypeAlias, Unpack

from verify.agents.setting import Parameters, check_names
from verify.base.options import whole
from verify.claims.scenario import Scenario
from verify.engines.base import STEP_LIMIT
from verify.engines.tilted import Rows
from verify.mdp.core import MDP
from verify.mdp.episodic import LONGEST_HORIZON, usual_episodes
from verify.mdp.families import FAMILIES
from verify.mdp.io.encoding import from_json, to_json
from verify.mdp.load import load_mdp

FirstBatches: TypeAlias = tuple[tuple[int, int, tuple[tuple[int, float], ...]], ...]  # each is (x, a, row)

DRAWN = "search"  # The name of each MDP that the search draws. Witnesses store it, and so it is fixed.
_load = lru_cache(maxsize=64)(load_mdp)


@dataclass(frozen=True, eq=False)
class MDPScenario(Scenario):
    numbers = ("gamma", "epsilon", "delta", "vmax")

    source: MDP | str = ""  # Text names a family. What the user gave an audit has no MDP yet.
    first_batches: FirstBatches = ()
    others: tuple[MDP, ...] = ()  # what ``case.another_mdp`` gives
    steps: int | None = None  # the length of a run
    horizon: int | None = None
    engine: str | None = None

    @property
    def mdp(self) -> MDP:
        return _load(self.source) if isinstance(self.source, str) else self.source

    @property
    def name(self) -> str:
        return self.mdp.name

    @property
    def size(self) -> int:
        return sum(len(stage.reward) for stage in self.mdp.stages) + (self.horizon or 0) // 2

    @property
    def is_drawn(self) -> bool:
        return self.name == DRAWN

    @property
    def steered(self) -> bool:
        return bool(self.first_batches)

    def left_to_chance(self, seed: int) -> Self:
        return super().left_to_chance(seed).but(first_batches=())

    def steering(self) -> dict[str, Any]:
        return super().steering() | {"first_batches": self.first_batches}

    def to_json(self) -> dict[str, Any]:
        data = {"mdp": to_json(self.mdp), "steps": self.steps, "engine": self.engine} | super().to_json()
        data |= {"horizon": self.horizon} if self.horizon else {}
        return data | {"others": list(map(to_json, self.others))} if self.others else data

    @classmethod
    def from_json(cls, data: dict[str, Any], **more: Any) -> Self:
        return super().from_json(
            data,
            source=from_json(data["mdp"]),
            others=tuple(map(from_json, data.get("others", ()))),
            steps=data["steps"],
            engine=data["engine"],
            horizon=data.get("horizon"),
        )

    def with_options(self, base: MDPScenario) -> Self:
        """With all that the user gave."""
        horizon = base.horizon or self.horizon
        given = replace(self, seed=base.seed, steps=base.steps, engine=base.engine, horizon=horizon)
        return given.with_parameters(**base.parameters)


def example(
    mdp: MDP | str,
    *,
    shows: str = "",
    steps: int | None = None,
    first_batches: Rows | None = None,
    horizon: int | None = None,
    **parameters: Unpack[Parameters],
) -> MDPScenario:
    """A case of the claim's own, and in a few words what it ``shows``.

    ``first_batches``, such as ``{(x, a): {y: 1}}``, draws those pairs' first batches from other rows. That
    gives a possible but unlikely path, which only a pathwise claim is tried on. A run with no trace has no
    batches, and all the steps of those pairs are drawn so.
    """
    check_names(parameters)
    rows = tuple((x, a, tuple(row.items())) for (x, a), row in (first_batches or {}).items())
    if not (isinstance(mdp, MDP) or str(mdp).partition(":")[0] in FAMILIES):
        # A file is read at once, since it may change and a worker may not have it.
        mdp = load_mdp(mdp, episodes=usual_episodes(horizon))
    steps, horizon = whole("steps", steps, STEP_LIMIT), whole("horizon", horizon, LONGEST_HORIZON)
    return MDPScenario(mdp, rows, parameters=parameters, steps=steps, shows=shows, horizon=horizon)
