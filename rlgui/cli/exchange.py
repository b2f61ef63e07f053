"""`rlgui import` and `rlgui export`."""

import re
from pathlib import Path
from typing import Any

import click

from rlgui.cli.flags import FILE, check_out, gamma_flag, json_flag, typed
from rlgui.cli.printing import print_json, print_table
from rlgui.engine import api
from rlgui.engine.support import InputError, count, is_file, place, write_text, write_toml
from rlgui.engine.worlds.exchange import (
    EXPORTS,
    Imported,
    is_environment_id,
    make_world,
    parse_settings,
    read_import,
)
from rlgui.engine.worlds.grid import KINDS, Cell, Draft, describe, parse_cell


@click.command("import")
@click.argument("source", metavar="FILE | ENVIRONMENT")
@click.option("-o", "--out", type=FILE, required=True, help="The world file to write: .toml.")
@click.option(
    "--cell",
    "cells",
    metavar="SYMBOL=KIND",
    multiple=True,
    help=f"What a symbol means: {', '.join(KINDS)}, or a legend entry in TOML.",
)
@click.option("--start", metavar="R,C | STATE", help="Start here, instead of where the file says.")
@click.option("--goal", metavar="R,C", help="Put a map's goal here, instead of its own.")
@gamma_flag
@click.option("--with", "settings", metavar="KEY=VALUE", multiple=True, help="For gymnasium.make.")
@json_flag
def import_world(source: str, out: Path, as_json: bool, gamma: float | None, **flags: Any) -> None:
    """Make a world file from a map, an MDP or a Gymnasium environment.

    A map is text, CSV, a Python list, .map or a picture. An MDP is a table of transitions, a
    course's file of `transition` lines, or .npz arrays. An environment is an id like Taxi-v4.
    """
    check_out(out, (".toml",))
    read: Imported | Draft
    if is_environment := is_environment_id(source) and not is_file(source):
        read = Imported(make_world(source, parse_settings(flags["settings"])), [])
    else:
        read = read_import(Path(source))
    is_map = isinstance(read, Draft)
    fits = {
        "cells": is_map,
        "goal": is_map,
        "start": not is_environment,
        "settings": is_environment,
    }
    for name, flag in ("cells", "cell"), ("goal", "goal"), ("start", "start"), ("settings", "with"):
        if flags[name] and not fits[name]:
            raise InputError(f"--{flag} does not apply to {source}.")
    if isinstance(read, Draft):
        _import_map(Path(source), read, out, as_json, typed(flags["changed"], gamma=gamma), flags)
        return
    with place(source):
        (
            world := read.world.but(**typed(flags["changed"], gamma=gamma, start=flags["start"]))
        ).verify()
    write_text(out, write_toml(world.written(), world.format))
    mdp, notes = world.compile()[0], [*read.notes, f"γ is {world.gamma:g}."]
    sizes = {"states": mdp.n_states, "actions": mdp.n_actions, "transitions": int(mdp.first[-2])}
    told = ", ".join(count(n, noun[:-1]) for noun, n in sizes.items())
    _report(out, as_json, sizes, f"Wrote {out}: {told}.", notes)


@click.command("export")
@click.argument("world")
@click.option(
    "-o", "--out", type=FILE, required=True, help=f"The file to write: {', '.join(EXPORTS)}."
)
@gamma_flag
@json_flag
def export_world(world: str, out: Path, as_json: bool, **rules: Any) -> None:
    """Write any world as a table of transitions (.csv), a course's file (.txt) or arrays (.npz)."""
    check_out(out, EXPORTS)
    _report(out, as_json, {}, f"Wrote {out}.", api.save(api.load(world, **typed(**rules)), out))


def _report(out: Path, as_json: bool, facts: dict[str, Any], told: str, notes: list[str]) -> None:
    if as_json:
        print_json({"out": str(out), **facts, "notes": notes})
    else:
        click.echo("\n".join([told, *(f"Note: {note}" for note in notes)]))


def _import_map(
    file: Path, draft: Draft, out: Path, as_json: bool, rules: dict[str, Any], flags: dict[str, Any]
) -> None:
    kinds = dict(map(_naming, flags["cells"]))
    places = [_cell(end, flags[end]) for end in ("start", "goal")]
    with place(file):
        try:
            grid = draft.build(kinds, *places).but(**rules)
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
