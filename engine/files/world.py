"""The world file: TOML, written to be typed and diffed."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from engine.errors import InputError, place, unknown
from engine.files.paths import as_read_from, as_written_to, is_file
from engine.files.text import built_in, read_bytes, read_text
from engine.setup import Setup
from engine.worlds import Blackjack, Grid, World

FORMAT = 1
_KINDS: dict[str, type[World]] = {"grid": Grid, "blackjack": Blackjack}


@cache
def built_in_worlds() -> dict[str, Path]:
    return built_in("worlds")


def load_setup(source: str | Path, algorithm: str | None = None) -> Setup:
    """Read a built-in world by its name, or a world file. If `algorithm` is given and is not the
    file's, the file's options are not meant for it, and are left out."""
    path = built_in_worlds().get(source) if isinstance(source, str) else None
    if path is None and not is_file(str(source)) and not Path(source).suffix:
        raise unknown("world or file", source, built_in_worlds())
    with place(source):
        table = parse_toml(read_bytes(path).decode() if path else read_text(Path(source)))
        setup = parse_setup(as_read_from(Path(source), table))
    if algorithm is None or algorithm == table.get("run", {}).get("algorithm"):
        return setup
    return Setup.of(setup.world, {"algorithm": algorithm, "painted": setup.painted})


def read_setup(path: Path, text: str) -> Setup:
    """From the text of the world file at `path`."""
    with place(path):
        return parse_setup(as_read_from(path, parse_toml(text)))


def setup_text(path: Path, setup: Setup) -> str:
    return write_toml(as_written_to(path, setup_table(setup)))


def kind_of(path: Path) -> str:
    """Which of our TOML files this is: a lesson, an experiment or a world."""
    with place(path):
        table = parse_toml(read_text(path))
    kind = table.get("kind", "experiment" if "runs" in table else None)
    return kind if kind in ("lesson", "experiment") else "world"


def parse_toml(text: str) -> dict[str, Any]:
    """Any of our TOML files, without its format number."""
    # Text copied from a slide or a web page may have no-break spaces round its keys.
    text = re.sub(r"(?m)^[\w \xa0]*=[ \xa0]*", lambda key: key[0].replace("\xa0", " "), text)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid TOML: {error}.") from None
    version = table.pop("format", FORMAT)
    if type(version) is not int or version < 1:
        raise InputError(f"format: should be a whole number from 1, not {version!r}.")
    if version > FORMAT:
        raise InputError(f"has format {version}, and this rlgui reads up to {FORMAT}; update it.")
    return table


def write_toml(table: Mapping[str, Any]) -> str:
    # tomli_w goes through a string letter by letter, too slowly for the drafts of a large map.
    if re.fullmatch(r"[\w.#\n]+", drawn := table.get("map", "")):
        return write_toml({**table, "map": "?"}).replace(
            '\nmap = "?"', f'\nmap = """\n{drawn}"""', 1
        )
    return tomli_w.dumps({"format": FORMAT, **table}, multiline_strings=True)


def parse_world(table: Mapping[str, Any]) -> World:
    kind = table.get("kind", "grid")
    if not isinstance(kind, str) or kind not in _KINDS:
        raise unknown("kind", kind, _KINDS)
    return _KINDS[kind].parse(table)


def parse_setup(table: Mapping[str, Any]) -> Setup:
    world = parse_world({key: value for key, value in table.items() if key != "run"})
    with place("run"):
        if not isinstance(run := table.get("run", {}), dict):
            raise InputError("should be a table.")
        return Setup.of(world, run)


def world_table(world: World) -> dict[str, Any]:
    return ({"kind": world.kind} if isinstance(world, Blackjack) else {}) | world.written()


def setup_table(setup: Setup) -> dict[str, Any]:
    return world_table(setup.world) | {"run": setup.run_table()}
