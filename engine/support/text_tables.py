"""From text to rows of cells: CSV with any usual separator, spaced columns, or a Python list."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from .errors import InputError

MAX_TABLE_CELLS = 10_000_000
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.I | re.A)

_TYPESET = str.maketrans("−–‒\xa0\u2009\u202f“”‘’", "---   \"\"''", "\ufeff\u200b")
_LIST_START = re.compile(r"\s*(#.*\n\s*|(import|from) .*\n\s*)*+(\w[\w .:]*=\s*)?([\w.]+\(\s*)*\[")
_NEXT_ROW = re.compile(r"[\s,]*\[(?!\s*\[)")
_LIST_PART = re.compile(r"""#.*|b?"[^"\n]*"|b?'[^'\n]*'|[-+\w.]+|[^\s,]""")


class Row(NamedTuple):
    line: int
    cells: list[str]


def plain_text(text: str) -> str:
    """With the characters that books and word processors swap in put back, and no code fence."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = re.sub(r"(?m)^```\w* *$", "", text) if "```" in text else text
    return text if text.isascii() else text.translate(_TYPESET)


def separator(text: str, choices: str = "\t;|,") -> str | None:
    """What stands between the cells. None means spaces."""
    lines = [line.strip() for line in text[:100_000].split("\n")[:60] if line.strip()]
    for mark in choices:
        if sum(mark in line for line in lines) > len(lines) / 3:
            spaced = sum(bool(re.search(r"\d,\d+ +[-+]?\d", line)) for line in lines)
            return None if mark == "," and spaced > len(lines) / 3 else mark  # as in 3,3 8,8
    return None


def split_rows(text: str, mark: str | None) -> list[Row]:
    """The lines that are not blank, as cells without padding."""
    text = re.sub(r"\Asep=.\n", "\n", text)  # a hint for Excel
    if (text.count(mark) if mark else 0) + text.count("\n") > MAX_TABLE_CELLS:
        raise InputError(f"has more than the limit of {MAX_TABLE_CELLS:,} cells.")
    lines = text.split("\n")
    if mark is None:
        return [Row(n, line.split()) for n, line in enumerate(lines, 1) if line.strip()]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=mark, skipinitialspace=True)
    try:
        rows = (
            Row(reader.line_num, [_unguarded(cell.strip()) for cell in cells]) for cells in reader
        )
        return [row for row in rows if row.cells not in ([], [""])]
    except csv.Error:
        raise InputError(f"line {reader.line_num}: a quotation mark is never closed.") from None


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") and cell[-1] != "'" else cell


def csv_text(header: Sequence[Any], rows: Iterable[Iterable[Any]], mark: str = ",") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=mark, lineterminator="\n")
    writer.writerows(map(_guarded, row) for row in chain([header], rows))
    # Without the mark, Excel on Windows takes UTF-8 for its own code page.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _guarded(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return ""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return value if NUMBER.fullmatch(value) else "'" + value
    return value


def filled_rows(text: str, mark: str | None = None) -> list[Row]:
    """The rows that hold something."""
    text = plain_text(text)
    return [row for row in split_rows(text, mark or separator(text)) if any(row.cells)]


def without_margins(rows: list[Row]) -> list[Row]:
    """Without the empty columns that a spreadsheet leaves on either side."""
    used = [[i for i, cell in enumerate(row.cells) if cell] for row in rows]
    left = min((columns[0] for columns in used if columns), default=0)
    right = max((columns[-1] for columns in used if columns), default=0)
    return [Row(row.line, row.cells[left : right + 1]) for row in rows]


def taken_for_remarks(rows: list[Row]) -> list[str]:
    """A note on the rows that were left out although they hold a number."""
    lines = [str(row.line) for row in rows if re.search(r"\d", " ".join(row.cells))]
    if len(lines) > 1:
        shown = ", ".join(lines[:5]) + (", …" if len(lines) > 5 else "")
        return [f"Lines {shown} were left out, as they do not fit the table."]
    return [f"Line {line} was left out, as it does not fit the table." for line in lines]


def check_even(rows: list[Row]) -> None:
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            first = f"line {rows[0].line} has {len(rows[0].cells):,}"
            raise InputError(f"line {row.line} has {len(row.cells):,} cells, but {first}.")


def counts_up(cells: list[str]) -> bool:
    """Whether these are the numbers of rows or columns."""
    return any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def is_list(text: str) -> bool:
    return bool(_LIST_START.match(text))


def list_rows(text: str) -> tuple[list[Row], str]:
    """The innermost lists of a Python list or a printed array, which is read and never run; and
    the text after it, with its lines still numbered the same."""
    text = re.sub(r"np\.(?:float|int)\d+\(([^()]*)\)", r"\1", text)
    opening = _LIST_START.match(text)
    assert opening
    rows: list[Row] = []
    depth, line, seen, in_row, nested = 0, 1, 0, False, False
    for part in _LIST_PART.finditer(text, opening.end() - 1):
        word = part[0]
        if word == "[":
            line, seen = line + text.count("\n", seen, part.start()), part.start()
            if in_row and not rows[-1].cells:
                rows.pop()  # it was the outer list
            rows.append(Row(line, []))
            depth, in_row, nested = depth + 1, True, nested or depth > 0
            if depth > 2:
                raise InputError(f"line {line}: the list has more than two dimensions.")
        elif word == "]":
            depth, in_row = depth - 1, False
            # Rows may also be printed one by one, with no list around them.
            if depth == 0 and (nested or not _NEXT_ROW.match(text, part.end())):
                if re.compile(r" *[*+]").match(text, part.end()):
                    raise InputError(f"line {line}: code is not run, so print the list first.")
                return rows, "\n" * text.count("\n", 0, part.end()) + text[part.end() :]
        elif word == "...":
            raise InputError(
                f"line {line}: '...' stands for cells that NumPy left out; print `array.tolist()`."
            )
        elif word[0] != "#":
            quoted = len(word) > 1 and word[-1] in "\"'"
            if not in_row or not (quoted or word[-1].isalnum() or word[-1] in "._"):
                raise InputError(
                    f"line {line}: '{word[:20]}' is not a plain value in a row; code is not run."
                )
            rows[-1].cells.append(word.removeprefix("b")[1:-1] if quoted else word)
    raise InputError(f"line {line}: a '[' is never closed.")
