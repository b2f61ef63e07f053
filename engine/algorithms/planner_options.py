"""The options that planners share."""

from typing import Literal

from engine.algorithms.base import Options
from engine.declare import option
from engine.worlds.grid import Reward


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
