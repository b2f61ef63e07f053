"""A typeset equation in a panel."""

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from rlgui.widgets.layouts import Policy
from rlgui.widgets.painting import stamp
from rlgui.widgets.theme import Ink, em, ink_of
from rlgui.widgets.typesetting import typeset


class Equation(QWidget):
    """It shrinks to fit its width."""

    def __init__(self) -> None:
        super().__init__()
        self.latex = ""
        self.setSizePolicy(Policy.Ignored, Policy.Fixed)

    def show_latex(self, latex: str) -> None:
        if latex != self.latex:
            self.latex = latex
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, em(self, 1.5))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.latex:
            with QPainter(self) as p:
                stamp(p, QRectF(self.rect()), _draw, self.latex, em(self), ink_of())


def _draw(p: QPainter, box: QRectF, latex: str, pixels: int, ink: Ink) -> None:
    formula = typeset(latex, pixels, ink)
    size = formula.size * min(
        1, box.width() / formula.size.width(), box.height() / formula.size.height()
    )
    formula.renderer.render(p, QRectF(QPointF(0, (box.height() - size.height()) / 2), size))
