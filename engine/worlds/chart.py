"""The layout of a strategy card."""

from engine.mdp import Array
from engine.worlds.blackjack import KINDS

LETTERS = {"stick": "S", "hit": "H", "double": "D", "split": "P", "surrender": "R"}


def chart_blocks(keys: Array, stage: int = 0) -> dict[str, Array]:
    """For hard, soft and pair hands, a table of states: high hands first, against 2 … 10, A."""
    blocks = {
        name: (keys >> 16 == stage << 8 | kind).nonzero()[0] for kind, name in enumerate(KINDS)
    }
    return {name: states.reshape(-1, 10)[::-1] for name, states in blocks.items() if len(states)}
