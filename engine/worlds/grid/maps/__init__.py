"""Maps from elsewhere. Reading one gives a draft; naming its symbols makes that a world."""

from pathlib import Path

from ....support.errors import place
from ....support.text_files import read_bytes, read_text
from .draft import KINDS, Draft, describe
from .from_image import PICTURES, parse_picture
from .from_text import parse_map


def read_map(path: Path) -> Draft:
    with place(path):
        if path.suffix.lower() in PICTURES:
            return parse_picture(read_bytes(path), path.stem)
        return parse_map(read_text(path), path.stem)
