"""A lesson's steps in a row, to see where one is and to go elsewhere."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from rlgui.widgets import Policy, em, having, ink_of, pen, row
from rlgui.widgets.icons import draw_icon


class Dot(QAbstractButton):
    """Filled where the student is, and ticked once done."""

    def __init__(self, number: int) -> None:
        super().__init__(checkable=True, autoExclusive=True, text=str(number))
        self.done = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(Policy.Maximum, Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(em(self, 1.9), em(self, 1.6))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, em(self, 1.6))

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, here = ink_of(), self.isChecked()
        radius = min(self.width(), self.height()) / 2 - 1.5
        centre = QPointF(radius + 1.5, self.height() / 2)
        box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        fill = ink.accent if here else ink.wash if self.done else ink.paper
        with QPainter(self) as p:
            p.setRenderHint(QPainter.RenderHint.Antialiasing)
            p.setPen(pen(ink.text if self.hasFocus() else fill if here or self.done else ink.line))
            p.setBrush(QColor(fill))
            p.drawEllipse(box)
            if self.done and not here:
                inset = 0.4 * radius
                draw_icon(p, "check", box.adjusted(inset, inset, -inset, -inset), ink.accent)
                return
            font = p.font()
            font.setPixelSize(max(round(1.05 * radius), 1))
            font.setBold(here)
            p.setFont(font)
            p.setPen(QColor(ink.paper if here else ink.faint))
            p.drawText(box, Qt.AlignmentFlag.AlignCenter, self.text())


class StepDots(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.dots: list[Dot] = []
        self._row = row(None, spacing=0)
        self.setLayout(self._row)

    def show_steps(self, titles: Sequence[str], done: Sequence[bool], current: int) -> None:
        while (index := len(self.dots)) < len(titles):
            self.dots.append(dot := Dot(index + 1))
            dot.clicked.connect(lambda _=False, index=index: self.chosen.emit(index))
            self._row.insertWidget(index, dot)
        for index, dot in enumerate(self.dots):
            dot.setVisible(index < len(titles))
        for number, (dot, title, is_done) in enumerate(
            zip(self.dots, titles, done, strict=False), 1
        ):
            name = f"Step {number}: {title}" + " (done)" * is_done
            having(dot, accessibleName=name, toolTip=f"<span>{escape(name)}</span>")
            dot.done = is_done
        self.dots[current].setChecked(True)
        self.update()
