"""Which graphs a run has, or several side by side."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from rlgui.engine.mdp import Array
from rlgui.engine.runs import PlotStyle, Setup, Snapshot, run_names
from rlgui.widgets import Graph, Series

HIDDEN = "The exact answer is hidden."
DECADES = 1000  # the ratio from which an axis is logarithmic


def plots_of(setup: Setup) -> list[str]:
    """Progress by each algorithm's own lights, the error, and the greedy policy's return."""
    return [
        name
        for name, (*_, has_it) in _PLOTS.items()
        if any(has_it(run.algorithm) for run in setup.runs)
    ]


def run_graph(name: str, setup: Setup, snapshots: Sequence[Snapshot]) -> Graph:
    """`snapshots` has one for each of the setup's runs, or none yet."""
    title, column, has_it = _PLOTS[name]
    names, alone = run_names(setup.runs), not setup.beside
    series = [
        Series(
            "" if alone else names[i],
            points["count"],
            points[column],
            colour=i,
            smooth=name == "return",
        )
        for i, snapshot in enumerate(snapshots)
        if has_it(snapshot.algorithm) and len(points := snapshot.curves.points)
    ]
    graph = replace(_axes(name, title, setup, snapshots), series=series)
    if not snapshots:
        return replace(graph, message="No run yet.")
    first, values = snapshots[0], np.concatenate([[], *(each.y for each in series)])
    curves = first.curves
    changed = "the world changes", [*curves.edits, *curves.changes]
    graph = replace(graph, events=changed if curves.changes else ("edit", curves.edits))
    if name == "earned" and all(each.algorithm.learns_policy for each in snapshots):
        graph = replace(graph, y_title="Its policy's exact return")
    if name in ("error", "earned") and not first.target:
        return replace(graph, message=HIDDEN if first.concealed else "Exact answer pending…")
    if max(len(snapshot.curves.points) for snapshot in snapshots) < 2:
        begun = f"The first {first.algorithm.unit} is under way."
        return replace(graph, message=begun if first.algorithm.tick else "Press Play.")
    if name in ("return", "earned"):
        graph = replace(graph, floor=floor_of(series))
    if name == "earned":
        if not np.isfinite(values).any():
            lost, costly = np.isinf(values).any(), "Too costly to follow in so large a world."
            return replace(graph, message="So far it may never finish." if lost else costly)
        if first.optimal:
            graph = replace(graph, level=first.algorithm.best_return())
        return graph
    if name == "error" and (values == 0).any() and not (values > 0).any():
        return replace(graph, message="The error has been 0 throughout.")
    if name == "error" and alone and "visited_error" in first.algorithm.progress:
        points = first.curves.points
        weighted = Series("by visits", points["count"], points["visited_error"])
        graph = replace(graph, series=[replace(series[0], name="all states"), weighted])
    positive = values[np.isfinite(values) & (values > 0)]
    spans = (
        name != "return" and len(positive) > 0 and positive.max() > DECADES / 10 * positive.min()
    )
    return replace(graph, log_y=bool(spans))


def history_graph(setup: Setup, snapshots: Sequence[Snapshot], shown: Snapshot, s: int) -> Graph:
    series = []
    for i, snapshot in enumerate(snapshots):
        counts, estimates = snapshot.curves.of_state(s)
        for n, (name, values) in enumerate(estimates.items()):
            if setup.beside:  # the legend is that of the other plots
                series.append(Series("", counts, values, colour=i, dashed=n > 0))
            else:
                series.append(Series(name or "estimate", counts, values))
    level = ("exact", shown.target.values[s]) if shown.target else None
    return replace(_axes("state", "Its value", setup, snapshots), series=series, level=level)


def weights_graph(sizes: Array, counts: Array) -> Graph:
    zero = f"and {counts[0] / counts.sum():.0%} are 0" if counts.any() else ""
    series = [Series(zero, sizes[1:], counts[1:], dots=True)]
    return Graph("weight W (to a power of 2)", "returns", series, True, True)


def floor_of(series: Sequence[Series]) -> float:
    """The first returns can be a thousand times the later ones, and would flatten all the rest."""
    lines = (each.averaged() for each in series)
    later = [y[len(y) // 3 :] for line in lines if len(y := line[np.isfinite(line)]) > 3]
    if not later:
        return -np.inf
    low, high = min(np.quantile(y, 0.1) for y in later), max(y.max() for y in later)
    return float(low - max(2 * (high - low), abs(low)))


def _axes(name: str, title: str, setup: Setup, snapshots: Sequence[Snapshot]) -> Graph:
    units = " or ".join(dict.fromkeys(f"{run.algorithm.unit}s" for run in setup.runs))
    long = any(each.algorithm.samples and each.count > 2 * DECADES for each in snapshots)
    style, names = setup.plots.get(name, PlotStyle()), run_names(setup.runs) * bool(setup.beside)
    return Graph(units, title, log_x=long, style=style, run_names=names)


_PLOTS: dict[
    str, tuple[str, str, Callable[..., bool]]
] = {  # its title, its column, and whose it is
    "change": ("Largest change", "change", lambda algorithm: "change" in algorithm.progress),
    "return": (
        "Return per episode",
        "mean_return",
        lambda algorithm: "mean_return" in algorithm.progress,
    ),
    "error": ("RMS error vs exact", "error", lambda algorithm: True),
    "earned": ("Greedy policy's return", "earned", lambda algorithm: algorithm.controls),
}
