"""The world file: TOML, written to be typed and diffed."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..support import as_read_from, as_written_to, built_in, is_file, read_bytes, read_text
from ..support.errors import InputError, place, unknown
from ..support.toml_files import parse_toml, write_toml
from ..worlds import USUAL_KIND, WORLDS, World
from .setup import Setup


@cache
def built_in_worlds() -> dict[str, Path | None]:
    """The files that come with rlgui, and the kinds of world that need no file."""
    fields = {kind: world.model_fields.values() for kind, world in WORLDS.items()}
    ready = [kind for kind in WORLDS if not any(field.is_required() for field in fields[kind])]
    return dict(sorted((dict.fromkeys(ready) | built_in("worlds")).items()))


def load_setup(source: str | Path, algorithm: str | None = None) -> Setup:
    """Read a built-in world by its name, or a world file. If `algorithm` is given and is not the
    file's, the file's options are not meant for it, and are left out."""
    is_ours = isinstance(source, str) and source in built_in_worlds()
    if not is_ours and not is_file(str(source)) and not Path(source).suffix:
        raise unknown("world or file", source, built_in_worlds())
    with place(source):
        if not is_ours:
            table = parse_toml(read_text(Path(source)))
        else:
            path = built_in_worlds()[str(source)]
            table = parse_toml(read_bytes(path).decode()) if path else {"kind": source}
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


def parse_world(table: Mapping[str, Any]) -> World:
    kind = table.get("kind", USUAL_KIND)
    if not isinstance(kind, str) or kind not in WORLDS:
        raise unknown("kind", kind, WORLDS)
    return WORLDS[kind].parse(table)


def parse_setup(table: Mapping[str, Any]) -> Setup:
    world = parse_world({key: value for key, value in table.items() if key != "run"})
    with place("run"):
        if not isinstance(run := table.get("run", {}), dict):
            raise InputError("should be a table.")
        return Setup.of(world, run)


def setup_table(setup: Setup) -> dict[str, Any]:
    return setup.world.written() | {"run": setup.run_table()}


def title_of_world(name: str) -> str:
    return load_setup(name).world.title or name
