"""The lessons on offer: the built-in ones, and files that were opened."""

from pathlib import Path

from PySide6.QtGui import QIcon

from rlgui.engine.experiments import built_in_lessons
from rlgui.engine.support import parse_toml, read_text
from rlgui.lessons.progress import Record
from rlgui.widgets import icon


def built_in_titles() -> dict[str, str]:
    """By name. Reading each lesson whole would hold up the tab."""
    paths = enumerate(built_in_lessons().items(), 1)
    return {name: f"{n}. {parse_toml(read_text(path))['title']}" for n, (name, path) in paths}


def path_of(source: str) -> Path:
    return built_in_lessons().get(source, Path(source))


def source_of(path: Path) -> str:
    names = (name for name, own in built_in_lessons().items() if own.resolve() == path.resolve())
    return next(names, str(path.resolve()))


def mark_for(record: Record) -> tuple[QIcon, str]:
    """How far a student is with a lesson, as a picture and in words."""
    if record.finished:
        return icon("circle-check", "good"), "done"
    if record.seen - {0} or record.answers:
        return icon("circle-dot", "accent"), "begun"
    return icon("circle", "faint"), "not begun"
