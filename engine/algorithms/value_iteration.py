"""Value iteration: a state's value is its best backup."""

from typing import Any

import numpy as np

from engine.algorithms.planner import Planner, change_between
from engine.jit import kernel
from engine.mdp import MDP, Array, best_action
from engine.model import Model


@kernel
def maximise(
    mdp: MDP, choices: Array, old: Array, V: Array, start: int, stop: int, noise: float
) -> tuple[float, int]:
    """In place, `old` and `V` are the same array."""
    change, backups = 0.0, 0
    for s in range(np.uint64(start), np.uint64(stop)):
        if not np.isinf(V[s]):
            _, value = best_action(mdp, old, s)
            change = max(change, change_between(V[s], value, noise))
            V[s] = value
            backups += choices[s]
    return change, backups


class ValueIteration(Planner):
    name, title = "value-iteration", "Value iteration"
    rule = "V(s) ← maxₐ Σ p(s′,r|s,a) [r + γ V(s′)]"

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        self.start_safely(self.set_aside_endless())

    def update(self, start: int, stop: int) -> tuple[float, int]:
        return maximise(
            self.mdp, self.model.n_choices, self.source, self.V, start, stop, self.noise
        )
