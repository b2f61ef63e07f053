"""What is laid over a grid: the selection, paths, the agent, and the returns behind it."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from rlgui.engine.worlds.grid import Cell
from rlgui.widgets import BLACK, CENTRE, WHITE, Cells, Ink, pen, set_font
from rlgui.widgets.painting import ORANGE

PINK, RED = "#ff4fa3", "#ff2d2d"


@dataclass(frozen=True)
class Marks:
    selected: Cell | None = None
    span: tuple[Cell, Cell] | None = None  # the corners of a rectangle being dragged
    link: tuple[Cell, Cell] | None = None  # a teleporter being dragged
    read: Sequence[Cell] = ()  # by the selected cell's backup
    route: Sequence[Cell] = ()
    trail: Sequence[Cell] = ()  # the agent is on the last
    returns: Sequence[tuple[Cell, str]] = ()


def paint_marks(p: QPainter, marks: Marks, flagged: list[Cell], seen: Cells, ink: Ink) -> None:
    size, box_of = seen.width, seen.box
    width = min(max(size / 32, 1.5), 3)
    p.setBrush(Qt.BrushStyle.NoBrush)

    def inner(cell: Cell) -> QRectF:
        inset = width * 0.8 if size > 12 else -2
        return box_of(cell).adjusted(inset, inset, -inset, -inset)

    def path(cells: Sequence[Cell], name: str, offset: float) -> None:
        # Off centre, so that the numbers stay readable.
        shift = QPointF(offset, offset) * size
        p.setPen(pen(name, width if len(cells) < 400 else 1))
        p.drawPolyline(QPolygonF([box_of(cell).center() + shift for cell in cells]))

    for cells, frame in ((marks.read, pen(WHITE, width * 0.6, True)), (flagged, pen(RED, width))):
        for cell in cells:
            p.setPen(pen(QColor(0, 0, 0, 150), width * 0.7))
            p.drawRect(inner(cell))
            p.setPen(frame)
            p.drawRect(inner(cell))
    path(marks.route, PINK, -0.3)
    path(marks.trail, ORANGE, 0.34)
    if marks.link:
        path(marks.link, ink.accent, 0)
    for corners in filter(None, (marks.span, marks.selected and (marks.selected,) * 2)):
        for outline in pen(BLACK, width + 2), pen(WHITE, width):
            p.setPen(outline)
            p.drawRect(inner(corners[0]) | inner(corners[1]))
    if marks.trail:
        radius = max(size * 0.12, 4)
        p.setPen(pen(BLACK, 1.5))
        p.setBrush(QColor(ORANGE))
        p.drawEllipse(box_of(marks.trail[-1]).center() + QPointF(0.34, 0.34) * size, radius, radius)
    set_font(p, min(max(size * 0.17, 9), 17), True)
    for cell, text in marks.returns if size >= 28 else ():
        plate = p.boundingRect(box_of(cell), CENTRE, text).adjusted(-3, 0, 3, 0)
        plate.moveBottom(box_of(cell).bottom() - 1)
        p.setPen(BLACK)
        p.setBrush(QColor(ORANGE))
        p.drawRoundedRect(plate, 3, 3)
        p.drawText(plate, CENTRE, text)
