"""Folding chance choices into the world, so that one solver answers every question."""

import numpy as np

from engine.jit import kernel
from engine.mdp import MDP, Array, add_outcome, begin_row, blank, finish, outcomes_of


def blend(mdp: MDP, chances: Array, own_share: float = 0.0) -> MDP:
    """The world in which action a is taken with chances[s, a], plus `own_share` if it was asked
    for. With no share of its own the agent has no say, and a single action is left."""
    n_actions = mdp.n_actions if own_share else 1
    room = len(mdp.next) * n_actions
    mixed = blank(mdp.gamma, mdp.n_states, n_actions, mdp.n_endings, room)
    mixed = mixed._replace(usual_reward=mdp.usual_reward)
    _blend(mdp, np.array(chances, float), float(own_share), mixed)
    return finish(mixed, mdp.next[mdp.starts], mdp.prob[mdp.starts], mdp.reward[mdp.starts])


@kernel
def _blend(mdp: MDP, chances: Array, own_share: float, mixed: MDP) -> None:
    for s in range(mdp.n_states):
        for asked in range(mixed.n_actions):
            row = s * mixed.n_actions + asked
            begin_row(mixed, row)
            if own_share and len(outcomes_of(mdp, s, asked)) == 0:
                continue
            for a in range(mdp.n_actions):
                chance = chances[s, a] + own_share * (a == asked)
                for k in outcomes_of(mdp, s, a):
                    add_outcome(mixed, row, mdp.next[k], chance * mdp.prob[k], mdp.reward[k])
