"""Action selection: by a given policy, or from a table (Sutton & Barto, §2.2, §2.7 and §2.8)."""

import math
from typing import NamedTuple

import numpy as np

from ...mdp import BITS, Array
from ...support import inline, kernel, seldom
from .random_numbers import random_below, random_bits, uniform
from .tables import Table, actions_of, entry_of, max_value, row_of, value_of

SELECTIONS = "epsilon-greedy", "softmax", "ucb"
GREEDY, SOFTMAX, UCB = range(3)


class Policy(NamedTuple):
    probabilities: Array  # π(a | s); empty if it selects from a table
    epsilon: Array  # of one number, which decays
    first_epsilon: float
    epsilon_decay: float  # 0 keeps it constant
    n_allowed: Array  # per state
    selection: int  # of the actions that are not random by ε
    strength: float  # softmax's temperature τ, or UCB's c
    pi: Array  # room for the probabilities of one state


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
        return draw(policy.probabilities[np.uint32(s)], uniform(rng)), False
    if policy.selection == GREEDY:
        return greedy_action(Q, s, rng), False
    find_probabilities(policy, Q, s, 0.0, policy.pi)
    a = draw(policy.pi, uniform(rng))
    return a, policy.selection == UCB and value_of(Q, s, a) < max_value(Q, s)


@inline
def draw(probabilities: Array, u: float) -> int:
    action, below = 0, 0.0
    for a in range(len(probabilities) - 1):
        below += probabilities[a]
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
    row = row_of(Q, s)
    largest, action, second = Q.entries[row, 0].value, 0, -np.inf
    for a in range(1, Q.entries.shape[1]):
        value = Q.entries[row, a].value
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
def softmax(Q: Table, s: int, temperature: float, weights: Array) -> None:
    """exp(Q(s, a) / τ), over that of the largest so that nothing overflows."""
    largest = max_value(Q, s)
    for a in actions_of(Q):
        weights[a] = math.exp((value_of(Q, s, a) - largest) / temperature)


@inline
def upper_bounds(Q: Table, s: int, c: float, bounds: Array) -> None:
    """Q(s, a) + c √(ln t / N(s, a)), where this is the t-th visit to s. Untried actions lead."""
    t = 1
    for a in actions_of(Q):
        t += entry_of(Q, s, a).visits
    log_t = math.log(t)
    for a in actions_of(Q):
        entry = entry_of(Q, s, a)
        if entry.visits:
            bounds[a] = entry.value + c * math.sqrt(log_t / entry.visits)
        else:
            bounds[a] = np.inf if entry.value > -np.inf else -np.inf


@inline
def keep_largest(scores: Array) -> None:
    """1 for those, and 0 for the others."""
    largest = -np.inf
    for score in scores:
        largest = score if score > largest else largest
    for a in range(len(scores)):
        scores[a] = scores[a] == largest


@seldom
def find_probabilities(policy: Policy, Q: Table, s: int, epsilon: float, pi: Array) -> None:
    """π(· | s) of a policy that selects from the table."""
    total = 0.0
    if policy.selection == SOFTMAX:
        softmax(Q, s, policy.strength, pi)
    elif policy.selection == UCB:
        upper_bounds(Q, s, policy.strength, pi)
        keep_largest(pi)
    else:
        for a in actions_of(Q):
            pi[a] = value_of(Q, s, a)
        keep_largest(pi)
    for weight in pi:
        total += weight
    chosen, at_random = (1 - epsilon) / total, epsilon / policy.n_allowed[s]
    for a in actions_of(Q):
        pi[a] = chosen * pi[a] + at_random * (value_of(Q, s, a) > -np.inf)


@kernel
def fill_probabilities(policy: Policy, Q: Table, states: Array, out: Array) -> None:
    for i, s in enumerate(states):
        find_probabilities(policy, Q, s, policy.epsilon[0], out[i])


@inline
def probability_of(policy: Policy, Q: Table, s: int, a: int) -> float:
    """π(a | s)"""
    if len(policy.probabilities):
        return policy.probabilities[s, a]
    find_probabilities(policy, Q, s, policy.epsilon[0], policy.pi)
    return policy.pi[a]


@inline
def expected_value(policy: Policy, Q: Table, s: int) -> float:
    """Σ π(a | s) Q(s, a); for a table of V, just V(s)."""
    if s == len(policy.n_allowed):  # terminal
        return 0.0
    largest, total = max_value(Q, s), 0.0
    if policy.selection != GREEDY:
        find_probabilities(policy, Q, s, policy.epsilon[0], policy.pi)
        for a in actions_of(Q):
            total += policy.pi[a] * value_of(Q, s, a) if policy.pi[a] else 0.0
        return total
    for a in actions_of(Q):
        if value_of(Q, s, a) > -np.inf:
            total += value_of(Q, s, a)
    return largest + policy.epsilon[0] * (total / policy.n_allowed[s] - largest)
