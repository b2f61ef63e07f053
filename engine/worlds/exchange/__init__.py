"""Worlds from other programs, and for them."""

from pathlib import Path

from ...support import InputError, place, read_text, write_text
from ..graph import as_graph
from ..grid import Draft, parse_map, read_map
from ..grid.maps import PICTURES
from ..world import World
from .arrays import from_arrays, read_npz, to_arrays, write_npz
from .course_files import course_text, is_course_file, parse_course_file
from .environments import (
    environments_with_tables,
    from_gymnasium,
    is_environment_id,
    make_world,
    parse_settings,
)
from .imported import Imported
from .other_formats import refuse_other_files, refuse_other_text
from .transition_text import parse_transitions, pasted_rows, transitions_text

EXPORTS = ".csv", ".txt", ".npz"


def read_mdp(path: Path) -> Imported | None:
    """None if it is not an MDP at all, and so may be a map."""
    refuse_other_files(path)
    if path.suffix.lower() == ".npz":
        return read_npz(path)
    return None if path.suffix.lower() in PICTURES else parse_mdp(read_text(path), path.stem)


def parse_mdp(text: str, title: str) -> Imported | None:
    refuse_other_text(text)
    return (
        parse_course_file(text, title) if is_course_file(text) else parse_transitions(text, title)
    )


def read_import(path: Path) -> Imported | Draft:
    with place(path):
        imported = read_mdp(path)
    return imported or read_map(path)


def parse_import(text: str) -> Imported | Draft:
    return parse_mdp(text, "Pasted MDP") or parse_map(text, "Pasted map")


def export_world(path: Path, world: World) -> list[str]:
    """In the form that the extension names. Gives notes on what that cannot hold."""
    if (form := path.suffix.lower()) not in EXPORTS:
        raise InputError(f"{path}: the name should end in one of {', '.join(EXPORTS)}.")
    (graph := as_graph(world)).verify()
    if form == ".npz":
        return write_npz(path, graph)
    text, notes = (transitions_text if form == ".csv" else course_text)(graph)
    write_text(path, text)
    return notes
