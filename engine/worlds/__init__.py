"""The registry. A kind of world listed here can be opened, solved, learned, drawn and saved."""

from .blackjack.world import Blackjack
from .grid.world import Grid
from .model import Model
from .policies import policy_names, resolve_policy
from .state_labels import find_states, not_states
from .world import USUAL_KIND, Reward, Sheet, World

_ALL: tuple[type[World], ...] = (Grid, Blackjack)
WORLDS = {world.model_fields["kind"].default: world for world in _ALL}
