"""Folding random choices into the world, so that one solver answers every question."""

import numpy as np

from ..mdp import MDP, Array, blank, is_allowed, transitions_of
from ..mdp.arrays import add_transition, begin_row, finish
from ..support import kernel


def blend(mdp: MDP, probabilities: Array, own_share: float = 0.0) -> MDP:
    """The world in which action a is taken with probabilities[s, a], plus `own_share` if it was
    asked for. With no share of its own the agent has no say, and a single action is left."""
    n_actions = mdp.n_actions if own_share else 1
    room = len(mdp.next_state) * n_actions
    mixed = blank(mdp.gamma, mdp.n_states, n_actions, mdp.n_terminal, room)
    mixed = mixed._replace(usual_reward=mdp.usual_reward)
    _blend(mdp, np.array(probabilities, float), float(own_share), mixed)
    row = mdp.starts
    return finish(mixed, mdp.next_state[row], mdp.probability[row], mdp.reward[row])


@kernel
def _blend(mdp: MDP, probabilities: Array, own_share: float, mixed: MDP) -> None:
    for s in range(mdp.n_states):
        for asked in range(mixed.n_actions):
            row = s * mixed.n_actions + asked
            begin_row(mixed, row)
            if own_share and not is_allowed(mdp, s, asked):
                continue
            for a in range(mdp.n_actions):
                share = probabilities[s, a] + own_share * (a == asked)
                for k in transitions_of(mdp, s, a):
                    probability = share * mdp.probability[k]
                    add_transition(mixed, row, mdp.next_state[k], probability, mdp.reward[k])
