"""A model learned from experience. It counts how often each transition has happened, and replays
them in those proportions. The book's keeps only the last one, which is right only where nothing is
random, but there it notices a change at once."""

from typing import Any, NamedTuple

import numpy as np

from ...mdp import Array
from ...support import inline, kernel, record
from ..machinery import CARRIED_COUNT, Table, Target, Transition, max_value, random_below, uniform

SEEN = record("reward count", "next_state")
LEAD = record("", "state action seen earlier")  # a state and action that has led to some state


class LearnedModel(NamedTuple):
    """The transitions of a state and an action lie together, as they were first seen."""

    first: Array  # per state and action: where in `seen` they begin,
    length: Array  # how many there are,
    tries: Array  # and the sum of their counts
    seen: Array
    states: Array  # those seen so far, in order
    actions: Array  # per state, those tried there,
    n_actions: Array  # and how many
    leads: Array  # from 1 on; those to one state are chained by `earlier`, and end in 0
    latest_lead: Array  # to each state
    sizes: Array  # of `states` and of `leads`
    averages: bool  # rewards by next state, as noisy ones never come twice
    keeps_last: bool


def empty_model(room: Array, averages: bool, keeps_last: bool) -> LearnedModel:
    """With room for so many different transitions of each state and action."""
    first, n = (np.cumsum(room) - room.ravel()).reshape(room.shape), len(room)
    counts = np.zeros(room.shape, np.int64), np.zeros(room.shape), np.zeros(room.sum(), SEEN)
    tried = np.zeros(n, np.int32), np.zeros(room.shape, np.int32), np.zeros(n, np.int32)
    leads = np.zeros(room.sum() + 1, LEAD), np.zeros(n + 1, np.int64)
    return LearnedModel(first, *counts, *tried, *leads, np.zeros(2, np.int64), averages, keeps_last)


@inline
def seen_from(model: LearnedModel, s: int, a: int) -> range:
    return range(np.uint64(model.first[s, a]), np.uint64(model.first[s, a] + model.length[s, a]))


@inline
def remember(model: LearnedModel, t: Transition, count: float) -> None:
    s, a, averages = t.state, t.action, model.averages and not model.keeps_last
    if model.length[s, a] == 0:
        if model.n_actions[s] == 0:
            model.states[model.sizes[0]] = s
            model.sizes[0] += 1
        model.actions[s, model.n_actions[s]] = a
        model.n_actions[s] += 1
    for k in seen_from(model, s, a):
        seen = model.seen[k]
        if seen.next_state == t.next_state and (averages or seen.reward == t.reward):
            seen.count, model.tries[s, a] = seen.count + count, model.tries[s, a] + count
            seen.reward += (t.reward - seen.reward) * count / seen.count
            return
    if model.keeps_last:
        model.length[s, a] = model.tries[s, a] = 0
    place = model.first[s, a] + model.length[s, a]
    new = model.seen[place]
    new.next_state, new.reward, new.count = t.next_state, t.reward, count
    model.length[s, a] += 1
    model.tries[s, a] += count
    _note_lead(model, t, place)


@inline
def _note_lead(model: LearnedModel, t: Transition, place: int) -> None:
    i = model.latest_lead[t.next_state] if model.keeps_last else 0  # it may have been so before
    while i and (model.leads[i].state != t.state or model.leads[i].action != t.action):
        i = model.leads[i].earlier
    if i == 0:
        model.sizes[1] += 1
        lead = model.leads[model.sizes[1]]
        lead.state, lead.action, lead.earlier = t.state, t.action, model.latest_lead[t.next_state]
        lead.seen, model.latest_lead[t.next_state] = place, model.sizes[1]


@inline
def probability_of_lead(model: LearnedModel, lead: Any, s: int) -> float:
    """That it leads to s. That is 0 if only the last transition is kept, and was another."""
    seen = model.seen[lead.seen]
    return seen.count / model.tries[lead.state, lead.action] if seen.next_state == s else 0.0


@inline
def seen_state(model: LearnedModel, rng: Array) -> Any:
    return np.int64(model.states[np.uint32(random_below(rng, model.sizes[0]))])


@inline
def tried_action(model: LearnedModel, s: int, rng: Array) -> Any:
    row = np.uint32(s)
    return np.int64(model.actions[row, np.uint32(random_below(rng, model.n_actions[row]))])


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


@inline
def expected_target(model: LearnedModel, Q: Table, s: int, a: int, gamma: float) -> Target:
    """R + γ maxₐ Q(S′, a), averaged over the transitions seen."""
    reward = next_value = 0.0
    for k in seen_from(model, s, a):
        seen = model.seen[k]
        reward += seen.count * seen.reward
        next_value += seen.count * max_value(Q, seen.next_state)
    return Target(reward / model.tries[s, a], gamma, next_value / model.tries[s, a])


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
    for s in old.states[: old.sizes[0]]:
        for a in old.actions[s, : old.n_actions[s]]:
            if states[s] == terminal or actions[a] < 0 or not allowed[states[s], actions[a]]:
                continue
            for k in seen_from(old, s, a):
                seen = old.seen[k]
                ends = states[seen.next_state] == terminal
                reward = seen.reward + (gamma * max_value(Q, seen.next_state) if ends else 0.0)
                t = Transition(states[s], actions[a], reward, states[seen.next_state], ends)
                remember(new, t, min(1.0, CARRIED_COUNT / old.tries[s, a]) * seen.count)
