"""What each of the solver's methods returns."""

from typing import NamedTuple

from ..mdp import Array


class Found(NamedTuple):
    values: Array
    choice: Array  # an optimal action for each state
    unique: bool = False  # whether it is known that no other action ties with any of them
