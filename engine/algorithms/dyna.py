"""Dyna-Q: Q-learning that also replays what it remembers.

Its model counts how often each outcome has happened, and replays them in those proportions. A
model of only the last outcome would be wrong wherever the world is random.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.algorithms.agent import (
    BOOTSTRAP,
    PLANNED,
    Agent,
    act,
    any_action,
    best_value,
    learn,
    next_move,
    random,
    random_below,
    record,
)
from engine.algorithms.learner import CARRIED_COUNT, Learner
from engine.algorithms.learner_options import ControlOptions
from engine.declare import option
from engine.jit import inline, kernel
from engine.mdp import MDP, Array

# `next` is a state or an ending. For a state that an edit has removed it is an ending too, and
# `value` is what that state was last thought to be worth. `other` is the next outcome of the same
# state and action, or 0.
OUTCOME = record("reward value count", "next other")


class Memory(NamedTuple):
    """The learned model. Records count from 1, so that 0 can mean none."""

    first: Array  # per state and action, its first outcome
    tries: Array  # per state and action
    outcomes: Array
    tried: Array  # the states and actions tried so far, in order
    used: Array  # how many of those there are, and how many outcomes


@kernel
def dyna_q(mdp: MDP, agent: Agent, memory: Memory, planning: int, bonus: float) -> None:
    Q, now = agent.table, agent.now[0]
    while next_move(mdp, agent):
        s, a, reward, following = act(mdp, agent)
        learn(agent, Q, s, a, reward, mdp.gamma, best_value(Q, following), BOOTSTRAP)
        remember(memory, s, a, reward, following, 0.0, 1.0)
        for _ in range(planning):
            pick = random_below(agent, memory.used[0])
            s, a = memory.tried[pick, 0], memory.tried[pick, 1]
            if bonus > 0:  # Dyna-Q+ also dreams of the actions that it has never tried
                a = any_action(agent, s)
            reward, after = recall(memory, Q, s, a, random(agent))
            if bonus > 0:
                reward += bonus * np.sqrt(now.steps - Q[s, a].last)
            learn(agent, Q, s, a, reward, mdp.gamma, after, PLANNED)


@inline
def remember(
    memory: Memory, s: int, a: int, reward: float, following: int, value: float, count: float
) -> None:
    if memory.first[s, a] == 0:
        memory.tried[memory.used[0], 0], memory.tried[memory.used[0], 1] = s, a
        memory.used[0] += 1
    memory.tries[s, a] += count
    k = memory.first[s, a]
    while k:
        seen = memory.outcomes[k]
        if seen.next == following and seen.reward == reward and seen.value == value:
            seen.count += count
            return
        k = seen.other
    memory.used[1] += 1
    new = memory.outcomes[memory.used[1]]
    new.next, new.reward, new.value, new.count = following, reward, value, count
    new.other, memory.first[s, a] = memory.first[s, a], memory.used[1]


@inline
def recall(memory: Memory, Q: Array, s: int, a: int, uniform: float) -> tuple[float, float]:
    """The reward and next value of one outcome seen. An untried action is taken to do nothing."""
    if memory.first[s, a] == 0:
        return 0.0, best_value(Q, s)
    seen = memory.outcomes[memory.first[s, a]]
    pick = uniform * memory.tries[s, a] - seen.count
    while pick >= 0 and seen.other:
        seen = memory.outcomes[seen.other]
        pick -= seen.count
    return seen.reward, seen.value + best_value(Q, seen.next)


@kernel
def carry_over(old: Memory, Q: Array, new: Memory, states: Array, actions: Array) -> None:
    """Copy a model into an edited world, in which its `states` and `actions` have new numbers."""
    ending = states[-1]
    for i in range(old.used[0]):
        s, a = old.tried[i, 0], old.tried[i, 1]
        k = old.first[s, a] if states[s] != ending and actions[a] >= 0 else 0
        share = min(1.0, CARRIED_COUNT / old.tries[s, a])
        while k:
            seen = old.outcomes[k]
            following = states[seen.next]
            value = seen.value + (best_value(Q, seen.next) if following == ending else 0.0)
            remember(new, states[s], actions[a], seen.reward, following, value, share * seen.count)
            k = seen.other


class DynaQ(Learner):
    name, title = "dyna-q", "Dyna-Q"
    rule = "Q-learning on each real move, then on n remembered ones"
    on_policy = False

    class Options(ControlOptions):
        planning: int = option(
            5,
            "Planning steps n",
            "Remembered moves to replay after each real one.",
            ge=0,
            le=10_000,
        )
        bonus: float = option(
            0.0, "Dyna-Q+ bonus κ", "Adds κ·√(moves since last tried) in planning.", ge=0, le=1e6
        )

    def prepare(self) -> None:
        self.memory = self.blank_memory(0)
        if self.options.bonus:
            self.remarks.append("The bonus is part of Q, so Q stays above the exact values.")

    def blank_memory(self, carried: int) -> Memory:
        shape = self.mdp.n_states, self.mdp.n_actions
        outcomes = np.zeros(1 + carried + len(self.mdp.next), OUTCOME)
        tried, used = np.zeros((shape[0] * shape[1], 2), np.int32), np.zeros(2, np.int64)
        return Memory(np.zeros(shape, np.int64), np.zeros(shape), outcomes, tried, used)

    def inherit(self, old: Any, states: Array, theirs: Array) -> None:
        super().inherit(old, states, theirs)
        renumbered = np.full(old.mdp.n_states + 1, self.mdp.n_states)
        renumbered[theirs], actions = states, np.full(old.mdp.n_actions, -1)
        for a, before in self.same_actions(old):
            actions[before] = a
        self.memory = self.blank_memory(old.memory.used[1])
        carry_over(old.memory, old.agent.table, self.memory, renumbered, actions)

    def play(self) -> None:
        dyna_q(self.mdp, self.agent, self.memory, self.options.planning, self.options.bonus)
