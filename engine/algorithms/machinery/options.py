"""The options that algorithms share."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ...support import Declared, InputError, option
from ...worlds import Reward

Share = Annotated[float, Field(ge=0, le=1)]
Episodes = Annotated[int, Field(ge=0, le=10**15)]
Visits = Literal["first", "every"]
POLICY_FORMS = "optimal, random, Blackjack's stick:N, an action's name, painted, or a file"


def policy_option(usual: str, title: str = "Policy π", role: str = "The policy to evaluate") -> Any:
    return option(usual, title, f"{role}: {POLICY_FORMS}.")


def visits_option(usual: Visits) -> Any:
    return option(usual, "Visits counted", "Use the return after the first visit, or every one.")


class Options(Declared):
    other_keys = ("algorithm", "painted")


class PolicyOptions(Options):
    policy: str = policy_option("random")


class PlannerOptions(Options):
    initial: Reward | None = option(
        None,
        "Starting value",
        "What every value starts at. Auto: 0, or below all values where a loop would keep 0 up.",
    )
    tolerance: float | None = option(
        None,
        "Tolerance θ",
        "Stop when no value changed by as much in a sweep. "
        "Auto: 1e-6, or as fine as it takes to end on the exact answer.",
        gt=0,
    )
    sweeps: int | None = option(
        None, "Sweeps", "Stop after exactly this many. Auto: at the tolerance.", ge=0, le=10**9
    )
    solve_after: int | None = option(
        None,
        "Solve after",
        "After this many sweeps toward one answer, solve its equations directly. "
        "Auto: only where sweeping would take too long.",
        ge=1,
    )


class SweepOptions(PlannerOptions):
    order: Literal["synchronous", "in-place"] = option(
        "synchronous", "Sweep order", "Read the last sweep's values, or each new one at once."
    )


class LearnerOptions(Options):
    initial: Reward | None = option(
        None,
        "Starting value",
        "What every estimate starts at. A high one draws the agent to explore. "
        "Auto: 0, or below all values where a loop would keep 0 up.",
    )
    episodes: Episodes | None = option(
        None, "Episodes", "Auto: ten million, or as many as twenty million steps make."
    )
    alpha: float | None = option(
        None, "Step size α", "Constant, unless α halves. Auto: decay, mostly from 1.", gt=0, le=1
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
    start: str | None = option(None, "Start state", "Begin episodes here. Auto: as the world does.")
    max_steps: int | None = option(
        None,
        "Step limit",
        "Truncate an episode here and complete its return with the current estimate. "
        "Auto: rarely, unless it cannot end.",
        ge=1,
        le=10_000_000,
    )
    seed: int = option(0, "Seed", "The same seed gives the same run.", ge=0, le=2**63 - 1)


class ControlOptions(LearnerOptions):
    epsilon: Share | None = option(
        None,
        "Exploration ε",
        "The share of random actions. Auto: 0.1, or 0 for Monte Carlo with exploring starts.",
    )
    epsilon_halves: float | None = option(
        None, "ε halves after", "Episode n explores with ε·h/(h + n). Auto: ε stays constant.", ge=1
    )
    scout_after: Episodes | None = option(
        None,
        "Scout after",
        "After this many episodes, every second one is an exploring start. "
        "Auto: 1,000 if the episodes and the start are on auto too, else never.",
    )


class Lookahead(Declared):
    n: int = option(1, "Steps ahead n", "Rewards to wait for before bootstrapping.", ge=1, le=1000)
    lam: float = option(0.0, "Trace decay λ", "Eligibility fades by γλ each step.", ge=0, le=1)

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if self.n > 1 and self.lam > 0:
            raise InputError("n and lam are two ways to look ahead; set n to 1 or lam to 0.")
        return self
