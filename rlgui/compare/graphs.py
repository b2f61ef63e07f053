"""Which graphs an experiment has."""

from dataclasses import replace

import numpy as np

from rlgui.engine.experiments import Curve, Results
from rlgui.widgets import Graph, Series
from rlgui.workbench import HIDDEN

NEEDS_EXACT = ("error", "bias", "squared-error", "earned")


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
    series = _series(curves, sweep is not None)
    graph = Graph(x_title, results.y_title, series, *logs, message="" if drawn else message)
    if sweep is None:
        exact = {line.exact for line in results.lines}
        one_truth = experiment.measure == "estimate" and len(exact) == 1 and not concealed
        return [replace(graph, level=("exact", exact.pop())) if one_truth else graph]
    flips = [] if concealed else [flip.value for flip in results.flips]
    graph = replace(graph, events=("policy flips", flips))
    work = results.sweep_curves(results.axis)
    steady = len({amount for curve in work for amount in curve.mean.tolist()}) < 2
    if steady or results.axis in (sweep.option, experiment.measure):
        return [graph]
    title = f"work, in {results.axis}"
    return [graph, replace(graph, y_title=title, series=_series(work, True), message="")]


def _series(curves: list[Curve], dots: bool) -> list[Series]:
    return [Series(c.label, c.x, c.mean, c.half_width, dots, c.infinite) for c in curves]
