"""The grid on screen. It zooms and pans by itself, and reports strokes of mouse and keyboard."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QInputDevice, QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from engine.worlds.grid import Cell
from rlgui.views.grid import Camera, GridPicture
from rlgui.views.paint import PictureView

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
DIRECTIONS = {
    Key.Key_Up: "up",
    Key.Key_Right: "right",
    Key.Key_Down: "down",
    Key.Key_Left: "left",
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


class GridCanvas(PictureView):
    pressed = Signal(object)
    dragged = Signal(object)
    released = Signal(object)
    steered = Signal(str, bool)  # a direction key, and whether Shift was held
    confirmed = Signal()
    erased = Signal()
    escaped = Signal()
    picture: GridPicture | None

    def __init__(self) -> None:
        super().__init__()
        self.camera = Camera()
        self.drag_pans = True  # with the left button too
        self._grip: QPointF | None = None
        self._stroking = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Grid")

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        if self.picture is None:
            return
        camera, shape = self.camera, self.picture.grid.shape
        about = about or camera.area.center()
        row, column = camera.place(about)
        camera.zoom *= factor
        camera.aim(camera.area, shape)
        self._pan(about - camera.origin - QPointF(column, row) * camera.size)

    def reveal(self, cell: Cell) -> None:
        box, area = self.camera.box(cell), self.camera.area
        if self.camera.zoom > 1 and not area.contains(box):
            self._pan(area.center() - box.center())

    def _pan(self, by: QPointF) -> None:
        assert self.picture
        camera, (rows, columns) = self.camera, self.picture.grid.shape
        x, y = camera.centre
        camera.centre = x - by.x() / (columns * camera.size), y - by.y() / (rows * camera.size)
        camera.aim(camera.area, (rows, columns))
        self.update()

    def _touch(self, event: QMouseEvent) -> Touch:
        """A drag that leaves the grid follows its edge."""
        assert self.picture
        place = self.camera.place(event.position())
        r, c = (
            min(max(math.floor(x), 0), n - 1)
            for x, n in zip(place, self.picture.grid.shape, strict=True)
        )
        shift = bool(event.modifiers() & Modifier.ShiftModifier)
        return Touch((r, c), shift, (place[0] - r - 0.5, place[1] - c - 0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picture is None or self._stroking:
            return
        left = event.button() == Button.LeftButton
        self._grip = event.position() if self.drag_pans or not left else None
        seen = self.camera.box((0, 0), *self.picture.grid.shape) & self.camera.area
        if left and seen.contains(event.position()):
            self._stroking = not self.drag_pans
            self.pressed.emit(self._touch(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroking:
            self.dragged.emit(self._touch(event))
        elif self._grip is not None:
            self._pan(event.position() - self._grip)
            self._grip = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroking and event.button() == Button.LeftButton:
            self._stroking = False
            self.released.emit(self._touch(event))
        self._grip = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers pan, except with Ctrl, which is how Windows sends a pinch."""
        fingers = (
            event.phase() != Qt.ScrollPhase.NoScrollPhase
            or event.deviceType() == QInputDevice.DeviceType.TouchPad
        )
        sideways = event.angleDelta().x() != 0
        if (
            self.picture
            and (fingers or sideways)
            and not event.modifiers() & Modifier.ControlModifier
        ):
            pixels = event.pixelDelta()
            self._pan(QPointF(event.angleDelta() / 2 if pixels.isNull() else pixels))
        else:
            self.zoom(1.002 ** event.angleDelta().y(), event.position())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
            return True
        return super().event(event)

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
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.zoom(1 / 1.4 if key == Key.Key_Minus else 1.4)
        else:
            super().keyPressEvent(event)
