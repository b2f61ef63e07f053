"""Icons from Lucide, by their names there, in the colours of the present theme."""

from collections.abc import Callable
from functools import cache

from lucide import lucide_icon
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from rlgui.widgets.theme import Ink, ink_of

Drawing = Callable[[QPainter, QRectF, Ink], None]


@cache
def _renderer(name: str, colour: str, fill: str) -> QSvgRenderer:
    return QSvgRenderer(lucide_icon(name, stroke=colour, fill=fill).encode())


def draw_icon(p: QPainter, name: str, box: QRectF, colour: str, fill: str = "none") -> None:
    _renderer(name, colour, fill).render(p, box)


class Drawn(QIconEngine):
    """Draws afresh each time, so that it is sharp at any size and follows the theme."""

    def __init__(self, drawing: Drawing) -> None:
        super().__init__()
        self.drawing = drawing

    def paint(self, p: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        p.save()
        p.setRenderHint(QPainter.RenderHint.Antialiasing)
        p.setOpacity(0.35 if mode == QIcon.Mode.Disabled else 1)
        self.drawing(p, QRectF(rect), ink_of())
        p.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as p:
            self.paint(p, pixmap.rect(), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return Drawn(self.drawing)


@cache
def drawn_icon(drawing: Drawing) -> QIcon:
    return QIcon(Drawn(drawing))


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """`colour` is the name of one of an Ink's."""
    return drawn_icon(lambda p, box, ink: draw_icon(p, name, box, getattr(ink, colour)))
