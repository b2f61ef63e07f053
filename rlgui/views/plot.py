"""A pyqtgraph plot in the window's colours, which is told all that it should show at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from engine.mdp import Array
from engine.words import number
from rlgui.theme import Ink, ink_of
from rlgui.views.paint import LEFT, WRAPPED, pen, round_ticks, set_font


@dataclass(frozen=True)
class Series:
    name: str
    x: Array
    y: Array
    band: Array | None = None  # half its width
    dots: bool = False


@dataclass(frozen=True)
class Graph:
    x_title: str
    y_title: str
    series: Sequence[Series] = ()
    log_x: bool = False
    log_y: bool = False
    level: tuple[str, float] | None = None  # a dashed line across, such as the exact value
    events: tuple[str, Sequence[float]] = ("", ())  # dotted lines down
    message: str = ""


class Axis(pg.AxisItem):
    """The plot takes its own logarithms, so that bands and lines need no special case."""

    logarithmic, em = False, 16

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        most = max(3, int(size / (self.em * (3.2 if self.orientation == "bottom" else 1.3))))
        if not high > low:
            return []
        if not self.logarithmic:
            return [(1, round_ticks(low, high, min(most, 10)).tolist())]
        if high - low < 0.8:
            return [(1, np.log10(round_ticks(10**low, 10**high, min(most, 5))).tolist())]
        every = math.ceil((high - low) / most)
        shifts = np.log10([1, 2, 5] if (high - low) * 3 <= most + 1 else [1])
        powers = np.arange(math.floor(low / every), math.ceil(high / every) + 1) * every
        return [(1, [t for t in np.add.outer(powers, shifts).ravel().tolist() if low <= t <= high])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        shown = [10**value if self.logarithmic else value for value in values]
        return [_tick_text(value) for value in shown]


def _tick_text(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if max(size, 999) <= abs(value) * 1.0001 < 1e12:
            return number(value / size, 6) + suffix
    return number(value)


class Plot(pg.GraphicsLayoutWidget):
    """Made of a view and two axes: a whole PlotItem would add 10 ms each to the launch."""

    def __init__(self) -> None:
        self.graph, self.ink = Graph("", ""), ink_of()
        super().__init__()
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.box.disableAutoRange()
        self.axes = {side: Axis(side, linkView=self.box) for side in ("left", "bottom")}
        self.ci.setSpacing(0)
        for item, r, c in (self.axes["left"], 0, 0), (self.box, 0, 1), (self.axes["bottom"], 1, 1):
            self.ci.addItem(item, r, c)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lines: list[pg.PlotCurveItem] = []
        self.extras: list[Any] = []
        self.style_key: object = None

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 9 * self.fontMetrics().height())

    def show_graph(self, graph: Graph, ink: Ink | None = None) -> None:
        self.graph, self.ink = graph, ink or ink_of(self)
        self._style()
        for item in self.extras:
            self.box.removeItem(item)
        self.extras = []
        xs, ys = [np.zeros(0)], [np.zeros(0)]
        while len(self.lines) < len(graph.series):
            self.lines.append(pg.PlotCurveItem(antialias=True, skipFiniteCheck=True))
            self.box.addItem(self.lines[-1])
        for i, line in enumerate(self.lines):
            line.setVisible(i < len(graph.series))
        for i, (line, series) in enumerate(zip(self.lines, graph.series, strict=False)):
            x, y = _scaled(series.x, graph.log_x), _scaled(series.y, graph.log_y)
            drawn = np.isfinite(x) & np.isfinite(y)
            xs.append(x[drawn])
            ys.append(y[drawn])
            # A wide pen is slow on a long, noisy line.
            line.setData(xs[-1], ys[-1], pen=self._pen(i, 2 if len(xs[-1]) <= 130 else 1))
            if series.dots or len(xs[-1]) == 1:
                self._extra(
                    pg.ScatterPlotItem(xs[-1], ys[-1], pen=None, brush=self._pen(i).color())
                )
            if series.band is not None:
                self._band(series, x, drawn, i)
        if graph.level and np.isfinite(
            level := _scaled(np.array([graph.level[1]]), graph.log_y)[0]
        ):
            ys.append(np.array([level]))
        self._frame(np.concatenate(xs), np.concatenate(ys))
        self.viewport().update()

    def _band(self, series: Series, x: Array, drawn: Array, index: int) -> None:
        assert series.band is not None
        with np.errstate(invalid="ignore"):
            low, high = (_scaled(series.y + s * series.band, self.graph.log_y) for s in (-1, 1))
        if (drawn := drawn & np.isfinite(low) & np.isfinite(high)).sum() > 1:
            tint = self._pen(index).color()
            tint.setAlpha(50)
            outline = np.append(x[drawn], x[drawn][::-1]), np.append(low[drawn], high[drawn][::-1])
            self._extra(pg.PlotCurveItem(*outline, pen=None, fillLevel="enclosed", brush=tint))

    def _extra(self, item: Any) -> None:
        self.extras.append(item)
        self.box.addItem(item)

    def _pen(self, index: int, width: float = 2) -> Any:
        colours = self.ink.series
        dashes = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
        return pg.mkPen(
            colours[index % len(colours)], width=width, style=dashes[index // len(colours) % 3]
        )

    def _frame(self, x: Array, y: Array) -> None:
        ranges = []
        for values in x, y:
            low, high = (values.min(), values.max()) if len(values) else (0, 1)
            pad = 0 if high - low > 1e-9 * max(abs(high), 1e-290) else max(abs(high) / 10, 0.5)
            ranges.append((low - pad * (values is y), high + pad))
        self.box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0.04)

    def _style(self) -> None:
        graph, ink = self.graph, self.ink
        key = graph.x_title, graph.y_title, graph.log_x, graph.log_y, ink, self.font().toString()
        if key == self.style_key:
            return
        self.style_key, em = key, self.fontMetrics().height()
        self.setBackground(ink.paper)
        font = self.font()
        font.setPixelSize(round(0.7 * em))
        for side, title, log in (
            ("left", graph.y_title, graph.log_y),
            ("bottom", graph.x_title, graph.log_x),
        ):
            axis = self.axes[side]
            axis.logarithmic, axis.em = log, em
            axis.enableAutoSIPrefix(False)
            axis.setLabel(escape(title), color=ink.text, **{"font-size": f"{font.pixelSize()}px"})
            axis.setPen(ink.line)
            axis.setTextPen(ink.faint)
            axis.setTickFont(font)
        self.axes["left"].setWidth(3.9 * em)
        self.axes["bottom"].setHeight(2.1 * em)
        self.ci.layout.setContentsMargins(2, 1.2 * em, 0.9 * em, 2)
        self.setAccessibleName(graph.y_title)

    def drawForeground(self, p: QPainter, rect: QRectF) -> None:
        """Reference lines and the legend: plain text, whatever a user has called a run."""
        graph, ink, em = self.graph, self.ink, self.fontMetrics().height()
        area = self.box.sceneBoundingRect()
        (left, right), (low, high) = self.box.viewRange()
        entries = [(s.name, self._pen(i)) for i, s in enumerate(graph.series) if s.name]
        p.save()
        p.setFont(self.font())
        set_font(p, 0.7 * em)
        if (
            graph.level
            and low <= (y := _scaled(np.array([graph.level[1]]), graph.log_y)[0]) <= high
        ):
            p.setPen(pen(ink.text, 1, dashed=True))
            y = area.bottom() - (y - low) / (high - low) * area.height()
            p.drawLine(int(area.left()), round(y), int(area.right()), round(y))
            entries.append((graph.level[0], p.pen()))
        p.setPen(pg.mkPen(ink.bad, style=Qt.PenStyle.DotLine))
        marks = [x for x in _scaled(np.array(graph.events[1]), graph.log_x) if left <= x <= right]
        for x in marks:
            x = round(area.left() + (x - left) / (right - left) * area.width())
            p.drawLine(x, int(area.top()), x, int(area.bottom()))
        entries += [(graph.events[0], p.pen())] * bool(marks)
        x, y = em, 0.1 * em
        for name, stroke in entries:
            width = p.fontMetrics().horizontalAdvance(name) + 1.8 * em
            if x + width - em > self.width() and x > em:
                x, y = area.left() + em / 2, y + 0.9 * em
            p.setPen(stroke)
            p.drawLine(int(x), int(y + em / 2), int(x + 0.9 * em), int(y + em / 2))
            p.setPen(QColor(ink.text))
            p.drawText(QRectF(x + 1.1 * em, y, width, em), LEFT, name)
            x += width
        p.setPen(QColor(ink.faint))
        p.drawText(area, WRAPPED, graph.message)
        p.restore()

    def changeEvent(self, event: QEvent) -> None:
        if (
            event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange)
            and self.graph.x_title
        ):
            self.show_graph(self.graph)
        super().changeEvent(event)


@dataclass(frozen=True)
class GraphPicture:
    """Graphs side by side, for a file."""

    graphs: Sequence[Graph]

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        width = rect.width() / len(self.graphs)
        for i, graph in enumerate(self.graphs):
            plot = Plot()
            plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            plot.setFont(p.font())
            plot.resize(int(width), int(rect.height()))
            plot.show()
            plot.show_graph(graph, ink)
            plot.ci.layout.activate()
            plot.render(p, QRectF(rect.left() + i * width, rect.top(), width, rect.height()))
            plot.close()
            plot.deleteLater()


def _scaled(values: Array, logarithmic: bool) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log10(values, dtype=float) if logarithmic else np.asarray(values, float)
