"""What the TOML files of worlds, experiments and lessons have in common."""

import json
import math
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from .errors import InputError, place
from .text_files import read_text

FORMAT = 4
MAX_ROWS = 1_000_000  # transitions in a file of text
_ROWS = re.compile(r"^transitions = (\[\n(?:    \[.*\],\n)++\])$", re.MULTILINE)  # as we write them


def kind_of(path: Path) -> str:
    """Which of our TOML files this is: a lesson, a figure, an experiment or a world."""
    with place(path):
        table = parse_toml(read_text(path))
    kind = table.get("kind", "experiment" if "runs" in table else None)
    return kind if kind in ("lesson", "figure", "experiment") else "world"


def parse_toml(text: str) -> dict[str, Any]:
    """Any of our TOML files, without its format number."""
    # Text copied from a slide or a web page may have no-break spaces round its keys.
    text = re.sub(r"(?m)^[\w \xa0]*=[ \xa0]*", lambda key: key[0].replace("\xa0", " "), text)
    check_rows(text.count("],") - 100 if "transitions" in text else 0)
    try:
        table = _quickly(text) or tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid TOML: {error}.") from None
    version = table.pop("format", FORMAT)
    if type(version) is not int or version < 1:
        raise InputError(f"format: should be a whole number from 1, not {version!r}.")
    if version > FORMAT:
        raise InputError(f"has format {version}, and this rlgui reads up to {FORMAT}; update it.")
    return table


def _quickly(text: str) -> dict[str, Any]:
    """Many transitions, if they are JSON too: tomllib would take twenty times as long."""
    if len(text) > 100_000 and (rows := _ROWS.search(text)):
        with suppress(ValueError):
            table = tomllib.loads(f"{text[: rows.start(1)]}[]{text[rows.end(1) :]}")
            if table.get("transitions") == []:
                return table | {"transitions": json.loads(rows[1][:-3] + "]")}
    return {}


def check_rows(n: int) -> None:
    if n > MAX_ROWS:
        raise InputError(
            f"a file of text holds at most {MAX_ROWS:,} transitions, and there are more; "
            "arrays in an .npz file hold up to fifty times as many."
        )


def write_toml(table: Mapping[str, Any], version: int = 1) -> str:
    """`version` is the oldest format that has all its keys, so that older releases open it too."""
    # tomli_w goes through a string letter by letter, too slowly for the drafts of a large map.
    if re.fullmatch(r"[\w.#\n]+", drawn := table.get("map", "")):
        text = write_toml({**table, "map": "?"}, version)
        return text.replace('\nmap = "?"', f'\nmap = """\n{drawn}"""', 1)
    lines: list[str] = []
    text = tomli_w.dumps({"format": version, **_set_aside(table, lines)}, multiline_strings=True)
    return re.sub(r'"\\u0000(\d+)"', lambda found: lines[int(found[1])], text) if lines else text


def _set_aside(value: Any, lines: list[str], of_an_mdp: bool = False) -> Any:
    """tomli_w gives each number of a list its own line, so an MDP's lists are written here."""
    if isinstance(value, Mapping):
        of_an_mdp |= "transitions" in value
        return {key: _set_aside(part, lines, of_an_mdp) for key, part in value.items()}
    if hasattr(value, "typed_rows"):
        check_rows(len(value))
        lines.append("[\n" + "".join(f"    {_json(row)},\n" for row in value.typed_rows()) + "]")
    elif not isinstance(value, list | tuple):
        return value
    elif of_an_mdp and not any(isinstance(part, Mapping) or part == math.inf for part in value):
        lines.append(_json(value))
    else:
        return [_set_aside(part, lines) for part in value]
    return f"\0{len(lines) - 1}"


_json = json.JSONEncoder(ensure_ascii=False).encode
