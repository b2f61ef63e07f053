"""One run of an experiment, measured at points that are the same for every seed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..algorithms.machinery import FOREVER
from ..exact import Solution
from ..mdp import Array
from ..runs import GreedyReturn, MeanReturn, Run, Setup, Snapshot, rms_error
from ..support import Check, place, record
from ..worlds import Model
from .experiment import Experiment

POINTS = 100
COLUMNS = "sweeps backups episodes steps seconds error estimate return length earned coverage"
ROW = record(COLUMNS, "")


@dataclass(frozen=True)
class Trial:
    rows: dict[str, Array]  # for each of the algorithm's estimates, a ROW a point
    exact: float  # what "estimate" should be
    snapshot: Snapshot | None  # how it ended, if that was asked for


def run_trial(
    setup: Setup,
    model: Model,
    experiment: Experiment,
    target: Solution,
    keep: bool,
    check: Check,
    until: int = FOREVER,  # sweeps or episodes
) -> Trial:
    run, greedy, returns = Run(setup, model), GreedyReturn(), MeanReturn()
    rows: dict[str, list[tuple[float, ...]]] = {}
    algorithm, run.target, episodes, steps = run.algorithm, target, 0, 0
    algorithm.stop_logging()
    with place("state"):
        state = None if experiment.state is None else model.state(experiment.state)

    def at_state(values: Array) -> float:
        return algorithm.start_value(values) if state is None else values[state]

    for mark in _marks(getattr(setup.options, "episodes", None), experiment.log_x):
        check()
        while not run.advance(count=min(mark, until), seconds=0.05):
            check()
        point = dict.fromkeys(COLUMNS.split(), np.nan) | (work := algorithm.work())
        point |= {"seconds": run.seconds, "backups": algorithm.backups}
        if "steps" in work:
            point["length"] = (work["steps"] - steps) / max(work["episodes"] - episodes, 1)
            point["return"], episodes, steps = returns.of(algorithm), algorithm.count, work["steps"]
        ended = algorithm.done or mark >= until
        final = ended and (algorithm.controls or not algorithm.samples)
        if algorithm.has_q and (final or experiment.measure == "earned"):
            point["earned"] = greedy.of(algorithm)
        for name, values in algorithm.estimates().items():
            point["error"], point["estimate"] = rms_error(values, target.values), at_state(values)
            point["coverage"] = 1 - np.count_nonzero(np.isnan(values)) / len(values)
            if algorithm.diverged:  # it counts as infinite from here on
                point |= {"episodes": mark, "length": np.nan, "error": np.inf, "estimate": np.inf}
            rows.setdefault(name, []).append(tuple(point.values()))
        if mark >= until or (algorithm.done and not algorithm.diverged):
            break
    run.optimal = model.optimal() if keep else None
    tables = {name: np.array(points, ROW) for name, points in rows.items()}
    return Trial(tables, at_state(target.values), run.snapshot() if keep else None)


def _marks(episodes: int | None, log_x: bool) -> Iterator[int]:
    """The episodes, or for a planner the sweeps, after which to measure."""
    if episodes is None:
        mark = 1
        while True:
            yield mark
            mark += 1 + mark // POINTS
    elif log_x:  # ten points to each power of ten, so that round numbers are among them
        powers = np.arange(10 * np.log10(max(episodes, 1))) / 10
        yield from sorted({*np.rint(10**powers).astype(int).tolist(), episodes})
    else:
        yield from sorted({-(-episodes * i // POINTS) for i in range(1, POINTS + 1)})
