"""Judging a run's greedy policy: which decisions are right, and its exact expected return."""

from dataclasses import dataclass

import numpy as np

from ..algorithms.machinery import Algorithm
from ..exact.solution import Solution, termination_probability
from ..mdp import Array, first_action
from .snapshot import Snapshot


@dataclass(frozen=True)
class Decisions:
    choice: Array  # per state; -1 for none yet, or for a mix
    differs: Array  # from the optimal policy
    unsure: Array  # the two best estimates are too close to call
    optimal: Array  # an optimal action; -1 while that is not to be known


def decisions(snapshot: Snapshot, policy: Array | None = None) -> Decisions:
    """Of the greedy policy, or of the one given. For worlds small enough for a chart."""
    states = np.arange(snapshot.model.n_states)
    choice = first_action(snapshot.arrows(states) if policy is None else policy == 1)
    differs, unsure = np.zeros((2, len(states)), bool)
    optimal = np.full(len(states), -1)
    if snapshot.optimal is not None:
        optimal = snapshot.optimal.policy
        differs = (choice >= 0) & ~snapshot.optimal.optimal_actions[states, choice]
    if policy is None:
        unsure = (choice >= 0) & snapshot.undecided
    return Decisions(choice, differs, unsure, optimal)


def expected_returns(snapshot: Snapshot, policy: Array | None = None) -> tuple[float, float]:
    """The greedy policy's, or that of the one given; and the optimal policy's."""
    model, algorithm = snapshot.model, snapshot.algorithm
    mine = model.evaluate(algorithm.greedy_mix() if policy is None else policy)
    return algorithm.start_value(mine.values), algorithm.start_value(model.optimal().values)


def greedy_route(snapshot: Snapshot, exact: Solution | None = None) -> list[int]:
    """From the first start, the greedy actions' likeliest transitions, to the end or a loop. The
    actions are greedy for the estimates, unless exact values are given."""
    if exact is None:
        return route_of(snapshot.algorithm, snapshot.algorithm.greedy_mix(), snapshot.values)
    return route_of(snapshot.algorithm, snapshot.model.always(exact.policy), exact.values)


def route_of(algorithm: Algorithm, policy: Array, values: Array) -> list[int]:
    """It stops short at a state that has no value."""
    mdp, start = algorithm.model.mdp, algorithm.start
    node = start if start >= 0 else int(mdp.next_state[mdp.starts][0])
    route: dict[int, None] = {}
    while node not in route and node < mdp.n_states and not np.isnan(values[node]):
        route[node] = None
        k = mdp.transitions(node, int(policy[node].argmax()))
        probabilities = mdp.probability[k] - (mdp.next_state[k] == node)  # staying put only delays
        node = int(mdp.next_state[k][probabilities.argmax()])
    return [*route, node]


def termination_probabilities(snapshot: Snapshot, key: int | None) -> tuple[str, Array]:
    """The probability of reaching the terminal state with this key, or else one that pays most.
    The policy is the one being evaluated, or else the greedy one."""
    model, algorithm = snapshot.model, snapshot.algorithm
    mdp = model.mdp
    goals = np.flatnonzero(model.terminal_keys == key)
    if not len(goals):
        ends = mdp.next_state >= mdp.n_states
        best = ends & (mdp.reward == mdp.reward.max(where=ends, initial=-np.inf))
        goals = np.unique(mdp.next_state[best]) - mdp.n_states
    policy = snapshot.algorithm.greedy_mix() if algorithm.controls else algorithm.policy
    assert policy is not None
    name = model.label(mdp.n_states + goals[0]) if len(goals) == 1 else "a goal"
    probabilities = termination_probability(mdp, policy, goals, model.check)
    return f"probability of terminating in {name}", probabilities
