"""A run's curves, sampled at fixed amounts of work so that they do not depend on the machine."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..algorithms.machinery import Algorithm
from ..mdp import Array
from ..support import record
from .measures import GreedyReturn, MeanReturn, rms_error

POINT = record("change error visited_error mean_return earned", "tick count phase")
SMALL = 2_500  # states, up to which an exact solve is cheap enough to repeat along the way
HISTORY_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Curves:
    points: Array = field(default_factory=lambda: np.zeros(0, POINT))
    edits: tuple[int, ...] = ()  # the counts at which the world was edited
    history: tuple[tuple[int, dict[str, Array]], ...] = ()  # counts, and all estimates then

    @property
    def offset(self) -> int:
        """Sweeps or episodes before the last edit."""
        return self.edits[-1] if self.edits else 0

    @property
    def changes(self) -> list[int]:
        """The counts at which a scheduled change of the world was first seen."""
        return self.points["count"][1:][np.diff(self.points["phase"]) > 0].tolist()

    def edited(self, count: int) -> "Curves":
        """The curves that a run inherits when the world is edited after `count`."""
        points = self.points[-20_000:].copy()
        points["tick"] = -1
        return Curves(points, (*self.edits[-200:], self.offset + count))

    def of_state(self, s: int) -> tuple[Array, dict[str, Array]]:
        """The counts since the last edit, and each estimate of one state at those counts."""
        counts = np.array([count for count, _ in self.history])
        names = self.history[0][1] if self.history else {}
        return counts, {n: np.array([then[n][s] for _, then in self.history]) for n in names}


class Recorder:
    def __init__(self, n_states: int, past: Curves) -> None:
        self.past, self.points, self.size = past, past.points, len(past.points)
        self.history: list[tuple[int, dict[str, Array]]] = []
        self.unmeasured: list[tuple[int, Array]] = []
        self.stride, self.taken = 1, 0
        self.every_one_until, self.growth = (200, 1.02) if n_states <= 50_000 else (20, 1.1)
        self.greedy, self.returns = GreedyReturn() if n_states <= SMALL else None, MeanReturn()
        self.due = self.greedy_due = 0
        self.complete = False

    def sample(self, algorithm: Algorithm, target: Array | None) -> None:
        count, values = algorithm.count, algorithm.values()
        error = visited_error = earned = np.nan
        if target is not None:
            error = rms_error(values, target)
        elif (len(self.unmeasured) + 1) * values.nbytes <= HISTORY_BYTES:
            self.unmeasured.append((count + self.past.offset, values))
        if target is not None and count and "visited_error" in algorithm.progress:
            visited_error = rms_error(values, target, algorithm.visits())
        due = count >= self.greedy_due or algorithm.done or algorithm.learns_policy
        if self.greedy and algorithm.controls and due:
            earned, self.greedy_due = self.greedy.of(algorithm), int(count * 1.25) + 1
        if self.size == len(self.points):  # a new array, as snapshots share the old one
            self.points = np.concatenate([self.points, np.zeros(self.size + 256, POINT)])
        count += self.past.offset
        measured = algorithm.change, error, visited_error, self.returns.of(algorithm), earned
        self.points[self.size] = *measured, algorithm.tick, count, algorithm.phase
        self.size += 1
        self._remember(count, algorithm)
        count, self.complete = algorithm.count, algorithm.done
        self.due = count + 1 if count < self.every_one_until else int(count * self.growth) + 1

    def catch_up(self, target: Array) -> None:
        """Fill in the errors of the points taken before the exact answer came."""
        self.points = self.points.copy()  # snapshots share the old array
        own = self.points[len(self.past.points) : self.size]
        for count, values in self.unmeasured:
            own["error"][own["count"] == count] = rms_error(values, target)
        self.unmeasured = []

    def _remember(self, count: int, algorithm: Algorithm) -> None:
        """Keep all estimates, at fewer and fewer of the points once they fill their budget."""
        if self.taken % self.stride == 0 or algorithm.done:
            with np.errstate(over="ignore"):
                estimates = {n: v.astype(np.float32) for n, v in algorithm.estimates().items()}
            self.history.append((count, estimates))
            if len(self.history) * sum(v.nbytes for v in estimates.values()) > HISTORY_BYTES:
                self.history, self.stride = self.history[::2], 2 * self.stride
        self.taken += 1

    def until(self, algorithm: Algorithm) -> Curves:
        """The curves as they were at the algorithm's tick."""
        points = self.points[: self.size]
        points = points[: np.searchsorted(points["tick"], algorithm.tick, "right")]
        now = self.past.offset + algorithm.count
        history = tuple(entry for entry in self.history if entry[0] <= now)
        return replace(self.past, points=points, history=history)
