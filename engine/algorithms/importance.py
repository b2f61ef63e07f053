"""Importance sampling: learn about one policy from the episodes of another.

A return is weighted by W, how much likelier its actions are under the target π than under the
behaviour b. Ordinary sampling averages W·G; weighted sampling divides by the sum of W instead
of by the number of returns.
"""

from typing import Literal

import numpy as np

from engine.algorithms.agent import WEIGHTED, Agent, entry_of, nudge
from engine.algorithms.learner import Learner
from engine.declare import Declared, option
from engine.errors import InputError
from engine.jit import inline
from engine.mdp import Array

# W has mean 1, so it passes this less than once in 1e50 episodes. The cap keeps even that finite.
LARGEST_WEIGHT = 1e50


@inline
def learn_weighted(
    agent: Agent, table: Array, s: int, a: int, alpha: float, W: float, G: float
) -> None:
    """`weight` is the running mean of W, so with steps of 1/n this one is W / ΣW."""
    entry = entry_of(table, s, a)
    entry.weight = (1 - alpha) * entry.weight + alpha * W
    if W > 1e-200:  # a smaller weight counts for nothing, and its step might be 0 / 0
        step, error = alpha * W / entry.weight, G - entry.value
        # The heaviest returns are often the most unusual, so the spread weighs them by W².
        variance = (1 - step) * ((1 - step) * entry.noise * entry.spread + (step * error) ** 2)
        nudge(agent, table, s, a, 0.0, 1.0, G, step, WEIGHTED)
        entry.spread = variance / entry.noise


class Sampling(Declared):
    sampling: Literal["weighted", "ordinary"] = option(
        "weighted",
        "Sampling",
        "Importance sampling divides by the sum of the weights, or by their number.",
    )


class OffPolicy(Learner):
    on_policy, weighs_returns = False, True

    def covering(self, needed: Array, name: str) -> Array:
        """The behaviour policy, if it tries every action that the target may take."""
        behaviour = self.resolve(name)
        for s, a in np.argwhere(needed & (behaviour == 0))[:1]:
            raise InputError(
                f"behavior: it never takes '{self.model.actions[a]}' in {self.model.label(s)}, "
                "which the target policy needs, so nothing could be learned about that."
            )
        return behaviour
