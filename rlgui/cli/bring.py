"""`rlgui import` and `rlgui check`: bringing your own work."""

import re
from pathlib import Path

import click
import numpy as np

from engine import api
from engine.algorithms.base import POLICY_FORMS
from engine.causes import ORDERS
from engine.errors import InputError, place
from engine.files.maps import KINDS, describe, read_map
from engine.files.text import write_text
from engine.files.world import world_table, write_toml
from engine.result import plain
from engine.words import number
from engine.worlds.grid import Cell
from rlgui.cli.output import check_out, json_flag, print_json, print_table
from rlgui.cli.solve import gamma_flag

MOST_LISTED = 20
FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("import")
@click.argument("file", type=FILE)
@click.option("-o", "--out", type=FILE, required=True, help="The world file to write: .toml.")
@click.option(
    "--cell",
    "cells",
    metavar="SYMBOL=KIND",
    multiple=True,
    help=f"What a symbol means: {', '.join(KINDS)}, or a legend entry in TOML.",
)
@click.option("--start", metavar="R,C", help="Put the start here, instead of the map's own.")
@click.option("--goal", metavar="R,C", help="Put the goal here, instead of the map's own.")
@json_flag
def import_map(
    file: Path, out: Path, cells: tuple[str], start: str | None, goal: str | None, as_json: bool
) -> None:
    """Make a world file from a map: text, CSV, a Python list, .map, or a picture."""
    check_out(out, (".toml",))
    kinds, ends = dict(map(_naming, cells)), (_cell("--start", start), _cell("--goal", goal))
    draft = read_map(file)
    with place(file):
        try:
            grid = draft.build(kinds, *ends)
        except InputError as error:
            if unclear := [s for s, kind in (draft.guesses | kinds).items() if not kind]:
                hint = f', as in --cell "{unclear[0]}=wall".' if "unclear" in str(error) else "."
                raise InputError(str(error).removesuffix(".") + hint) from None
            raise
    write_text(out, write_toml(world_table(grid)))
    named, notes = draft.guesses | kinds, draft.notes + describe(grid)
    if as_json:
        facts = {"out": str(out), "shape": grid.shape, "symbols": draft.symbols, "kinds": named}
        print_json(facts | {"notes": notes})
        return
    click.echo("Wrote {}: {} × {} cells.\n".format(out, *grid.shape))
    rows = [(symbol, named[symbol], f"{n:,}") for symbol, n in draft.symbols.items()]
    print_table([("symbol", "kind", "cells"), *rows], left=2)
    for note in notes:
        click.echo(f"Note: {note}")


def _naming(text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"(.+?)=(.+)", text, re.S)):
        raise InputError(f"--cell: '{text}' should be SYMBOL=KIND, as in x=wall.")
    return match[1].strip() or "space", match[2]


def _cell(flag: str, text: str | None) -> Cell | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"[(\[ ]*(\d{1,9}) *, *(\d{1,9})[)\] ]*", text)):
        raise InputError(f"{flag}: '{text}' should be a row and a column, as in 2,3.")
    return int(match[1]), int(match[2])


@click.command("check")
@click.argument("world")
@click.argument("file", type=FILE)
@click.option("--policy", default="optimal", show_default=True, help=f"One of: {POLICY_FORMS}.")
@click.option("--sweeps", type=int, metavar="K", help="Compare with the values after K sweeps.")
@click.option(
    "--order", type=click.Choice(ORDERS), default=ORDERS[0], show_default=True, help="Of --sweeps."
)
@click.option(
    "--tolerance",
    type=float,
    metavar="X",
    help="How far a value may be off. [default: the table's rounding]",
)
@click.option("--partial", is_flag=True, help="Accept a table that leaves states out.")
@gamma_flag
@json_flag
def check_answer(
    world: str,
    file: Path,
    policy: str,
    sweeps: int | None,
    order: str,
    tolerance: float | None,
    partial: bool,
    gamma: float | None,
    as_json: bool,
) -> None:
    """Compare a table of values with the right one. Exits with 1 if it differs."""
    changes = {} if gamma is None else {"gamma": gamma}
    verdict = api.check(
        world, file, policy, sweeps, order, tolerance=tolerance, partial=partial, **changes
    )
    if as_json:
        print_json(
            {
                "ok": verdict.ok,
                "states": verdict.model.labels,
                "theirs": plain(verdict.theirs),
                "right": plain(verdict.right),
                "differs": verdict.differs.tolist(),
                "notes": verdict.sentences,
            }
        )
    else:
        wrong = np.flatnonzero(verdict.differs)
        rows = [
            (verdict.model.label(s), number(verdict.theirs[s], 7), number(verdict.right[s], 7))
            for s in wrong[:MOST_LISTED]
        ]
        if rows:
            print_table([("state", "yours", "right"), *rows])
            click.echo(f"… and {len(wrong) - len(rows):,} more\n" if len(wrong) > len(rows) else "")
        click.echo("\n".join(verdict.sentences))
    click.get_current_context().exit(0 if verdict.ok else 1)
