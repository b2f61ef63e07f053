"""One run of an experiment, measured at points that are the same for every seed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.algorithms.learner import Learner
from engine.errors import Check
from engine.exact import Solution
from engine.mdp import Array
from engine.measures import Earnings, rms_error, value_at_start
from engine.model import Model
from engine.run import Run
from engine.setup import Setup
from engine.snapshot import Snapshot

POINTS = 100
COLUMNS = "sweeps backups episodes steps seconds error estimate return length earned coverage"
ROW = np.dtype([(name, "f8") for name in COLUMNS.split()])


@dataclass(frozen=True)
class Trial:
    rows: dict[str, Array]  # for each of the algorithm's estimates, a ROW a point
    exact: float  # what "estimate" should be
    snapshot: Snapshot | None  # how it ended, if that was asked for


def run_trial(
    setup: Setup,
    model: Model,
    target: Solution,
    state: int | None,
    *,
    log_x: bool,
    earnings: bool,
    keep: bool,
    check: Check,
) -> Trial:
    run, earned = Run(setup, model), Earnings()
    rows: dict[str, list[tuple[float, ...]]] = {}
    algorithm, run.target = run.algorithm, target
    if isinstance(algorithm, Learner):
        algorithm.stop_tracing()  # no single update of a trial is ever inspected
    last = {"episodes": 0.0, "steps": 0.0, "total": 0.0, "scored": 0.0}

    def at_state(values: Array) -> float:
        return value_at_start(algorithm, values) if state is None else values[state]

    for mark in _marks(getattr(setup.options, "episodes", None), log_x):
        check()
        while not run.advance(count=mark, seconds=0.05):
            check()
        point = dict.fromkeys(ROW.names or (), np.nan) | algorithm.work() | {"seconds": run.seconds}
        if isinstance(algorithm, Learner):
            now = {key: algorithm.now(key) for key in last}
            episodes = max(now["episodes"] - last["episodes"], 1)
            if scored := now["scored"] - last["scored"]:
                point["return"] = (now["total"] - last["total"]) / scored
            point["length"] = (now["steps"] - last["steps"]) / episodes
            point["backups"], last = algorithm.now("updates"), now
        if algorithm.has_q and (
            earnings or (algorithm.done and (algorithm.controls or algorithm.unit == "sweep"))
        ):
            point["earned"] = earned.of(algorithm)
        for name, values in algorithm.estimates().items():
            point["error"], point["estimate"] = rms_error(values, target.values), at_state(values)
            point["coverage"] = 1 - np.count_nonzero(np.isnan(values)) / len(values)
            rows.setdefault(name, []).append(tuple(point.values()))
        if algorithm.done:
            break
    run.best = model.best() if keep else None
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
