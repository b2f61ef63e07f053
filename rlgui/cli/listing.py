"""`rlgui list`."""

import click

from rlgui.cli.flags import json_flag
from rlgui.cli.printing import print_json, print_table
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.experiments import built_in_figures, built_in_lessons, load_figure, load_lesson
from rlgui.engine.runs import built_in_worlds, title_of_world


@click.command("list")
@json_flag
def list_all(as_json: bool) -> None:
    """The built-in worlds, algorithms, lessons and figures."""
    groups = {
        "worlds": {name: title_of_world(name) for name in built_in_worlds()},
        "algorithms": {name: algorithm.title for name, algorithm in ALGORITHMS.items()},
        "lessons": {name: load_lesson(name).title for name in built_in_lessons()},
        "figures": {name: load_figure(name).title for name in built_in_figures()},
    }
    if as_json:
        print_json({group: list(titles) for group, titles in groups.items()})
        return
    for group, titles in groups.items():
        click.echo(f"{group.capitalize()}")
        print_table([(f"  {name}", title) for name, title in titles.items()], left=2)
