"""The layout of a strategy card."""

import numpy as np

from ...mdp import Array
from ..world import Sheet
from .rules import KINDS, State, card_name

LETTERS = {"stick": "S", "hit": "H", "double": "D", "split": "P", "surrender": "R"}
UPCARDS = [card_name(card) for card in range(2, 12)]


def card_sheets(keys: Array, stage: int = 0) -> list[Sheet]:
    """For hard, soft and pair hands, a table of states: high hands first, against 2 … 10, A."""
    sheets, axes = [], ("player's hand", "dealer's card")
    for number, kind in enumerate(KINDS):
        if len(states := np.flatnonzero(keys >> 16 == stage << 8 | number).reshape(-1, 10)[::-1]):
            hands = [State.from_key(key).row for key in keys[states[:, 0]]]
            title = "Pairs" if kind == "pair" else f"{kind.capitalize()} hands"
            sheets.append(Sheet(states, axes, hands, UPCARDS, title, smooth=kind != "pair"))
    return sheets


def soft_minus_hard(keys: Array, values: Array) -> Array:
    """What a usable ace is worth, given at both the hard and the soft hand of each total."""
    states = {State.from_key(key): s for s, key in enumerate(keys.tolist())}
    gain = np.full(len(keys), np.nan)
    for state, hard in states.items():
        soft = states.get(state._replace(kind=KINDS.index("soft")))
        if KINDS[state.kind] == "hard" and soft is not None:
            gain[[hard, soft]] = values[soft] - values[hard]
    return gain
