"""Which graphs an experiment has."""

from dataclasses import replace

import numpy as np

from rlgui.engine.experiments import Curve, Results
from rlgui.engine.experiments.summary import NEEDS_EXACT
from rlgui.engine.runs.plain_names import capitalised
from rlgui.widgets import Graph, Series
from rlgui.workbench import HIDDEN, floor_of

FIRST_PLOT_ONLY = dict.fromkeys(("title", "y_label", "y_min", "y_max", "y_scale"))


def experiment_graphs(results: Results, concealed: bool = False) -> list[Graph]:
    """The measure, and for a sweep also the work, if that varies."""
    experiment, sweep = results.experiment, results.experiment.sweep
    titles = results.x_title, capitalised(results.y_title)
    graph = Graph(*titles, style=experiment.plot, run_names=results.run_names)
    if concealed and experiment.measure in NEEDS_EXACT:
        return [replace(graph, message=HIDDEN)]
    curves = results.sweep_curves(experiment.measure) if sweep else results.race_curves()
    if not any((np.isfinite(curve.x) & ~np.isnan(curve.mean)).any() for curve in curves):
        by = "" if sweep else f" by {results.axis}"
        message = f"These runs have no {results.y_title}{by}. Choose another Measure."
        graph = replace(graph, message=message)
    # A logarithmic axis would hide half of a measure that has both signs.
    log_y = experiment.log_y and not any((curve.mean < 0).any() for curve in curves)
    graph = replace(graph, series=_series(results, curves), log_x=experiment.log_x, log_y=log_y)
    if sweep is None and experiment.measure == "return":
        graph = replace(graph, floor=floor_of(graph.series))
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
    title, style = f"Work, in {results.axis}", experiment.plot.but(**FIRST_PLOT_ONLY)
    series = _series(results, work)
    return [graph, replace(graph, y_title=title, series=series, message="", style=style)]


def _series(results: Results, curves: list[Curve]) -> list[Series]:
    names = {line.label: line.title for line in results.lines}
    dots = results.experiment.sweep is not None
    return [Series(names[c.label], c.x, c.mean, c.half_width, dots, c.infinite) for c in curves]
