"""A table of values as someone's code, spreadsheet or book wrote it, and how it was rounded."""

import io
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np

from ..mdp import Array
from ..support import NUMBER, InputError, Row, check_even, counts_up, list_rows, place, separator
from ..support.text_files import read_bytes, read_text
from ..support.text_tables import plain_text, split_rows, taken_for_remarks, without_margins

_VALUE = re.compile(r"(state.?)?values?|v|v ?[(*_].*|utility|u")
_LABEL = re.compile(r"s|x|y|r|c|.*(state|cell|row|col|hand|player|dealer|ace).*")
_NOTHING = re.compile(r"\D?|nan|none|null|n/?a|#n/a|wall|goal|#+|-+|x+", re.I)
_ENDLESS = re.compile(r"[-+]?(inf|infinity|∞)", re.I)
_ENTRY = re.compile(r"""(\([^()]*\)|'[^']*'|"[^"]*"|(?<![-.\w])\d+)\s*:\s*([^\s,{}]+)""")
# Words, such as "Converged after 12 sweeps:", may come before a printed array.
_ARRAY = re.compile(r"^[^\[\n]*\[(?=\s*(?:[-+\[.\d]|nan|inf))", re.M)
_CALLED = re.compile(r"\b(values?|v(?:_\w+)?|utilit\w+)\b|\b(?:policy|pi|actions?|q|rewards?)\b")
_NAMED = re.compile(
    r"(?:[VvUu][*π]? ?[(\[](?P<called>.+)[)\]]|(?P<name>\"?[^\W\d][^,;:=\t]*?))"
    r"(?: *[:=,;\t] *| +)(?P<value>[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?)"
)
MAX_ARRAYS = 200


@dataclass(frozen=True, eq=False)
class Table:
    values: Array  # rows × columns, or one for each label; NaN where a cell holds no number
    rounding: Array  # how far each may be from the number that it stands for
    labels: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()  # where each label stands
    notes: tuple[str, ...] = ()  # on what else the text held

    @classmethod
    def of(cls, numbers: Any) -> "Table":
        """From an array. If its numbers are short, it was rounded."""
        try:
            values = np.atleast_2d(np.asarray(numbers).astype(float, casting="same_kind").squeeze())
        except (TypeError, ValueError):
            raise InputError("is not an array of real numbers.") from None
        if values.ndim > 2 or not values.size:
            raise InputError(f"has the shape {values.shape}, not that of a list or a table.")
        small = values[np.abs(values) < 1e15]
        # Whole numbers in an array of floats are more likely exact than rounded.
        places = [n for n in range(7) if np.allclose(small.round(n), small, rtol=2e-7, atol=0)]
        rounding = 0.5 * 10.0 ** -places[0] if places and places[0] else 0.0
        return cls(values, np.full(values.shape, rounding))


def read_table(path: Path) -> Table:
    with place(path):
        if path.suffix.lower() != ".npy":
            return parse_table(read_text(path))
        data = io.BytesIO(read_bytes(path))
        try:
            array = np.lib.format.read_array(data, allow_pickle=False)
        except Exception:  # a damaged header fails in many ways
            raise InputError("is not a NumPy file of plain numbers.") from None
        return Table.of(array)


def parse_table(text: str) -> Table:
    text = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", plain_text(text))
    if "{" in text and (entries := _ENTRY.findall(text)):  # a printed dictionary
        braced = text[text.index("{") : text.rfind("}") + 1]
        if stray := re.search(r"[^\s,{}:]{0,30} ?:[^,}]{0,20}", _ENTRY.sub("", braced)):
            raise InputError(f"'{stray[0].strip()}' is not a state and its value.")
        if braced.count("{") > 1:
            raise InputError("holds more than one dictionary; keep only the one to check.")
        table = _labelled([Row(1, [key.strip("'\""), value]) for key, value in entries], ",")
        return replace(table, notes=_rows_in(text.replace(braced, "\n" * braced.count("\n"))))
    if named := _named_values(text):
        return _labelled(named, ";" if ";" in text else ",")
    if _ARRAY.search(text[:2000]):
        return _printed(text)
    mark = separator(text)
    rows = [row for row in split_rows(text, mark) if not _is_rule(row)]
    for i, (_, names) in enumerate(rows[:20]):
        names = [name.lower() for name in names]
        value = next((j for j, name in enumerate(names) if _VALUE.fullmatch(name)), None)
        labels = [j for j, name in enumerate(names) if j != value and _LABEL.fullmatch(name)]
        if value is not None and labels and not any(map(_is_number, names)) and mark:
            if {"x", "y"} & set(names):
                raise InputError("x and y could count from any corner; name them row and column.")
            labels.sort(key=lambda j: _rank(names[j]))
            body = _columns(rows[i:], labels, value)
            return replace(_labelled(body, mark), notes=_left_out(rows, [rows[i], *body]))
    body = _body(rows)
    rows, notes = without_margins(body), _left_out(rows, body)
    if rows and all(len(r.cells) == 2 and re.search(r" v |^\(", r.cells[0]) for r in rows):
        return replace(_labelled(rows, mark), notes=notes)
    return replace(_numbers(rows, mark), notes=notes)


def _named_values(text: str) -> list[Row]:
    """If all of it is like `cool 15.5`, `cool: 15.5` or `V(cool) = 15.5`, by lines or in a list."""
    rows = []
    for line, words in enumerate(text.split("\n"), 1):
        listed = len(re.findall("[:=]", words)) > 1
        for item in filter(str.strip, re.split(r"[,;] ", words) if listed else [words]):
            found = _NAMED.fullmatch(item.strip(" ,;")) if len(item) < 200 else None
            if (
                not found
                or not (name := found["called"] or found["name"].strip('"'))
                or (_NOTHING.fullmatch(name) and len(name) > 1)
            ):
                return []
            rows.append(Row(line, [name, found["value"]]))
    names = {row.cells[0] for row in rows}
    return rows if len(names) == len(rows) > 1 or "(" in text else []


def _printed(text: str) -> Table:
    """Of several printed arrays, the last one that is called values, or else the last of all."""
    arrays: list[tuple[bool, list[Row]]] = []
    notes: tuple[str, ...] = ()
    while opening := _ARRAY.search(text):
        before = text[: opening.end() - 1]
        rows, text = list_rows("\n" * before.count("\n") + text[len(before) :])
        called = _CALLED.search(before.rstrip().rpartition("\n")[2].lower())
        arrays.append((bool(called and called[1]), rows))
        notes += _rows_in(before)
        if len(arrays) > MAX_ARRAYS:
            raise InputError(f"holds more than {MAX_ARRAYS} arrays; keep only the one to check.")
    named, rows = max(reversed(arrays), key=lambda array: array[0])
    notes += _rows_in(text)
    if len(arrays) == 1:
        return replace(_numbers(rows, ","), notes=notes)
    which = "the last one called values" if named else "the last one"
    many = "two" if len(arrays) == 2 else len(arrays)
    note = f"There are {many} arrays; {which}, from line {rows[0].line}, was read."
    with place(note.removesuffix(".")):
        return replace(_numbers(rows, ","), notes=(note, *notes))


def _rows_in(text: str) -> tuple[str, ...]:
    """A note on any rows of numbers in the text around a printed array or dictionary."""
    lines = enumerate(text.split("\n"), 1)
    rows = [Row(n, [line]) for n, line in lines if len(NUMBER.findall(line)) > 1]
    return tuple(taken_for_remarks(rows))


def _left_out(rows: list[Row], kept: list[Row]) -> tuple[str, ...]:
    lines = {row.line for row in kept}
    return tuple(taken_for_remarks([row for row in rows if row.line not in lines]))


def _rank(name: str) -> int:
    """Labels are read as row, column; or as player, dealer, ace."""
    return 2 if "ace" in name else int(name == "c" or "col" in name or "dealer" in name)


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.replace(",", "")) or _ENDLESS.fullmatch(cell))


def _is_rule(row: Row) -> bool:
    """An empty row, or a line drawn between rows."""
    return all(re.fullmatch(r"|[-=+:]{3,}", cell) for cell in row.cells)


def _columns(rows: list[Row], labels: list[int], value: int) -> list[Row]:
    header, picked = rows[0], []
    for line, row in rows[1:]:
        if sum(map(bool, row)) == 1 and re.match(r"(?!.* v ).*[^\W\d]{3}", max(row)):
            continue  # a remark
        if any(row[len(header.cells) :]):
            advice = "put a state such as 2,3 in quotes"
            raise InputError(f"line {line} has more cells than the header; {advice}.")
        row = row + [""] * len(header.cells)
        if row[value] != header.cells[value]:  # the header may come again
            picked.append(Row(line, [",".join(row[j] for j in labels), row[value]]))
    return picked


def _body(rows: list[Row]) -> list[Row]:
    """Without the titles above and the remarks below."""

    def is_words(row: Row) -> bool:
        filled = [cell for cell in row.cells if cell]
        words = [c for c in filled if not (_is_number(c) or _NOTHING.fullmatch(c))]
        if len(filled) == 2 and re.search(r" v |^\(", filled[0]):
            return False
        if len(filled) > 1 and ascii_lowercase.startswith("".join(filled).lower()):
            return True  # a spreadsheet's names for its columns
        misfit = 2 * len(words) > len(filled) or len(row.cells) != width
        return misfit and any(re.search(r"[^\W\d]", word) for word in words)

    width = len(rows[len(rows) // 2].cells) if rows else 0
    while rows and is_words(rows[0]):
        rows = rows[1:]
    while rows and is_words(rows[-1]):
        rows = rows[:-1]
    # pandas prints no corner above the numbers of the rows.
    if len(rows) > 1 and len(rows[0].cells) == width - 1 and counts_up(rows[0].cells):
        return [Row(rows[0].line, ["", *rows[0].cells]), *rows[1:]]
    return rows


def _labelled(rows: list[Row], mark: str | None) -> Table:
    table = _numbers([Row(row.line, row.cells[1:]) for row in rows], mark)
    labels, lines = tuple(row.cells[0] for row in rows), tuple(row.line for row in rows)
    return Table(table.values.ravel(), table.rounding.ravel(), labels, lines)


def _numbers(rows: list[Row], mark: str | None) -> Table:
    check_even(rows)
    lines = {cell: row.line for row in reversed(rows) for cell in row.cells}
    numbers = {cell: _decimal(cell, line) for cell, line in lines.items()}
    finite = [n.as_tuple() for n in numbers.values() if n.is_finite()]
    if all(n.is_nan() for n in numbers.values()):
        raise InputError("holds no numbers.")
    commas = [cell for cell in lines if "," in cell and "." not in cell]
    if commas and mark != ";" and all(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", c) for c in commas):
        raise InputError(
            f"line {lines[commas[0]]}: the comma in {commas[0]} may mark decimals or thousands; "
            "use a decimal point, and nothing between thousands."
        )
    # Zeros at the end are often dropped, so the longest numbers tell how all were rounded:
    # to that many decimals, or to that many digits.
    last = min((int(n.exponent) for n in finite), default=0)
    digits = max((len(n.digits) for n in finite), default=0)
    read = {
        cell: (float(n), 0.5 * 10.0 ** (max(last, n.adjusted() - digits + 1) if n else last))
        for cell, n in numbers.items()
    }
    both = np.array([[read[cell] for cell in row.cells] for row in rows])
    return Table(both[..., 0], both[..., 1])


def _decimal(cell: str, line: int) -> Decimal:
    if _ENDLESS.fullmatch(cell):
        return Decimal(cell.replace("∞", "inf"))
    if _NOTHING.fullmatch(cell):
        return Decimal("nan")
    text = cell.lstrip("'")
    if re.fullmatch(r"[-+]?\d{1,3}((,\d{3})+\.|(\.\d{3})+,)\d*", text):  # thousands and decimals
        text = text.replace(min(",.", key=text.index), "")
    if not NUMBER.fullmatch(text := text.replace(",", ".")):
        raise InputError(f"line {line}: '{cell[:30]}' is not a number.")
    if Decimal(text).adjusted() > 300:
        raise InputError(f"line {line}: {cell[:30]} is too large to be a value.")
    return Decimal(text)
