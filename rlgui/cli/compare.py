"""`rlgui compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from rlgui.cli.flags import check_out, output_flags, typed
from rlgui.cli.printing import print_json, print_table, progress_bar
from rlgui.engine.experiments import Experiment, Results, run_panels
from rlgui.engine.experiments.experiment import load_experiment
from rlgui.engine.runs import built_in_worlds
from rlgui.engine.support import InputError
from rlgui.export.data_files import PICTURES, save_results

threads_flag = click.option("--threads", type=click.IntRange(1, 1024), help="[default: one a core]")


@click.command()
@click.argument("source", metavar="FILE | WORLD")
@click.argument("runs", nargs=-1, metavar="[ALGORITHM[,OPTION=VALUE...] ...]")
@click.option(
    "--sweep", metavar="OPTION=V1,V2,...", help="Repeat every run at each of these values."
)
@click.option("--measure", help="error, estimate, bias, variance, return, share, earned, …")
@click.option("--against", help="sweeps, backups, episodes, steps or seconds.")
@click.option("--state", help="Whose estimate is measured.")
@click.option("--seeds", help="Runs of each learner. [default: 20]")
@click.option(
    "--set", "keys", metavar="KEY=VALUE", multiple=True, help="Any other key, as in median=true."
)
@threads_flag
@output_flags(".csv, .json, .toml, .png, .svg or .pdf", ("table", "curves", "pictures"))
def compare(source: str, runs: tuple[str, ...], out: Path | None, **settings: Any) -> None:
    """Races and parameter sweeps: an experiment file, or a world and the algorithms to race."""
    check_out(out, (".csv", ".json", ".toml", *PICTURES))
    threads, as_json, show, white = map(settings.pop, ("threads", "as_json", "show", "white"))
    changes = typed(settings.pop("keys"), **settings)
    if "sweep" in changes:
        option, _, values = changes["sweep"].partition("=")
        changes["sweep"] = {"option": option.replace("-", "_"), "values": values.split(",")}
    if runs:
        experiment = Experiment.parse({"world": source, "runs": [*map(_run_table, runs)]} | changes)
    elif source in built_in_worlds():
        raise InputError(f"name the algorithms to race, as in 'compare {source} sarsa q-learning'.")
    else:
        experiment = load_experiment(Path(source)).changed(**changes)
    (results,) = run_with_progress([experiment], threads)
    if out is not None:
        save_results(out, results, show, white)
    if as_json:
        print_json(results.to_json())
    else:
        print_results(results)


def run_with_progress(
    experiments: Sequence[Experiment], threads: int | None = None
) -> tuple[Results, ...]:
    with progress_bar(None, "run") as bar:

        def report(results: Sequence[Results]) -> None:
            bar.total = sum(each.planned for each in results)
            bar.update(sum(each.finished for each in results) - bar.n)

        return run_panels(experiments, threads, report)


def print_results(results: Results) -> None:
    table = results.shown_table()
    print_table([list(table[0]), *(list(row.values()) for row in table)])
    for flip in results.flips:
        click.echo(f"The optimal policy flips at {flip.value:.5g}. {flip}")


def _run_table(text: str) -> dict[str, str]:
    algorithm, *options = text.split(",")
    table, key = {"algorithm": algorithm}, None
    for option in options:
        if "=" in option:
            key, _, value = option.partition("=")
            key = key.replace("-", "_")
            table[key] = value
        elif key:  # the comma in start=2,3
            table[key] += f",{option}"
        else:
            raise InputError(f"'{option}' in '{text}' should be written OPTION=VALUE.")
    return table
