"""A policy on a grid as a drawing in arrows."""

import numpy as np

from ...mdp import Array
from ...support import InputError
from .tiles import MOVES

ARROWS = dict(zip(MOVES, "↑→↓←↗↘↙↖•", strict=True))
_BITS = {arrow: 1 << a for a, arrow in enumerate(ARROWS.values())}
_TOKENS = np.array(["".join(k for k in _BITS if bits & _BITS[k]) or "." for bits in range(512)])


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
