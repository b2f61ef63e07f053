"""A policy as text: a drawing in arrows for a grid, a table of states and actions, or a chart.

A policy is read into a mask over states and actions. Several actions mean an even mix.
"""

import numpy as np

from engine.errors import InputError, unknown
from engine.files.cells import Row, filled_rows
from engine.files.chart import read_chart
from engine.files.labels import find_states, not_states
from engine.mdp import Array
from engine.model import Model
from engine.words import count
from engine.worlds import Grid
from engine.worlds.grid import MOVES

MAX_CHART_CHARACTERS = 1_000_000
ARROWS = dict(zip(MOVES, "↑→↓←↗↘↙↖•", strict=True))
_BITS = {arrow: 1 << a for a, arrow in enumerate(ARROWS.values())}
_TOKENS = np.array(
    ["".join(k for k, bit in _BITS.items() if bits & bit) or "." for bits in range(512)]
)


def read_policy(model: Model, text: str) -> tuple[Array, list[str]]:
    """The mask, and notes on what the text leaves out."""
    if not isinstance(model.world, Grid):
        if len(text) > MAX_CHART_CHARACTERS:
            raise InputError(f"is past a chart's limit of {MAX_CHART_CHARACTERS:,} characters.")
        table = _state_rows(rows := filled_rows(text))
        if table and _is_for(model, table):
            return _read_table(model, table)
        return read_chart(model, rows)
    if "state" in text[:2000].lower() and (table := _state_rows(filled_rows(text))):
        return _read_table(model, table)
    bits = read_drawing(text, model.world.shape)[Grid.cell(model.keys)]
    own = model.world.action_bits
    stray = int(np.count_nonzero(bits & ~own.sum()))
    note = f"Arrows for moves that this world lacks were left out in {count(stray, 'cell')}."
    return (bits[:, None] & own).astype(bool), [note] if stray else []


def write_policy(model: Model, actions: Array) -> str:
    if isinstance(model.world, Grid):
        bits = np.zeros(model.world.shape, np.int64)
        bits[Grid.cell(model.keys)] = actions @ model.world.action_bits
        return write_drawing(bits)
    names = (" ".join(np.compress(row, model.actions)) for row in actions)
    return "state,policy\n" + "".join(
        f"{s},{a}\n" for s, a in zip(model.labels, names, strict=True)
    )


def read_drawing(text: str, shape: tuple[int, int]) -> Array:
    """Per cell, a bit for each action drawn there."""
    rows = [line.split() for line in text.split("\n") if line.strip()]
    if not rows:
        return np.zeros(shape, np.int64)
    if len(rows) != shape[0] or any(len(row) != shape[1] for row in rows):
        raise InputError("should have {} rows of {} cells, apart by spaces.".format(*shape))
    bits = {}
    for token in {token for row in rows for token in row}:
        if token not in (".", "#") and not set(token) <= set(_BITS):
            raise InputError(f"'{token[:20]}' is not made of the arrows {''.join(_BITS)}.")
        bits[token] = sum(_BITS.get(arrow, 0) for arrow in set(token))
    return np.array([[bits[token] for token in row] for row in rows])


def write_drawing(bits: Array) -> str:
    return "".join(" ".join(row) + "\n" for row in _TOKENS[bits].tolist()) if bits.any() else ""


def _state_rows(rows: list[Row]) -> list[Row] | None:
    """Each row's state and actions, if there are the columns state and policy."""
    for i, header in enumerate(rows[:20]):
        names = [cell.lower() for cell in header.cells]
        if "state" in names and (column := {"policy", "action"} & set(names)):
            state, action = names.index("state"), names.index(max(column))
            table = []
            for line, cells in rows[i + 1 :]:
                if any(cells[len(names) :]):
                    raise InputError(f"line {line} has more cells than the header.")
                cells = cells + [""] * len(names)
                table.append(Row(line, [cells[state], cells[action].lower()]))
            return table
    return None


def _is_for(model: Model, table: list[Row]) -> bool:
    """Whether a Blackjack table uses this model's own states and actions."""
    labels, actions = set(model.labels), set(model.actions)
    return all(state in labels and set(names.split()) <= actions for _, (state, names) in table)


def _read_table(model: Model, table: list[Row]) -> tuple[Array, list[str]]:
    actions = np.zeros((model.n_states, len(model.actions)), bool)
    labels = [row.cells[0] for row in table]
    states = find_states(model, labels, [row.line for row in table])
    for s, (line, (_, names)) in zip(states.tolist(), table, strict=True):
        for name in names.split() if s >= 0 else ():
            if name not in model.actions:
                raise InputError(f"line {line}: {unknown('action', name, model.actions)}")
            actions[s, model.actions.index(name)] = True
    left = int(np.count_nonzero(~(actions & model.mdp.allowed).any(axis=1)))
    note = f"No allowed action is given for {count(left, 'state')}; there the policy is random."
    return actions, [note] * (left > 0) + not_states(labels, states)
