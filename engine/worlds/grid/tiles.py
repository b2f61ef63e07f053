"""What a map is made of: cells, tiles and moves."""

import re
from typing import Any, Literal, Self

import numpy as np
from pydantic import field_validator, model_validator

from ...mdp import Array
from ...support import Declared, InputError, option
from ..world import Reward

MAX_SIDE = 4096
MAX_CELLS = 2048 * 2048
SIZE_LIMIT = f"the limit of {MAX_SIDE:,} cells a side and {MAX_CELLS:,} in all"
Cell = tuple[int, int]

# Each action's step in rows and columns.
MOVES = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up-right": (-1, 1),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "up-left": (-1, -1),
    "stay": (0, 0),
}


class Tile(Declared):
    """What a symbol of the map means."""

    wall: bool = option(False, "Wall", "The agent cannot enter it.")
    start: bool = option(False, "Start", "Episodes start here.")
    reward: Reward | None = option(None, "Reward", "Paid instead of the step reward. Auto: none.")
    ends: bool = option(False, "Ends the episode", "A goal, a pit or an exit.")
    when: Literal["enter", "leave"] = option(
        "enter", "Takes effect on", "Whether the effect comes on entering the cell or on leaving."
    )
    slip: float | None = option(None, "Slip", "From this cell: ice. Auto: the world's.", ge=0, le=1)
    to: Cell | None = None

    @property
    def is_state(self) -> bool:
        """Whether the agent can rest here."""
        return not self.wall and (self.when == "leave" or not (self.ends or self.to))

    @field_validator("to", mode="before")
    @classmethod
    def _is_a_cell(cls, to: Any) -> Any:
        if to is not None and not (isinstance(to, list | tuple) and len(to) == 2):
            raise InputError(f"should be [row, column], not {repr(to)[:40]}.")
        return to

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.ends and self.to:
            raise InputError("a cell cannot both end the episode ('ends') and teleport ('to').")
        if self.start and not self.is_state:
            raise InputError("a start cannot be a wall, nor end or teleport on entry.")
        return self


FLOOR, WALL, START, GOAL = Tile(), Tile(wall=True), Tile(start=True), Tile(ends=True)
BUILT_IN = {".": FLOOR, "#": WALL, "S": START, "G": GOAL}


def parse_cell(text: str) -> Cell:
    match = re.fullmatch(r"[^\w-]?\s*(\d{1,9})\s*[,; ]\s*(\d{1,9})\s*\W?", text.strip())
    if not match:
        raise InputError(f"'{text}' is not a cell; write its row and column, as in 2,3.")
    return int(match[1]), int(match[2])


def check_size(rows: int, columns: int) -> None:
    if min(rows, columns) < 1:
        raise InputError("a grid needs at least one row and one column.")
    if max(rows, columns) > MAX_SIDE or rows * columns > MAX_CELLS:
        raise InputError(f"a grid of {rows:,} × {columns:,} is past {SIZE_LIMIT}.")


def map_text(codes: Array) -> str:
    """The inverse of `Grid.codes`."""
    lines = np.pad(codes, ((0, 0), (0, 1)), constant_values=ord("\n"))
    return lines.astype("<u4").tobytes().decode("utf-32-le")
