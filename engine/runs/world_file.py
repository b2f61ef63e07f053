"""The world file: TOML, written to be typed and diffed."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from math import inf
from pathlib import Path
from typing import Any

from ..support import as_read_from, as_written_to, built_in, is_file, read_bytes, read_text
from ..support.errors import InputError, place, unknown
from ..support.toml_files import parse_toml, write_toml
from ..worlds import USUAL_KIND, WORLDS, World
from ..worlds.exchange import is_environment_id, make_world, read_mdp
from .plot_style import PlotStyle
from .setup import MOST_RUNS, Setup

PLOTS = "change", "return", "error", "earned", "state"  # a run's curves


@cache
def built_in_worlds() -> dict[str, Path | None]:
    """The files that come with rlgui, and the kinds of world that need no file."""
    fields = {kind: world.model_fields.values() for kind, world in WORLDS.items()}
    ready = [kind for kind in WORLDS if not any(field.is_required() for field in fields[kind])]
    return dict(sorted((dict.fromkeys(ready) | built_in("worlds")).items()))


def load_setup(source: str | Path, algorithm: str | None = None) -> Setup:
    """Read a built-in world or an environment by its name, a world file, or another program's MDP.
    If `algorithm` is given and is none of the file's, its options are left out."""
    is_ours = isinstance(source, str) and source in built_in_worlds()
    if not is_ours and (world := _from_elsewhere(source)):
        return Setup.of(world, {"algorithm": algorithm} if algorithm else {})
    if not is_ours and not is_file(str(source)) and not Path(source).suffix:
        raise unknown("world or file", source, built_in_worlds())
    with place(source):
        if not is_ours:
            table = parse_toml(read_text(Path(source)))
        else:
            path = built_in_worlds()[str(source)]
            table = parse_toml(read_bytes(path).decode()) if path else {"kind": source}
        setup = parse_setup(as_read_from(Path(source), table))
        if not is_ours:
            setup.world.verify()
    if algorithm is None or algorithm == table.get("run", {}).get("algorithm"):
        return setup
    plain = Setup.of(setup.world, {"algorithm": algorithm, "painted": setup.painted})
    return next((run for run in setup.runs[1:] if run.algorithm.name == algorithm), plain)


def _from_elsewhere(source: str | Path) -> World | None:
    if is_environment_id(source) and not is_file(source):
        return make_world(str(source))
    with place(source):
        if Path(source).suffix.lower() == ".toml" or not is_file(source):
            return None
        if imported := read_mdp(Path(source)):
            imported.world.verify()
        elif Path(source).suffix.lower() in (".csv", ".tsv"):
            raise InputError("is no table of transitions. If it is a map, import it first.")
        return imported and imported.world.but(read_with=imported.notes)


def read_setup(path: Path, text: str) -> Setup:
    """From the text of the world file at `path`."""
    with place(path):
        return parse_setup(as_read_from(path, parse_toml(text)))


def setup_text(path: Path, setup: Setup) -> str:
    version = 2 if setup.label or setup.beside or setup.pins or setup.plots else 1
    return write_toml(as_written_to(path, setup_table(setup)), max(version, setup.world.format))


def parse_world(table: Mapping[str, Any]) -> World:
    kind = table.get("kind", "mdp" if "transitions" in table else USUAL_KIND)
    if not isinstance(kind, str) or kind not in WORLDS:
        raise unknown("kind", kind, WORLDS)
    return WORLDS[kind].parse(table)


def parse_setup(table: Mapping[str, Any]) -> Setup:
    keys = dict(table)
    run, beside, plots = keys.pop("run", {}), keys.pop("beside", []), keys.pop("plots", {})
    pins = parse_pins(keys.pop("pins", []))
    world = parse_world(keys)
    with place("run"):
        runs = [Setup.of(world, _table(run))]
    if not isinstance(beside, list):
        raise InputError("beside: should be a list of tables; head each with [[beside]].")
    for number, other in enumerate(beside[:MOST_RUNS], 1):
        with place(f"beside {number}"):
            if "painted" in _table(other):
                raise InputError("painted: all runs share one, so it belongs in [run].")
            runs.append(Setup.of(world, other))
    styles = {}
    with place("plots"):
        for name, style in _table(plots).items():
            if name not in PLOTS:
                raise unknown("plot", name, PLOTS)
            with place(name):
                styles[name] = PlotStyle.parse(_table(style))
    return replace(runs[0], pins=pins, plots=styles).with_runs(runs)


def parse_pins(pins: Any) -> tuple[float, ...]:
    """In order, and each once."""
    if not isinstance(pins, list):
        raise InputError("pins: should be a list, such as [0, 1, 10, inf].")
    with place("pins"):
        return tuple(sorted(set(map(parse_moment, pins))))


def parse_moment(value: Any) -> float:
    if type(value) not in (int, float) or not (
        value == inf or (0 <= value <= 1e15 and value % 1 == 0)
    ):
        wish = "a whole number of sweeps or episodes, or inf for the end"
        raise InputError(f"should be {wish}, not {repr(value)[:40]}.")
    return value if value == inf else int(value)


def _table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError("should be a table.")
    return value


def setup_table(setup: Setup) -> dict[str, Any]:
    parts = {
        "pins": list(setup.pins),
        "run": setup.run_table(),
        "beside": [replace(run, painted="").run_table() for run in setup.runs[1:]],
        "plots": {name: style.written() for name, style in setup.plots.items()},
    }
    return setup.world.written() | {key: part for key, part in parts.items() if part}


def title_of_world(name: str) -> str:
    return load_setup(name).world.title or name
