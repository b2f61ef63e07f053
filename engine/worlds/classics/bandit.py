"""The k-armed bandit (Sutton & Barto, §2.3): one state, and an episode for each pull."""

from collections.abc import Iterable
from functools import lru_cache
from typing import ClassVar, Literal, Self

import numpy as np

from ...mdp import Array, Transitions
from ...support import option
from ..listed_world import ListedWorld
from ..world import Reward, undiscounted


class Bandit(ListedWorld):
    usual_run: ClassVar = {"algorithm": "mc-control", "episodes": 1000}
    short_episodes, main_options = True, ("arms", "draw")

    kind: Literal["bandit"] = "bandit"
    title: str = "Many-armed bandit (Sutton & Barto, Figure 2.1)"
    gamma: float = undiscounted()
    arms: int = option(10, "Arms k", "The actions to choose from.", ge=1, le=1000)
    draw: int = option(0, "Draw", "The same number gives the arms the same means.", ge=0)
    mean: Reward = option(0.0, "Mean of the means", "Of the Gaussian that they are drawn from.")
    spread: float = option(1.0, "Spread of the means", "Its standard deviation.", ge=0, le=1e6)
    noise: float = option(1.0, "Noise", "The standard deviation of an arm's rewards.", ge=0, le=1e6)

    @property
    def task(self) -> str:
        return "Find the arm that pays most on average. Each pull is an episode."

    def transitions(self) -> Transitions:
        for arm, mean in enumerate(self.drawn_payoffs(range(1))[0].tolist(), 1):
            yield "bandit", arm, "paid", 1, mean, self.noise

    def redrawn(self, offset: int) -> Self:
        return self.but(draw=self.draw + offset)

    def drawn_payoffs(self, offsets: range) -> Array:
        draws = (_standard_means(self.draw + offset, self.arms) for offset in offsets)
        return self.mean + self.spread * np.array(list(draws))

    def terminal_states(self) -> Iterable[str]:
        return ["paid"]

    @property
    def pace(self) -> float:
        return 20

    @property
    def unused_options(self) -> tuple[str, ...]:
        return ("gamma",)


@lru_cache(10_000)  # all lines of an experiment meet the same draws
def _standard_means(draw: int, arms: int) -> Array:
    return np.random.default_rng(draw).standard_normal(arms)
