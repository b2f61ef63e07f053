"""A plot in the window, which is told all that it should show at once, and zooms and pans."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QPainter, QWheelEvent

from rlgui.engine.mdp import Array
from rlgui.widgets.controls import IconButton
from rlgui.widgets.graph import Graph
from rlgui.widgets.icons import icon
from rlgui.widgets.layouts import Policy
from rlgui.widgets.plot_drawing import NOTHING, Drawing
from rlgui.widgets.plot_settings import PlotSettings
from rlgui.widgets.theme import Ink, em, ink_of

Limits = tuple[float, float]


class Plot(pg.GraphicsView):
    """The wheel or a pinch zooms, and over an axis only that one. A drag pans. A zoom outlasts new
    data, but not a change of what the axis shows.

    `restyled` brings the new PlotStyle, and a list with a text for each of the graph's `run_names`:
    the same name if it was left alone, or "" if it was cleared, which asks for the automatic one.
    The plot itself changes nothing: its owner saves them, and shows the graph again."""

    restyled = Signal(object, object)

    def __init__(self) -> None:
        self.graph, self.ink = Graph("", ""), ink_of()
        self.zoom: dict[str, Limits] = {}  # by axis
        self.linked: Sequence[Plot] = [self]
        self._drawing = Drawing(self.graph, self.ink)
        self._arranged: object = None  # for which size, font and shared axis
        self._grip: QPointF | None = None
        super().__init__(background=self.ink.paper)
        self.settings = IconButton(
            "Plot settings…", icon("sliders-horizontal", "faint"), self.edit, lines=0.85
        )
        self.reset = IconButton("Reset zoom", icon("zoom-out", "accent"), self.unzoom, lines=0.85)
        for button in self.settings, self.reset:
            button.setParent(self)
            button.hide()
        self._catch_up = QTimer(self, singleShot=True, interval=400)
        self._catch_up.timeout.connect(self.viewport().update)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(Policy.Ignored, Policy.Preferred)

    @property
    def editable(self) -> bool:
        return not self.settings.isHidden()

    @editable.setter
    def editable(self, editable: bool) -> None:
        self.settings.setVisible(editable)
        self._redraw()

    @property
    def marks(self) -> list[Array]:
        """Where each series is infinite."""
        return [line.infinities for line in self._drawing.lines]

    @property
    def drawing(self) -> Drawing:
        """As it lies in the widget now."""
        size, shared = self.settings.sizeHint(), self._shared()
        key = self.size(), self.font(), shared.tolist()
        if key != self._arranged:
            self._arranged, left = key, self.width()
            for button in self.settings, self.reset:
                if not button.isHidden():
                    left -= size.width()
                    button.setGeometry(left, 0, size.width(), size.height())
            corner = QSizeF(self.width() - left, size.height() - 4 if left < self.width() else 0)
            self._drawing.arrange(QRectF(self.rect()), self.font(), corner, shared)
        return self._drawing

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(em(self, 7), 120))

    def sizeHint(self) -> QSize:
        return QSize(em(self, 20), em(self, 10))

    def show_graph(self, graph: Graph, ink: Ink | None = None) -> None:
        before, self.graph, ink = self.graph, graph, ink or ink_of()
        if ink != self.ink:
            self.ink = ink
            self.setBackground(ink.paper)
        if self.zoom:
            self._set_zoom({a: None for a in self.zoom if before.shows(a) != graph.shows(a)})
        self.setAccessibleName(graph.style.y_label or graph.y_title)
        self._redraw()
        for plot in self.linked:  # later, as live plots take turns and are about to draw anyway
            if plot is not self and not plot._catch_up.isActive():
                plot._catch_up.start()

    def shown_graph(self) -> Graph:
        """With the present zoom as its limits."""
        limits: dict[str, float] = {}
        for axis, (low, high) in self.zoom.items():
            if low > 0 or not self.graph.is_log(axis):  # a linked plot may have another scale
                limits |= {f"{axis}_min": low, f"{axis}_max": high}
                # Else a zoom could lift the limit of 0 that keeps this axis linear.
                if getattr(self.graph, f"log_{axis}") and not self.graph.is_log(axis):
                    limits[f"{axis}_scale"] = "linear"  # type: ignore[assignment]
        return replace(self.graph, style=self.graph.style.but(**limits)) if limits else self.graph

    def edit(self) -> None:
        dialog = PlotSettings(self, self.graph)
        if dialog.exec():
            self.restyled.emit(dialog.values, [name.text().strip() for name in dialog.names])
        dialog.deleteLater()

    def unzoom(self) -> None:
        for plot in self.linked:
            plot._set_zoom({"x": None, "y": None})

    def _shared(self) -> Array:
        mine = self.graph.shows("x")[:2]
        alike = [p for p in self.linked if not p.isHidden() and p.graph.shows("x")[:2] == mine]
        return np.concatenate([NOTHING, *(plot._drawing.extent for plot in alike)])

    def _redraw(self) -> None:
        self._drawing, self._arranged = Drawing(self.shown_graph(), self.ink), None
        self._catch_up.stop()
        self.viewport().update()

    def _set_zoom(self, changes: dict[str, Limits | None]) -> None:
        for plot in self.linked if changes else ():
            theirs = {a: ends for a, ends in changes.items() if plot is self or a == "x"}
            plot.zoom = {axis: ends for axis, ends in (plot.zoom | theirs).items() if ends}
            plot.reset.setVisible(bool(plot.zoom))
            plot._redraw()

    def _move(self, start: QPointF, end: QPointF, factor: float = 1) -> None:
        """Bring what is at `start` to `end`, and enlarge around it."""
        frame, changes = self.drawing.frame, {}
        area, grip = frame.area, self._grip or start
        xs = [(point.x() - area.left()) / area.width() for point in (start, end)]
        ys = [(area.bottom() - point.y()) / area.height() for point in (start, end)]
        moved = (
            ("x", frame.x, xs, grip.x() >= area.left()),
            ("y", frame.y, ys, grip.y() <= area.bottom()),
        )
        for name, axis, (was, now), moves in moved:
            span = (axis.high - axis.low) / factor
            low = axis.low + was * (axis.high - axis.low) - now * span
            ends = axis.value(low), axis.value(low + span)
            if moves and max(1e-8 * abs(ends[1]), 1e-200) < ends[1] - ends[0] < 1e300:
                changes[name] = ends
        if not self.graph.message and self._drawing.extent.size:
            self._set_zoom({**changes})

    def drawForeground(self, p: QPainter, rect: QRectF) -> None:
        p.save()
        p.setWorldMatrixEnabled(False)
        self.drawing.paint(p)
        p.restore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._move(event.position(), event.position(), 1.25 ** (event.angleDelta().y() / 120))

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self._move(event.position(), event.position(), max(1 + event.value(), 0.1))
            return True
        return bool(super().viewportEvent(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._grip = self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None or not event.buttons():
            return
        if self._last is not self._grip or (event.position() - self._grip).manhattanLength() > 4:
            self._move(self._last, event.position())  # and not for a click's tremble
            self._last = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.editable:
            self.edit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.graph.x_title:
            self.show_graph(self.graph)
        super().changeEvent(event)


def link_x(plots: Sequence[Plot]) -> None:
    """Give them one x axis, which spans the data of them all and zooms as one."""
    for plot in plots:
        plot.linked = list(plots)
