"""Which graphs a run has."""

from functools import partial

import numpy as np

from rlgui.engine.algorithms.machinery import Algorithm
from rlgui.engine.mdp import Array
from rlgui.engine.runs import Curves, Snapshot
from rlgui.widgets import Graph, Series

HIDDEN = "The exact answer is hidden."


def run_graphs(snapshot: Snapshot | None, algorithm: type[Algorithm]) -> list[Graph]:
    """Progress by the algorithm's own lights, its error, and its greedy policy's return."""
    curves, sampled = snapshot.curves if snapshot else Curves(), algorithm.samples
    points, x, unit = curves.points, curves.points["count"], f"{algorithm.unit}s"
    waiting, no_exact = "", ""
    if len(points) < 2:
        begun = snapshot and snapshot.algorithm.tick
        waiting = f"The first {algorithm.unit} is under way." if begun else "Press Play."
    if snapshot and not snapshot.target:
        no_exact = HIDDEN if snapshot.concealed else "Exact answer pending…"
    names = {"error": "all states" * sampled, "visited_error": "by visits"}
    own, *others = algorithm.progress
    errors = [Series(names[name], x, points[name]) for name in others]
    always_0 = (points["error"] == 0).any() and not (points["error"] > 0).any()
    no_error = no_exact or waiting or ("The error has been 0 throughout." if always_0 else "")
    title = {"change": "largest change", "mean_return": "return per episode"}[own]
    graph = partial(Graph, unit, log_x=sampled, events=("edit", curves.edits))
    graphs = [
        graph(title, [Series("", x, points[own])], log_y=not sampled, message=waiting),
        graph("RMS error vs exact", errors, log_y=True, message=no_error),
    ]
    if not algorithm.controls:
        return graphs
    level, returns = None, [Series("", x, points["earned"])]
    if snapshot and snapshot.optimal:
        level = "optimal", snapshot.algorithm.start_value(snapshot.optimal.values)
    if not waiting and not np.isfinite(points["earned"]).any():
        lost, costly = np.isinf(points["earned"]).any(), "Too costly to follow in so large a world."
        waiting = "So far it may never finish." if lost else costly
    message = no_exact or waiting
    return [*graphs, graph("greedy policy's return", returns, level=level, message=message)]


def history_graph(snapshot: Snapshot, s: int) -> Graph:
    counts, estimates = snapshot.curves.of_state(s)
    series = [Series(name or "estimate", counts, values) for name, values in estimates.items()]
    level = ("exact", snapshot.target.values[s]) if snapshot.target else None
    unit, title = f"{snapshot.algorithm.unit}s", f"V({snapshot.model.label(s)})"
    title = title if len(title) < 12 else "value V"
    return Graph(unit, title, series, snapshot.algorithm.samples, level=level)


def weights_graph(sizes: Array, counts: Array) -> Graph:
    zero = f"and {counts[0] / counts.sum():.0%} are 0" if counts.any() else ""
    series = [Series(zero, sizes[1:], counts[1:], dots=True)]
    return Graph("weight W (to a power of 2)", "returns", series, True, True)
