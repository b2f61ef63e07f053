"""Folding random choices into the world, so that one solver answers every question."""

import numpy as np

from ..mdp import MDP, Array, blank, is_allowed, transitions_of
from ..mdp.arrays import finish
from ..support import kernel


def blend(mdp: MDP, probabilities: Array, own_share: float = 0.0) -> MDP:
    """The world in which action a is taken with probabilities[s, a], plus `own_share` if it was
    asked for. With no share of its own the agent has no say, and a single action is left."""
    n_actions = mdp.n_actions if own_share else 1
    room = room_to_blend(mdp, n_actions)
    mixed = blank(mdp.gamma, mdp.n_states, n_actions, mdp.n_terminal, room)
    mixed = mixed._replace(usual_reward=mdp.usual_reward)
    places = np.zeros((mdp.n_states + mdp.n_terminal, 3), np.uint32)
    _blend(mdp, np.array(probabilities, float), float(own_share), mixed, places)
    row = mdp.starts
    return finish(mixed, mdp.next_state[row], mdp.probability[row], mdp.reward[row])


def room_to_blend(mdp: MDP, n_actions: int) -> int:
    """The most transitions that a blend with this many actions can have."""
    per_state = np.diff(mdp.first[:: mdp.n_actions].astype(np.int64))
    most = np.minimum(per_state, 3 * (mdp.n_states + mdp.n_terminal))
    return int(most.sum()) * n_actions + int(mdp.first[-1] - mdp.first[-2])


@kernel
def _blend(mdp: MDP, probabilities: Array, own_share: float, mixed: MDP, places: Array) -> None:
    """Transitions to one state become one, with their mean reward. Gains, costs and rewards of 0
    stay apart: at γ = 1 rewards that only cancel are not the same as none. `places` has the end
    of each kind's latest transition."""
    end = 0
    for s in range(mdp.n_states):
        for asked in range(mixed.n_actions):
            begin = end
            for a in range(mdp.n_actions if not own_share or is_allowed(mdp, s, asked) else 0):
                share = probabilities[s, a] + own_share * (a == asked)
                if share == 0:
                    continue
                for k in transitions_of(mdp, s, a):
                    t, p, reward = mdp.next_state[k], share * mdp.probability[k], mdp.reward[k]
                    sign = np.uint32(1 + (reward > 0) - (reward < 0))
                    if places[t, sign] > begin:
                        j = np.uint32(places[t, sign] - 1)
                        mixed.probability[j] += p
                        mixed.reward[j] += (reward - mixed.reward[j]) * p / mixed.probability[j]
                    elif p > 0:
                        mixed.next_state[end], mixed.probability[end], mixed.reward[end] = (
                            t,
                            p,
                            reward,
                        )
                        end = places[t, sign] = end + 1
            mixed.first[s * mixed.n_actions + asked + 1] = end
