"""Edits of a grid. Each returns a new grid."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...mdp import Array
from ...support import InputError
from .tiles import BUILT_IN, FLOOR, GOAL, Cell, Tile, check_size, map_text
from .world import Grid

_SPARE = "ABDEFHJKLMNOQTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"


def blank_grid(rows: int, columns: int) -> Grid:
    check_size(rows, columns)
    return Grid.parse({"map": ("." * columns + "\n") * rows})


def paint(grid: Grid, rows: Array | int, columns: Array | int, tile: Tile) -> Grid:
    """Put a tile on these cells. What the world depends on there is left alone."""
    codes, symbol = grid.codes().copy(), _symbol_for(grid, tile)
    codes[rows, columns] = ord(symbol)
    if tile.wall or (tile.to and tile.when == "enter"):  # no teleporter could lead to such a cell
        for target in {t.to for t in (tile, *grid.legend.values()) if t.to}:
            if grid.holds(target):
                codes[target] = ord(grid.symbol(target))
    return _redrawn(grid, codes, grid.legend | {symbol: tile})


def resize(grid: Grid, rows: int, columns: int) -> Grid:
    """Add floor, or cut, at the bottom and the right. Teleporters to cut cells become floor."""
    check_size(rows, columns)
    floor = _symbol_for(grid, FLOOR)
    codes, legend = fitted(grid.codes(), rows, columns, ord(floor)), grid.legend | {floor: FLOOR}
    for symbol, tile in grid.legend.items():
        if tile.to and (tile.to[0] >= rows or tile.to[1] >= columns):
            codes[codes == ord(symbol)] = ord(floor)
    wind = (*grid.wind, *[0] * columns)[:columns] if grid.wind else ()
    return _redrawn(grid, codes, legend, wind=wind)


def fitted(cells: Array, rows: int, columns: int, filler: int) -> Array:
    new = np.full((rows, columns), filler, cells.dtype)
    new[: cells.shape[0], : cells.shape[1]] = cells[:rows, :columns]
    return new


def with_wind(grid: Grid, column: int, strength: int) -> Grid:
    wind = list(grid.wind or [0] * grid.shape[1])
    wind[column] = strength
    return grid.but(wind=wind if any(wind) else ())


def goal_for(grid: Grid) -> Tile:
    """A goal worth walking to: where steps cost nothing, it has to pay."""
    if "G" in grid.legend and grid.legend["G"].ends:
        return grid.legend["G"]
    return GOAL if grid.step < 0 else Tile(ends=True, reward=1)


def pit_for(grid: Grid) -> Tile:
    """A pit worth avoiding: it costs more than the longest walk to a goal."""
    longest = min(math.prod(grid.shape), 1 / (1 - grid.gamma) if grid.gamma < 1 else math.inf)
    cost = 2 * -grid.step * longest
    return Tile(ends=True, reward=-(10.0 ** math.ceil(math.log10(cost))) if cost > 0 else -1.0)


def cliff_for(grid: Grid) -> Tile:
    """The textbook's cliff: -100, and back to the start."""
    starts = np.argwhere(grid.per_cell([tile.start for tile in grid.tiles.values()]))
    if not len(starts):
        raise InputError("A cliff sends the agent back to the start, so paint a start first.")
    return Tile(reward=-100, to=(int(starts[0, 0]), int(starts[0, 1])))


def line(start: Cell, end: Cell) -> tuple[Array, Array]:
    """The rows and columns of a line with no diagonal gaps, so that a wall along it holds."""
    down, right = end[0] - start[0], end[1] - start[1]
    length = abs(down) + abs(right)
    downs = np.rint(np.linspace(0, abs(down), length + 1)).astype(int)
    rights = np.arange(length + 1) - downs
    return start[0] + np.sign(down) * downs, start[1] + np.sign(right) * rights


def rectangle(start: Cell, end: Cell) -> tuple[Array, Array]:
    rows, columns = (np.arange(min(a, b), max(a, b) + 1) for a, b in zip(start, end, strict=True))
    return rows[:, None], columns[None, :]


def _symbol_for(grid: Grid, tile: Tile) -> str:
    for symbol, meaning in grid.tiles.items():
        if meaning == tile:
            return symbol
    taken = grid.map + "".join(grid.legend)
    return next(symbol for symbol in _fitting(tile) if symbol not in taken)


def _fitting(tile: Tile) -> Iterator[str]:
    """Symbols for a new tile, the most telling first."""
    reward = tile.reward or 0
    if tile.ends:
        telling = "P" if reward < 0 else "G"
    elif tile.to:
        telling = "C" if reward < 0 else ""
    else:
        telling = "I" if tile.slip is not None else "R"
    return chain(telling, _SPARE, map(chr, range(0x4E00, 0x9FFF)))


def _redrawn(grid: Grid, codes: Array, legend: dict[str, Tile], **changes: object) -> Grid:
    text = map_text(codes)
    used = {s: tile for s, tile in legend.items() if s in text and BUILT_IN.get(s) != tile}
    return grid.but(map=text, legend=used, **changes)
