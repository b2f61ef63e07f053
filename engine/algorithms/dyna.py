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
)
from engine.algorithms.learner import Learner
from engine.algorithms.learner_options import ControlOptions
from engine.declare import option
from engine.jit import inline, kernel
from engine.mdp import MDP, Array, outcomes_of


class Memory(NamedTuple):
    seen: Array  # per outcome, how often it has happened
    tries: Array  # per state and action
    tried: Array  # the states and actions tried so far, in order
    n_tried: Array  # one number


@kernel
def dyna_q(mdp: MDP, agent: Agent, memory: Memory, planning: int, bonus: float) -> None:
    Q, now = agent.table, agent.now[0]
    while next_move(mdp, agent):
        s, a, reward, following = act(mdp, agent)
        learn(agent, Q, s, a, reward, mdp.gamma, best_value(Q, following), BOOTSTRAP)
        remember(memory, s, a, agent.episode[now.t - 1].outcome)
        for _ in range(planning):
            pick = random_below(agent, memory.n_tried[0])
            s, a = memory.tried[pick, 0], memory.tried[pick, 1]
            if bonus > 0:  # Dyna-Q+ also dreams of the actions that it has never tried
                a = any_action(agent, s)
            reward, following = recall(mdp, memory, s, a, random(agent))
            if bonus > 0:
                reward += bonus * np.sqrt(now.steps - Q[s, a].last)
            learn(agent, Q, s, a, reward, mdp.gamma, best_value(Q, following), PLANNED)


@inline
def remember(memory: Memory, s: int, a: int, outcome: int) -> None:
    if memory.tries[s, a] == 0:
        memory.tried[memory.n_tried[0], 0], memory.tried[memory.n_tried[0], 1] = s, a
        memory.n_tried[0] += 1
    memory.tries[s, a] += 1
    memory.seen[outcome] += 1


@inline
def recall(mdp: MDP, memory: Memory, s: int, a: int, uniform: float) -> tuple[float, Any]:
    """One of the outcomes seen. An action never tried is taken to do nothing."""
    pick = int(uniform * memory.tries[s, a])
    for k in outcomes_of(mdp, s, a):
        pick -= memory.seen[k]
        if pick < 0:
            return mdp.reward[k], min(np.int64(mdp.next[k]), mdp.n_states)
    return 0.0, s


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
        mdp = self.mdp
        pairs = mdp.n_states * mdp.n_actions
        shapes = len(mdp.next), (mdp.n_states, mdp.n_actions), (pairs, 2), 1
        self.memory = Memory(*(np.zeros(shape, np.int64) for shape in shapes))
        if self.options.bonus:
            self.remarks.append("The bonus is part of Q, so Q stays above the exact values.")

    def play(self) -> None:
        dyna_q(self.mdp, self.agent, self.memory, self.options.planning, self.options.bonus)
