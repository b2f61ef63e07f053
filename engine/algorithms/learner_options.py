"""The options that learners share."""

from engine.algorithms.base import Options, policy_option
from engine.declare import option
from engine.worlds.grid import Reward


class LearnerOptions(Options):
    initial: Reward | None = option(
        None,
        "Starting value",
        "What every estimate starts at. A high one draws the agent to explore. "
        "Auto: 0, or below all values where a loop would keep 0 up.",
    )
    episodes: int | None = option(
        None,
        "Episodes",
        "Auto: ten million, or as many as twenty million moves make.",
        ge=0,
        le=10**15,
    )
    alpha: float | None = option(
        None, "Step size α", "Constant, unless α halves. Auto: start at 1 and decay.", gt=0, le=1
    )
    alpha_halves: float | None = option(
        None,
        "α halves after",
        "An entry's n-th update takes α·h/(h + n − 1); h = 1 is the plain average. "
        "Auto: never if α is given, else what suits the method and the world.",
        ge=1,
    )
    exploring_starts: bool = option(
        False, "Exploring starts", "Begin in any state and, when learning Q, with any action."
    )
    start: str | None = option(
        None, "Start state", "Begin every episode here. Auto: as the world does."
    )
    max_steps: int | None = option(
        None,
        "Moves an episode",
        "Cut an episode here and complete it with the current estimate. Auto: rarely, "
        "unless it cannot end.",
        ge=1,
        le=10_000_000,
    )
    seed: int = option(0, "Seed", "The same seed gives the same run.", ge=0, le=2**63 - 1)


class PredictionOptions(LearnerOptions):
    policy: str = policy_option("random")


class ControlOptions(LearnerOptions):
    epsilon: float | None = option(
        None,
        "Exploration ε",
        "The share of actions taken at random. "
        "Auto: 0.1, or 0 for Monte Carlo with exploring starts.",
        ge=0,
        le=1,
    )
    epsilon_halves: float | None = option(
        None, "ε halves after", "Episode n explores with ε·h/(h + n). Auto: ε stays constant.", ge=1
    )
    scout_after: int | None = option(
        None,
        "Scout after",
        "After this many episodes, every second one is an exploring start. "
        "Auto: 1,000 if the episodes and the start are on auto too, else never.",
        ge=0,
        le=10**15,
    )
