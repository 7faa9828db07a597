"""``mormax run``, for a run that keeps no trace."""

from dataclasses import replace
from typing import Any

from verify.base.console import say
from verify.cli.first_use import compile_ahead
from verify.cli.shared import print_by_seed, print_json
from verify.mdp.episodic import EpisodicMDP
from verify.parallel.workers import Workers
from verify.runs.stepwise.player import Recipe
from verify.runs.stepwise.run import in_words
from verify.runs.stepwise.start import play

EPISODIC = {"horizon": "H", "n_episodes": "episodes", "T": "T", "delta": "δ"}
DISCOUNTED = {"gamma": "γ", "epsilon": "ε", "delta": "δ", "vmax": "Vmax"}


def run_stepwise(recipe: Recipe, runs: int, workers: Workers, json: bool) -> None:
    mdp, agent, is_episodic = recipe.mdp, recipe.kind.name, isinstance(recipe.mdp, EpisodicMDP)
    if recipe.engine == "leap":
        compile_ahead()
    summaries = workers.map(
        _summary, [(replace(recipe, seed=recipe.seed + i),) for i in range(runs)], "Running"
    )
    symbols = EPISODIC if is_episodic else DISCOUNTED
    constants = {name: getattr(recipe.setting, name) for name in symbols}
    if json:
        print_json(
            {"mdp": mdp.name, "notes": mdp.notes, "agent": agent, "constants": constants, "runs": summaries}
        )
        return
    say(f"{agent} on {mdp.name}: N = {mdp.N}, K = {mdp.K}")
    say(", ".join(f"{symbols[name]} = {value:,.15g}" for name, value in constants.items()) + "\n")
    print_by_seed(summaries, list(map(in_words, summaries)))
    if is_episodic:
        say(
            "Regret is in your units. It sums V* less the value of each episode's policy, at its first state."
        )
    else:
        say("The low end of the mistakes counts the steps whose own action loses more than ε.")


def _summary(recipe: Recipe) -> dict[str, Any]:
    with recipe.kind.answerable():
        return play(recipe).summary()
