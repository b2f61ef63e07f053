"""Blackjack."""

from .rules import AFTER_SPLIT, STAGES, State, Terminal, card_name
from .strategy_card import LETTERS, card_sheets
from .strategy_cost import costly_squares
from .world import Blackjack
