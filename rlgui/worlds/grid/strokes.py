"""What a stroke of each brush does to the setup."""

from dataclasses import replace
from itertools import pairwise

from rlgui.engine.runs import Setup
from rlgui.engine.support import InputError
from rlgui.engine.worlds.grid import Grid, editing, read_drawing, write_drawing
from rlgui.engine.worlds.grid.tiles import FLOOR, MOVES, START, WALL, Cell, Tile
from rlgui.worlds.grid.canvas import Touch


def grid_of(setup: Setup) -> Grid:
    assert isinstance(setup.world, Grid)
    return setup.world


class Stroke:
    """One press, drag and release. It is also the token that makes its changes one undo step."""

    def __init__(self, tool: str, amount: float | None, grid: Grid, touch: Touch) -> None:
        self.tool, self.amount, self.first, self.last = tool, amount, touch, touch.cell
        self.moved = False
        # Going over what the brush would paint takes it away again.
        self.erases = tool == "Wall" and grid.tile(touch.cell).wall
        self.wind = int(amount or 1) if tool == "Wind" and abs(amount or 0) < 1e9 else 0
        if grid.wind and grid.wind[touch.cell[1]] == self.wind:
            self.wind = 0

    @property
    def spans(self) -> bool:
        """Whether it fills a rectangle on release, instead of painting as it goes."""
        return self.first.shift and self.tool not in ("Teleport", "Wind", "Policy")

    def extend(self, setup: Setup, cell: Cell) -> Setup:
        grid, (rows, columns) = grid_of(setup), editing.line(self.last, cell)
        self.moved, self.last = self.moved or cell != self.last, cell
        if self.spans or self.tool == "Teleport":
            return setup
        if self.tool == "Policy":
            bits = read_drawing(setup.painted, grid.shape)
            for (r, c), (to_r, to_c) in pairwise(zip(rows, columns, strict=True)):
                bits[r, c] = 1 << list(MOVES.values()).index((to_r - r, to_c - c))
            return replace(setup, painted=write_drawing(bits))
        if self.tool == "Wind":
            for column in set(columns.tolist()):
                grid = editing.with_wind(grid, column, self.wind)
            return replace(setup, world=grid)
        tile = self.tile(grid)
        painted = editing.paint(grid, rows, columns, tile)
        if not self.moved and painted.tile(cell) != tile:
            raise InputError("A teleporter or a cliff leads to this cell, so it has to stay open.")
        return replace(setup, world=painted)

    def finish(self, setup: Setup) -> Setup:
        grid, source = grid_of(setup), self.first.cell
        if self.spans:
            cells = editing.rectangle(source, self.last)
            return replace(setup, world=editing.paint(grid, *cells, self.tile(grid)))
        if self.tool == "Teleport":
            if source == self.last:
                raise InputError("Drag from the teleporter's source to its target.")
            reward = 10 if self.amount is None else self.amount
            tile = Tile.parse({"when": "leave", "reward": reward, "to": self.last})
            return replace(setup, world=editing.paint(grid, *source, tile))
        if self.tool == "Policy" and not self.moved:
            return toggle_arrow(setup, source, _nearest_action(grid, self.first.offset))
        return setup

    def tile(self, grid: Grid) -> Tile:
        makers = {"Goal": editing.goal_for, "Pit": editing.pit_for, "Cliff": editing.cliff_for}
        plain = {"Wall": WALL, "Floor": FLOOR, "Start": START}
        plain |= {"Reward": Tile(reward=1), "Ice": Tile(slip=0.5)}
        tile = makers[self.tool](grid) if self.tool in makers else plain[self.tool]
        if self.amount is not None:
            tile = tile.but(**{"slip" if self.tool == "Ice" else "reward": self.amount})
        return FLOOR if self.erases else tile


def toggle_arrow(setup: Setup, cell: Cell, action: str) -> Setup:
    grid = grid_of(setup)
    bits = read_drawing(setup.painted, grid.shape)
    if action in grid.actions:
        bits[cell] ^= grid.action_bits[grid.actions.index(action)]
    return replace(setup, painted=write_drawing(bits))


def resized(setup: Setup, rows: int, columns: int) -> Setup:
    grid = grid_of(setup)
    arrows = editing.fitted(read_drawing(setup.painted, grid.shape), rows, columns, 0)
    return replace(setup, world=editing.resize(grid, rows, columns), painted=write_drawing(arrows))


def _nearest_action(grid: Grid, offset: tuple[float, float]) -> str:
    def distance(action: str) -> float:
        return sum((step / 3 - part) ** 2 for step, part in zip(MOVES[action], offset, strict=True))

    return min(grid.actions, key=distance)
