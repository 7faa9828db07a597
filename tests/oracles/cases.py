"""Seeded small cases, and the bridge from a run to its naive twin."""

import random
from fractions import Fraction

import numpy as np

from tests.oracles.agents import NaiveFresh, NaiveMormax
from tests.oracles.history import History
from tests.oracles.mdps import small_mdp
from tests.oracles.walks import Walker
from verify.agents.load import load_agent
from verify.agents.setting import configure
from verify.claims.built_in import built_in_paper
from verify.runs.traced.launch import launch


def small_case(seed, **fixed):
    """An MDP and the parameters of a run."""
    rng = random.Random(seed)
    mdp = small_mdp(rng, rng.choice([1, 2, 2, 3, 3, 4]), rng.choice([1, 2, 2, 3]))
    return mdp, {
        "gamma": Fraction(rng.choice([1, 2, 2, 3]), 4),
        "epsilon": Fraction(rng.choice([1, 5, 15, 19]), 20),
        "vmax": rng.choice([None, "tight"]),
        "m": rng.choice([1, 2, 3, 5]),
        "ties": rng.choice(["first", "last", "random"]),
    } | fixed


def tiny_case(seed, **fixed):
    """H is 4 and m a little more, so that some steps are far from any update and others are near one."""
    rng = random.Random(seed)
    mdp = small_mdp(rng, *rng.choice([(2, 2), (2, 2), (3, 1), (3, 2)]), successors=2)
    parameters = {"gamma": Fraction(1, 4), "epsilon": Fraction(2, 5), "m": rng.choice([2, 6, 7])}
    return mdp, parameters | {"vmax": rng.choice([None, "tight"]), "ties": "first"} | fixed


def dense(mdp):
    rows = [[mdp.P.row(x, a) for a in range(mdp.K)] for x in range(mdp.N)]
    return [[[row.get(y, Fraction(0)) for y in range(mdp.N)] for row in state] for state in rows]


def history(mdp, parameters, path, agent="mormax"):
    """The naive agent along a path. It takes from our code only the Vmax that "tight" stands for."""
    s = configure(mdp, lambda _: 1, built_in_paper(), **parameters)
    naive = {"mormax": NaiveMormax, "mormax-fresh": NaiveFresh}[agent]
    return History(
        naive(mdp.R.tolist(), s.gamma, s.epsilon, s.vmax, s.m, s.ties, s.reading), dense(mdp), path
    )


def walked(mdp, parameters, seed, steps=None, agent="mormax", least_margin=False):
    """A run and its path. ``least_margin`` cuts records at H visits from full, which suits a small m."""
    kind, walker = load_agent(agent), Walker(seed)
    s = configure(mdp, kind.cls.sample_size, built_in_paper(), **parameters)
    run = launch(mdp, kind, s, steps, walker, seed, margin=s.H if least_margin else None, size=10**6)
    return run, walker.path


def pairs(mask):
    return set(map(tuple, np.argwhere(mask).tolist()))
