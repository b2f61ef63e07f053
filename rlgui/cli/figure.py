"""`rlgui figure`."""

import textwrap
from pathlib import Path
from time import perf_counter

import click

from rlgui.cli.compare import print_results, run_with_progress, threads_flag
from rlgui.cli.flags import FILE, check_out, json_flag, typed
from rlgui.cli.printing import WIDTH, print_json, print_verdict
from rlgui.engine.experiments import built_in_figures, load_figure
from rlgui.engine.support import InputError, place
from rlgui.export.data_files import PICTURES, save_figure


@click.command()
@click.argument("name", required=False)
@click.option("--all", "every", is_flag=True, help="Make and check every figure.")
@click.option("--seeds", help="Runs of each line. The checks allow for their number.")
@click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    help="What if: an option of the runs or their world, as in epsilon=0.2. Nothing is checked.",
)
@threads_flag
@json_flag
@click.option("--out", type=FILE, help="Also write this file: .png, .svg, .pdf, .csv or .json.")
@click.option("--white", is_flag=True, help="Give the picture a white background.")
def figure(
    name: str | None,
    every: bool,
    seeds: str | None,
    settings: tuple[str, ...],
    threads: int | None,
    as_json: bool,
    out: Path | None,
    white: bool,
) -> None:
    """One of the textbook's figures, such as 7.2 or example-6.6, or a file. Exit 1 if a check
    fails. With --all, --out is a pattern: figures.png gives figures-2.2.png and so on."""
    if every == (name is not None):
        raise InputError("give either a figure's name or --all; 'rlgui list' shows the names.")
    if every and settings:
        raise InputError("--set is for one figure, as each has settings of its own.")
    check_out(out, (*PICTURES, ".csv", ".json"))
    reports, verdicts = [], []
    for source in built_in_figures() if name is None else [name]:
        began, own = perf_counter(), load_figure(source)
        with place(source):
            own = own.changed(changes) if (changes := typed(settings, seeds=seeds)) else own
            results = run_with_progress(own.panels, threads)
        verdicts += (findings := own.judge(results))
        if out is not None:
            save_figure(
                out.with_stem(f"{out.stem}-{source}") if every else out, own, results, white
            )
        if as_json:
            reports.append(own.to_json(results))
            continue
        click.echo(f"{own.heading} ({perf_counter() - began:.1f} s)")
        said = own.about_runs if every else own.description
        if said.strip():
            click.echo(textwrap.fill(said, WIDTH))
        for finding in findings:
            print_verdict(finding.passed, finding.sentence)
        if not own.is_as_checked:
            for panel in results:
                click.echo()
                print_results(panel)
            click.echo("\nNot checked: the settings were changed.")
        click.echo()
    passed = sum(finding.passed for finding in verdicts)
    if as_json:
        print_json({"passed": passed == len(verdicts), "figures": reports})
    elif verdicts:
        click.echo(f"Checks passed: {passed} of {len(verdicts)}.")
    click.get_current_context().exit(int(passed < len(verdicts)))
