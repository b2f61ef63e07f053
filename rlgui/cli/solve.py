"""`rlgui solve` and `rlgui run`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from rlgui.cli.flags import FILE, check_out, flag_for, gamma_flag, output_flags, typed
from rlgui.cli.printing import print_json, print_result, progress_bar
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.algorithms.machinery import Algorithm
from rlgui.engine.algorithms.machinery.options import POLICY_FORMS
from rlgui.engine.runs import Animation, Result
from rlgui.engine.support import place, read_text, unknown
from rlgui.export.data_files import DATA, PICTURES, save_result


@click.command()
@click.argument("world")
@click.option("--policy", default="optimal", show_default=True, help=f"One of: {POLICY_FORMS}.")
@gamma_flag
@output_flags(".csv, .json, .npy, .png, .svg or .pdf", ("values", "q", "3d"))
def solve(world: str, policy: str, gamma: float | None, changed: Any, **output: Any) -> None:
    """The exact values of the optimal policy, or of a given one."""
    check_out(output["out"], DATA + PICTURES)
    _report(api.solve(world, policy, **typed(changed, gamma=gamma)), **output)


class Algorithms(click.Group):
    """A command for each algorithm, with a flag for each option that it declares."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(ALGORITHMS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in ALGORITHMS:
            raise unknown("algorithm", cmd_name, ALGORITHMS)
        return _command(ALGORITHMS[cmd_name])


@click.group(cls=Algorithms, subcommand_metavar="ALGORITHM WORLD [OPTIONS]")
def run() -> None:
    """One run of an algorithm, the same as in the window."""


def _command(algorithm: type[Algorithm]) -> click.Command:
    shows = "values", "q", "policy", "error", "visits", "3d", "curves"

    @click.command(algorithm.name, help=f"{algorithm.title}.\n\n{algorithm.rule}")
    @click.argument("world")
    @gamma_flag
    @output_flags(".csv, .json, .npy, .png, .svg, .pdf or .gif", shows)
    def command(world: str, as_json: bool, out: Path | None, show: str, **options: Any) -> None:
        white, film = (
            options.pop("white"),
            {key: options.pop(f"gif_{key}") for key in Animation.options()},
        )
        with place("gif"):
            animation = Animation.parse(typed(**film))
        check_out(out, (*DATA, *PICTURES, ".gif"))
        watched = out is not None and (show == "curves" or out.suffix.lower() == ".gif")
        if given := options.pop("given", None):
            with place(given):
                options["given"] = read_text(given)
        started = api.start(algorithm.name, world, typed(**options), watched)
        total = getattr(started.setup.options, f"{algorithm.unit}s")
        with progress_bar(total, algorithm.unit) as bar:
            result = api.finish(started, lambda count: bar.update(count - bar.n))
        _report(result, as_json, out, show, white, animation)

    if algorithm.samples:
        text = "A file of episodes, one a line, to learn from instead of playing."
        command.params.insert(1, click.Option(["--given"], type=FILE, help=text))
    for option in Animation.options().values():
        command.params.append(flag_for(replace(option, name=f"gif_{option.name}")))
    command.params[1:1] = map(flag_for, reversed(algorithm.Options.options().values()))
    return command


def _report(
    result: Result,
    as_json: bool,
    out: Path | None,
    show: str,
    white: bool,
    animation: Animation | None = None,
) -> None:
    if out is not None:
        save_result(out, result, show, white, animation)
    if as_json:
        print_json(result.to_json())
    else:
        print_result(result)
