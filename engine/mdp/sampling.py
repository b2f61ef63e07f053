"""Drawing a transition, which is all that a learner meets of the world.

By Walker's alias method: pick one of a row's transitions as if they were equally likely, then keep
it or swap it for its alias. That takes one random number, however long the row.
"""

from typing import Any

import numpy as np

from ..support import inline, kernel
from .arrays import MDP, Array

ALIAS = np.dtype([("keep", "u4"), ("alias", "u4")], align=True)
BITS = 32  # in a random number; probabilities are scaled to 2³² to match


@inline
def sample(mdp: MDP, aliases: Array, s: int, a: int, bits: int) -> int:
    """Draw a transition of action a in state s. The start is action 0 of state S."""
    row = np.uint32(s * mdp.n_actions + a)
    first = np.int64(mdp.first[row])
    n = np.int64(mdp.first[np.uint32(row + 1)]) - first
    dart = bits * n
    k: Any = np.uint32(first)
    if n == 1:
        return k
    k = np.uint32(first + (dart >> BITS))
    alias = aliases[k].alias
    return k if np.uint32(dart) < aliases[k].keep else alias


def alias_table(mdp: MDP) -> Array:
    aliases, longest = np.empty(len(mdp.next_state), ALIAS), np.diff(mdp.first).max()
    _fill_aliases(mdp, aliases, np.empty(longest), np.empty(longest, np.int64))
    return aliases


@kernel
def _fill_aliases(mdp: MDP, aliases: Array, share: Array, piles: Array) -> None:
    """Top up each transition that has less than an even share from one that has more."""
    for row in range(len(mdp.first) - 1):
        first = np.int64(mdp.first[row])
        n = np.int64(mdp.first[row + 1]) - first
        small, large = 0, n  # the two piles grow from opposite ends
        for i in range(n):
            share[i] = mdp.probability[first + i] * n
            aliases[first + i].keep, aliases[first + i].alias = 0, first + i
            if share[i] < 1:
                piles[small] = i
                small += 1
            else:
                large -= 1
                piles[large] = i
        while small > 0 and large < n:
            poor, rich = piles[small - 1], piles[large]
            aliases[first + poor].keep = max(share[poor], 0) * 2.0**BITS
            aliases[first + poor].alias = first + rich
            share[rich] -= 1 - share[poor]
            if share[rich] < 1:
                piles[small - 1] = rich
                large += 1
            else:
                small -= 1
