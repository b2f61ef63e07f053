"""Dyna-Q and Dyna-Q+ (Sutton & Barto, §8.2 and §8.3): Q-learning on each real step, and on steps
replayed from a learned model."""

import numpy as np

from ...mdp import Array
from ...support import inline, kernel, option
from ..machinery import PLANNED, Notation, Table, Transition, entry_of, random_action
from ..machinery.episode_loop import Agent, has_next_step, take_step
from ..temporal_difference.q_learning import update
from .learned_model import LearnedModel, recall, remember, seen_state, tried_action
from .model_learner import ModelLearner, PlanningOptions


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
    s = seen_state(model, rng)
    # Dyna-Q+ also plans with the actions that it has never tried.
    a = random_action(Q, s, rng) if kappa > 0 else tried_action(model, s, rng)
    reward, next_state = recall(model, s, a, rng)
    if kappa > 0:
        tau = Q.counts[0].steps - entry_of(Q, s, a).last  # steps since it was last tried
        reward += kappa * np.sqrt(tau)
    return Transition(s, a, reward, next_state, next_state == len(model.first))


class DynaQ(ModelLearner):
    name, title, rival = "dyna-q", "Dyna-Q", "q-learning"
    rule = "Q-learning on each real step, then on n from its model"
    on_policy = False

    class Options(PlanningOptions):
        bonus: float = option(
            0.0, "Dyna-Q+ bonus κ", "Adds κ·√(steps since last tried) in planning.", ge=0, le=1e6
        )

    def prepare(self) -> None:
        super().prepare()
        if self.options.bonus:
            self.remarks.append("The bonus is part of Q, so Q stays above the exact values.")

    def play(self) -> None:
        planned = self.table(self.agent.Q.entries, PLANNED)
        dyna_q(self.agent, self.learned, planned, self.options.planning, self.options.bonus)

    def notation(self, source: int) -> Notation:
        with_bonus = source == PLANNED and self.options.bonus
        return Notation(r"\max_a Q(S',a)", r"(R + \kappa\sqrt{\tau})" if with_bonus else "R")
