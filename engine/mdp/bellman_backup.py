"""The Bellman backup (Sutton & Barto, §3.6 and §4.1): all that a planner reads of the world."""

import numpy as np

from ..support import fused, inline, kernel
from .arrays import MDP, Array, expected_next_value, expected_reward, is_allowed, transitions_of


@fused
def expect(mdp: MDP, V: Array, s: int, a: int) -> float:
    """q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)], or −∞ if the action is not allowed."""
    if not is_allowed(mdp, s, a):
        return -np.inf
    return expected_reward(mdp, s, a) + mdp.gamma * expected_next_value(mdp, V, s, a)


@inline
def max_backup(mdp: MDP, V: Array, s: int) -> tuple[int, float]:
    """The Bellman optimality backup: the first action with the largest q(s, a), and that q."""
    action, largest = 0, -np.inf
    for a in range(mdp.n_actions):
        q = expect(mdp, V, s, a)
        action = a if q > largest else action
        largest = q if q > largest else largest
    return action, largest


def action_values(mdp: MDP, values: Array, states: Array | None = None) -> Array:
    """Q from the values of all states, terminal ones too, one step ahead. NaN where not allowed."""
    states = np.arange(mdp.n_states) if states is None else np.array(states, np.int64)
    Q = np.empty((len(states), mdp.n_actions))
    _look_ahead(mdp, values, states, Q)
    return Q


@kernel
def _look_ahead(mdp: MDP, V: Array, states: Array, Q: Array) -> None:
    for i, s in enumerate(states):
        for a in range(mdp.n_actions):
            Q[i, a] = expect(mdp, V, s, a) if is_allowed(mdp, s, a) else np.nan


@kernel
def start_value(mdp: MDP, values: Array) -> float:
    """The expected return of an episode, according to the states' `values`."""
    total = 0.0
    for k in transitions_of(mdp, mdp.n_states, 0):
        next_value = values[mdp.next_state[k]] if mdp.next_state[k] < mdp.n_states else 0.0
        total += mdp.probability[k] * (mdp.reward[k] + next_value)
    return total
