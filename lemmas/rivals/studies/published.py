"""The total rewards that Strehl and Littman (2008) report, beside ours.

Theirs are read off the paper's bar charts, and so are the half-widths of their error bars.
"""

from itertools import groupby
from typing import Annotated, TypedDict

from typer import Option

from verify import Study, print_table, series

STEPS = 5000
QUICK = 10  # E³ and R-max seldom replan, so they get this many times the runs

PUBLISHED = [
    ("riverswim", "e3:m=16,threshold=0.01", 3.019e6, 0.027e6),
    ("riverswim", "rmax:m=16", 3.013e6, 0.040e6),
    ("riverswim", "mbie:A=0.3,B=0", 3.168e6, 0.023e6),
    ("riverswim", "mbie-eb:C=0.4", 3.092e6, 0.023e6),
    ("sixarms", "e3:m=4,threshold=0.09", 1.63e6, 0.24e6),
    ("sixarms", "rmax:m=6", 2.82e6, 0.25e6),
    ("sixarms", "mbie:A=0.3,B=0.08", 9.21e6, 0.56e6),
    ("sixarms", "mbie-eb:C=0.8", 9.49e6, 0.59e6),
]


class Total(TypedDict):
    mdp: str
    agent: str
    runs: int
    reward: float
    reward_ci_low: float
    reward_ci_high: float
    published: float
    published_half_width: float
    overlap: bool  # our 95% interval meets their error bar


def main(
    study: Study,
    runs: Annotated[
        int, Option("--runs", min=2, max=10**5, help="Runs of each MBIE; E³ and R-max get ten times as many.")
    ] = 60,
    ties: Annotated[str, Option("--ties", metavar="first|last|random")] = "first",
) -> None:
    """Reproduce Strehl and Littman's total rewards on RiverSwim and SixArms."""
    totals = [measure(study, *row, runs=runs, ties=ties) for row in PUBLISHED]
    study.write("published", totals)
    draw(study, totals)
    print_table(["MDP", "agent", "runs", "ours", "published", "overlap"], map(_cells, totals), left=2)
    print(f"\nTotal reward in {STEPS:,} steps, in millions. Our intervals are 95% ones.")


def measure(study: Study, mdp: str, agent: str, theirs: float, half: float, runs: int, ties: str) -> Total:
    runs = runs if "mbie" in agent else QUICK * runs
    [ours] = study.compare(
        [mdp], [agent], runs=runs, steps=STEPS, mistakes=False, gamma=0.95, learn_rewards=True, ties=ties
    ).table()
    low, high = ours["reward_ci_low"], ours["reward_ci_high"]
    return Total(
        mdp=mdp,
        agent=agent,
        runs=runs,
        reward=ours["reward"],
        reward_ci_low=low,
        reward_ci_high=high,
        published=theirs,
        published_half_width=half,
        overlap=low <= theirs + half and theirs - half <= high,
    )


def draw(study: Study, totals: list[Total]) -> None:
    groups = [list(group) for _, group in groupby(totals, lambda total: total["mdp"])]
    with study.figure("published", (9, 2.45)) as drawing:
        for axes, group in zip(drawing.subplots(1, len(groups), squeeze=False).flat, groups, strict=True):
            rows = range(len(group))
            axes.errorbar(
                [t["reward"] for t in group], [y - 0.15 for y in rows], xerr=list(map(_half_width, group)),
                fmt="o", color=series(0)["color"], capsize=2, label="ours: mean, 95% interval",
            )  # fmt: skip
            axes.errorbar(
                [t["published"] for t in group], [y + 0.15 for y in rows],
                xerr=[t["published_half_width"] for t in group], fmt="s", color=series(1)["color"],
                mfc="white", capsize=2, label="Strehl and Littman (2008)",
            )  # fmt: skip
            axes.set_yticks(rows, [total["agent"] for total in group])
            axes.set(
                ylim=(len(group) - 0.5, -0.5),
                xlabel=f"total reward in {STEPS:,} steps",
                title=group[0]["mdp"],
            )
        drawing.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)


def _half_width(total: Total) -> float:
    return total["reward_ci_high"] - total["reward"]


def _cells(total: Total) -> list[object]:
    ours = f"{total['reward'] / 1e6:.3f} ± {_half_width(total) / 1e6:.3f}"
    theirs = f"{total['published'] / 1e6:.3f} ± {total['published_half_width'] / 1e6:.3f}"
    return [total["mdp"], total["agent"], total["runs"], ours, theirs, "yes" if total["overlap"] else "NO"]
