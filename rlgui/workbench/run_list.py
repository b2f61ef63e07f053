"""The runs that stand side by side, as a list from which to choose the one to set."""

from collections.abc import Sequence
from functools import cache, partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from rlgui.widgets import Ink, Policy
from rlgui.widgets.icons import Drawing, drawn_icon


class RunList(QListWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.names: Sequence[str] = ()
        self.setAccessibleName("Runs side by side")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setSizePolicy(Policy.Ignored, Policy.Fixed)
        self.currentRowChanged.connect(self.chosen)

    def show_runs(self, names: Sequence[str], focus: int) -> None:
        self.blockSignals(True)
        if names != self.names:
            self.names = names
            self.clear()
            for i, name in enumerate(names):
                self.addItem(QListWidgetItem(drawn_icon(_dot(i)), name))
        self.setCurrentRow(focus)
        self.blockSignals(False)
        self.setVisible(len(names) > 1)
        self.updateGeometries()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.setFixedHeight(sum(map(self.sizeHintForRow, range(self.count()))) + 2)


@cache
def _dot(series: int) -> Drawing:
    return partial(_draw_dot, series)


def _draw_dot(series: int, p: QPainter, box: QRectF, ink: Ink) -> None:
    p.setPen(Qt.PenStyle.NoPen)
    p.setBrush(QColor(ink.series[series]))
    p.drawEllipse(box.center(), box.width() / 3, box.width() / 3)
