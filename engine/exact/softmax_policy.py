"""Where an on-policy learner that selects by softmax comes to rest."""

import numpy as np

from ..mdp import Array
from ..support import Check
from .solution import Solution, evaluate

MOST_ROUNDS = 300


def softmax_of(preferences: Array) -> Array:
    """Each row's. An action that is not allowed has NaN or −∞."""
    preferences = np.nan_to_num(preferences, nan=-np.inf, neginf=-np.inf)
    weights = np.exp(preferences - preferences.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def softmax_fixed_point(
    optimal: Solution, temperature: float, epsilon: float, check: Check
) -> Solution:
    """The values of a policy that is the softmax of its own Q. Some worlds have several such
    policies; this is the one that is reached from the optimal Q."""
    mdp, allowed = optimal.mdp, optimal.mdp.allowed
    at_random = epsilon * allowed / allowed.sum(axis=1, keepdims=True)

    def policy_for(solution: Solution) -> Array:
        Q = np.clip(np.nan_to_num(solution.centred_q(), nan=-np.inf), -1e200, 1e200)
        return (1 - epsilon) * softmax_of(np.where(allowed, Q / temperature, np.nan)) + at_random

    policy, share, last = policy_for(optimal), 1.0, np.inf
    for _ in range(MOST_ROUNDS):
        check()
        solution = evaluate(mdp, optimal.links, policy, check)
        move = policy_for(solution) - policy
        if (size := np.abs(move).max()) < 1e-9:
            break
        share, last = (max(share / 2, 0.05) if size > last else share), size  # it may overshoot
        policy = policy + share * move
    return solution
