"""The MDP tab's picture on screen. A graph zooms and pans, and reports strokes of the mouse."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from rlgui.widgets import ARROWS, Key
from rlgui.workbench.zooming import Zooming
from rlgui.worlds.graph.picture import Hit, TransitionGraph
from rlgui.worlds.stock_picture import SheetView

DRAGGED = 4  # pixels, below which it is a click
SMALLEST_UNIT, LARGEST_UNIT = 3, 120  # pixels


@dataclass(frozen=True)
class Touch:
    at: complex
    hit: Hit | None


class GraphCanvas(Zooming, SheetView):
    pressed = Signal(object)
    dragged = Signal(object)
    released = Signal(object, bool)  # and whether it was dragged
    opened = Signal(object)  # a Hit that was double-clicked
    keyed = Signal(object)
    reframed = Signal()

    def __init__(self) -> None:
        super().__init__("MDP")
        self.frame: tuple[complex, complex] | None = None  # what is in sight, once it is held still
        self.zoomed = False
        self._from: QPointF | None = None
        self._dragging = self._panning = False

    @property
    def graph(self) -> TransitionGraph | None:
        """The picture in focus, if it is a graph."""
        return self.pane if self.shown and isinstance(self.pane, TransitionGraph) else None

    def hold_still(self) -> None:
        """So that nothing moves under the mouse while the drawing grows."""
        if (graph := self.graph) and not graph.routes.part.note:
            self.frame = graph.place(graph.area.topLeft()), graph.place(graph.area.bottomRight())

    def make_room(self, low: complex, high: complex) -> None:
        if self.frame and not self.zoomed and self._from is None:
            a, b = self.frame
            self.frame = (
                complex(min(a.real, low.real + 0.1), min(a.imag, low.imag + 0.4)),
                complex(max(b.real, high.real - 0.1), max(b.imag, high.imag - 0.4)),
            )

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        if not factor:
            self.frame, self.zoomed = None, False
        elif graph := self.graph:
            factor = min(max(factor, SMALLEST_UNIT / graph.unit), LARGEST_UNIT / graph.unit)
            at = graph.place(about or graph.area.center())
            low, high = graph.place(graph.area.topLeft()), graph.place(graph.area.bottomRight())
            self.frame, self.zoomed = (at + (low - at) / factor, at + (high - at) / factor), True
        self.reframed.emit()

    def pan(self, pixels: QPointF) -> None:
        if graph := self.graph:
            area = graph.area.translated(-pixels)
            self.frame, self.zoomed = (
                (graph.place(area.topLeft()), graph.place(area.bottomRight())),
                True,
            )
            self.reframed.emit()

    def _touch(self, event: QMouseEvent) -> Touch:
        graph = self.graph
        assert graph
        return Touch(at := graph.place(event.position()), graph.hit(at))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.graph:
            super().mousePressEvent(event)
            return
        self.choose_at(event.position())
        self._from, self._dragging = event.position(), False
        left, touch = event.button() == Qt.MouseButton.LeftButton, self._touch(event)
        self._panning = not left or touch.hit is None
        if left:
            self.pressed.emit(touch)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._from is None or not self.graph:
            return
        self._dragging |= (event.position() - self._from).manhattanLength() > DRAGGED
        if self._dragging and self._panning:
            self.pan(event.position() - self._from)
            self._from = event.position()
        elif self._dragging:
            self.dragged.emit(self._touch(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        began, self._from = self._from, None
        if began is not None and self.graph and event.button() == Qt.MouseButton.LeftButton:
            self.released.emit(self._touch(event), self._dragging)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.graph and (hit := self._touch(event).hit):
            self.opened.emit(hit)
        elif not self.graph:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Key(event.key())
        own = key in ARROWS or key in (
            Key.Key_Return,
            Key.Key_Enter,
            Key.Key_Delete,
            Key.Key_Backspace,
        )
        if own and (self.graph or self.steers):
            self.keyed.emit(key)
        elif self.graph:
            self.zoom_key(event)
        else:
            super().keyPressEvent(event)
