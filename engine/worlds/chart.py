"""The layout of a strategy card."""

import numpy as np

from engine.mdp import Array
from engine.worlds.blackjack import KINDS, Spot

LETTERS = {"stick": "S", "hit": "H", "double": "D", "split": "P", "surrender": "R"}


def chart_blocks(keys: Array, stage: int = 0) -> dict[str, Array]:
    """For hard, soft and pair hands, a table of states: high hands first, against 2 … 10, A."""
    blocks = {
        name: (keys >> 16 == stage << 8 | kind).nonzero()[0] for kind, name in enumerate(KINDS)
    }
    return {name: states.reshape(-1, 10)[::-1] for name, states in blocks.items() if len(states)}


def soft_minus_hard(keys: Array, values: Array) -> Array:
    """What a usable ace is worth, given at both the hard and the soft hand of each total."""
    states = {Spot.from_key(key): s for s, key in enumerate(keys.tolist())}
    gain = np.full(len(keys), np.nan)
    for spot, hard in states.items():
        soft = states.get(spot._replace(kind=KINDS.index("soft")))
        if KINDS[spot.kind] == "hard" and soft is not None:
            gain[[hard, soft]] = values[soft] - values[hard]
    return gain
