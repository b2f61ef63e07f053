"""Blackjack."""

from .dealing_cards import Cards, cards_for, total
from .rules import STAGES, State
from .strategy_card import LETTERS, card_sheets
from .strategy_cost import costly_squares
from .world import Blackjack
