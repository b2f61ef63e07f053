"""A run at one moment. It never changes, so any thread may read it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..algorithms.machinery import Algorithm
from ..exact import Solution
from ..mdp import Array
from ..support import count
from ..support.round_ranges import FINE, round_range
from ..worlds import Model
from .curves import Curves
from .setup import Setup


@dataclass(frozen=True, eq=False)
class Snapshot:
    setup: Setup
    algorithm: Algorithm  # a copy, which nothing advances
    values: Array
    target: Solution | None  # None while the exact answers are pending
    optimal: Solution | None
    curves: Curves
    frontier: int  # the highest tick that the run has reached
    furthest: int  # and the highest count
    seconds: float
    concealed: bool = False

    def prepared(self) -> "Snapshot":
        """Work out now, on this thread, what takes a pass over all states to draw it."""
        _ = self.notes, self.value_range, self._final_arrows, self.model.sheets
        _ = self.target and self.target.onward_arrows
        _ = self.model.world.short_episodes and self.undecided  # for a strategy card
        return self

    @cached_property
    def value_range(self) -> tuple[float, float]:
        """From the exact answer where there is one, so that it holds still during a run."""
        if self.target is None:
            return round_range(self.values, FINE)  # so that the colours hardly change when it comes
        (low, high), start = self.target.value_range, self.algorithm.initial
        # With the starting value too, if it is near, so that the first sweeps show in colour.
        reach = 1.5 * (high - low) if self.model.n_states > 10 else np.inf
        near = self.algorithm.work() and max(low - start, start - high) < reach
        return (min(low, start), max(high, start)) if near else (low, high)

    def without_exact(self) -> "Snapshot":
        """For a class that is to predict the answer first."""
        points = self.curves.points.copy()
        for name in ("error", "visited_error", "earned"):
            points[name] = np.nan
        curves = replace(self.curves, points=points)
        hidden = replace(self, target=None, optimal=None, concealed=True)
        return replace(hidden, curves=curves, values=self.algorithm.values())

    def arrows(self, states: Array) -> Array:
        """The greedy actions of a few states, at a cost that does not grow with the world."""
        if self._final_arrows is not None:
            return self._final_arrows[states]
        if self.algorithm.learns_policy:
            return self.algorithm.greedy_actions(states)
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
    def story(self) -> str:
        """What just happened, in a sentence."""
        if self.algorithm.tick:
            return self.algorithm.narrate(self.curves.offset)
        if self.curves.edits:
            return "The world was edited, and the run goes on from its estimates."
        return "Nothing has happened yet. Press Play, or Step."

    @property
    def title(self) -> str:
        world, algorithm = self.setup.world, self.algorithm
        after = f" after {count(self.count, algorithm.unit)}" if algorithm.work() else ""
        name = world.title or world.kind.capitalize()
        return f"{name}: {algorithm.title}{after}, γ {world.gamma:g}"

    @cached_property
    def policy(self) -> Array:
        """Greedy for the estimates; -1 where there are none."""
        return self.algorithm.greedy()

    @cached_property
    def undecided(self) -> Array:
        return self.algorithm.undecided()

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
