"""A file that names another one does so from its own folder, so that they can travel together."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

FILE_KEYS = ("world", "policy", "behavior")  # whose values may name a file


def is_file(name: str | Path) -> bool:
    try:
        return Path(name).is_file()
    except OSError:  # such as a name too long to be one
        return False


def as_read_from(file: Path, table: dict[str, Any]) -> dict[str, Any]:
    def absolute(name: str) -> str:
        return str((file.parent / name).resolve()) if is_file(file.parent / name) else name

    return _renamed(table, absolute)


def as_written_to(file: Path, table: dict[str, Any]) -> dict[str, Any]:
    def relative(name: str) -> str:
        folder, path = file.resolve().parent, Path(name).resolve()
        same_drive = is_file(path) and path.anchor == folder.anchor
        return Path(os.path.relpath(path, folder)).as_posix() if same_drive else name

    return _renamed(table, relative)


def _renamed(value: Any, rename: Callable[[str], str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _renamed(part, rename, key) for key, part in value.items()}
    if isinstance(value, list | tuple) and key != "transitions":
        return [_renamed(part, rename) for part in value]
    # A name with no extension, such as "cliff" or "random", is a built-in one.
    names_a_file = key in FILE_KEYS and isinstance(value, str) and Path(value).suffix
    return rename(value) if names_a_file and "\0" not in value else value
