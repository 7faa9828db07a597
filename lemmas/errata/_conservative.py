"""What the two entries on conservative policy iteration share."""

import numpy as np

from verify import Array, Case, Number, evaluate


def any_policy(case: Case) -> Array:
    policy = [case.simplex(case.setting.K) for _ in range(case.setting.N)]
    return np.array(policy)


def improvement(case: Case, policy: Array) -> tuple[Number, Array, Number]:
    """A policy's value at the start, a greedy policy, and its mean advantage under the first's occupancy."""
    mdp, gamma = case.mdp, case.setting.gamma
    V = evaluate(mdp.P, mdp.R, gamma, policy)
    Q = mdp.R + gamma * (mdp.P @ V)
    advantage = np.outer(Q.max(axis=1) - V, np.ones(mdp.K))
    mean = (1 - gamma) * (mdp.start @ evaluate(mdp.P, advantage, gamma, policy))
    return mdp.start @ V, np.eye(mdp.K, dtype=int)[Q.argmax(axis=1)], max(mean, 0)
