"""Writing results to a file, in the form that its extension names. Qt is loaded only to draw."""

import json
from pathlib import Path

import numpy as np

from rlgui.engine.experiments import Results
from rlgui.engine.experiments.experiment import save_experiment
from rlgui.engine.runs import Result
from rlgui.engine.support import replacing, write_text
from rlgui.export.csv_tables import curves_csv, race_csv, results_csv, values_csv

DATA = (".csv", ".json", ".npy")
PICTURES = (".png", ".svg", ".pdf")


def save_result(path: Path, result: Result, show: str = "values", white: bool = False) -> None:
    form = path.suffix.lower()
    if form == ".csv":
        write_text(path, curves_csv(result.snapshot) if show == "curves" else values_csv(result))
    elif form == ".json":
        write_text(path, json.dumps(result.to_json()) + "\n")
    elif form == ".npy":
        with replacing(path) as draft, draft.open("wb") as file:
            np.save(file, result.values)
    else:
        from rlgui.export.figures import save_snapshot

        save_snapshot(path, result.snapshot, show, white)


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
