"""Saving over a TOML file that someone has typed, without losing their comments or their layout."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

# A # begins a comment unless it is inside one of the four kinds of string.
_BASIC = r'"{3}(?:[^"\\]++|\\.|"(?!""))*+"{3,5}|"(?:[^"\\\n]|\\.)*+"'
_TOKEN = re.compile(rf"(#[^\n]*)|{_BASIC}|'''.*?''''?'?|'[^'\n]*'", re.DOTALL)
# tomlkit takes the comments above a table for the end of the one before, so they wait inside it.
_ABOVE = re.compile(r"^((?:#.*\n)+)(\[.*\n)", re.MULTILINE)
_INSIDE = re.compile(r"^(\[.*\n)((?:#↑↑.*\n)+)", re.MULTILINE)
LONG = 10_000  # characters of a string


def with_comments(new: str, typed: str, tidy: Callable[[str], str]) -> str:
    """The content of `new`, in the form of `typed`. `tidy` writes any text as rlgui would."""
    if not (comments := _comments(typed)):
        return new
    import tomlkit

    text, long = new, dict[str, str]()

    def hide(token: re.Match[str]) -> str:
        """A large map would take tomlkit many seconds."""
        if token[1] or len(token[0]) < LONG:
            return token[0]
        return long.setdefault(token[0], f'"long string {len(long)}"')

    with suppress(ValueError, LookupError):  # then the comments still survive, at the end
        old, before, after = (_TOKEN.sub(hide, each) for each in (typed, tidy(typed), new))
        if len(old) + len(after) > 20 * LONG:
            raise ValueError("tomlkit would take too long")
        document = tomlkit.parse(_ABOVE.sub(lambda m: m[2] + re.sub("(?m)^#", "#↑↑", m[1]), old))
        _revise(document, tomllib.loads(before), tomllib.loads(after), tomlkit.parse(after))
        revised = _INSIDE.sub(lambda m: m[2].replace("#↑↑", "#") + m[1], tomlkit.dumps(document))
        for string, stand_in in long.items():
            revised = revised.replace(stand_in, string)
        text = revised if tomllib.loads(tidy(revised)) == tomllib.loads(new) else new
    orphans = (Counter(comments) - Counter(_comments(text))).elements()  # their keys have gone
    return text.rstrip("\n") + "\n" + "".join(f"{comment}\n" for comment in orphans)


def _comments(text: str) -> list[str]:
    return [token[1].rstrip() for token in _TOKEN.finditer(text) if token[1]]


def _revise(table: Any, before: dict[str, Any], after: dict[str, Any], written: Any) -> None:
    """Touch only the keys whose meaning has changed."""
    spelling = {key.replace("-", "_"): key for key in table}
    for key in before | after:
        old, new, typed = before.get(key), after.get(key), spelling.get(key, key)
        if old == new:
            continue
        if new is None:
            table.pop(typed, None)
        elif isinstance(new, dict) and isinstance(old, dict) and typed in table:
            _revise(table[typed], old, new, written[key])
        elif key == "runs" and old:
            _revise_runs(table[typed], list(old), new, written[key])
        elif key == "transitions" and old and len(old) < 300:
            _revise_rows(table[typed], old, new)
        else:
            table[typed] = written[key] if isinstance(new, str) or key == "transitions" else new


def _revise_rows(rows: Any, before: list[Any], after: list[Any]) -> None:
    """Each transition keeps its own comment when others change."""
    changes = SequenceMatcher(None, list(map(str, before)), list(map(str, after)), False)
    for kind, start, stop, first, last in reversed(changes.get_opcodes()):
        new = after[first:last]
        for i in reversed(range(start, stop) if kind != "equal" else ()):
            if i - start < len(new):
                rows[i] = new[i - start]
            else:
                del rows[i]
        for i, row in enumerate(new[stop - start :], stop):
            rows.insert(i, row)


def _revise_runs(runs: Any, before: list[Any], after: list[Any], written: Any) -> None:
    """Each run of an experiment keeps its own comments when another is removed."""
    for i in reversed(range(len(before))):
        if len(before) > len(after) and before[i] not in after:
            del runs[i], before[i]
    for i, run in enumerate(after):
        if i < len(before):
            _revise(runs[i], before[i], run, written[i])
        else:
            runs.append(run)
