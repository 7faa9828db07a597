"""Tools for a paper's own experiments and figures. The names in ``__all__`` are public."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, Unpack

from matplotlib.figure import Figure

from verify.agents.load import AgentSpec, load_agent
from verify.agents.setting import Parameters, Setting
from verify.base.compiled import compiled
from verify.base.console import print_table
from verify.base.files import FORMAT, json_text, utf8
from verify.base.options import whole
from verify.base.ownership import write_owned
from verify.base.tables import write_csv
from verify.base.text import short
from verify.claims.claim import claim
from verify.claims.paper import Paper
from verify.comparing.figures import draw_mistakes
from verify.comparing.regret import draw_regret, measure_regret
from verify.comparing.standings import Standings
from verify.comparing.start import contest
from verify.domains import CRITERIA
from verify.domains.mdps.scenario import MDPScenario
from verify.engines.step import alias_tables
from verify.mdp.core import MDP
from verify.mdp.load import load_mdp
from verify.parallel.workers import Workers
from verify.report.figures.style import figure, series
from verify.runs.traced.run import Run

__all__ = ["Study", "alias_tables", "compiled", "configure", "print_table", "run_example", "series", "short"]

Result = TypeVar("Result")


class Study:
    """Where an experiment does its work, and writes its files. ``written`` lists those."""

    def __init__(
        self,
        out: str | Path,
        *,
        seed: int = 0,
        pdf: bool = False,
        jobs: int | None = 1,
        scheduler: str | None = None,
        progress: bool = False,
        resume: bool = True,
    ) -> None:
        self.out, self.seed, self.pdf = Path(out), whole("seed", seed, 10**30, least=0) or 0, pdf
        self.workers = Workers(jobs, scheduler, self.out / "saved" if resume else None, progress)
        self.written: list[Path] = []

    def map(self, function: Callable[..., Result], tasks: Sequence[tuple], label: str = "") -> list[Result]:
        """``[function(*task) for task in tasks]``, spread over the cores and saved as it goes."""
        return self.workers.map(function, tasks, label)

    def compare(self, mdps: Sequence[MDP | str], agents: Sequence[AgentSpec], **options: Any) -> Standings:
        """``verify.compare``, on this study's workers and from its seed."""
        loaded = [mdp if isinstance(mdp, MDP) else load_mdp(mdp) for mdp in mdps]
        return contest(
            [(mdp, agent) for mdp in loaded for agent in agents], self.workers, seed=self.seed, **options
        )

    @contextmanager
    def figure(self, name: str, size: tuple[float, float] = (6, 3.8)) -> Iterator[Figure]:
        """Draw inside the block, and NAME.png is written."""
        with figure(self._figure_path(name), size, self.pdf) as drawing:
            yield drawing

    def draw(self, name: str, standings: Standings) -> None:
        """Write the figure of a comparison's mistakes."""
        draw_mistakes(standings.table(), self._figure_path(name), self.pdf)

    def draw_regret(
        self,
        name: str,
        mdps: Mapping[str, int],
        agents: Mapping[str, int],
        bound: Callable[[Any], float],
        label: str,
    ) -> None:
        """Write a figure, and a CSV, of regret beside a bound that is a function of the setting.

        ``mdps`` gives each one's horizon, and ``agents`` the most steps of each.
        """
        rows = measure_regret(mdps, agents, bound, self.workers, self.seed)
        with self.figure(name, (1 + 3 * len(mdps), 3.8)) as drawing:
            draw_regret(drawing, rows, label)
        self.write(name, [row._asdict() for row in rows])

    def write(self, name: str, data: Mapping[str, Any] | Sequence[Mapping[str, Any]]) -> None:
        """Write a dict as NAME.json, or a list of them as NAME.csv."""
        if isinstance(data, Mapping):
            self.written.append(self.out / f"{name}.json")
            document = {"format": FORMAT, "kind": f"{name} study", "seed": self.seed, **data}
            write_owned(self.out, {f"{name}.json": utf8(json_text(document))})
        else:
            self.written.append(self.out / f"{name}.csv")
            write_csv(self.written[-1], data)

    def _figure_path(self, name: str) -> Path:
        self.written += [self.out / f"{name}.{kind}" for kind in (("png", "pdf") if self.pdf else ("png",))]
        return self.out / f"{name}.png"


def configure(
    mdp: MDP | str,
    agent: AgentSpec | None = None,
    *,
    paper: Paper | None = None,
    **parameters: Unpack[Parameters],
) -> Setting:
    """The setting that ``verify.run`` would use, with no run."""
    return load_agent(agent, paper).configure(mdp if isinstance(mdp, MDP) else load_mdp(mdp), **parameters)


def run_example(example: MDPScenario, paper: Paper, *, seed: int = 0) -> Run:
    """The run of the paper's agent that a claim would see on this example, chosen batches and all."""
    reader = replace(claim("example")(lambda _: ()), paper=paper)
    return CRITERIA[reader.domain].attempt(reader, replace(example, seed=seed)).case().run
