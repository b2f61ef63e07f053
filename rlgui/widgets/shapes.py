"""Shapes that the pictures of several worlds share: arrowheads, and the agent."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from rlgui.widgets.icons import draw_icon
from rlgui.widgets.painting import ORANGE, pen


def directions(start: QPointF, end: QPointF, length: float) -> tuple[QPointF, QPointF]:
    """Of this length: one from start toward end, and one to the left of that."""
    along = QLineF(start, end).unitVector()
    return QPointF(along.dx(), along.dy()) * length, QPointF(along.dy(), -along.dx()) * length


def arrowhead(p: QPainter, tail: QPointF, tip: QPointF, size: float, colour: QColor) -> None:
    back, aside = directions(tip, tail, size)
    p.setPen(Qt.PenStyle.NoPen)
    p.setBrush(colour)
    p.drawConvexPolygon([tip, tip + back + aside / 2, tip + back - aside / 2])


def inset(box: QRectF, share: float, down: float = 0) -> QRectF:
    """A square in the middle of a cell."""
    side = box.width() * share
    (inner := QRectF(0, 0, side, side)).moveCenter(box.center() + QPointF(0, down * box.height()))
    return inner


def draw_agent(p: QPainter, box: QRectF) -> None:
    p.setPen(pen("#ffffff", box.width() / 14))
    p.setBrush(QColor(ORANGE))
    p.drawEllipse(inset(box, 0.9))
    draw_icon(p, "bot", inset(box, 0.64, -0.02), "#2b1500")
