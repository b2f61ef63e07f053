"""Writing results to a file, in the form that its extension names. Qt is loaded only to draw."""

import json
from pathlib import Path

import numpy as np

from engine.experiment.plan import save_experiment
from engine.experiment.results import Results
from engine.files import csv_out
from engine.files.text import replacing, write_text
from engine.result import Result

DATA = (".csv", ".json", ".npy")
PICTURES = (".png", ".svg", ".pdf")


def save_result(path: Path, result: Result, show: str = "values", white: bool = False) -> None:
    form = path.suffix.lower()
    if form == ".csv":
        write_text(
            path,
            csv_out.curves_csv(result.snapshot) if show == "curves" else csv_out.values_csv(result),
        )
    elif form == ".json":
        write_text(path, json.dumps(result.to_json()) + "\n")
    elif form == ".npy":
        with replacing(path) as draft, draft.open("wb") as file:
            np.save(file, result.values)
    else:
        from rlgui.figures import save_snapshot

        save_snapshot(path, result.snapshot, show, white)


def save_results(path: Path, results: Results, show: str = "table", white: bool = False) -> None:
    form = path.suffix.lower()
    if form == ".csv":
        write_text(path, (csv_out.race_csv if show == "curves" else csv_out.results_csv)(results))
    elif form == ".json":
        write_text(path, json.dumps(results.to_json()) + "\n")
    elif form == ".toml":
        save_experiment(path, results.experiment)
    else:
        from rlgui.figures import save_comparison

        save_comparison(path, results, show, white)
