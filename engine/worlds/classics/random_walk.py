"""Random walks on a line (Sutton & Barto, Examples 7.1 and 9.1): Markov reward processes."""

from collections.abc import Iterable
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from ...mdp import NextStates, TransitionTable
from ...support import InputError, option
from ..listed_world import ListedWorld
from ..world import Reward, undiscounted


class RandomWalk(ListedWorld):
    usual_run: ClassVar = {"algorithm": "td-prediction"}
    axes, state_noun, main_options = ("state",), "State ", ("states", "jump")

    kind: Literal["walk"] = "walk"
    gamma: float = undiscounted()
    states: int = option(..., "States", "Between the two ends.", ge=1, le=100_000)
    jump: int = option(1, "Longest jump", "All up to this are equally likely.", ge=1, le=1000)
    left: Reward = option(-1.0, "Left reward", "For passing the left end.")
    right: Reward = option(1.0, "Right reward", "For passing the right end.")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.states * self.jump > 500_000:
            raise InputError("the states times the longest jump should be at most 500,000.")
        return self

    @property
    def task(self) -> str:
        ends = f"The left end pays {self.left:g}, the right {self.right:g}.".replace("-", "−")
        move = "jump" if self.jump > 1 else "step"
        return f"From the middle, {move} left or right at random. {ends}"

    @property
    def actions(self) -> tuple[str, ...]:
        return ("step",)

    def table(self) -> TransitionTable:
        n, jump = self.states, self.jump
        state = np.arange(n).repeat(2 * jump)
        to = state + np.tile(np.r_[-jump:0, 1 : jump + 1], n)
        to = np.where(to < 0, n, np.minimum(to, n) + (to >= n))  # the two ends come last
        _, first, jumps = np.unique(state * (n + 2) + to, return_index=True, return_counts=True)
        state, to = state[first], to[first]
        reward = np.select([to == n, to > n], [self.left, self.right], 0.0)
        names = [*range(1, n + 1), 0, n + 1]
        return TransitionTable(
            names, self.actions, state, 0 * state, to, jumps / (2 * jump), reward
        )

    def terminal_states(self) -> Iterable[int]:
        return 0, self.states + 1

    def starts(self) -> NextStates:
        return [((self.states + 1) // 2, 1, 0)]
