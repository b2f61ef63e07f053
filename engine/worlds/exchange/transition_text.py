"""A table of transitions as a spreadsheet, a script or a person wrote it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from ...mdp import Listed, TransitionTable
from ...support import InputError, Row, csv_text, separator
from ...support.text_tables import plain_text, split_rows, taken_for_remarks, without_margins
from ...support.toml_files import MAX_ROWS, check_rows
from ..graph import Graph, read_name, read_quantity
from ..graph.world import COLUMNS
from .imported import Imported, some, with_dead_ends

# Headings in lower case, without spaces, marks or what they add in brackets.
_HEADINGS = {
    "state": r"(current|from|source|start|this|origin)?(state|s)(t|0|from|id|name)?"
    r"|from|source|src|origin",
    "action": r"(action|act|a|decision|choice|move)(t|id|name|taken)?",
    "next state": r"(next|new|to|target|end|result(ing)?|successor|destination)(state|s)?"
    r"|(state|s)('|prime|next|to|t1|1|2|p)|dst|dest|ns",
    "probability": r"(trans(ition)?)?(prob(ability|a|s)?|pr|p|chance)|t",
    "reward": r"(expected|mean|immediate)?(rewards?|rew|r|payoff)(t1?)?",
    "noise": r"(reward)?(noise|sd|std(dev)?|sigma|σ|standarddeviation)",
    "done": r"done|(is)?terminal|terminated",
    "cost": r"costs?",
}
_ONLY_ACTION, _END = "step", "end"
_DIGIT = re.compile(r"\d")
_UNCLEAR = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")


def parse_transitions(text: str, title: str) -> Imported | None:
    """None unless it has a table's headings, or is five columns that make an MDP."""
    header, _ = _split(text[:20_000].rpartition("\n")[0] if len(text) > 20_000 else text, True)
    if not header and not _is_bare_table(text):
        return None
    rows, notes = _read(text)
    if not rows:
        raise InputError("has the headings of a table of transitions, but no rows.")
    return with_dead_ends(TransitionTable.of(rows), notes, title=title)


def pasted_rows(text: str) -> list[Listed]:
    """Whole rows for the editor's table, with or without their headings; none if it is narrower."""
    header, rows = _split(text)
    return _read(text)[0] if header or any(len(row.cells) > 4 for row in rows) else []


def _heading(cell: str) -> str | None:
    if cell == "t":  # the time; the transition function is a capital
        return None
    word = re.sub(r"\(.*\)|\[.*\]|[^\w']|_", "", re.sub("[′`´]", "'", cell.lower()))
    return next((name for name, forms in _HEADINGS.items() if re.fullmatch(forms, word)), None)


def _split(text: str, glance: bool = False) -> tuple[list[str], list[Row]]:
    """The headings, if there are any, and the rows below them."""
    lines = plain_text(text).split("\n")
    if len(lines) > MAX_ROWS:
        check_rows(sum(map(bool, lines)) - 100)
    for i, line in enumerate(lines[:200]):
        # As in p(s′ | s, a), whose marks would be taken for separators.
        line = re.sub(r"(?i)\b(next|new|from|to|current) +(?=state|s\b)", r"\1_", line[:2000])
        line = re.sub(r"(?<=\w) ?\([^()]*\)", "", line).lstrip("#")
        mark = separator(line)
        cells = next((row.cells for row in split_rows(line, mark)), [])
        found = set(map(_heading, cells))
        known = len(found - {None})
        if ({"state", "next state"} <= found and known > 2) or (known > 3 and len(line) > 25):
            below = "\n".join([""] * (i + 1) + lines[i + 1 :])
            return cells, [] if glance else split_rows(below, mark)
    if glance:
        return [], []
    text = re.sub(r"(?m)^\s*?[\[(]|[\])],? *$", "", "\n".join(lines))  # the rows of a list
    return [], without_margins([row for row in split_rows(text, separator(text)) if any(row.cells)])


def _is_bare_table(text: str) -> bool:
    """A map of numbers may be five wide too, but has neither words nor fractions that sum to 1."""
    try:
        rows = _read("\n".join(text[:20_000].split("\n")[:100]))[0]
    except InputError:
        return False
    sums = defaultdict[Any, float](float)
    for row in rows:
        sums[row[:2]] += row.probability
    wholes = sum(abs(total - 1) < 0.002 for total in sums.values())
    telling = any(0 < row.probability < 1 or re.search(r"[^\W\d]", row.action) for row in rows)
    return telling and 2 * wholes > len(sums)


def _read(text: str) -> tuple[list[Listed], list[str]]:
    header, rows = _split(text)
    columns, notes = _columns(header) if header else ({n: i for i, n in enumerate(COLUMNS)}, [])
    if not header:
        notes.append(
            f"There are no headings, so the columns were read as {', '.join(COLUMNS[:5])}."
        )
    rows = [row for row in rows if not all(re.fullmatch(r"|[-=:+]{3,}", c) for c in row.cells)]
    at = columns["next state"]
    reached = {cell for _, cells in rows for cell in cells[at : at + 1]}
    remarks = {row.line: row for row in rows if _is_remark(row.cells, columns, reached)}
    rows = [row for row in rows if row.line not in remarks]
    notes += taken_for_remarks(list(remarks.values()))
    numeric = [columns[name] for name in (*COLUMNS[3:], "cost") if name in columns]
    quantity = _number_reader(
        {cell for _, cells in rows for i in numeric for cell in cells[i : i + 1]}
    )
    name, verb, width = _name_reader(notes), _name_reader(notes), len(header) or len(COLUMNS)
    usual = {"action": _ONLY_ACTION, "probability": "1", "reward": "0", "noise": "", "done": ""}
    picks = [
        (columns.get(key, width), usual.get(key, "") * (key not in columns))
        for key in (*COLUMNS, "done", "cost")
    ]
    listed: list[Listed] = []
    finals = []
    for line, cells in rows:
        try:
            if any(cells[width:]):
                raise InputError(
                    f"it has {len(cells)} cells for {width} columns; "
                    "put a name or a number that has a comma in quotes."
                )
            cells = cells + [""] * (width + 1)
            state, action, to, p, reward, noise, done, cost = (
                cells[i] or blank for i, blank in picks
            )
            if listed and not state:  # merged cells, or a name left out as the same again
                state, action = listed[-1].state, action or listed[-1].action
            elif listed and not action and name(state) == listed[-1].state:
                action = listed[-1].action
            if not all(given := (state, action, to, p, reward or cost)):
                raise InputError(f"the {COLUMNS[given.index('')]} is missing.")
            paid = quantity(reward or "0") - quantity(cost or "0")
            listed.append(
                Listed(
                    name(state), verb(action), name(to), quantity(p), paid, quantity(noise or "0")
                )
            )
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        finals += [len(listed) - 1] * (done.lower() in ("true", "1", "1.0", "yes", "y"))
    return (ending_at(listed, finals) if finals else listed), notes


def _columns(header: list[str]) -> tuple[dict[str, int], list[str]]:
    columns: dict[str, int] = {}
    for i, name in enumerate(map(_heading, header)):
        if name and columns.setdefault(name, i) != i:
            raise InputError(
                f"the columns '{header[columns[name]]}' and '{header[i]}' both mean {name}."
            )
    for name in {"state", "next state"} - columns.keys():
        raise InputError(f"no column is headed '{name}'.")
    others = [cell for i, cell in enumerate(header) if cell and i not in columns.values()]
    missing = {
        "action": "so every state has one action: a Markov reward process",
        "probability": "so every transition is certain",
        "reward": "so costs count as negative rewards" if "cost" in columns else "so all are 0",
    }
    lacking = [name for name in missing if name not in columns]
    if others and set(lacking) - ({"reward"} if "cost" in columns else set()):
        raise InputError(f"no column is headed '{lacking[0]}'; it has {some(others)} instead.")
    notes = [f"There is no column '{name}', {missing[name]}." for name in lacking]
    return columns, notes + [f"Columns left out: {some(others)}."] * bool(others)


def _is_remark(cells: list[str], columns: dict[str, int], reached: set[str]) -> bool:
    """A title, a total, a comment, or the headings again."""
    state, to = ("".join(cells[columns[key] : columns[key] + 1]) for key in ("state", "next state"))
    if state and to:
        is_comment = cells[0][:1] == "#" and cells[0] not in reached
        return is_comment or (not any(map(_DIGIT.search, cells)) and _heading(to) == "next state")
    filled = list(filter(None, cells))
    return len(filled) == 1 or bool(re.match(r"(?i)#|(grand )?total\b|sum\b", filled[0]))


def _name_reader(notes: list[str]) -> Callable[[str], str]:
    """Spreadsheets capitalise words unasked, so only short names differ by case alone."""
    spelt: dict[str, str] = {}

    @cache
    def read(cell: str) -> str:
        quoted = len(cell) > 2 and cell[0] == cell[-1] and cell[0] in "'\""
        name = read_name(cell[1:-1] if quoted else re.sub(r"^(-?\d+)\.0$", r"\1", cell))  # pandas
        if not re.search(r"[^\W\d]{3}", name):
            return name
        first = spelt.setdefault(unicodedata.normalize("NFKC", name).casefold(), name)
        if first != name and len(notes) < 10:
            notes.append(f"'{name}' was read as '{first}'.")
        return first

    return read


def _number_reader(cells: set[str]) -> Callable[[str], float]:
    """In 1,250 the comma may mark decimals or thousands. The other numbers tell which."""
    clear = (cell for cell in cells if not _UNCLEAR.fullmatch(cell))
    marks = {
        found[1]
        for cell in clear
        if (found := re.search(r"([.,])\d+(?:[eE][-+]?\d+|\s*%)?$", cell))
    }

    @cache
    def read(cell: str) -> float:
        if "," in cell and _UNCLEAR.fullmatch(cell) and len(marks) != 1:
            raise InputError(
                f"the comma in {cell} may mark decimals or thousands; "
                "use a decimal point, and nothing between thousands."
            )
        cell = re.sub(r"^\((.*)\)$", r"-\1", re.sub(r"[$€£\"']", "", cell))  # as accountants do
        return read_quantity(cell.replace(".", "").replace(",", ".") if marks == {","} else cell)

    return read


def ending_at(rows: list[Listed], finals: list[int]) -> list[Listed]:
    """With these rows ending the episode, as Gymnasium's `terminated` does. A state that is only
    ever entered so, and leads nowhere, is terminal; other such rows lead to a new one."""
    final = set(finals)
    idle = {rows[i].next_state for i in final}
    for i, row in enumerate(rows):
        if i not in final and row.state != row.next_state:
            idle.discard(row.next_state)
        if row.state != row.next_state or row.reward:
            idle.discard(row.state)
    states, end = {row.state for row in rows}, _END
    while end in states:
        end += "′"
    return [
        row._replace(next_state=end) if i in final and row.next_state not in idle else row
        for i, row in enumerate(rows)
        if row.state not in idle
    ]


def transitions_text(graph: Graph) -> tuple[str, list[str]]:
    table = graph.transitions
    width = 6 if len(table.noise) else 5
    text = csv_text(COLUMNS[:width], (row[:width] for row in table.rows()))
    notes = [f"A table does not hold γ, which is {graph.gamma:g}, or where episodes start."]
    return text, notes + too_long_to_read(len(table))


def too_long_to_read(rows: int) -> list[str]:
    return [f"rlgui itself reads at most {MAX_ROWS:,} rows of text; an .npz file holds more."] * (
        rows > MAX_ROWS
    )
