"""A model learned from experience. It counts how often each transition has happened, and replays
them in those proportions; a model of only the last one would be wrong in a random world."""

from typing import Any, NamedTuple

import numpy as np

from ...mdp import Array
from ...support import inline, kernel, record
from ..machinery import CARRIED_COUNT, Table, Transition, max_value, random_below, uniform

SEEN = record("reward count", "next_state")


class LearnedModel(NamedTuple):
    """The transitions of a state and an action lie together, as they were first seen."""

    first: Array  # per state and action: where in `seen` they begin,
    length: Array  # how many there are,
    tries: Array  # and the sum of their counts
    seen: Array
    tried: Array  # the states and actions tried so far, in order
    n_tried: Array  # of one number
    averages: bool  # rewards by next state, as noisy ones never come twice


def empty_model(room: Array, averages: bool) -> LearnedModel:
    """With room for so many different transitions of each state and action."""
    first = (np.cumsum(room) - room.ravel()).reshape(room.shape)
    counts = np.zeros(room.shape, np.int64), np.zeros(room.shape), np.zeros(room.sum(), SEEN)
    tried = np.zeros((room.size, 2), np.int32), np.zeros(1, np.int64)
    return LearnedModel(first, *counts, *tried, averages)


@inline
def seen_from(model: LearnedModel, s: int, a: int) -> range:
    return range(np.uint64(model.first[s, a]), np.uint64(model.first[s, a] + model.length[s, a]))


@inline
def remember(model: LearnedModel, t: Transition, count: float) -> None:
    s, a = t.state, t.action
    if model.length[s, a] == 0:
        model.tried[model.n_tried[0], 0], model.tried[model.n_tried[0], 1] = s, a
        model.n_tried[0] += 1
    model.tries[s, a] += count
    for k in seen_from(model, s, a):
        seen = model.seen[k]
        if seen.next_state == t.next_state and (model.averages or seen.reward == t.reward):
            seen.count += count
            seen.reward += (t.reward - seen.reward) * count / seen.count
            return
    new = model.seen[model.first[s, a] + model.length[s, a]]
    new.next_state, new.reward, new.count = t.next_state, t.reward, count
    model.length[s, a] += 1


@inline
def tried_before(model: LearnedModel, rng: Array) -> tuple[Any, Any]:
    """A random state and action."""
    pick = random_below(rng, model.n_tried[0])
    return np.int64(model.tried[pick, 0]), np.int64(model.tried[pick, 1])


@inline
def recall(model: LearnedModel, s: int, a: int, rng: Array) -> tuple[float, int]:
    """The reward and next state of a transition seen. An untried action is taken to do nothing."""
    pick, reward, next_state = uniform(rng) * model.tries[s, a], 0.0, s
    for k in seen_from(model, s, a):
        seen = model.seen[k]
        pick, reward, next_state = pick - seen.count, seen.reward, seen.next_state
        if pick < 0:
            break
    return reward, next_state


def listed(model: LearnedModel, states: Array) -> Array:
    """A row for each transition seen from these states: state, action, next state and count."""
    which, actions = model.length[states].nonzero()
    first, length = (part[states[which], actions] for part in (model.first, model.length))
    seen = model.seen[
        np.arange(length.sum()) + np.repeat(first + length - np.cumsum(length), length)
    ]
    pairs = np.repeat(np.c_[states[which], actions], length, axis=0)
    return np.ceil(np.c_[pairs, seen["next_state"], seen["count"]]).astype(int)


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
    for i in range(old.n_tried[0]):
        s, a = old.tried[i, 0], old.tried[i, 1]
        if states[s] == terminal or actions[a] < 0 or not allowed[states[s], actions[a]]:
            continue
        for k in seen_from(old, s, a):
            seen = old.seen[k]
            ends = states[seen.next_state] == terminal
            reward = seen.reward + (gamma * max_value(Q, seen.next_state) if ends else 0.0)
            t = Transition(states[s], actions[a], reward, states[seen.next_state], ends)
            remember(new, t, min(1.0, CARRIED_COUNT / old.tries[s, a]) * seen.count)
