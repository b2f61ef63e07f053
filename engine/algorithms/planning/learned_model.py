"""A model learned from experience. It counts how often each transition has happened, and replays
them in those proportions; a model of only the last one would be wrong in a random world."""

from typing import NamedTuple

import numpy as np

from ...mdp import Array
from ...support import inline, kernel, record
from ..machinery import CARRIED_COUNT, Table, Transition, max_value, random_below, uniform

SEEN = record("reward count", "next_state other")  # `other`: the next of the same row, or 0


class LearnedModel(NamedTuple):
    """Transitions are numbered from 1, so that 0 can mean none."""

    first: Array  # per state and action, its first transition
    tries: Array  # per state and action
    seen: Array
    tried: Array  # the states and actions tried so far, in order
    used: Array  # how many of those there are, and how many transitions
    averages: bool  # rewards by next state, as noisy ones never come twice


def empty_model(n_states: int, n_actions: int, room: int, averages: bool) -> LearnedModel:
    first, tries = np.zeros((n_states, n_actions), np.int64), np.zeros((n_states, n_actions))
    tried, used = np.zeros((first.size, 2), np.int32), np.zeros(2, np.int64)
    return LearnedModel(first, tries, np.zeros(1 + room, SEEN), tried, used, averages)


@inline
def remember(model: LearnedModel, t: Transition, count: float) -> None:
    s, a = t.state, t.action
    if model.first[s, a] == 0:
        model.tried[model.used[0], 0], model.tried[model.used[0], 1] = s, a
        model.used[0] += 1
    model.tries[s, a] += count
    k = model.first[s, a]
    while k:
        seen = model.seen[k]
        if seen.next_state == t.next_state and (model.averages or seen.reward == t.reward):
            seen.count += count
            seen.reward += (t.reward - seen.reward) * count / seen.count
            return
        k = seen.other
    model.used[1] += 1
    new = model.seen[model.used[1]]
    new.next_state, new.reward, new.count = t.next_state, t.reward, count
    new.other, model.first[s, a] = model.first[s, a], model.used[1]


@inline
def tried_before(model: LearnedModel, rng: Array) -> tuple[int, int]:
    """A random state and action."""
    pick = random_below(rng, model.used[0])
    return np.int64(model.tried[pick, 0]), np.int64(model.tried[pick, 1])  # type: ignore[return-value]


@inline
def recall(model: LearnedModel, s: int, a: int, rng: Array) -> tuple[float, int]:
    """The reward and next state of a transition seen. An untried action is taken to do nothing."""
    pick = uniform(rng) * model.tries[s, a]
    if model.first[s, a] == 0:
        return 0.0, s
    seen = model.seen[model.first[s, a]]
    pick -= seen.count
    while pick >= 0 and seen.other:
        seen = model.seen[seen.other]
        pick -= seen.count
    return seen.reward, seen.next_state


def listed(model: LearnedModel, states: Array) -> Array:
    """A row for each transition seen from these states: state, action, next state and count."""
    which, actions = model.first[states].nonzero()
    pairs, rows = np.c_[states[which], actions], [np.zeros((0, 4))]
    k = model.first[states][which, actions]
    while len(k):
        seen = model.seen[k]
        rows.append(np.c_[pairs, seen["next_state"], seen["count"]])
        pairs, k = pairs[seen["other"] > 0], seen["other"][seen["other"] > 0]
    return np.ceil(np.concatenate(rows)).astype(int)


@kernel
def carry_over(
    old: LearnedModel,
    Q: Table,
    gamma: float,
    new: LearnedModel,
    states: Array,
    actions: Array,
    allowed: Array,
) -> None:
    """Copy a model into an edited world, in which its `states` and `actions` have new numbers. A
    step into a state that is gone ends the episode, with the value that this state had."""
    terminal = states[-1]
    for i in range(old.used[0]):
        s, a = old.tried[i, 0], old.tried[i, 1]
        kept = states[s] != terminal and actions[a] >= 0 and allowed[states[s], actions[a]]
        k = old.first[s, a] if kept else 0
        while k:
            seen = old.seen[k]
            ends = states[seen.next_state] == terminal
            reward = seen.reward + (gamma * max_value(Q, seen.next_state) if ends else 0.0)
            t = Transition(states[s], actions[a], reward, states[seen.next_state], ends)
            remember(new, t, min(1.0, CARRIED_COUNT / old.tries[s, a]) * seen.count)
            k = seen.other
