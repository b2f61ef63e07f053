"""What shape an MDP has, told from a glance at it. That decides how it is best solved."""

import math

import numpy as np

from ..mdp import MDP, Array, is_allowed
from ..mdp.arrays import ROUNDING, expected_reward
from ..support import kernel

GLANCE = 2_000  # states
SMALL = 64  # states, of which it makes no sense to ask how far apart they are


def is_map(mdp: MDP) -> bool:
    """Whether most states look alike, so that news of a reward has to travel from far."""
    return 10 * usual_reward(mdp)[1] >= mdp.n_states and is_local(mdp)


def is_local(mdp: MDP) -> bool:
    """Whether the states within d steps are as few as on a line or a plane, rather than growing
    exponentially as in a random MDP."""
    if (n := mdp.n_states) <= SMALL:
        return True
    queue, depth = np.empty(min(GLANCE, n // 2), np.int64), np.zeros(n, np.int16)
    steps = min(_steps_to_fill(mdp, start, queue, depth) for start in (n // 5, n // 2, n - 1))
    return steps >= len(queue) ** (1 / 3)


@kernel
def _steps_to_fill(mdp: MDP, start: int, queue: Array, depth: Array) -> int:
    """How far a search goes to fill the queue; very far, if there are too few states in reach."""
    queue[0], depth[start], done, end = start, 1, 0, 1
    while done < end < len(queue):
        s = queue[done]
        done += 1
        for k in range(mdp.first[s * mdp.n_actions], mdp.first[(s + 1) * mdp.n_actions]):
            t = mdp.next_state[k]
            if t < mdp.n_states and depth[t] == 0:
                queue[end], depth[t] = t, depth[s] + 1
                if (end := end + 1) == len(queue):
                    break
    steps = depth[queue[end - 1]] - 1 if end == len(queue) else GLANCE
    for s in queue[:end]:
        depth[s] = 0
    return steps


@kernel
def usual_reward(mdp: MDP) -> tuple[float, int]:
    """The best mean reward on offer in most states, and its lead over all others together: by
    Boyer and Moore's majority vote."""
    leader, lead = 0.0, 0
    for s in range(mdp.n_states):
        best = -math.inf
        for a in range(mdp.n_actions):
            if is_allowed(mdp, s, a):
                best = max(best, expected_reward(mdp, s, a))
        leader = leader if lead else best
        lead += 1 if abs(best - leader) <= ROUNDING * abs(leader) else -1
    return leader, lead
