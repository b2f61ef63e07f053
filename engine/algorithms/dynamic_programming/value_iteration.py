"""Value iteration (Sutton & Barto, §4.4): a state's value is its largest Bellman backup."""

import numpy as np

from ...mdp import MDP, Array, max_backup
from ...support import kernel
from ..machinery import Planner, replace_value, states_between


@kernel
def value_iteration(
    mdp: MDP, old: Array, V: Array, start: int, stop: int, noise: float, n_allowed: Array
) -> tuple[float, int]:
    """Part of a sweep, which is in place if `old` is V. Returns Δ and the number of backups."""
    delta, backups = 0.0, 0
    for s in states_between(start, stop):
        if not np.isinf(V[s]):
            _, value = max_backup(mdp, old, s)
            delta = max(delta, replace_value(V, s, value, noise))
            backups += n_allowed[s]
    return delta, backups


class ValueIteration(Planner):
    name, title, rival = "value-iteration", "Value iteration", "policy-iteration"
    rule = "V(s) ← maxₐ Σ p(s′,r|s,a) [r + γ V(s′)]"

    def update(self, start: int, stop: int) -> tuple[float, int]:
        n_allowed = self.model.n_allowed
        return value_iteration(self.mdp, self.source, self.V, start, stop, self.noise, n_allowed)
