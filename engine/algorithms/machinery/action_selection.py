"""Action selection: by a given policy, or ε-greedy on a table (Sutton & Barto, §2.2 and §5.4)."""

from typing import NamedTuple

import numpy as np

from ...mdp import BITS, Array
from ...support import inline
from .random_numbers import random_below, random_bits, uniform
from .tables import Table, actions_of, max_value, value_of


class Policy(NamedTuple):
    probabilities: Array  # π(a | s); empty for ε-greedy
    epsilon: Array  # of one number, which decays
    first_epsilon: float
    epsilon_decay: float  # 0 keeps it constant
    n_allowed: Array  # per state


@inline
def decay_epsilon(policy: Policy, episodes: int) -> None:
    if policy.epsilon_decay:
        policy.epsilon[0] = policy.first_epsilon / (1 + policy.epsilon_decay * episodes)


@inline
def choose(policy: Policy, Q: Table, s: int, rng: Array) -> tuple[int, bool]:
    """An action, and whether it explores."""
    epsilon = policy.epsilon[0]
    if epsilon > 0 and random_bits(rng) < epsilon * 2.0**BITS:
        return random_action(Q, s, rng), True
    if len(policy.probabilities):
        return draw(policy.probabilities, s, uniform(rng)), False
    return greedy_action(Q, s, rng), False


@inline
def draw(probabilities: Array, s: int, u: float) -> int:
    action, below = 0, 0.0
    for a in range(probabilities.shape[1] - 1):
        below += probabilities[np.uint32(s), a]
        action += below <= u
    return action


@inline
def random_action(Q: Table, s: int, rng: Array) -> int:
    while True:
        a = random_below(rng, len(actions_of(Q)))
        if value_of(Q, s, a) != -np.inf:  # else it is not allowed
            return a


@inline
def greedy_action(Q: Table, s: int, rng: Array) -> int:
    """Ties are broken at random, or an agent that knows nothing yet would only ever go up."""
    largest, action, second = Q.entries[np.uint32(s), 0].value, 0, -np.inf
    for a in range(1, Q.entries.shape[1]):
        value = Q.entries[np.uint32(s), a].value
        action = a if value > largest else action
        lower = value if value < largest else largest
        second = lower if lower > second else second
        largest = value if value > largest else largest
    while second == largest:
        action = random_action(Q, s, rng)
        if not value_of(Q, s, action) < largest:  # so worded that NaN ends the loop too
            break
    return action


@inline
def probability_of(policy: Policy, Q: Table, s: int, a: int) -> float:
    """π(a | s)"""
    if len(policy.probabilities):
        return policy.probabilities[s, a]
    epsilon, largest, tied = policy.epsilon[0], max_value(Q, s), 0
    for other in actions_of(Q):
        tied += value_of(Q, s, other) == largest
    return epsilon / policy.n_allowed[s] + (1 - epsilon) * ((value_of(Q, s, a) == largest) / tied)


@inline
def expected_value(policy: Policy, Q: Table, s: int) -> float:
    """Σ π(a | s) Q(s, a) for the ε-greedy π; for a table of V, just V(s)."""
    if s == len(policy.n_allowed):  # terminal
        return 0.0
    largest, total = max_value(Q, s), 0.0
    for a in actions_of(Q):
        if value_of(Q, s, a) > -np.inf:
            total += value_of(Q, s, a)
    return largest + policy.epsilon[0] * (total / policy.n_allowed[s] - largest)
