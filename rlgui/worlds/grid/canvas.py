"""The grid on screen. It zooms and pans, and reports strokes of mouse and keyboard."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from rlgui.engine.worlds.grid import Cell
from rlgui.widgets import Cells, Key
from rlgui.widgets.panel import PanelBox
from rlgui.workbench import PaneView
from rlgui.workbench.zooming import Zooming

Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier
DIRECTIONS = {
    **{Key.Key_Up: "up", Key.Key_Right: "right", Key.Key_Down: "down", Key.Key_Left: "left"},
    **dict.fromkeys((Key.Key_9, Key.Key_PageUp), "up-right"),  # as on a number pad
    **dict.fromkeys((Key.Key_3, Key.Key_PageDown), "down-right"),
    **dict.fromkeys((Key.Key_1, Key.Key_End), "down-left"),
    **dict.fromkeys((Key.Key_7, Key.Key_Home), "up-left"),
    **dict.fromkeys((Key.Key_5, Key.Key_Period), "stay"),
}


@dataclass(frozen=True)
class Touch:
    cell: Cell
    shift: bool
    offset: tuple[float, float]  # down and right from the cell's centre, up to ½


class GridCanvas(Zooming, PaneView):
    pressed = Signal(object)
    dragged = Signal(object)
    released = Signal()
    steered = Signal(str, bool)  # a direction key, and whether Shift was held
    confirmed = Signal()
    erased = Signal()
    escaped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.drag_pans = True  # with the left button too
        self._stroking = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Grid")

    @property
    def box(self) -> PanelBox:
        """Of the pane in focus."""
        return self.shown[self.focus]

    @property
    def cells(self) -> Cells:
        return self.box.cells

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        if self.shown:
            under = (box for box in self.shown if about and box.panel.area.contains(about))
            box = next(under, self.box)
            about = about or box.panel.area.center()
            row, column = box.cells.place(about)
            box.look(box.zoom * factor, box.viewRect().center())
            self.pan(about - box.cells.origin - QPointF(column, row) * box.cells.width, box)

    def reveal(self, cell: Cell) -> None:
        if self.shown and not (area := self.cells.area).contains(box := self.cells.box(cell)):
            self.pan(area.center() - box.center())

    def pan(self, pixels: QPointF, box: PanelBox | None = None) -> None:
        if self.shown:
            box = box or self.box
            box.translateBy(-pixels / box.cells.width)
            self.lead(box)
            self.prepare()

    def _touch(self, event: QMouseEvent) -> Touch:
        """A drag that leaves the grid follows its edge."""
        place, shape = self.cells.place(event.position()), self.box.panel.shape
        r, c = (min(max(math.floor(x), 0), n - 1) for x, n in zip(place, shape, strict=True))
        shift = bool(event.modifiers() & Modifier.ShiftModifier)
        return Touch((r, c), shift, (place[0] - r - 0.5, place[1] - c - 0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.shown or self._stroking:
            return
        if left := event.button() == Button.LeftButton:
            self.choose_at(event.position())
        if self.drag_pans or not left:
            super().mousePressEvent(event)
        if left and self.cells.area.contains(event.position()):
            self._stroking = not self.drag_pans
            self.pressed.emit(self._touch(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroking and self.shown:
            self.dragged.emit(self._touch(event))
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroking and event.button() == Button.LeftButton:
            self._stroking = False
            self.released.emit()
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Key(event.key())
        if key in DIRECTIONS:
            self.steered.emit(DIRECTIONS[key], bool(event.modifiers() & Modifier.ShiftModifier))
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.confirmed.emit()
        elif key in (Key.Key_Delete, Key.Key_Backspace):
            self.erased.emit()
        elif key == Key.Key_Escape:
            self.escaped.emit()
        else:
            self.zoom_key(event)
