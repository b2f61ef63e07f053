"""The gambler's problem (Sutton & Barto, Example 4.3)."""

from collections.abc import Iterable
from typing import Literal

from ...mdp import Transitions
from ...support import option
from ..listed_world import ListedWorld
from ..world import undiscounted


class Gambler(ListedWorld):
    axes, state_noun, main_options = ("capital",), "Capital ", ("heads", "goal")

    kind: Literal["gambler"] = "gambler"
    title: str = "Gambler's problem (Sutton & Barto, Example 4.3)"
    gamma: float = undiscounted()
    heads: float = option(0.4, "Heads p", "The probability of winning a stake.", ge=0, le=1)
    goal: int = option(100, "Goal", "The capital that wins the game.", ge=2, le=1000)

    @property
    def task(self) -> str:
        return f"Stake on coin flips until you have {self.goal:,}, which pays 1, or nothing."

    @property
    def actions(self) -> tuple[str, ...]:
        return tuple(map(str, range(1, self.goal // 2 + 1)))

    def transitions(self) -> Transitions:
        for capital in range(1, self.goal):
            for stake in range(1, min(capital, self.goal - capital) + 1):
                yield capital, stake, capital + stake, self.heads, capital + stake == self.goal
                yield capital, stake, capital - stake, 1 - self.heads, 0

    def terminal_states(self) -> Iterable[int]:
        return 0, self.goal
