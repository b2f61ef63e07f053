"""The registry. A kind of world listed here can be opened, solved, learned, drawn and saved."""

from .blackjack.world import Blackjack
from .classics.bandit import Bandit
from .classics.car_rental import CarRental
from .classics.gambler import Gambler
from .classics.implied import Implied
from .classics.random_walk import RandomWalk
from .classics.small import Forest, InfiniteVariance, MaximizationBias, RecyclingRobot
from .classics.taxi import Taxi
from .graph.world import Graph
from .grid.world import Grid
from .model import Model
from .policies import policy_names, resolve_policy
from .state_labels import find_states, not_states, same_names
from .world import USUAL_KIND, Reward, Sheet, World

_ALL: tuple[type[World], ...] = (
    Grid,
    Blackjack,
    Graph,
    Bandit,
    CarRental,
    Forest,
    Gambler,
    Implied,
    InfiniteVariance,
    MaximizationBias,
    RandomWalk,
    RecyclingRobot,
    Taxi,
)
WORLDS = {world.model_fields["kind"].default: world for world in _ALL}
