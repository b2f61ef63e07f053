"""Printing: readable tables, JSON, and progress."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from engine.errors import InputError
from engine.files.policy import ARROWS
from engine.files.text import about_to_write
from engine.measures import rms_error, value_at_start
from engine.result import Result
from engine.words import cell_text, number
from engine.worlds import Grid
from engine.worlds.blackjack import Spot, card_name
from engine.worlds.chart import LETTERS, chart_blocks

LARGEST_PRINTED = 40  # rows or columns

json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def out_flag(forms: str) -> Any:
    path = click.Path(dir_okay=False, path_type=Path)
    return click.option("--out", type=path, help=f"Also write this file: {forms}.")


def check_out(path: Path | None, forms: tuple[str, ...]) -> None:
    """Refuse before the work is done, not after."""
    if path is None:
        return
    if path.suffix.lower() not in forms:
        raise InputError(f"{path}: the name should end in one of {', '.join(forms)}.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"{path}: its folder does not exist.")
    click.get_current_context().with_resource(about_to_write(path))


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, allow_nan=False))


def print_table(rows: Sequence[Sequence[Any]], left: int = 1) -> None:
    """The first `left` columns are aligned to the left, the others to the right."""
    cells = [[cell_text(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            c.ljust(w) if i < left else c.rjust(w)
            for i, (c, w) in enumerate(zip(row, widths, strict=True))
        )
        click.echo("  ".join(padded).rstrip().replace("−", "-"))


def progress_bar(total: int | None, unit: str) -> Any:
    """Shown only on a terminal, and only for work that takes a while."""
    from tqdm import tqdm

    return tqdm(
        total=total, unit=f" {unit}s", unit_scale=True, disable=None, delay=0.5, leave=False
    )


def print_result(result: Result) -> None:
    snapshot = result.snapshot
    world, algorithm = snapshot.setup.world, snapshot.algorithm
    click.echo(f"{world.title or world.kind.capitalize()}: {algorithm.title}, γ {world.gamma:g}\n")
    if not isinstance(world, Grid):
        _print_blackjack(result)
    elif max(world.shape) <= LARGEST_PRINTED:
        _print_grid(world, result)
    else:
        click.echo("The grid is too large to print; use --json or --out.\n")
    facts: dict[str, Any] = {"start value": number(result.start_value, 7)}
    if result.work:
        facts["exact"] = number(value_at_start(algorithm, result.exact), 7)
        facts["RMS error"] = number(rms_error(result.values, result.exact), 3)
    facts |= {name: f"{n:,}" for name, n in result.work.items()}
    print_table(list((facts | {"seconds": f"{result.seconds:.3f}"}).items()))
    for note in result.notes:
        click.echo(f"Note: {note}")


def _print_grid(grid: Grid, result: Result) -> None:
    cells = Grid.cell(result.snapshot.model.keys)
    tables = {"Values": [number(value) for value in result.values]}
    if evaluated := result.evaluated:
        tables["The policy evaluated"] = ["".join(map(ARROWS.__getitem__, a)) for a in evaluated]
    if result.snapshot.algorithm.has_q:
        tables["Greedy for these values"] = [ARROWS.get(a or "", "?") for a in result.policy]
    for title, texts in tables.items():
        click.echo(title)
        table = np.array([list(row) for row in grid.map.split("\n")[:-1]], object)
        table[cells] = texts
        print_table(table.tolist(), left=0)
        click.echo()


def _print_blackjack(result: Result) -> None:
    keys, evaluated = result.snapshot.model.keys, result.evaluated
    plays = evaluated or [[action or ""] for action in result.policy]
    letters = ["".join(LETTERS.get(action, "?") for action in play) for play in plays]
    for kind, states in chart_blocks(keys).items():
        table = [[kind, *map(card_name, range(2, 12))]]
        for row in states:
            squares = (f"{letters[s]} {result.values[s]:+.2f}" for s in row)
            table.append(
                [Spot.from_key(keys[row[0]]).row, *(s.replace("+nan", "    ") for s in squares)]
            )
        print_table(table)
        click.echo()
    key = ", ".join(f"{LETTERS[action]} {action}" for action in result.actions)
    click.echo(f"{'The policy evaluated' if evaluated else 'The greedy policy'}: {key}\n")
