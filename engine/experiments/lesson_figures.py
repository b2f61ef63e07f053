"""A number that a lesson reads off its results, and what the lesson expects of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from ..mdp import Array
from ..support import Declared, InputError, cell_text, number, unknown
from .experiment import BY_STATE, MEASURES, Entry, Experiment
from .lines import Line
from .policy_flips import differ
from .results import Results

AVERAGED = (*(name for name in MEASURES if name not in BY_STATE), "sweeps", "steps")
# Each measure, with the keys that narrow it down. Those not averaged read the first seed's end.
KEYS = dict.fromkeys(AVERAGED, ("since", "after")) | {
    "value": ("state", "action"),
    "exact": ("state", "action"),
    "probability": ("state", "action"),
    "visits": ("state",),
    "by-state": ("state",),
    "rounds": (),
    "wrong": (),
    "changed": ("versus",),
    "flip": ("state",),
    "flips": (),
}
NEEDED = {
    "visits": "state",
    "by-state": "state",
    "probability": "action",
    "changed": "versus",
    "flip": "state",
}
MOST_NAMED = 15


@dataclass(frozen=True)
class Reading:
    value: float
    states: tuple[str, ...] = ()  # if it counts states, these
    seeds: int = 1

    @property
    def which(self) -> str:
        more = "; …" if len(self.states) > MOST_NAMED else ""
        return "; ".join(self.states[:MOST_NAMED]) + more or "none"


class Figure(Declared):
    run: str = ""  # otherwise the first
    experiment: int | None = Field(None, ge=1)  # otherwise the first that has the run
    at: float | None = Field(None, allow_inf_nan=True)  # the swept value, or a scene's moment
    measure: str = "value"
    state: str | None = None
    action: str | None = None
    since: int | None = None  # sweeps or episodes
    after: int | None = None
    versus: str | None = None
    # Text in the next keys names an earlier figure of the same check.
    minus: str | None = None
    over: str | None = None
    equals: float | str | None = None
    above: float | str | None = None
    below: float | str | None = None
    within: float = Field(1e-4, ge=0)
    # For a reference that is itself a mean of runs: their standard deviation, and their number.
    deviation: float | None = Field(None, ge=0)
    of_runs: int = Field(10_000, ge=1)
    digits: int = Field(4, ge=1, le=12)

    @field_validator("equals", "above", "below", mode="before")
    @classmethod
    def _is_a_bound(cls, bound: Any) -> Any:
        if not isinstance(bound, int | float | str | None):
            raise InputError("should be a number, or the name of an earlier figure.")
        return bound

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.measure not in KEYS:
            raise unknown("measure", self.measure, KEYS)
        for key in ("state", "action", "since", "after", "versus"):
            if getattr(self, key) is not None and key not in KEYS[self.measure]:
                raise InputError(f"'{key}' does not go with the measure '{self.measure}'.")
        needed = "state" if self.action else NEEDED.get(self.measure)
        if needed and getattr(self, needed) is None:
            raise InputError(f"'{needed}' is missing.")
        return self

    @property
    def bounds(self) -> dict[str, float | str]:
        bounds = {"equals": self.equals, "above": self.above, "below": self.below}
        return {key: bound for key, bound in bounds.items() if bound is not None}

    @property
    def needs(self) -> list[str]:
        """The other figures that it refers to."""
        parts = self.minus, self.over, *self.bounds.values()
        return [part for part in parts if isinstance(part, str)]

    def __str__(self) -> str:
        given = {key: getattr(self, key) for key in ("at", *KEYS[self.measure], "minus", "over")}
        parts = ", ".join(f"{key} {cell_text(v)}" for key, v in given.items() if v is not None)
        run = f"the run '{self.run}'" if self.run else "the first run"
        return f"'{self.measure}' of {run}" + (f" ({parts})" if parts else "")

    def text(self, value: float) -> str:
        return f"{value:,.0f}" if 1000 <= value < 1e12 else number(value, self.digits)

    def locate(self, experiments: Sequence[Experiment], run: str) -> tuple[int, Entry]:
        """Which experiment has this run, and its entry there."""
        if not experiments:
            raise InputError("the lesson has no experiment to read it from.")
        if (self.experiment or 1) > len(experiments):
            raise InputError(f"experiment: the lesson has only {len(experiments)}.")
        labels = []
        for index, experiment in enumerate(experiments):
            entries = experiment.entries() if self.experiment in (None, index + 1) else []
            labels += [entry.label for entry in entries]
            run = run or next(iter(labels), "")
            # A run with two estimates has the lines "LABEL: ordinary" and "LABEL: weighted".
            named = [entry for entry in entries if entry.label in (run, run.rpartition(": ")[0])]
            for entry in named:
                if entry.value == self.at or (self.at is None and self.measure.startswith("flip")):
                    return index, entry
            if named and (sweep := named[0].sweep):
                values = ", ".join(f"{value:g}" for value in sweep.values)
                raise InputError(f"at: should be one of the swept values, {values}.")
            if named:
                raise InputError(f"at: the run '{run}' is not swept.")
        raise unknown("run", run, dict.fromkeys(labels))

    def relative(self, reading: Reading, known: Mapping[str, float]) -> Reading:
        """Less one earlier figure and over another, if it names them."""
        value = reading.value - (known[self.minus] if self.minus else 0)
        if self.over:
            value = value / known[self.over] if known[self.over] else np.nan
        return replace(reading, value=float(value))

    def complaint(self, reading: Reading, known: Mapping[str, float]) -> str | None:
        """How the value misses what is expected of it, if it does. NaN misses everything."""
        value, within = reading.value, self.within
        if self.deviation is not None:  # four standard errors of the difference
            within += 4 * self.deviation * (1 / reading.seeds + 1 / self.of_runs) ** 0.5
        for key, bound in self.bounds.items():
            bound = known[bound] if isinstance(bound, str) else bound
            holds, wish = {
                "equals": (abs(value - bound) <= within, f"within {number(within)} of"),
                "above": (value > bound, "above"),
                "below": (value < bound, "below"),
            }[key]
            if not holds:
                got = "has no value" if np.isnan(value) else f"is {number(value, 7)}"
                return f"{self} {got}, and should be {wish} {number(bound, 7)}"
        return None

    def line(self, results: Sequence[Results], run: str) -> tuple[Results, Line]:
        index, entry = self.locate([each.experiment for each in results], run)
        lines = {ln.label: ln for ln in results[index].lines if ln.entry == entry}
        if (run := run or entry.label) not in lines:
            raise unknown("run", run, lines)
        return results[index], lines[run]

    def read(self, results: Sequence[Results]) -> Reading:
        own, line = self.line(results, self.run)
        if self.measure in AVERAGED:
            return Reading(self._average(line), seeds=line.seeds)
        snapshot, model = line.snapshot, line.snapshot.model
        state = None if self.state is None else model.state(self.state)
        match self.measure:
            case "flips":
                return Reading(len(own.flips))
            case "flip":
                label = model.label(state or 0)
                flips = (f.value for f in own.flips if any(c[0] == label for c in f.changes))
                return Reading(next(flips, np.nan))
            case "visits":
                return Reading(float(snapshot.algorithm.visits()[state]))
            case "by-state":
                if not own.is_by_state:
                    raise InputError("by-state: the experiment's own measure is not by state.")
                return Reading(
                    line.measure(own.experiment.measure)[0].item(state or 0), seeds=line.seeds
                )
            case "rounds":
                return Reading(snapshot.algorithm.completed("round")[0])
            case "wrong":
                return _count(line, wrong_states(line))
            case "changed":
                other = self.line(results, self.versus or "")[1].snapshot.model
                if not np.array_equal(other.keys, model.keys) or other.actions != model.actions:
                    raise InputError("versus: the two worlds have different states or actions.")
                return _count(line, differ(*(m.optimal().optimal_actions for m in (model, other))))
        assert snapshot.target is not None
        exact = self.measure == "exact"
        if self.action is None:
            V = snapshot.target.values if exact else line.values
            return Reading(snapshot.algorithm.start_value(V) if state is None else V[state])
        if self.action not in model.actions:
            raise unknown("action", self.action, model.actions)
        Q = snapshot.target.q if exact else snapshot.algorithm.q()
        if self.measure == "probability":
            acting = snapshot.algorithm.probabilities()
            Q = snapshot.algorithm.greedy_mix() if acting is None else acting
        return Reading(float(Q[state, model.actions.index(self.action)]))

    def _average(self, line: Line) -> float:
        """Over the seeds: at one point of the curve, or along the stretch since another."""
        counts = line.measure(unit := line.entry.unit)[0]
        last = counts[-1] if self.after is None else self.after
        stretch = counts == last if self.since is None else (self.since < counts) & (counts <= last)
        if not stretch.any():
            raise InputError(f"the run '{self.run}' was not measured after those {unit}.")
        return line.along(self.measure, stretch)


def wrong_states(line: Line) -> Array:
    """Where its greedy action is not optimal."""
    choice, optimal = line.snapshot.policy, line.snapshot.model.optimal().optimal_actions
    return (choice >= 0) & ~optimal[np.arange(len(optimal)), choice]


def _count(line: Line, states: Array) -> Reading:
    labels = tuple(line.snapshot.model.label(s) for s in np.flatnonzero(states).tolist())
    return Reading(len(labels), labels)
