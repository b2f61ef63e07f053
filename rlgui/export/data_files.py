"""Writing results to a file, in the form that its extension names. Qt is loaded only to draw."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rlgui.engine.experiments import INFINITE, BookFigure, Results
from rlgui.engine.experiments.experiment import save_experiment
from rlgui.engine.mdp import Array
from rlgui.engine.runs import Animation, Result, Snapshot
from rlgui.engine.support import csv_text, replacing, write_text

DATA = (".csv", ".json", ".npy")
PICTURES = (".png", ".svg", ".pdf")
Table = tuple[list[str], Iterable[Any]]  # a header, and rows


def save_result(
    path: Path,
    result: Result,
    show: str = "values",
    white: bool = False,
    animation: Animation | None = None,
) -> None:
    form = path.suffix.lower()
    if form == ".csv":
        write_text(
            path, csv_text(*_curves(result.snapshot)) if show == "curves" else values_csv(result)
        )
    elif form == ".json":
        write_text(path, json.dumps(result.to_json()) + "\n")
    elif form == ".npy":
        _save_array(path, result.values)
    else:
        from rlgui.export.figures import save_snapshot

        save_snapshot(path, result.snapshot, show, white, animation or Animation())


def save_side_by_side(path: Path, named: Sequence[tuple[str, Result]], show: str) -> None:
    """Like one result, with a first column, key or axis for the run."""
    form = path.suffix.lower()
    if form == ".csv":
        tables = [
            (name, *(_curves(r.snapshot) if show == "curves" else _values(r))) for name, r in named
        ]
        rows = [
            {"run": name} | dict(zip(header, row, strict=True))
            for name, header, lines in tables
            for row in lines
        ]
        keys = list(dict.fromkeys(["run", *(key for _, header, _ in tables for key in header)]))
        write_text(path, csv_text(keys, ([row.get(key, "") for key in keys] for row in rows)))
    elif form == ".json":
        runs = [{"run": name} | result.to_json() for name, result in named]
        write_text(path, json.dumps({"runs": runs}) + "\n")
    else:
        _save_array(path, np.array([result.values for _, result in named]))


def _save_array(path: Path, values: Array) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        np.save(file, values)


def save_results(path: Path, results: Results, show: str = "table", white: bool = False) -> None:
    form = path.suffix.lower()
    if form == ".csv":
        write_text(path, (race_csv if show == "curves" else results_csv)(results))
    elif form == ".json":
        write_text(path, json.dumps(results.to_json()) + "\n")
    elif form == ".toml":
        save_experiment(path, results.experiment)
    else:
        from rlgui.export.figures import save_comparison

        save_comparison(path, results, show, white)


def save_figure(
    path: Path, figure: BookFigure, panels: Sequence[Results], white: bool = False
) -> None:
    form = path.suffix.lower()
    if form == ".csv":
        rows = ((n, *row) for n, results in enumerate(panels, 1) for row in _panel_rows(results))
        write_text(path, csv_text(["panel", "run", "x", "mean", "± 95%", "state", "action"], rows))
    elif form == ".json":
        write_text(path, json.dumps({"figures": [figure.to_json(panels)]}) + "\n")
    else:
        from rlgui.export.figures import save_panels

        save_panels(path, figure, panels, white)


def _panel_rows(results: Results) -> Iterator[tuple[Any, ...]]:
    """A plot's points; or each picture's states, with their values and greedy actions."""
    if results.experiment.view == "plot":
        for curve in results.shown_curves():
            for point in np.rec.fromarrays(curve[1:4]).tolist():
                yield curve.label, *point, "", ""
        return
    for line in results.lines:
        model, arrows = line.snapshot.model, results.layer_of(line).arrows
        actions = model.action_names(arrows(np.arange(model.n_states)))
        for state, value, action in zip(model.labels, line.values.tolist(), actions, strict=True):
            yield line.label, "", value, "", state, action


def values_csv(result: Result) -> str:
    return csv_text(*_values(result))


def _values(result: Result) -> Table:
    """A row for each state. It reads back as a table of values, and as a policy."""
    header = ["state", "value", "exact", "policy", *(f"q {action}" for action in result.actions)]
    values, exact = result.values.tolist(), result.exact.tolist()
    columns = [result.states, values, exact, result.policy, *result.q.T.tolist()]
    if evaluated := result.evaluated:
        if result.snapshot.algorithm.has_q:
            header.append("greedy")
            columns.append(result.policy)
        columns[3] = [" ".join(actions) for actions in evaluated]
    return header, zip(*columns, strict=True)


def _curves(snapshot: Snapshot) -> Table:
    points = snapshot.curves.points
    names = [n for n in points.dtype.names or () if n in snapshot.algorithm.progress]
    header = [f"{snapshot.algorithm.unit}s", *names, "earned"]
    return header, points[["count", *names, "earned"]].tolist()


def results_csv(results: Results) -> str:
    table = results.table()
    return csv_text(list(table[0]) if table else [], (row.values() for row in table))


def race_csv(results: Results) -> str:
    """What the plot shows: the measure against work, or against the swept option."""
    measure, sweep = results.experiment.measure, results.experiment.sweep
    along = "state" if results.is_by_state else sweep.option if sweep else results.axis
    header, curves = ["run", along, measure, "± 95%", INFINITE], results.curves()
    rows = ((c.label, *point) for c in curves for point in np.rec.fromarrays(c[1:]).tolist())
    return csv_text(header, rows)
