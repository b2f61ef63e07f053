"""The registry. A kind of world listed here can be opened, solved, learned, drawn and saved."""

from .blackjack.world import Blackjack
from .grid.world import Grid
from .world import World

_ALL: tuple[type[World], ...] = (Grid, Blackjack)
WORLDS = {world.model_fields["kind"].default: world for world in _ALL}
