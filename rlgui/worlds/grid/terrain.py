"""What the map itself puts in a grid's picture: walls, terminal states, and cells' labels."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from rlgui.engine.mdp import Array
from rlgui.engine.support import number
from rlgui.engine.worlds.grid import FLOOR, Cell, Grid, Tile
from rlgui.widgets import CENTRE, Cells, Ink, against, pen, set_font
from rlgui.widgets.painting import Align

GOAL, PIT, PORTAL = "#e9f7ee", "#8f2626", "#cdb8f0"


def tile_colour(tile: Tile, ink: Ink, step: float = -1) -> str | None:
    """None for the cells that are coloured by their value."""
    if tile.is_state:
        return None
    if tile.wall:
        return ink.wall
    if tile.ends:  # where steps are free, a terminal state that pays nothing is a hole
        reward = step if tile.reward is None else tile.reward
        return GOAL if reward > 0 or (step <= reward and step < 0) else PIT
    return PIT if (tile.reward or 0) < 0 else PORTAL


def colours(grid: Grid, cells: tuple[slice, slice], ink: Ink) -> Array:
    """As 0xAARRGGBB; 0 for states."""
    table = np.zeros(max(map(ord, grid.tiles)) + 1, np.uint32)
    for symbol, tile in grid.tiles.items():
        if name := tile_colour(tile, ink, grid.step):
            table[ord(symbol)] = QColor(name).rgba()
    return table.take(grid.codes()[cells])


def paint_labels(p: QPainter, grid: Grid, cells: Cells, shades: Array, ink: Ink) -> None:
    size, rows, columns, box_of = cells.width, cells.rows, cells.columns, cells.box
    codes = grid.codes()[rows.start : rows.stop, columns.start : columns.stop]
    tags: dict[Cell, list[str]] = {}
    for symbol, tile in grid.tiles.items():
        if tile.wall or tile == FLOOR or (size < 13 and grid.map.count(symbol) > 4):
            continue
        found = np.transpose(np.divmod(np.flatnonzero(codes == ord(symbol)), len(columns)))
        pay = "" if tile.reward is None else "+" * (tile.reward > 0) + number(tile.reward, 3)
        name = f"{symbol}→{symbol}′" if tile.to and size >= 40 else symbol
        for r, c in (found + np.array([rows[0], columns[0]])).tolist():
            if size < 13:  # too small to read, so point it out
                p.setPen(pen(ink.text if tile.start else ink.bad, 2))
                p.setBrush(Qt.BrushStyle.NoBrush)
                p.drawEllipse(box_of((r, c)).center(), 7, 7)
            elif tile.is_state:
                tags.setdefault((r, c), []).insert(0, name)
                if pay and size >= 40:
                    p.setPen(against(int(shades[r - rows[0], c - columns[0]])))
                    _corner(p, box_of((r, c)), pay, Align.AlignRight | Align.AlignBottom)
            else:
                p.setPen(against(int(shades[r - rows[0], c - columns[0]])))
                text = f"{name}\n{pay}" if pay and size >= 28 else name
                share = 0.6 if text == symbol else 0.22 if tile.to else 0.28
                set_font(p, min(size * share, 34), True)
                p.drawText(box_of((r, c)), CENTRE, text)
        if tile.to and size >= 13:
            tags.setdefault(tile.to, []).append(f"{symbol}′")
    for (r, c), names in tags.items():
        if r in rows and c in columns:
            p.setPen(against(int(shades[r - rows[0], c - columns[0]])))
            _corner(p, box_of((r, c)), " ".join(names), Align.AlignLeft | Align.AlignTop)


def _corner(p: QPainter, box: QRectF, text: str, corner: Qt.AlignmentFlag) -> None:
    size = box.width()
    set_font(p, min(max(size * 0.125, 9), 18), True)
    x, y = 0.06 * size, 0.04 * size
    p.drawText(box.adjusted(x, y, -x, -y), int(corner), text)
