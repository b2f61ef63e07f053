"""A run at one moment. It never changes, so any thread may read it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.algorithms.base import Algorithm
from engine.algorithms.learner import Learner
from engine.curves import Curves
from engine.exact import Solution
from engine.mdp import Array
from engine.measures import value_at_start
from engine.model import Model
from engine.scales import round_range
from engine.setup import Setup
from engine.worlds import Grid


@dataclass(frozen=True, eq=False)
class Snapshot:
    setup: Setup
    algorithm: Algorithm  # a copy, which nothing advances
    values: Array
    target: Solution | None  # None while the exact answers are pending
    best: Solution | None
    curves: Curves
    frontier: int
    seconds: float
    concealed: bool = False

    def prepared(self) -> "Snapshot":
        """Work out now, on this thread, what takes a pass over all states to draw it."""
        _ = (
            self.notes,
            self.value_range,
            self._final_arrows,
            self.target and self.target.onward_arrows,
        )
        _ = isinstance(self.model.world, Grid) and self.model.cell_states
        return self

    @cached_property
    def value_range(self) -> tuple[float, float]:
        """From the exact answer where there is one, so that it holds still during a run."""
        if self.target is None:
            return round_range(self.values)
        (low, high), start = self.target.value_range, self.algorithm.initial
        # With the starting value too, if it is near, so that the first sweeps show in colour.
        near = self.algorithm.work() and max(low - start, start - high) < 2 * (high - low)
        return (min(low, start), max(high, start)) if near else (low, high)

    def without_exact(self) -> "Snapshot":
        """For a class that is to predict the answer first."""
        points = self.curves.points.copy()
        for name in ("error", "visited_error", "earned"):
            points[name] = np.nan
        curves = replace(self.curves, points=points)
        return replace(
            self,
            target=None,
            best=None,
            curves=curves,
            concealed=True,
            values=self.algorithm.values(),
        )

    def arrows(self, states: Array) -> Array:
        """The greedy actions of a few states, at a cost that does not grow with the world."""
        if self._final_arrows is not None:
            return self._final_arrows[states]
        return self.algorithm.greedy_actions(states) & np.isfinite(self.algorithm.q(states))

    @cached_property
    def _final_arrows(self) -> Array | None:
        return self.algorithm.final_arrows()

    @property
    def model(self) -> Model:
        return self.algorithm.model

    @property
    def count(self) -> int:
        """Sweeps or episodes, those before the last edit too."""
        return self.curves.offset + self.algorithm.count

    @property
    def learner(self) -> Learner | None:
        return self.algorithm if isinstance(self.algorithm, Learner) else None

    @cached_property
    def policy(self) -> Array:
        """Greedy for the estimates; -1 where there are none."""
        return self.algorithm.greedy()

    @property
    def start_value(self) -> float:
        return value_at_start(self.algorithm, self.values)

    @cached_property
    def error(self) -> Array:
        if self.target is None:
            return np.full(len(self.values), np.nan)
        return self.values - np.where(np.isfinite(self.target.values), self.target.values, np.nan)

    @cached_property
    def notes(self) -> list[str]:
        if self.target is None:
            return self.algorithm.notes(self.values, None)
        return self.target.notes + self.algorithm.notes(self.values, self.target)
