"""The gestures that the grid and the graph share."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputDevice, QKeyEvent, QNativeGestureEvent, QWheelEvent

from rlgui.widgets import ARROWS, Key

Modifier = Qt.KeyboardModifier


class Zooming:
    """To be mixed into a view, before it."""

    steers = False  # whether the arrow keys are its own, even in a presentation

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """A factor of 0 shows all."""
        raise NotImplementedError

    def pan(self, pixels: QPointF) -> None:
        raise NotImplementedError

    def zoom_key(self, event: QKeyEvent) -> None:
        if event.key() in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.zoom(1 / 1.4 if event.key() == Key.Key_Minus else 1.4)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers pan, except with Ctrl, which is how Windows sends a pinch."""
        touchpad = event.deviceType() == QInputDevice.DeviceType.TouchPad
        fingers = touchpad or event.phase() != Qt.ScrollPhase.NoScrollPhase
        sideways = event.angleDelta().x() != 0
        if (fingers or sideways) and not event.modifiers() & Modifier.ControlModifier:
            pixels = event.pixelDelta()
            self.pan(QPointF(event.angleDelta() / 2 if pixels.isNull() else pixels))
        else:
            self.zoom(1.002 ** event.angleDelta().y(), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)  # type: ignore[misc]

    def event(self, event: QEvent) -> bool:
        overrides = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if overrides and self.steers and event.key() in ARROWS and not event.modifiers():  # type: ignore[attr-defined]
            event.accept()
            return True
        return bool(super().event(event))  # type: ignore[misc]
