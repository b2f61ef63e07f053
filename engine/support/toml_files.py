"""What the TOML files of worlds, experiments and lessons have in common."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from .errors import InputError, place
from .text_files import read_text

FORMAT = 2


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


def write_toml(table: Mapping[str, Any], version: int = 1) -> str:
    """`version` is the oldest format that has all its keys, so that older releases open it too."""
    # tomli_w goes through a string letter by letter, too slowly for the drafts of a large map.
    if re.fullmatch(r"[\w.#\n]+", drawn := table.get("map", "")):
        text = write_toml({**table, "map": "?"}, version)
        return text.replace('\nmap = "?"', f'\nmap = """\n{drawn}"""', 1)
    return tomli_w.dumps({"format": version, **table}, multiline_strings=True)
