"""What the map itself puts in a grid's picture: walls, cliffs, goals, wind and teleporters."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from rlgui.engine.mdp import Array
from rlgui.engine.worlds.grid import FLOOR, Cell, Grid, Tile, look_of, signed
from rlgui.widgets import BLACK, CENTRE, LIGHT, WHITE, Cells, Ink, pen
from rlgui.widgets.painting import Align, faded, fit_font, stamp, stamp_all
from rlgui.widgets.shapes import arrowhead, directions
from rlgui.worlds.grid import tile_art as art

DRAWN_FROM, LABELLED_FROM = 13, 30  # pixels a cell
MOST_TELEPORTERS = 6  # in sight, that get an arrow
SMALLEST_THUMBNAIL_CELL = 0.75


def colours(grid: Grid, cells: tuple[slice, slice], ink: Ink) -> Array:
    """As 0xAARRGGBB; 0 for states."""
    table = np.zeros(max(map(ord, grid.tiles)) + 1, np.uint32)
    for symbol, tile in grid.tiles.items():
        if not tile.is_state:
            table[ord(symbol)] = QColor(art.fill_of(look_of(tile, grid), ink)).rgba()
    return table.take(grid.codes()[cells])


def paint_ground(p: QPainter, grid: Grid, cells: Cells) -> None:
    """What lies under the numbers."""
    if cells.width < DRAWN_FROM:
        return
    if any(grid.wind):
        for c in filter(grid.wind.__getitem__, cells.columns):
            states = (cells.box((r, c)) for r in cells.rows if grid.tile((r, c)).is_state)
            stamp_all(p, list(states), art.draw_wind, grid.wind[c])
    for _, tile, found in _special(grid, cells):
        if tile.slip and tile.is_state:
            stamp_all(p, list(map(cells.box, found)), art.draw_ice)
    jumps = [
        (cell, tile.to)
        for _, tile, found in _special(grid, cells)
        if tile.to and look_of(tile, grid) == "teleport"
        for cell in found
    ]
    for source, target in jumps if len(jumps) <= MOST_TELEPORTERS else ():
        _jump(p, cells.box(source).center(), cells.box(target).center(), cells.width)


def paint_tiles(p: QPainter, grid: Grid, cells: Cells, ink: Ink, crowded: bool) -> None:
    """`crowded`: states have a number for each action, and no room for words."""
    size = cells.width
    for symbol, tile, found in _special(grid, cells):
        look, pay = look_of(tile, grid), signed(tile.reward) if tile.reward else ""
        if size < DRAWN_FROM:  # too small to draw, so point it out
            p.setPen(pen(ink.text if tile.start else ink.bad, 2))
            p.setBrush(Qt.BrushStyle.NoBrush)
            for cell in found:
                p.drawEllipse(cells.box(cell).center(), 7, 7)
        elif look == "wall":
            stamp_all(p, list(map(cells.box, found)), art.draw_wall, ink.wall)
        elif look == "cliff":
            _cliff(p, grid, cells, found, pay)
        else:
            for box in map(cells.box, found):
                labelled = size >= LABELLED_FROM and not (crowded and tile.is_state)
                _tile(p, box, tile, look, symbol * labelled, pay * labelled)
        if look == "teleport" and tile.to and size >= LABELLED_FROM and symbol in grid.map:
            _corner(p, cells.box(tile.to), f"{symbol}′", Align.AlignLeft | Align.AlignBottom, BLACK)


def paint_thumbnail(p: QPainter, box: QRectF, grid: Grid, ink: Ink) -> None:
    rows, columns = grid.shape
    size = min(box.width() / columns, box.height() / rows)
    stride = int(np.ceil(SMALLEST_THUMBNAIL_CELL / size))
    seen = slice(0, rows, stride), slice(0, columns, stride)
    table = {}
    for symbol, tile in grid.tiles.items():
        look = look_of(tile, grid)
        fills = art.FILLS | {
            "wall": ink.wall,
            "hole": art.WATER,
            "start": "#ff8a1f",
            "reward": LIGHT.reward,
        }
        table[ord(symbol)] = QColor(fills.get(look, "#bfe0f2" if grid.slip else "#a6dfb2"))
    p.translate(box.center() - QPointF(columns, rows) * size / 2)
    p.setRenderHint(QPainter.RenderHint.Antialiasing, size > 5)
    side = size * stride
    for (r, c), code in np.ndenumerate(grid.codes()[seen]):
        windy = grid.wind and grid.wind[c * stride] and chr(code) == "."
        cell = QRectF(c * side, r * side, side - 0.6 * (size > 5), side - 0.6 * (size > 5))
        p.fillRect(cell, QColor("#6fa6dd") if windy else table[code])


def _special(grid: Grid, cells: Cells) -> Iterator[tuple[str, Tile, list[Cell]]]:
    """Each tile that is not plain floor, and its cells in sight."""
    codes, corner = grid.codes()[cells.slices()], [cells.rows.start, cells.columns.start]
    for symbol, tile in grid.tiles.items():
        tiny = cells.width < (1.5 * DRAWN_FROM if tile.wall else DRAWN_FROM)
        if tile != FLOOR and not (tiny and (tile.wall or grid.map.count(symbol) > 4)):
            found = np.transpose(np.divmod(np.flatnonzero(codes == ord(symbol)), codes.shape[1]))
            yield symbol, tile, [(r, c) for r, c in (found + corner).tolist()]


def _tile(p: QPainter, box: QRectF, tile: Tile, look: str, symbol: str, pay: str) -> None:
    size = box.width()
    if not tile.is_state:
        stamp(p, box, art.draw_place, look, bool(pay))
        if pay:
            fit_font(p, pay, 0.9 * size, min(0.24 * size, 34), True)
            p.setPen(WHITE)
            p.drawText(box.translated(0, 0.27 * size), CENTRE, pay)
    else:
        side = min(max((0.25 if symbol else 0.18) * size, 9), 30)
        if look != "floor":
            badge = QRectF(box.left() + 0.05 * size, box.top() + 0.05 * size, side, side)
            stamp(p, badge, art.draw_badge, "start" if tile.start else look)
        if pay:
            _corner(
                p, box, pay, Align.AlignRight | Align.AlignTop, QColor(LIGHT.reward).darker(135)
            )
        if look == "teleport":
            _corner(p, box, symbol, Align.AlignLeft | Align.AlignBottom, BLACK)


def _cliff(p: QPainter, grid: Grid, cells: Cells, found: list[Cell], pay: str) -> None:
    def is_land(r: int, c: int) -> bool:
        return grid.holds((r, c)) and look_of(grid.tile((r, c)), grid) != "cliff"

    stretches: list[QRectF] = []
    for r, c in found:
        edges = is_land(r - 1, c), is_land(r, c + 1), is_land(r + 1, c), is_land(r, c - 1)
        box = cells.box((r, c))  # a little larger toward more of it, or a seam would show
        stamp(
            p, box.adjusted(0, 0, not edges[1] and grid.holds((r, c + 1)), 0), art.draw_cliff, edges
        )
        if stretches and (stretches[-1].topRight() - box.topLeft()).manhattanLength() < 1:
            stretches[-1] |= box
        else:
            stretches.append(box)
    p.setPen(WHITE)
    for box in stretches:
        text = f"The cliff   {pay}" if box.width() > 2.5 * cells.width else pay
        if fit_font(p, text, 0.7 * box.width(), min(0.34 * cells.width, 34), True) >= 8:
            p.drawText(box.translated(0, 0.12 * cells.width), CENTRE, text)


def _jump(p: QPainter, source: QPointF, target: QPointF, size: float) -> None:
    """An arrow that bends along the edges of the cells between, clear of their numbers."""
    ahead, aside = directions(source, target, size)
    start, end = source + (ahead + aside) * 0.3, target + (aside - ahead) * 0.3
    path, colour = QPainterPath(start), faded(art.FILLS["teleport"], 0.85)
    path.cubicTo(start + aside * 0.3 + ahead / 4, end + aside * 0.3 - ahead / 4, end)
    p.strokePath(path, pen(colour, max(size / 40, 1), True))
    arrowhead(p, path.pointAtPercent(0.96), end, size / 7, colour)


def _corner(p: QPainter, box: QRectF, text: str, corner: Qt.AlignmentFlag, colour: QColor) -> None:
    size = box.width()
    fit_font(p, text, 0.36 * size, min(max(size * 0.16, 9), 20), True)
    p.setPen(colour)
    x, y = 0.06 * size, 0.05 * size
    p.drawText(box.adjusted(x, y, -x, -y), int(corner), text)
