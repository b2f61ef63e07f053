"""One line of an experiment: what the seeds of one entry add up to so far."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ..algorithms.machinery.batch import ROW
from ..mdp import Array
from ..runs import Snapshot
from .experiment import BY_STATE, Entry, Experiment
from .sums import Sums, median
from .trial import Contender, Trials

COLUMNS = list(ROW.names)
Measured = tuple[Array, Array, Array]  # at each point: a number, half its band, infinite seeds


@dataclass(frozen=True, eq=False)
class Line:
    entry: Entry
    experiment: Experiment  # as it was run
    name: str  # which of the algorithm's estimates
    index: int  # of that
    exact: float  # what "estimate" should be; NaN if that differs from seed to seed
    snapshot: Snapshot  # the end of the first seed's run
    sums: Sums  # of every column at every point
    estimates: Sums  # with the higher powers that the variance needs
    by_state: Sums
    samples: tuple[Array, ...] = ()  # each seed's measure, kept only to take their median
    seeds: int = 0
    measured: dict[str, Measured] = field(default_factory=dict)

    def plus(self, trials: Trials) -> Self:
        experiment, rows = self.experiment, np.ascontiguousarray(trials.rows[:, self.index])
        if experiment.running_mean:
            rows[experiment.measure] = _running_mean(rows, experiment.measure)
        by_state, own = self.by_state, np.zeros(0)
        if experiment.measure in BY_STATE:
            by_state = by_state.plus(own := trials.by_state[:, self.index])
        elif experiment.median:
            own = rows[experiment.measure].copy()
        return replace(
            self,
            sums=self.sums.plus(rows.view(float)),
            estimates=self.estimates.plus(rows["estimate"]),
            by_state=by_state,
            samples=(*self.samples, own) if experiment.median else (),
            seeds=self.seeds + len(rows),
            measured={},
        )

    @property
    def label(self) -> str:
        return self._named(self.entry.label)

    @property
    def title(self) -> str:
        """Its label, for people to read."""
        return self._named(self.entry.name)

    def _named(self, run: str) -> str:
        return f"{run}: {self.name}" if self.name and not self.entry.only else run

    @property
    def values(self) -> Array:
        """This estimate of every state, at the end of the first seed's run."""
        return self.snapshot.algorithm.estimates()[self.name] if self.name else self.snapshot.values

    def measure(self, name: str) -> Measured:
        """A measure or an amount of work, at each point or state: its mean over the seeds where it
        is finite, or its median if that was asked for."""
        if name not in self.measured:
            self.measured[name] = self._measure(name)
        return self.measured[name]

    def _measure(self, name: str) -> Measured:
        if name == "variance":
            return *self.estimates.variance(), self.estimates.infinite
        if name in BY_STATE:
            sums = self.by_state
        else:
            sums = self.sums.part(slice(COLUMNS.index(name), None, len(COLUMNS)))
        if self.samples and name == self.experiment.measure:
            return *median(np.concatenate(self.samples)), 0 * sums.infinite
        return *sums.mean(), sums.infinite

    def along(self, name: str, points: Array) -> float:
        """The mean along some of its points; or the median of each seed's mean along them."""
        if self.samples and name == self.experiment.measure:
            return median(np.concatenate(self.samples)[:, points].mean(axis=1, keepdims=True))[0][0]
        return self.measure(name)[0][points].mean()

    def final(self, name: str) -> float:
        return np.nan if name in BY_STATE else float(self.measure(name)[0][-1])


def lines_of(entry: Entry, contender: Contender, first: Trials) -> tuple[Line, ...]:
    """With no seed in them yet."""
    experiment, points, snapshot = contender.experiment, first.rows.shape[2], first.snapshot
    assert snapshot
    exact = np.nan if experiment.redraw else float(contender.truth.exact[snapshot.algorithm.phase])
    states = snapshot.model.n_states * (experiment.measure in BY_STATE)
    sums = Sums.empty(points * len(COLUMNS)), Sums.empty(points, 4), Sums.empty(states)
    return tuple(
        Line(entry, experiment, name, index, exact, snapshot, *sums)
        for index, name in enumerate(contender.names)
        if entry.only in ("", name)
    )


def _running_mean(rows: Array, measure: str) -> Array:
    """From the start to each point. A point counts for the work since the one before."""
    unit = "sweeps" if np.isnan(rows["steps"][0, 0]) else "episodes"
    work = rows["counted"] if measure == "share" else np.diff(rows[unit], axis=1, prepend=0)
    weights = work * ~np.isnan(rows[measure])
    with np.errstate(invalid="ignore", over="ignore"):
        weighted = np.where(weights > 0, weights * rows[measure], 0)
        return np.cumsum(weighted, axis=1) / np.cumsum(weights, axis=1)
