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
    experiment, sweep = (
        results.experiment,
        None if results.is_by_state else results.experiment.sweep,
    )
    titles = results.x_title, capitalised(results.y_title)
    graph = Graph(*titles, style=experiment.plot, run_names=results.run_names)
    if concealed and experiment.measure in NEEDS_EXACT:
        return [replace(graph, message=HIDDEN)]
    curves = results.curves()
    if not any((np.isfinite(curve.x) & ~np.isnan(curve.mean)).any() for curve in curves):
        by = "" if sweep or results.is_by_state else f" by {results.axis}"
        message = f"These runs have no {results.y_title}{by}. Choose another Measure."
        graph = replace(graph, message=message)
    # A logarithmic axis would hide half of a measure that has both signs.
    log_y = experiment.log_y and not any((curve.mean < 0).any() for curve in curves)
    true = [] if concealed else results.true_curves()
    series = _series(results, curves) + [Series(*curve[:3], dashed=True) for curve in true]
    graph = replace(graph, series=series, log_x=experiment.log_x, log_y=log_y)
    if sweep is None and experiment.measure == "return":
        graph = replace(graph, floor=floor_of(graph.series))
    if sweep is None:
        changes = {n for line in results.lines for n in line.snapshot.model.changes.tolist()}
        by_steps = results.axis == "steps" and not results.is_by_state
        graph = replace(graph, events=("the world changes", sorted(changes) * by_steps))
        return [graph if concealed else replace(graph, level=_level(results))]
    flips = [] if concealed else [flip.value for flip in results.flips]
    graph = replace(graph, events=("policy flips", flips))
    work = results.sweep_curves(results.axis)
    steady = len({amount for curve in work for amount in curve.mean.tolist()}) < 2
    if steady or results.axis in (sweep.option, experiment.measure):
        return [graph]
    title, style = f"Work, in {results.axis}", experiment.plot.but(**FIRST_PLOT_ONLY)
    series = _series(results, work)
    return [graph, replace(graph, y_title=title, series=series, message="", style=style)]


def _level(results: Results) -> tuple[str, float] | None:
    """What all lines should come to, if they agree on that."""
    lines, measure = results.lines, results.experiment.measure
    levels = set()
    if measure == "estimate":
        levels = {("exact", line.exact) for line in lines}
    elif measure in ("return", "earned") and all(
        ln.snapshot.algorithm.learns_policy for ln in lines
    ):
        best = (line.snapshot.algorithm.best_return() for line in lines)
        levels = {(name, float(f"{value:.8g}")) for name, value in best}
    return levels.pop() if len(levels) == 1 and not results.experiment.redraw else None


def _series(results: Results, curves: list[Curve]) -> list[Series]:
    swept = results.experiment.sweep is not None and not results.is_by_state
    own = {line.label: line.title for line in results.lines}
    names = own.values() if swept else map(results.title_of, results.lines)
    up = results.experiment.measure not in ("earned", "values")  # as a diverged run counts
    pairs = zip(names, curves, strict=True)
    return [Series(name, c.x, c.mean, c.half_width, swept, c.infinite, up) for name, c in pairs]
