"""Frozen descriptions of worlds. Each compiles to an MDP."""

from engine.worlds.blackjack import Blackjack
from engine.worlds.grid import Grid

World = Grid | Blackjack
