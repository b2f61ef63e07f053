"""Maps from elsewhere. Reading one gives a draft; naming its symbols makes that a world."""

from pathlib import Path

from engine.errors import place
from engine.files.maps.draft import KINDS, Draft, describe
from engine.files.maps.picture import PICTURES, parse_picture
from engine.files.maps.written import parse_map
from engine.files.text import read_bytes, read_text

__all__ = ["KINDS", "PICTURES", "Draft", "describe", "parse_map", "read_map"]


def read_map(path: Path) -> Draft:
    with place(path):
        if path.suffix.lower() in PICTURES:
            return parse_picture(read_bytes(path), path.stem)
        return parse_map(read_text(path), path.stem)
