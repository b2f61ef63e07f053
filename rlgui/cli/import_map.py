"""`rlgui import`."""

import re
from pathlib import Path

import click

from rlgui.cli.flags import FILE, check_out, json_flag
from rlgui.cli.printing import print_json, print_table
from rlgui.engine.support import InputError, place, write_text, write_toml
from rlgui.engine.worlds.grid import KINDS, Cell, describe, parse_cell, read_map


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
def import_map(file: Path, out: Path, cells: tuple[str], as_json: bool, **ends: str | None) -> None:
    """Make a world file from a map: text, CSV, a Python list, .map, or a picture."""
    check_out(out, (".toml",))
    kinds, places = dict(map(_naming, cells)), [_cell(end, ends[end]) for end in ("start", "goal")]
    draft = read_map(file)
    with place(file):
        try:
            grid = draft.build(kinds, *places)
        except InputError as error:
            if unclear := [s for s, kind in (draft.guesses | kinds).items() if not kind]:
                hint = f', as in --cell "{unclear[0]}=wall".' if "unclear" in str(error) else "."
                raise InputError(str(error).removesuffix(".") + hint) from None
            raise
    write_text(out, write_toml(grid.written()))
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
    with place(f"--{flag}"):
        return None if text is None else parse_cell(text)
