"""The taxi (Dietterich, 2000), with the states, actions and numbering of Gymnasium's."""

from collections.abc import Iterable
from itertools import product
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from ...mdp import Array, NextStates, Transitions
from ...support import option
from ..listed_world import ListedWorld
from ..model import Model
from ..world import Reward, Sheet

SIDE, ABOARD = 5, 4
STOPS = {"R": (0, 0), "G": (0, 4), "Y": (4, 0), "B": (4, 3)}
FENCES = {(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)}  # each on the east side of its cell
DRIVES = {"south": (1, 0), "north": (-1, 0), "east": (0, 1), "west": (0, -1)}
PASSENGER = [*STOPS, "aboard"]


class Ride(NamedTuple):
    row: int
    column: int
    passenger: int  # a stop, or ABOARD
    destination: int

    def __str__(self) -> str:
        return (
            f"{self.row},{self.column} {PASSENGER[self.passenger]} to {PASSENGER[self.destination]}"
        )


RIDES = [Ride(*ride) for ride in product(range(SIDE), range(SIDE), range(5), range(4))]


class Taxi(ListedWorld):
    usual_run: ClassVar = {"algorithm": "q-learning"}
    state_noun = "Taxi at "

    kind: Literal["taxi"] = "taxi"
    title: str = "Taxi (Gymnasium)"
    gamma: float = option(
        0.99, "Discount γ", "What a reward a step later is worth now.", ge=0, le=1
    )
    step: Reward = option(-1.0, "Step reward", "Of an ordinary step.")
    delivery: Reward = option(20.0, "Delivery reward", "For a drop-off at the destination.")
    illegal: Reward = option(-10.0, "Illegal reward", "For a pickup or drop-off that cannot be.")

    @property
    def task(self) -> str:
        return "Fetch the passenger from one stop, and drop them off at another."

    @property
    def actions(self) -> tuple[str, ...]:
        return *DRIVES, "pickup", "dropoff"

    def transitions(self) -> Transitions:
        stops = {cell: stop for stop, cell in enumerate(STOPS.values())}
        for ride in RIDES:
            for action, (down, right) in DRIVES.items():
                row, column = ride.row + down, ride.column + right
                fenced = right and (row, min(column, ride.column)) in FENCES
                moves = 0 <= row < SIDE and 0 <= column < SIDE and not fenced
                yield (
                    ride,
                    action,
                    ride._replace(row=row, column=column) if moves else ride,
                    1,
                    self.step,
                )
            stop = stops.get(ride[:2])
            if stop == ride.passenger:
                yield ride, "pickup", ride._replace(passenger=ABOARD), 1, self.step
            else:
                yield ride, "pickup", ride, 1, self.illegal
            if stop is None or ride.passenger != ABOARD:
                yield ride, "dropoff", ride, 1, self.illegal
            elif stop == ride.destination:
                yield ride, "dropoff", f"delivered to {PASSENGER[stop]}", 1, self.delivery
            else:
                yield ride, "dropoff", ride._replace(passenger=stop), 1, self.step

    def terminal_states(self) -> Iterable[str]:
        return [f"delivered to {stop}" for stop in STOPS]

    def starts(self) -> NextStates:
        return [
            (ride, 1 / 300, 0) for ride in RIDES if ABOARD != ride.passenger != ride.destination
        ]

    @staticmethod
    def ride(node: int) -> Ride:
        """Of a state, which may be terminal."""
        stop = node - len(RIDES)
        return RIDES[node] if stop < 0 else Ride(*STOPS[PASSENGER[stop]], stop, stop)

    def brief(self, label: str) -> str:
        return label.split(" to ")[0]

    def state_named(self, model: Model, label: str) -> int:
        numbered = label.isdecimal() and len(label) < 4 and int(label) < len(RIDES)
        return int(label) if numbered else super().state_named(model, label)

    def observations(self, model: Model) -> tuple[Array, int]:
        ends = [RIDES.index(self.ride(len(RIDES) + stop)) for stop in range(len(STOPS))]
        return np.append(np.arange(len(RIDES)), ends), len(RIDES)

    def sheets(self, keys: Array) -> list[Sheet]:
        """A small map for each destination, down, and each place of the passenger, across."""
        states = keys.reshape(SIDE, SIDE, 5, 4).transpose(3, 0, 2, 1)
        return [Sheet(states.reshape(4 * SIDE, 5 * SIDE), smooth=False)]
