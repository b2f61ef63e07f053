"""Maps as text: a character to a cell, separated cells, a Python list, or a Moving AI file."""

import re
import textwrap
from collections.abc import Sequence

import numpy as np

from ....mdp import Array
from ....support import NUMBER, InputError, Row, check_even, counts_up, list_rows, separator
from ....support.text_tables import is_list, plain_text, split_rows, without_margins
from ..tiles import MAX_CELLS, MAX_SIDE, SIZE_LIMIT, check_size
from .conventions import moving_ai, recognise
from .draft import Draft

MAX_SYMBOLS = 200
_MOVING_AI = re.compile(r"\s*type \w+\s+height (\d{1,9})\s+width (\d{1,9})\s+map *\n", re.I)
_ONE_CELL = re.compile(r".?|[-+]?[\w.,+-]*\w\.?")


def parse_map(text: str, title: str = "") -> Draft:
    _refuse_huge(text)
    text, notes = plain_text(text), list[str]()
    header, separated = _MOVING_AI.match(text), False
    if header:
        check_size(int(header[1]), int(header[2]))
        rows = _characters("\n" * header[0].count("\n") + text[header.end() :])
    elif is_list(text):
        rows, rest = list_rows(text)
        if another := re.search(r"""\[\s*[-+\d\["']""", rest):
            line = 1 + rest.count("\n", 0, another.start())
            notes.append(f"Only the first list was read; another begins on line {line}.")
        separated = len(rows) > 1 or not re.search(r"""\[\s*["'][^"']{2}""", text)
        rows = rows if separated else _strings(rows[0])
    elif apart := _separated(text, notes):
        rows, separated = apart, True
    else:
        rows = _characters(text)
    if not rows or not rows[0].cells:
        raise InputError("holds no map.")
    check_even(rows)
    shape = len(rows), len(rows[0].cells)
    check_size(*shape)
    if header and shape != (int(header[1]), int(header[2])):
        sizes = *header.groups(), *shape
        raise InputError("the header promises {} × {} cells, but {} × {} follow.".format(*sizes))
    symbols, index = _numbered([row.cells for row in rows])
    guesses, more, rules = moving_ai(symbols) if header else recognise(symbols, separated)
    counts = dict(zip(symbols, np.bincount(index.ravel()).tolist(), strict=True))
    return Draft(title, counts, guesses, index, notes + more, rules)


def _refuse_huge(text: str) -> None:
    """Judge the size by counting, before any of the text is taken apart."""
    lines, marks = max(map(text.count, "\r\n")), max(map(text.count, ",;\t"))
    sample = text[: 1 << 18]
    density = len(re.findall(r"[-+]?\d[\d.e+-]{0,24}|[^\s,;\"'\[\]]", sample)) / (len(sample) or 1)
    # There is room for blank lines and margins, and a list may wrap its rows.
    rows = text.count("[") if is_list(sample) else lines
    if rows > 3 * MAX_SIDE or marks > 1.01 * MAX_CELLS or density * len(text) > 1.1 * MAX_CELLS:
        raise InputError(f"the map is past {SIZE_LIMIT}.")


def _strings(row: Row) -> list[Row]:
    """A list with a string for each row of the map."""
    if len({len(string) for string in row.cells}) > 1:
        raise InputError(f"line {row.line}: the strings of the list are not equally long.")
    return [Row(row.line, list(string)) for string in row.cells]


def _characters(text: str) -> list[Row]:
    lines = [(n, s) for n, s in enumerate(textwrap.dedent(text).split("\n"), 1) if s]
    check_size(len(lines) or 1, max((len(s.rstrip()) for _, s in lines), default=1) or 1)
    # Spaces at the end of a line are cells only if the rows need them to be equally long.
    if len({len(s.rstrip()) for _, s in lines}) == 1 or len({len(s) for _, s in lines}) > 1:
        lines = [(n, s.rstrip()) for n, s in lines]
    return [Row(n, list(s)) for n, s in lines]


def _separated(text: str, notes: list[str]) -> list[Row] | None:
    """The rows, if something stands between the cells."""
    mark = separator(text, "\t;,")
    rows = split_rows(text, mark)
    if max((len(row.cells) for row in rows), default=0) < 2:
        return None
    if mark:
        rows = _from_spreadsheet(rows, notes)
    words = {cell for row in rows for cell in row.cells}
    drawn = len({len(line) for line in text.split("\n") if line.strip()}) == 1
    even = len({len(row.cells) for row in rows}) == 1
    if drawn and not mark and all(len(word) == 1 for word in words):
        gaps = set(re.findall(r"(?<=\S) +(?=\S)", text))
        if len(gaps) > 1 or len(max(gaps, default="")) > 2:
            return None  # such wide or uneven gaps are floor
    # Otherwise the spaces or commas are cells themselves.
    if all(map(_ONE_CELL.fullmatch, words)) and (even or not drawn):
        return rows
    return rows if mark and not drawn else None


def _from_spreadsheet(rows: list[Row], notes: list[str]) -> list[Row]:
    """Without titles, margins, and the numbers of rows and columns."""
    for title in [row for row in rows if _is_title(row)]:
        rows.remove(title)
        notes.append(f"Line {title.line} was taken for a title.")
    tight = without_margins([row for row in rows if any(row.cells)])
    if not tight:
        return []
    top, side = tight[0].cells, [row.cells[0] for row in tight[1:] if row.cells]
    if len(top) > 2 and not top[0] and counts_up(top[1:]) and counts_up(side):
        notes.append("The first row and column only number the others, and were left out.")
        return [Row(row.line, row.cells[1:]) for row in tight[1:]]
    if len(top) > 4 and side and counts_up(top):
        notes.append("The first row only numbers the columns, and was left out.")
        return tight[1:]
    # If any cell inside is blank, blank is a symbol, and empty rows and columns are made of it.
    return tight if all(all(row.cells) for row in tight) else rows


def _is_title(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return len(filled) < 3 and any(re.search(r"[^\W\d]{3}.* \S", cell) for cell in filled)


def _numbered(rows: Sequence[Sequence[str]]) -> tuple[list[str], Array]:
    """The symbols' names in reading order, and each cell's position among them."""
    spellings: dict[str, None] = {}
    for row in rows:
        spellings |= dict.fromkeys(row)
        if len(spellings) > MAX_SYMBOLS:
            raise InputError(f"has more than the limit of {MAX_SYMBOLS} different symbols.")
    names = list(dict.fromkeys(map(_name, spellings)))
    position = {spelling: names.index(_name(spelling)) for spelling in spellings}
    return names, np.array([np.fromiter(map(position.get, row), np.int16) for row in rows])


def _name(cell: str) -> str:
    """A name that can be typed. 1, +1 and 1.0 are the same symbol."""
    if NUMBER.fullmatch(number := cell.replace(",", ".")):
        return f"{float(number) + 0.0:.12g}"
    name = {"": "blank", " ": "space", "\t": "tab"}.get(cell, cell)
    return name if name.isprintable() else ascii(name)[1:-1]
