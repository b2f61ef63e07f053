"""A grid world as its file describes it: a map of symbols, a legend, and the rules of moving."""

from functools import lru_cache
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from engine.declare import Declared, option
from engine.errors import InputError
from engine.mdp import Array

MAX_SIDE = 4096
MAX_CELLS = 2048 * 2048
MAX_REWARD = 1e100  # so that sums and their squares stay finite
Cell = tuple[int, int]
Reward = Annotated[float, Field(ge=-MAX_REWARD, le=MAX_REWARD)]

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
    slip: float | None = option(
        None, "Slip", "For moves from this cell: ice. Auto: the world's.", ge=0, le=1
    )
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


def check_size(rows: int, columns: int) -> None:
    if min(rows, columns) < 1:
        raise InputError("a grid needs at least one row and one column.")
    if max(rows, columns) > MAX_SIDE or rows * columns > MAX_CELLS:
        raise InputError(
            f"a grid of {rows:,} × {columns:,} is past the limit of {MAX_SIDE:,} cells a side "
            f"and {MAX_CELLS:,} in all."
        )


class Grid(Declared):
    other_keys = ("format", "run")

    kind: Literal["grid"] = "grid"
    title: str = ""
    gamma: float = option(
        0.9, "Discount γ", "What a reward one step later is worth now.", ge=0, le=1
    )
    slip: float = option(0.0, "Slip", "The chance that a move goes astray.", ge=0, le=1)
    step: Reward = option(-1.0, "Step reward", "The reward of an ordinary move.")
    bump: Reward | None = option(
        None, "Bump reward", "The reward of a blocked move. Auto: the step reward."
    )
    moves: Literal["four", "king", "king-stay", "left-right"] = option(
        "four", "Moves", "Four moves, a king's eight, those and staying put, or two along a row."
    )
    slip_to: Literal["sideways", "any-other"] = option(
        "sideways", "Slips go", "90° to either side, or evenly to any other direction."
    )
    wind: tuple[Annotated[int, Field(ge=-MAX_SIDE, le=MAX_SIDE)], ...] = ()
    gusts: bool = option(False, "Gusts", "Wind is one weaker, as given or one stronger, evenly.")
    legend: dict[str, Tile] = Field(default_factory=dict)
    map: str

    @field_validator("map")
    @classmethod
    def _tidy(cls, text: str, info: ValidationInfo) -> str:
        """Drop indentation and blank lines, unless the legend gives the space a meaning."""
        padding = "\t\r" if " " in info.data.get("legend", ()) else None
        rows = [row for line in text.split("\n") if (row := line.strip(padding))]
        check_size(len(rows), len(rows[0]) if rows else 0)
        for r, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise InputError(f"row {r} is {len(row)} long, but row 0 is {len(rows[0])} long.")
        return "\n".join(rows) + "\n"

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        rows, columns = self.shape
        if self.wind and len(self.wind) != columns:
            raise InputError(
                f"wind: needs one number a column, so {columns}, not {len(self.wind)}."
            )
        for symbol in self.legend:
            if len(symbol) != 1 or not symbol.isprintable():
                raise InputError(f"legend: {symbol!r} should be a single visible character.")
        if stray := self.map.translate(dict.fromkeys(map(ord, [*self.tiles, "\n"])))[:1]:
            r, c = divmod(self.map.index(stray), columns + 1)
            raise InputError(f"map: {stray!r} at row {r}, column {c} is not in the legend.")
        for symbol, tile in self.legend.items():
            if tile.to is None:
                continue
            where = f"legend.{symbol}.to: {list(tile.to)}"
            if not self.holds(tile.to):
                raise InputError(f"{where} is outside the {rows} × {columns} map.")
            target = self.tile(tile.to)
            if target.wall or (target.to and target.when == "enter"):
                raise InputError(f"{where} is a wall or teleports on entry, so it is no target.")
        return self

    @property
    def shape(self) -> tuple[int, int]:
        columns = self.map.index("\n")
        return len(self.map) // (columns + 1), columns

    @property
    def tiles(self) -> dict[str, Tile]:
        return BUILT_IN | self.legend

    @property
    def actions(self) -> tuple[str, ...]:
        if self.moves == "left-right":
            return "left", "right"
        return tuple(MOVES)[: {"four": 4, "king": 8, "king-stay": 9}[self.moves]]

    @property
    def action_bits(self) -> Array:
        """Each action's bit in a drawing of arrows, which means the same under all rules."""
        return np.array([1 << list(MOVES).index(action) for action in self.actions])

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.shape[0] and 0 <= cell[1] < self.shape[1]

    def symbol(self, cell: Cell) -> str:
        return self.map[cell[0] * (self.shape[1] + 1) + cell[1]]

    def tile(self, cell: Cell) -> Tile:
        return self.tiles[self.symbol(cell)]

    def codes(self) -> Array:
        """The map as an array of code points."""
        return _codes(self.map)

    def per_cell(self, per_tile: Any) -> Array:
        """Spread a list with one entry for each of `tiles` over the map."""
        per_tile, symbols = np.asarray(per_tile), [ord(symbol) for symbol in self.tiles]
        table = np.zeros((max(symbols) + 1, *per_tile.shape[1:]), per_tile.dtype)
        table[symbols] = per_tile
        return table.take(self.codes(), axis=0)

    # A cell's key does not depend on the grid's size, so estimates survive a resize.
    @staticmethod
    def key(rows: Any, columns: Any) -> Any:
        return rows * MAX_SIDE + columns

    @staticmethod
    def cell(key: Any) -> Any:
        return divmod(key, MAX_SIDE)

    def label(self, key: int) -> str:
        return "{},{}".format(*self.cell(key))

    def ending_label(self, key: int) -> str:
        return self.label(key)


def map_text(codes: Array) -> str:
    """The inverse of `Grid.codes`."""
    lines = np.pad(codes, ((0, 0), (0, 1)), constant_values=ord("\n"))
    return lines.astype("<u4").tobytes().decode("utf-32-le")


@lru_cache(2)
def _codes(text: str) -> Array:
    flat = np.frombuffer(text.encode("utf-32-le"), "<u4")
    return flat.reshape(-1, text.index("\n") + 1)[:, :-1]
