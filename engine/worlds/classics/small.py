"""The classic worlds that are small enough to be known by their graph."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, Literal

from ...mdp import NextStates, Transitions
from ...support import number, option
from ..listed_world import ListedWorld
from ..world import Reward, undiscounted

Places = Mapping[str, tuple[float, float]]


class Small(ListedWorld):
    keeps_estimates = True

    @property
    def pace(self) -> float:
        return 5


class RecyclingRobot(Small):
    main_options = ("gamma", "stays_high", "stays_low")

    kind: Literal["recycling-robot"] = "recycling-robot"
    title: str = "Recycling robot (Sutton & Barto, Example 3.3)"
    stays_high: float = option(0.8, "Stays high α", "After a search on a high charge.", ge=0, le=1)
    stays_low: float = option(0.4, "Stays low β", "Else the battery runs flat.", ge=0, le=1)
    search: Reward = option(3.0, "Search reward", "The cans that a search finds.")
    wait: Reward = option(1.0, "Wait reward", "The cans that are brought meanwhile.")
    rescue: Reward = option(-3.0, "Rescue reward", "Instead, if the battery runs flat.")

    @property
    def task(self) -> str:
        return "Collect cans without running the battery flat: search, wait or recharge."

    def transitions(self) -> Transitions:
        yield "high", "search", "high", self.stays_high, self.search
        yield "high", "search", "low", 1 - self.stays_high, self.search
        yield "high", "wait", "high", 1, self.wait
        yield "low", "search", "low", self.stays_low, self.search
        yield "low", "search", "high", 1 - self.stays_low, self.rescue
        yield "low", "wait", "low", 1, self.wait
        yield "low", "recharge", "high", 1, 0

    @property
    def places(self) -> Places:
        return {"high": (0, 0), "low": (12, 0)}


class Forest(Small):
    state_noun, main_options = "Age ", ("gamma", "fire", "ages")

    kind: Literal["forest"] = "forest"
    title: str = "Forest (pymdptoolbox)"
    ages: int = option(3, "Ages", "That the forest can have.", ge=2, le=100_000)
    fire: float = option(0.1, "Fire", "The probability of one in a year.", ge=0, le=1)
    wildlife: Reward = option(4.0, "Wait reward", "For leaving the oldest forest standing.")
    timber: Reward = option(2.0, "Cut reward", "For cutting the oldest; a younger one pays 1.")

    @property
    def task(self) -> str:
        return "Each year, cut the forest for its timber, or let it age and risk a fire."

    @property
    def actions(self) -> tuple[str, ...]:
        return "wait", "cut"

    def transitions(self) -> Transitions:
        oldest = self.ages - 1
        for age in range(self.ages):
            reward = self.wildlife if age == oldest else 0
            yield age, "wait", min(age + 1, oldest), 1 - self.fire, reward
            yield age, "wait", 0, self.fire, reward
            yield age, "cut", 0, 1, self.timber if age == oldest else min(age, 1)

    @property
    def places(self) -> Places:
        return {"0": (0, 0), "1": (10, -7), "2": (22, 0)} if self.ages == 3 else {}


class MaximizationBias(Small):
    usual_run: ClassVar = {"algorithm": "q-learning", "alpha": 0.1, "episodes": 300}
    main_options = ("choices", "mean", "noise")

    kind: Literal["maximization-bias"] = "maximization-bias"
    title: str = "Maximization bias (Sutton & Barto, Example 6.7)"
    gamma: float = undiscounted()
    choices: int = option(10, "Actions in B", "All are alike.", ge=1, le=1000)
    mean: Reward = option(-0.1, "Mean reward", "Of each action in B.")
    noise: float = option(1.0, "Noise", "The standard deviation of those rewards.", ge=0, le=1e6)

    @property
    def task(self) -> str:
        pay = f"pay {number(self.mean)} on average, with noise"
        return f"Right pays 0. Left leads to B, whose actions {pay}."

    def transitions(self) -> Transitions:
        yield "A", "left", "B", 1, 0
        yield "A", "right", "right end", 1, 0
        for choice in range(1, self.choices + 1):
            yield "B", choice, "left end", 1, self.mean, self.noise

    def terminal_states(self) -> Iterable[str]:
        return "left end", "right end"

    def starts(self) -> NextStates:
        return [("A", 1, 0)]

    @property
    def places(self) -> Places:
        return {"left end": (0, 0), "B": (10, 0), "A": (17.5, 0), "right end": (24, 0)}


class InfiniteVariance(Small):
    usual_run: ClassVar = {
        "algorithm": "off-policy-prediction",
        "policy": "left",
        "behavior": "random",
        "sampling": "ordinary",
    }
    main_options = ("loop",)

    kind: Literal["infinite-variance"] = "infinite-variance"
    title: str = "Infinite variance (Sutton & Barto, Example 5.5)"
    gamma: float = undiscounted()
    loop: float = option(0.9, "Loop", "The probability that left leads back.", ge=0, le=1)

    @property
    def task(self) -> str:
        return "Left pays 1 in the end, but may go round many times first. Right ends with 0."

    def transitions(self) -> Transitions:
        yield "s", "left", "s", self.loop, 0
        yield "s", "left", "left end", 1 - self.loop, 1
        yield "s", "right", "right end", 1, 0

    def terminal_states(self) -> Iterable[str]:
        return "left end", "right end"

    @property
    def places(self) -> Places:
        return {"left end": (0, 0), "s": (10, 0), "right end": (17, 0)}
