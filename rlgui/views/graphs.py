"""Which graphs a run or an experiment has."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.algorithms.base import Algorithm
from engine.algorithms.learner import Learner
from engine.algorithms.off_policy_prediction import LOWEST_POWER, OffPolicyPrediction
from engine.curves import Curves
from engine.experiment.results import Curve, Results
from engine.measures import value_at_start
from engine.snapshot import Snapshot
from rlgui.views.plot import Graph, Series

NEEDS_EXACT = ("error", "bias", "squared-error", "earned")
HIDDEN = "The exact answer is hidden."


def run_graphs(snapshot: Snapshot | None, algorithm: type[Algorithm]) -> list[Graph]:
    """Progress by the algorithm's own lights, its error, and what its greedy policy earns."""
    curves, learner = snapshot.curves if snapshot else Curves(), issubclass(algorithm, Learner)
    points, x, unit = curves.points, curves.points["count"], f"{algorithm.unit}s"
    common: dict[str, Any] = {"log_x": learner, "events": ("edit", curves.edits)}
    waiting, no_exact = "", ""
    if len(points) < 2:
        begun = snapshot and snapshot.algorithm.tick
        waiting = f"The first {algorithm.unit} is under way." if begun else "Press Play."
    if snapshot and not snapshot.target:
        no_exact = HIDDEN if snapshot.concealed else "Exact answer pending…"
    errors = [Series("all states" if learner else "", x, points["error"])]
    errors += [Series("by visits", x, points["visited_error"])] * learner
    always_0 = (points["error"] == 0).any() and not (points["error"] > 0).any()
    no_error = no_exact or waiting or ("The error has been 0 throughout." if always_0 else "")
    if learner:
        series = [Series("", x, points["mean_return"])]
        own = Graph(unit, "return per episode", series, message=waiting, **common)
    else:
        series = [Series("", x, points["change"])]
        own = Graph(unit, "largest change", series, log_y=True, message=waiting, **common)
    graphs = [
        own,
        Graph(unit, "RMS error vs exact", errors, log_y=True, message=no_error, **common),
    ]
    if algorithm.controls:
        best = None
        if snapshot and snapshot.best:
            best = "best", value_at_start(snapshot.algorithm, snapshot.best.values)
        earned = [Series("", x, points["earned"])]
        if not waiting and not np.isfinite(points["earned"]).any():
            lost = np.isinf(points["earned"]).any()
            waiting = (
                "So far it may never finish."
                if lost
                else "Too costly to follow in so large a world."
            )
        graphs.append(
            Graph(
                unit,
                "greedy policy earns",
                earned,
                level=best,
                message=no_exact or waiting,
                **common,
            )
        )
    return graphs


def history_graph(snapshot: Snapshot, s: int) -> Graph:
    counts, estimates = snapshot.curves.of_state(s)
    series = [Series(name or "estimate", counts, values) for name, values in estimates.items()]
    level = ("exact", snapshot.target.values[s]) if snapshot.target else None
    unit, title = f"{snapshot.algorithm.unit}s", f"V({snapshot.model.label(s)})"
    return Graph(
        unit,
        title if len(title) < 12 else "value V",
        series,
        snapshot.learner is not None,
        level=level,
    )


def weights_graph(algorithm: OffPolicyPrediction, s: int) -> Graph:
    counts = algorithm.all.weights[s]
    zero = f"and {counts[0] / counts.sum():.0%} are 0" if counts.any() else ""
    sizes = 2.0 ** (LOWEST_POWER + np.arange(len(counts) - 1))
    return Graph(
        "weight W (to a power of 2)",
        "returns",
        [Series(zero, sizes, counts[1:], dots=True)],
        True,
        True,
    )


def experiment_graphs(results: Results, concealed: bool = False) -> list[Graph]:
    experiment, sweep = results.experiment, results.experiment.sweep
    x_title = sweep.option if sweep else results.axis
    if concealed and experiment.measure in NEEDS_EXACT:
        return [Graph(x_title, results.y_title, message=HIDDEN)]
    curves = results.sweep_curves(experiment.measure) if sweep else results.race_curves()
    # A logarithmic axis would hide half of a measure that has both signs.
    logs = experiment.log_x, experiment.log_y and not any((c.mean < 0).any() for c in curves)
    drawn = any((np.isfinite(curve.x) & ~np.isnan(curve.mean)).any() for curve in curves)
    message = f"These runs have no {results.y_title} by {x_title}. Choose another Measure."
    graph = Graph(
        x_title,
        results.y_title,
        _series(curves, sweep is not None),
        *logs,
        message="" if drawn else message,
    )
    if sweep is None:
        exact = {line.exact for line in results.lines}
        one_truth = experiment.measure == "estimate" and len(exact) == 1 and not concealed
        return [replace(graph, level=("exact", exact.pop())) if one_truth else graph]
    graph = replace(
        graph, events=("policy flips", [] if concealed else [f.value for f in results.flips])
    )
    work = results.sweep_curves(results.axis)
    steady = len({amount for curve in work for amount in curve.mean.tolist()}) < 2
    if steady or results.axis in (sweep.option, experiment.measure):
        return [graph]
    return [
        graph,
        replace(graph, y_title=f"work, in {results.axis}", series=_series(work, True), message=""),
    ]


def _series(curves: list[Curve], dots: bool) -> list[Series]:
    return [Series(c.label, c.x, c.mean, c.half_width, dots, c.infinite) for c in curves]
