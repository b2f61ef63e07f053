"""Dyna-Q and Dyna-Q+ (Sutton & Barto, §8.2 and §8.3): Q-learning on each real step, and on steps
replayed from a learned model."""

from typing import Any

import numpy as np

from ...mdp import Array
from ...support import inline, kernel, option
from ..machinery import (
    PLANNED,
    ControlOptions,
    Learner,
    Notation,
    Table,
    Transition,
    entry_of,
    random_action,
)
from ..machinery.episode_loop import Agent, has_next_step, take_step
from ..temporal_difference.q_learning import update
from .learned_model import (
    LearnedModel,
    carry_over,
    empty_model,
    listed,
    recall,
    remember,
    tried_before,
)


@kernel
def dyna_q(agent: Agent, model: LearnedModel, planned: Table, n: int, kappa: float) -> None:
    """`planned` is Q too, under the name that the update log has for planning."""
    while has_next_step(agent):
        t = take_step(agent)
        update(agent.Q, t, agent.gamma)
        remember(model, t, 1.0)
        for _ in range(n):
            update(planned, simulate(model, agent.Q, kappa, agent.rng), agent.gamma)


@inline
def simulate(model: LearnedModel, Q: Table, kappa: float, rng: Array) -> Transition:
    s, a = tried_before(model, rng)
    if kappa > 0:  # Dyna-Q+ also plans with the actions that it has never tried
        a = random_action(Q, s, rng)
    reward, next_state = recall(model, s, a, rng)
    if kappa > 0:
        tau = Q.counts[0].steps - entry_of(Q, s, a).last  # steps since it was last tried
        reward += kappa * np.sqrt(tau)
    return Transition(s, a, reward, next_state, next_state == len(model.first))


class DynaQ(Learner):
    name, title, rival = "dyna-q", "Dyna-Q", "q-learning"
    rule = "Q-learning on each real step, then on n from its model"
    on_policy = False

    class Options(ControlOptions):
        planning: int = option(5, "Planning steps n", "After each real step.", ge=0, le=10_000)
        bonus: float = option(
            0.0, "Dyna-Q+ bonus κ", "Adds κ·√(steps since last tried) in planning.", ge=0, le=1e6
        )

    def prepare(self) -> None:
        self.learned = self._empty_model(0)
        if self.options.bonus:
            self.remarks.append("The bonus is part of Q, so Q stays above the exact values.")

    def _empty_model(self, carried: Array | int) -> LearnedModel:
        room = np.diff(self.mdp.first[:-1]).astype(np.int64).reshape(self.mdp.n_states, -1)
        return empty_model(room + carried, len(self.mdp.noise) > 0)

    def step_budget(self) -> int:
        """A replay takes as long as its action has next states."""
        width = len(self.mdp.reward) / self.model.n_allowed.sum()
        return int(super().step_budget() * min(1, 40 / width))

    def play(self) -> None:
        planned = self.table(self.agent.Q.entries, PLANNED)
        dyna_q(self.agent, self.learned, planned, self.options.planning, self.options.bonus)

    def inherit(self, old: Any, states: Array, theirs: Array) -> None:
        super().inherit(old, states, theirs)
        renumbered = np.full(old.mdp.n_states + 1, self.mdp.n_states)
        renumbered[theirs], actions = states, np.full(old.mdp.n_actions, -1)
        carried = np.zeros(self.learned.length.shape, np.int64)
        for a, before in self.same_actions(old):
            actions[before], carried[states, a] = a, old.learned.length[theirs, before]
        self.learned = self._empty_model(carried)
        carry_over(
            old.learned,
            old.agent.Q,
            old.agent.gamma,
            self.learned,
            renumbered,
            actions,
            self.mdp.allowed,
        )

    def notation(self, source: int) -> Notation:
        with_bonus = source == PLANNED and self.options.bonus
        return Notation(r"\max_a Q(S',a)", r"(R + \kappa\sqrt{\tau})" if with_bonus else "R")

    @property
    def layers(self) -> tuple[str, ...]:
        return (*super().layers, "model")

    def tried(self) -> Array:
        return self.learned.length > 0

    def learned_transitions(self, states: Array) -> Array:
        return listed(self.learned, states)
