"""Jack's car rental (Sutton & Barto, Example 4.2).

A transition's reward is the mean of those that come with its next state. Listing each number of
rentals would give the same values, and twenty times the transitions.
"""

from itertools import product
from typing import ClassVar, Literal

import numpy as np

from ...mdp import Array, TransitionTable
from ...support import option
from ..listed_world import ListedWorld
from ..world import Reward, Sheet


class CarRental(ListedWorld):
    usual_run: ClassVar = {"algorithm": "policy-iteration", "policy": "0"}
    axes, state_noun = ("cars at the first lot", "cars at the second lot"), "Cars "
    main_options = ("gamma", "move_cost")

    kind: Literal["car-rental"] = "car-rental"
    title: str = "Car rental (Sutton & Barto, Example 4.2)"
    cars: int = option(20, "Cars a lot", "Any more are lost.", ge=1, le=30)
    most_moved: int = option(5, "Most moved", "In one night.", ge=0, le=10)
    rental: Reward = option(10.0, "Rental reward", "For each car that is rented.")
    move_cost: Reward = option(2.0, "Move cost", "For each car that is moved.")
    requests_1: float = option(
        3.0, "Requests, lot 1", "The mean of a Poisson number.", ge=0, le=100
    )
    requests_2: float = option(
        4.0, "Requests, lot 2", "The mean of a Poisson number.", ge=0, le=100
    )
    returns_1: float = option(
        3.0, "Returns, lot 1", "They can be rented from the next day.", ge=0, le=100
    )
    returns_2: float = option(
        2.0, "Returns, lot 2", "They can be rented from the next day.", ge=0, le=100
    )

    @property
    def task(self) -> str:
        return "Each night, move cars from the first lot to the second, or back, to rent out more."

    @property
    def actions(self) -> tuple[str, ...]:
        return tuple(map(str, range(-self.most_moved, self.most_moved + 1)))

    @property
    def table_shape(self) -> tuple[int, int]:
        return self.cars + 1, self.cars + 1

    @property
    def is_large(self) -> bool:
        return True

    def sheets(self, keys: Array) -> list[Sheet]:
        """With the first lot's cars rising upward, as in the book."""
        (sheet,) = super().sheets(keys)
        return [sheet._replace(states=sheet.states[::-1], rows=sheet.rows[::-1])]

    def table(self) -> TransitionTable:
        side, moves = self.cars + 1, np.arange(-self.most_moved, self.most_moved + 1)
        first, second = np.divmod(np.arange(side**2), side)
        state, action = np.nonzero((moves <= first[:, None]) & (-moves <= second[:, None]))
        moved = moves[action]
        mornings = np.minimum([first[state] - moved, second[state] + moved], self.cars)
        p_1, rented_1 = self._day(self.requests_1, self.returns_1)[:, mornings[0], :, None]
        p_2, rented_2 = self._day(self.requests_2, self.returns_2)[:, mornings[1], None, :]
        rewards = (
            self.rental * (rented_1 + rented_2) - self.move_cost * np.abs(moved)[:, None, None]
        )
        pairs = np.repeat(state, side**2), np.repeat(action, side**2)
        columns = (
            *pairs,
            np.tile(np.arange(side**2), len(state)),
            (p_1 * p_2).ravel(),
            rewards.ravel(),
        )
        return TransitionTable(list(product(range(side), repeat=2)), self.actions, *columns)

    def _day(self, requests: float, returns: float) -> Array:
        """By a lot's cars in the morning and in the evening: the probability, and the mean number
        that were rented."""
        p, rentals = np.zeros((2, self.cars + 1, self.cars + 1))
        for morning in range(self.cars + 1):
            for rented, probability in enumerate(_poisson(requests, morning)):
                left = morning - rented
                evenings = probability * _poisson(returns, self.cars - left)
                p[morning, left:] += evenings
                rentals[morning, left:] += rented * evenings
        return np.array([p, rentals / np.where(p > 0, p, 1)])


def _poisson(mean: float, most: int) -> Array:
    """The probabilities of 0 to `most`, where the last stands for that many or more."""
    p = np.exp(-mean) * np.cumprod(np.append(1, mean / np.arange(1, 300)))
    return np.append(p[:most], p[most:].sum())
