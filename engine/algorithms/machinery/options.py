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


def scouting_option() -> Any:
    return option(
        None,
        "Scout after",
        "After this many episodes, every second one is an exploring start. "
        "Auto: 1,000 if the episodes, the steps and the start are on auto too, else never.",
    )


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
    steps: Episodes | None = option(
        None, "Steps", "Stop after this many, even within an episode. Auto: go by the episodes."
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


class EpsilonOptions(LearnerOptions):
    epsilon: Share | None = option(
        None,
        "Exploration ε",
        "The share of random actions. "
        "Auto: 0.1, or 0 with softmax, with UCB, and for Monte Carlo with exploring starts.",
    )
    epsilon_halves: float | None = option(
        None, "ε halves after", "Episode n explores with ε·h/(h + n). Auto: ε stays constant.", ge=1
    )
    scout_after: Episodes | None = scouting_option()


class ControlOptions(EpsilonOptions):
    selection: Literal["epsilon-greedy", "softmax", "ucb"] = option(
        "epsilon-greedy",
        "Action selection",
        "The greedy action, but for ε; each in proportion to exp(Q/τ); or that with the highest "
        "upper confidence bound.",
    )
    temperature: float = option(
        1.0, "Temperature τ", "Of softmax. The higher, the more evenly it acts.", ge=1e-9, le=1e100
    )
    confidence: float = option(
        2.0, "Confidence c", "UCB adds c·√(ln t / N) to Q, untried actions first.", ge=0, le=1e100
    )

    @property
    def unused_options(self) -> tuple[str, ...]:
        own = {"temperature": "softmax", "confidence": "ucb"}
        return super().unused_options + tuple(k for k in own if own[k] != self.selection)


class Aggregation(Declared):
    block: int = option(
        1,
        "States share in blocks of",
        "State aggregation: so many states in a row, or a square with this side, are taken as one.",
        ge=1,
        le=10**7,
    )


class Lookahead(Declared):
    n: int = option(1, "Steps ahead n", "Rewards to wait for before bootstrapping.", ge=1, le=1000)
    lam: float = option(0.0, "Trace decay λ", "Eligibility fades by γλ each step.", ge=0, le=1)
    traces: Literal["replacing", "accumulating"] = option(
        "replacing", "Traces", "A visit sets an entry's eligibility to 1, or adds 1 to it."
    )

    @property
    def unused_options(self) -> tuple[str, ...]:
        return super().unused_options + ("traces",) * (self.lam == 0)

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if self.n > 1 and self.lam > 0:
            raise InputError("n and lam are two ways to look ahead; set n to 1 or lam to 0.")
        return self
