"""A grid world as its file describes it: a map of symbols, a legend, and the rules of moving."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, permutations
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from ...mdp import MDP, Array
from ...support import InputError, count, filled_rows, number, option, unknown
from ..model import Model
from ..policy_tables import policy_rows, read_policy_table
from ..world import Printed, Reward, Sheet, World
from .arrows import ARROWS, read_drawing, write_drawing
from .generators import GENERATORS, generated_keys
from .rules import compile_grid
from .scenery import task_of
from .tiles import BUILT_IN, MAX_SIDE, MOVES, Cell, Tile, check_size, parse_cell

LARGEST_PRINTED = 40  # rows or columns
OWN_SLIPS = "slip_left", "slip_right", "slip_back", "slip_stay"


class Grid(World):
    keeps_estimates, state_noun, main_options = True, "Cell ", ("gamma", "slip")
    shapes, stable_keys = tuple(GENERATORS), True

    kind: Literal["grid"] = "grid"
    slip: float = option(0.0, "Slip", "The probability that a move goes astray.", ge=0, le=1)
    step: Reward = option(-1.0, "Step reward", "The reward of an ordinary step.")
    bump: Reward | None = option(None, "Bump reward", "Of a blocked move. Auto: the step reward.")
    moves: Literal["four", "king", "king-stay", "left-right"] = option(
        "four", "Moves", "Four moves, a king's eight, those and staying put, or two along a row."
    )
    slip_to: Literal["sideways", "any-other"] = option(
        "sideways", "Slips go", "90° to either side, or evenly to any other direction."
    )
    slip_left: float = option(0.0, "Slip left", "The probability of veering 90° left.", ge=0, le=1)
    slip_right: float = option(
        0.0, "Slip right", "The probability of veering 90° right.", ge=0, le=1
    )
    slip_back: float = option(0.0, "Slip back", "The probability of going backward.", ge=0, le=1)
    slip_stay: float = option(0.0, "Stay put", "The probability of not moving.", ge=0, le=1)
    wrap: bool = option(
        False, "Edges wrap round", "Leaving at one edge enters at the opposite one."
    )
    action_order: tuple[str, ...] = ()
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
        if (astray := self.slip + sum(self.own_slips)) > 1 + 1e-9:
            raise InputError(f"the probabilities of slipping sum to {astray:.6g}, which is over 1.")
        if self.action_order and sorted(self.action_order) != sorted(self._moves):
            raise InputError(f"action_order: should list {', '.join(self._moves)}, each once.")
        if self.wind and len(self.wind) != columns:
            raise InputError(f"wind: needs {columns} numbers, one a column, not {len(self.wind)}.")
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
    def own_slips(self) -> tuple[float, ...]:
        return tuple(getattr(self, name) for name in OWN_SLIPS)

    @property
    def actions(self) -> tuple[str, ...]:
        return self.action_order or self._moves

    @property
    def _moves(self) -> tuple[str, ...]:
        if self.moves == "left-right":
            return "left", "right"
        return tuple(MOVES)[: {"four": 4, "king": 8, "king-stay": 9}[self.moves]]

    @property
    def action_bits(self) -> Array:
        """Each action's bit in a drawing of arrows, which means the same under all rules."""
        return np.array([1 << list(MOVES).index(action) for action in self.actions])

    @property
    def task(self) -> str:
        return task_of(self)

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

    def compile(self) -> tuple[MDP, Array]:
        return compile_grid(self)

    def sheets(self, keys: Array) -> list[Sheet]:
        states = np.full(self.shape, -1, np.int32)
        states[self.cell(keys)] = np.arange(len(keys))
        return [Sheet(states, ("row", "column"), range(self.shape[0]), range(self.shape[1]))]

    def state_named(self, model: Model, label: str) -> int:
        if (state := self.place_named(model, label)) < 0:
            raise InputError(f"the agent cannot rest in cell {label}, so it is not a state.")
        return state

    def place_named(self, model: Model, label: str) -> int:
        if not self.holds(cell := parse_cell(label)):
            raise InputError("cell {} is outside the {} × {} map.".format(label, *self.shape))
        return int(model.find(self.key(*cell)))

    def same_states(self, model: Model, before: Model) -> Array:
        return before.find(model.keys)

    def observations(self, model: Model) -> tuple[Array, int]:
        numbers = np.asarray(np.ravel_multi_index(self.cell(model.all_keys), self.shape))
        # An exit that acts on leaving is a state too, so the end needs a number of its own.
        exits = model.n_states + np.flatnonzero(model.find(model.terminal_keys) >= 0)
        numbers[exits] = cells = self.shape[0] * self.shape[1]
        return numbers, cells + (len(exits) > 0)

    @property
    def table_shape(self) -> tuple[int, int]:
        return self.shape

    def read_policy(self, model: Model, text: str) -> tuple[Array, list[str]]:
        if "state" in text[:2000].lower() and (table := policy_rows(filled_rows(text))):
            return read_policy_table(model, table)
        bits = read_drawing(text, self.shape)[self.cell(model.keys)]
        stray = int(np.count_nonzero(bits & ~self.action_bits.sum()))
        note = f"Arrows for moves that this world lacks were left out in {count(stray, 'cell')}."
        return (bits[:, None] & self.action_bits).astype(bool), [note] if stray else []

    def write_policy(self, model: Model, actions: Array) -> str:
        bits = np.zeros(self.shape, np.int64)
        bits[self.cell(model.keys)] = actions @ self.action_bits
        return write_drawing(bits)

    def printed(self, model: Model, values: Array, policies: dict[str, Array]) -> Printed:
        if max(self.shape) > LARGEST_PRINTED:
            yield "The grid is too large to print; use --json or --out.\n"
            return
        tables, arrows = {"Values": list(map(number, values))}, [ARROWS[a] for a in self.actions]
        for title, actions in policies.items():
            tables[title] = ["".join(compress(arrows, row)) or "?" for row in actions]
        for title, texts in tables.items():
            table = np.array([list(row) for row in self.map.split("\n")[:-1]], object)
            table[self.cell(model.keys)] = texts
            yield from (title, table.tolist())

    def usual_mistakes(self) -> Iterator[tuple[str, dict[str, Any]]]:
        if self.slip or any(self.own_slips) or any(tile.slip for tile in self.legend.values()):
            firm = {symbol: tile.but(slip=None) for symbol, tile in self.legend.items()}
            steady: dict[str, Any] = dict.fromkeys(("slip", *OWN_SLIPS), 0)
            yield "no slip; every move went as intended", steady | {"legend": firm}
            other = "any-other" if self.slip_to == "sideways" else "sideways"
            yield f"slips went {other}, not {self.slip_to}", {"slip_to": other}
        words = {"enter": "entering", "leave": "leaving"}
        for meant, used in permutations(words):
            if moved := {
                symbol: tile.but(when=used)
                for symbol, tile in self.legend.items()
                if tile.when == meant and tile.reward is not None and not (tile.to or tile.start)
            }:
                cause = f"rewards were paid on {words[used]} a cell instead of on {words[meant]} it"
                yield cause, {"legend": self.legend | moved}

    @property
    def drawing(self) -> tuple[Any, ...]:
        return self.map, self.legend, self.wind

    @property
    def is_large(self) -> bool:
        return len(self.map) > 50_000

    @property
    def format(self) -> int:
        if self.changes or self.given:
            return super().format
        return 3 if self.wrap or self.action_order or any(self.own_slips) else 1

    def with_rule(self, name: str, value: Any) -> Self:
        return self.but(**{name: value}, **({"action_order": ()} if name == "moves" else {}))

    def changed(self, keys: dict[str, Any]) -> Self:
        """It may also have `cells`: symbols to put on the map, by row and column."""
        cells = keys.pop("cells", {})
        grid = self.but(**keys)
        if not isinstance(cells, dict):
            raise InputError('cells: should be a table, such as { "3,0" = "#" }.')
        symbols = list(grid.map)
        for label, symbol in cells.items():
            if not grid.holds(cell := parse_cell(label)):
                raise InputError("cell {} is outside the {} × {} map.".format(label, *grid.shape))
            if not isinstance(symbol, str) or symbol not in grid.tiles:
                raise unknown("symbol", symbol, grid.tiles)
            symbols[cell[0] * (grid.shape[1] + 1) + cell[1]] = symbol
        return grid.but(map="".join(symbols))

    def sweepable(self) -> list[str]:
        return [*super().sweepable(), "resolution"]

    def swept(self, name: str, value: float, shape: str, seed: int = 0) -> Self:
        if name == "resolution":
            return self.but(map=finer(self, value))
        if name != "size":
            return super().swept(name, value, shape)
        if value != int(value):
            raise InputError("a size is a whole number.")
        made = generate(shape, int(value), int(value), seed)
        return self.but(map=made.map, legend=made.legend, wind=(), title=made.title)


def generate(shape: str, rows: int, columns: int, seed: int = 0) -> Grid:
    return Grid.parse(generated_keys(shape, rows, columns, seed))


def finer(grid: Grid, cells: float) -> str:
    """Its map with each cell split into so many, by doubling columns and rows in turn. Only the
    first part of a start stays one."""
    if cells not in [1 << i for i in range(21)]:
        raise InputError("a resolution is 1, 2, 4, 8 or another power of two.")
    if grid.wind or grid.changes or any(tile.to for tile in grid.legend.values()):
        raise InputError("a map with wind, teleporters or changes has only one resolution.")
    down = 1 << (int(cells).bit_length() - 1) // 2
    across, lines = int(cells) // down, []
    check_size(grid.shape[0] * down, grid.shape[1] * across)
    for row in grid.map.splitlines():
        rest = ["." if grid.tiles[symbol].start else symbol for symbol in row]
        lines += [
            "".join(first + more * (across - 1) for first, more in zip(row, rest, strict=True))
        ]
        lines += ["".join(symbol * across for symbol in rest)] * (down - 1)
    return "\n".join(lines)


@lru_cache(2)
def _codes(text: str) -> Array:
    flat = np.frombuffer(text.encode("utf-32-le"), "<u4")
    return flat.reshape(-1, text.index("\n") + 1)[:, :-1]
