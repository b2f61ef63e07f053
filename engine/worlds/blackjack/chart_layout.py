"""Where a strategy chart keeps its squares: in a table either way round, or one to a row."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from ...support import InputError, Row, place
from .chart_names import card, is_hand, section

_DEALER = re.compile(r"dealer|up.?card|showing|^up$")
_ACTION = re.compile(r"action|decision|move|^play$|policy|strategy")
_HAND = re.compile(r"hand|player|total|sum|pair|group|type|kind|category|soft|ace|state")


class Square(NamedTuple):
    where: str
    heading: str | None  # the kind of hand that its section holds
    hand: str
    dealer: int
    code: str


def squares(rows: list[Row], skipped: list[Row]) -> list[Square]:
    """The rows that hold no squares and head none are added to `skipped`."""
    for i, row in enumerate(rows):
        names = [cell.lower() for cell in row.cells]
        if _dealer_columns(row.cells):
            return list(_wide(rows, "line", skipped))
        if any(map(_ACTION.search, names)) and ("state" in names or _names_dealer(names)):
            skipped += rows[:i]
            return list(_long(names, rows[i + 1 :], skipped))
    # The dealer's cards may be the rows. Titles above and remarks below fill few cells.
    table = [row.cells for row in rows if sum(map(bool, row.cells)) > 2]
    turned = [Row(n, list(cells)) for n, cells in enumerate(zip_longest(*table, fillvalue=""), 1)]
    if any(_dealer_columns(row.cells) for row in turned):
        skipped += [row for row in rows if sum(map(bool, row.cells)) <= 2]
        return list(_wide(turned, "column", []))
    raise InputError(
        "no row or column names the dealer's cards 2 to A, so the squares could be any; "
        "label the chart, or give it the columns hand, dealer and action."
    )


def _names_dealer(names: list[str]) -> bool:
    return any(_DEALER.search(name) and not _ACTION.search(name) for name in names)


def _dealer_columns(cells: list[str]) -> dict[int, int]:
    """If this is a header, the dealer's card for each column that has one."""
    cards = {i: n for i, cell in enumerate(cells) if (n := card(cell))}
    are_totals = any(re.fullmatch(r"1[2-9]", cell) for cell in cells)
    return cards if len(set(cards.values())) == 10 and not are_totals else {}


def _wide(rows: list[Row], unit: str, skipped: list[Row]) -> Iterator[Square]:
    columns: dict[int, int] = {}
    heading, width = None, 0
    for line, cells in rows:
        filled = [cell for cell in cells if cell]
        if found := _dealer_columns(cells):
            # A header may lack the corner above the hands.
            columns = {i + (0 in found): n for i, n in found.items()}
            heading = section(" ".join(filled)) or heading
            width = len(cells) + (0 in found)
            continue
        first = min(columns, default=0)
        names_hand = any(is_hand(cell, heading) for cell in cells[: first or 2])
        if names_hand and not columns and len(filled) > 10:
            raise InputError(f"{unit} {line} names a hand before any row names the dealer's cards.")
        wordy = all(" " in cell for cell in cells[first:] if cell)
        if not columns or (wordy and not names_hand and len(filled) < 10):
            skipped.append(Row(line, cells))
            if len(filled) < 3 and not re.search(r"\d", "".join(filled)):
                heading = section(" ".join(filled)) or heading
            continue
        if len(cells) > first and card(cells[first - 1]) and card(cells[first]):  # A,7 unquoted
            hand = ",".join(cells[first - 1 : first + 1])
            cells = [*cells[: first - 1], hand, *cells[first + 1 :]]
        merged = wordy and sum(map(bool, cells[first:])) == 1  # as in "17+, always stand"
        if len(cells) <= max(columns) or any(cells[width:]) or merged:
            raise InputError(f"{unit} {line} does not have one square for each dealer's card.")
        if first > 1:  # a column of sections, named on their first row or on all
            heading = section(" ".join(cells[: first - 1])) or heading
        for i, dealer in columns.items():
            yield Square(f"{unit} {line}", heading, cells[first - 1], dealer, cells[i])


def _long(names: list[str], rows: list[Row], skipped: list[Row]) -> Iterator[Square]:
    action = next(i for i, name in enumerate(names) if _ACTION.search(name))
    dealer = next((i for i, name in enumerate(names) if _DEALER.search(name) and i != action), None)
    about = [i for i, name in enumerate(names) if _HAND.search(name) and i not in (action, dealer)]
    for line, cells in rows:
        if sum(map(bool, cells)) < 2 or [cell.lower() for cell in cells] == names:
            skipped.append(Row(line, cells))
            continue  # a remark, or the header again
        with place(f"line {line}"):
            if any(cells[len(names) :]):
                raise InputError("has more cells than the header; put a hand like A,7 in quotes.")
            cells = cells + [""] * len(names)
            hand = _hand_label({names[i]: cells[i].lower() for i in about})
            if dealer is None:  # our own labels, such as hard 16 v 10
                hand, _, upcard = hand.partition(" v ")
            else:
                upcard = cells[dealer]
            if " after " in upcard:
                skipped.append(Row(line, cells))
                continue  # a chart has one square for a hand, however it came about
            if not (number := card(upcard)):
                raise InputError(f"'{upcard[:20]}' is not a dealer's card.")
        yield Square(f"line {line}", None, hand, number, cells[action])


def _hand_label(cells: dict[str, str]) -> str:
    """One label from the columns that describe a hand."""
    kind, numbers = "", []
    for name, cell in cells.items():
        if cell in ("", "na", "n/a", "nan", "none", "null", "-", "false", "no", "0"):
            continue
        if cell in ("true", "yes", "1") and re.search(r"soft|ace|is.?pair|^pair$", name):
            kind = "pair" if "pair" in name or kind == "pair" else "soft"
        elif section(cell) and not re.search(r"\d| ", cell):
            kind = cell
        elif "pair" in name:
            return f"pair {cell}"
        else:
            numbers.append(cell)
    return f"{kind} {','.join(numbers)}".strip()
