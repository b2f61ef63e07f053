"""Printing: readable tables, JSON, and progress."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any

import click

from rlgui.engine.mdp import only
from rlgui.engine.runs import GreedyReturn, Result, rms_error
from rlgui.engine.support import cell_text, number

WIDTH = 88


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, allow_nan=False))


def print_table(rows: Sequence[Sequence[Any]], left: int = 1) -> None:
    """The first `left` columns are aligned to the left, the others to the right."""
    cells = [[cell_text(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (c.ljust(widths[i]) if i < left else c.rjust(widths[i]) for i, c in enumerate(row))
        click.echo("  ".join(padded).rstrip().replace("−", "-"))


def print_verdict(passed: bool, text: str) -> None:
    mark, text = "  ok    " if passed else "  FAIL  ", " ".join(text.split())
    click.echo(textwrap.fill(text, WIDTH, initial_indent=mark, subsequent_indent=" " * len(mark)))


def progress_bar(total: int | None, unit: str) -> Any:
    """Shown only on a terminal, and only for work that takes a while."""
    from tqdm import tqdm

    quiet = {"disable": None, "delay": 0.5, "leave": False}
    return tqdm(total=total, unit=f" {unit}s", unit_scale=True, **quiet)


def print_result(result: Result) -> None:
    snapshot = result.snapshot
    world, algorithm = snapshot.setup.world, snapshot.algorithm
    click.echo(f"{snapshot.title}\n")
    policies = {}
    if algorithm.policy is not None and not algorithm.controls:
        policies["The policy evaluated"] = algorithm.policy > 0
    if algorithm.has_policy:
        title = "Its likeliest actions" if algorithm.learns_policy else "Greedy for these values"
        policies[title] = only(snapshot.model.mdp, result.choice)
    for part in world.printed(snapshot.model, result.values, policies):
        if isinstance(part, str):
            click.echo(part)
        else:
            print_table(part, left=0)
            click.echo()
    facts: dict[str, Any] = {"start value": number(result.start_value, 7)}
    if result.work:
        facts["exact"] = number(algorithm.start_value(result.exact), 7)
        facts["RMS error"] = number(rms_error(result.values, result.exact), 3)
    if algorithm.learns_policy:
        facts["its policy's exact return"] = number(GreedyReturn().of(algorithm), 7)
    facts |= {name: f"{n:,}" for name, n in result.work.items()}
    print_table(list((facts | {"seconds": f"{result.seconds:.3f}"}).items()))
    for note in result.notes:
        click.echo(f"Note: {note}")
