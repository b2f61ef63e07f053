"""A policy as text: a drawing in arrows for a grid, or a table of states and actions.

A policy is read into a mask over states and actions. Several actions mean an even mix.
"""

import csv
import io

import numpy as np

from engine.errors import InputError, place, unknown
from engine.mdp import Array
from engine.model import Model
from engine.worlds import Grid
from engine.worlds.grid import MOVES

ARROWS = dict(zip(MOVES, "↑→↓←↗↘↙↖•", strict=True))
_BITS = {arrow: 1 << a for a, arrow in enumerate(ARROWS.values())}
_TOKENS = np.array(
    ["".join(k for k, bit in _BITS.items() if bits & bit) or "." for bits in range(512)]
)


def read_policy(model: Model, text: str) -> tuple[Array, list[str]]:
    """The mask, and notes on what the text leaves out."""
    if text.lstrip().lower().startswith("state,"):
        return _read_table(model, text), []
    if isinstance(model.world, Grid):
        bits = read_drawing(text, model.world.shape)[Grid.cell(model.keys)]
        return (bits[:, None] >> np.arange(len(model.actions)) & 1).astype(bool), []
    raise InputError("is not a table with the columns state and policy.")


def write_policy(model: Model, actions: Array) -> str:
    if isinstance(model.world, Grid):
        bits = np.zeros(model.world.shape, np.int64)
        bits[Grid.cell(model.keys)] = actions @ (1 << np.arange(len(model.actions)))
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


def _read_table(model: Model, text: str) -> Array:
    actions = np.zeros((model.n_states, len(model.actions)), bool)
    for line, row in enumerate(csv.DictReader(io.StringIO(text.strip())), 2):
        with place(f"line {line}"):
            s = model.state(row["state"])
            for name in (row.get("policy") or "").split():
                if name not in model.actions:
                    raise unknown("action", name, model.actions)
                actions[s, model.actions.index(name)] = True
    return actions
