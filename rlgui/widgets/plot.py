"""A plot in the window's colours, which is told all that it should show at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Self

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from rlgui.engine.mdp import Array
from rlgui.engine.support import count
from rlgui.widgets.axis import Axis
from rlgui.widgets.painting import CENTRE, LEFT, WRAPPED, pen, render, set_font
from rlgui.widgets.theme import Ink, ink_of


@dataclass(frozen=True)
class Series:
    name: str
    x: Array
    y: Array
    band: Array | None = None  # half its width
    dots: bool = False
    left_out: Array | None = None  # at each point, the infinite samples that y does not include


@dataclass(frozen=True)
class Graph:
    x_title: str
    y_title: str
    series: Sequence[Series] = ()
    log_x: bool = False
    log_y: bool = False
    level: tuple[str, float] | None = None  # a dashed line across, such as the exact value
    events: tuple[str, Sequence[float]] = ("", ())  # dotted lines down
    message: str = ""  # why it is empty

    def scaled(self, x: Array, y: Array) -> Array:
        """On the axes' scales: a row of x and a row of y."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.array([np.log10(x) if self.log_x else x, np.log10(y) if self.log_y else y])

    def points(self, x: Array, y: Array) -> Array:
        """Those that can be drawn."""
        scaled = self.scaled(x, y)
        return scaled[:, np.isfinite(scaled).all(axis=0)]

    def joins(self, series: Series) -> Array:
        """For each of its points, whether a line leads on to the next. It passes where nothing was
        measured, but not where the measurement is off the plot."""
        x, y = self.scaled(series.x, series.y)[:, ~np.isnan(series.y)]
        drawn = np.isfinite(x) & np.isfinite(y)
        return np.append(drawn[1:], False)[: len(drawn)][drawn]

    def infinities(self, series: Series) -> Array:
        """The points to mark at the edge: a row of x, and one that is 1 for the upper edge."""
        marked = np.isinf(series.y) if series.left_out is None else series.left_out > 0
        x = self.scaled(series.x[marked], series.y[marked])[0]
        return np.array([x, np.isposinf(series.y[marked])])[:, np.isfinite(x)]

    def outline(self, series: Series) -> Array:
        """Of a series' band."""
        band = np.nan if series.band is None else series.band
        with np.errstate(invalid="ignore"):
            low, high = series.y - band, series.y + band
        drawn = np.isfinite(low + high) & ((low > 0) | (not self.log_y))
        x = series.x[drawn]
        return self.points(np.append(x, x[::-1]), np.append(low[drawn], high[drawn][::-1]))


class Plot(pg.GraphicsLayoutWidget):
    """pyqtgraph gives the view and the axes. Lines are drawn in pixels on top of them, because
    its own scaled pens come out as blots in many SVG viewers."""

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
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.lines: list[Array] = []
        self.bands: list[Array] = []
        self.marks: list[Array] = []
        self.styled: object = None

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 9 * self.fontMetrics().height())

    def show_graph(self, graph: Graph, ink: Ink | None = None) -> None:
        self.graph, self.ink = graph, ink or ink_of(self)
        self.lines = [graph.points(series.x, series.y) for series in graph.series]
        self.bands = [graph.outline(series) for series in graph.series]
        x, y = np.concatenate([np.zeros((2, 0)), *self.lines, *self.bands], axis=1)
        self.marks = [graph.infinities(series) for series in graph.series]
        x = np.concatenate([x, *(marks[0] for marks in self.marks)])
        self.axes["bottom"].whole = all((series.x % 1 == 0).all() for series in graph.series)
        self._style()
        low, high = _span(np.append(y, self._level()))
        ups, margin = np.concatenate([[], *(marks[1] for marks in self.marks)]), (high - low) / 6
        low, high = low - margin * (ups == 0).any(), high + margin * ups.any()  # clear of the data
        self.box.setRange(xRange=_span(x), yRange=(low, high), padding=0.04)
        self.ci.layout.activate()
        self.viewport().update()

    def _level(self) -> Array:
        level = self.graph.level
        return self.graph.points(np.ones(1), np.array([level[1] if level else np.nan]))[1]

    def _style(self) -> None:
        graph, ink = self.graph, self.ink
        key = graph.x_title, graph.y_title, graph.log_x, graph.log_y, ink, self.font().toString()
        if key == self.styled:
            return
        self.styled, em, font = key, self.fontMetrics().height(), self.font()
        self.setBackground(ink.paper)
        font.setPixelSize(round(0.7 * em))
        titles = {"left": (graph.y_title, graph.log_y), "bottom": (graph.x_title, graph.log_x)}
        for side, (title, log) in titles.items():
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
        area = self.box.sceneBoundingRect()
        p.save()
        p.setFont(self.font())
        set_font(p, 0.7 * self.fontMetrics().height())
        if self.graph.message:
            p.setPen(QColor(self.ink.faint))
            p.drawText(area, WRAPPED, self.graph.message)
        else:
            named = self._series(p, area) + self._references(p, area) + self._infinities(p, area)
            self._legend(p, area, named)
        p.restore()

    def _pixels(self, points: Array, area: QRectF) -> tuple[Array, Array]:
        (left, right), (low, high) = self.box.viewRange()
        x = area.left() + (points[0] - left) / (right - left) * area.width()
        return x, area.bottom() - (points[1] - low) / (high - low) * area.height()

    def _series(self, p: QPainter, area: QRectF) -> list[tuple[str, QPen]]:
        colours, named = self.ink.series, []
        thin = any(line.shape[1] > 130 for line in self.lines)  # a wide pen is slow on long noise
        p.setRenderHint(QPainter.RenderHint.Antialiasing)
        for i, series in enumerate(self.graph.series):
            stroke = pen(colours[i % len(colours)], 1 if thin else 2, i // len(colours) % 2 == 1)
            x, y = self._pixels(self.lines[i], area)
            tint = stroke.color()
            tint.setAlpha(50)
            p.fillPath(pg.arrayToQPath(*self._pixels(self.bands[i], area)), tint)
            joins = self.graph.joins(series)
            p.strokePath(pg.arrayToQPath(x, y, "all" if joins[:-1].all() else joins), stroke)
            p.setPen(Qt.PenStyle.NoPen)
            p.setBrush(stroke.color())
            dots = (~joins & ~np.roll(joins, 1)) | series.dots  # a point alone has no line
            radius = 3.5 if series.dots or len(x) == 1 else 2
            for dot in zip(x[dots].tolist(), y[dots].tolist(), strict=True):
                p.drawEllipse(QPointF(*dot), radius, radius)
            stroke.setWidthF(2)
            named += [(series.name, stroke)] * bool(series.name)
        p.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        return named

    def _infinities(self, p: QPainter, area: QRectF) -> list[tuple[str, QPen]]:
        for i, marks in enumerate(self.marks):
            p.setPen(QColor(self.ink.series[i % len(self.ink.series)]))
            for x, up in zip(self._pixels(marks, area)[0].tolist(), marks[1].tolist(), strict=True):
                y = area.top() + 5 + 6 * i if up else area.bottom() - 5 - 6 * i
                p.drawText(QRectF(x - 20, y - 20, 40, 40), CENTRE, "▴" if up else "▾")
        if not (ups := np.concatenate([[], *(marks[1] for marks in self.marks)])).size:
            return []
        name = "▴ +∞" if ups.all() else "▾ −∞"
        left_out = [series.left_out for series in self.graph.series if series.left_out is not None]
        if most := max((int(seeds.max(initial=0)) for seeds in left_out), default=0):
            name += f" in up to {count(most, 'seed')}, which the mean leaves out"
        return [(name, QPen(Qt.PenStyle.NoPen))]

    def _references(self, p: QPainter, area: QRectF) -> list[tuple[str, QPen]]:
        graph, named = self.graph, []
        if graph.level and len(level := self._level()):
            y = float(self._pixels(np.array([level, level]), area)[1][0])
            p.setPen(pen(self.ink.text, dashed=True))
            p.drawLine(QLineF(area.left(), y, area.right(), y))
            named.append((graph.level[0], p.pen()))
        name, events = graph.events
        xs = self._pixels(graph.points(np.array(events), np.ones(len(events))), area)[0]
        xs = xs[(area.left() <= xs) & (xs <= area.right())]
        p.setPen(QPen(QColor(self.ink.bad), 1, Qt.PenStyle.DotLine))
        p.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in xs.tolist()])
        return named + [(name, p.pen())] * bool(len(xs))

    def _legend(self, p: QPainter, area: QRectF, entries: list[tuple[str, QPen]]) -> None:
        """Plain text, whatever a user has called a run."""
        em = self.fontMetrics().height()
        x, y = 1.5 * em, 0.1 * em
        for name, stroke in entries:
            width = p.fontMetrics().horizontalAdvance(name) + 1.8 * em
            if x + width - em > self.width() and x > 1.5 * em:
                x, y = area.left() + em / 2, y + 0.9 * em
            p.setPen(stroke)
            p.drawLine(QLineF(x, y + em / 2, x + 0.9 * em, y + em / 2))
            p.setPen(QColor(self.ink.text))
            p.drawText(QRectF(x + 1.1 * em, y, width, em), LEFT, name)
            x += width

    def changeEvent(self, event: QEvent) -> None:
        restyled = event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange)
        if restyled and self.graph.x_title:
            self.show_graph(self.graph)
        super().changeEvent(event)


@dataclass(frozen=True)
class GraphPicture:
    """Graphs side by side, for a file."""

    graphs: Sequence[Graph]

    def for_export(self) -> Self:
        return self

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        width = rect.width() / len(self.graphs)
        for i, graph in enumerate(self.graphs):
            plot, area = Plot(), QRectF(rect.left() + i * width, rect.top(), width, rect.height())
            render(plot, p, area, partial(plot.show_graph, graph, ink))


def _span(values: Array) -> tuple[float, float]:
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    if high - low > 1e-9 * max(abs(high), 1e-290):
        return low, high
    pad = max(abs(high) / 10, 0.5)
    return (low - pad if low else 0), high + pad
