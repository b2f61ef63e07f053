"""Random walks on a line (Sutton & Barto, Examples 7.1 and 9.1): Markov reward processes."""

from collections.abc import Iterable
from typing import ClassVar, Literal, Self

from pydantic import model_validator

from ...mdp import NextStates, Transitions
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

    def transitions(self) -> Transitions:
        end, p = self.states + 1, 1 / (2 * self.jump)
        pays = {0: self.left, end: self.right}
        for state in range(1, end):
            for to in range(state - self.jump, state + self.jump + 1):
                if to != state:
                    to = 0 if to < 0 else end if to > end else to
                    yield state, "step", to, p, pays.get(to, 0)

    def terminal_states(self) -> Iterable[int]:
        return 0, self.states + 1

    def starts(self) -> NextStates:
        return [((self.states + 1) // 2, 1, 0)]
