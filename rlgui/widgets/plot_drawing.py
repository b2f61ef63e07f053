"""A graph laid out in a rectangle and painted, for the window and for files alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QPainter, QPen

from rlgui.engine.mdp import Array
from rlgui.engine.support import count
from rlgui.widgets.axis import Axis
from rlgui.widgets.graph import Graph
from rlgui.widgets.painting import CENTRE, RIGHT, WRAPPED, pen
from rlgui.widgets.plot_legend import Entry, Header
from rlgui.widgets.plot_lines import Frame, Line
from rlgui.widgets.theme import Ink

NOTHING = np.zeros(0)


class Drawing:
    """Lines are drawn in pixels, because pyqtgraph's scaled pens are blots in many SVG viewers."""

    def __init__(self, graph: Graph, ink: Ink) -> None:
        self.graph, self.ink = graph, ink
        shown = () if graph.message else graph.series
        self.lines = [Line(graph, series, i) for i, series in enumerate(shown)]
        parts = (part for line in self.lines for part in (line.points, line.band, line.raw))
        self.points = np.concatenate([np.zeros((2, 0)), *parts], axis=1)
        self.marks = np.concatenate([np.zeros((2, 0)), *(n.infinities for n in self.lines)], axis=1)
        self.level = graph.points(np.ones(1), np.array([graph.level[1] if graph.level else np.nan]))
        x = np.append(self.points[0], self.marks[0])
        self.extent = np.array([x.min(), x.max()]) if len(x) else NOTHING
        self.marked = len({line.index for line in self.lines}) > 1

    def arrange(
        self, rect: QRectF, font: QFont, buttons: QSizeF | None = None, shared: Array = NOTHING
    ) -> None:
        """Leave room for buttons at the top right, and take in the x that other plots share."""
        graph, style, font = self.graph, self.graph.style, QFont(font)
        size = min(0.92 * QFontInfo(font).pixelSize(), rect.height() / 11, rect.width() / 20)
        font.setPixelSize(round(max(size, 10)))
        top = QRectF(rect.left() + 2, rect.top() + 2, rect.width() - 4, 0.42 * rect.height())
        self.header = header = Header(top, font, QRectF(rect.topLeft(), buttons or QSizeF(0, 0)))
        line, width = header.line, header.metrics.horizontalAdvance
        x, y = self._axes(shared)
        events = x.share(graph.on("x", np.array(graph.events[1], float)))
        self.events = events[(events >= 0) & (events <= 1)]
        if style.title:
            header.add_title(style.title, 1.2)
        header.add_title(style.y_label or graph.y_title, 1)
        header.add_legend([] if graph.message else self._legend(y))

        # In a low plot the x title shares the row of the ticks.
        room = rect.bottom() - header.bottom
        x_title = " ".join((style.x_label or graph.x_title).split())
        beside = room < 8 * line and width(x_title) < 0.35 * rect.width()
        above = max(header.bottom + 0.7 * line, header.corner.bottom())
        height = max(rect.bottom() - (1.3 if beside else 2.4) * line - above, 1)
        self.y_ticks = y.ticks(max(5, int(height / line / 2.2)), height, lambda _: 0.9 * line)
        left = rect.left() + max([2 * line, *map(width, self.y_ticks.values())]) + 0.5 * line
        area = QRectF(left, above, max(rect.right() - 0.6 * line - left, 1), height)
        self.frame, self.rect = Frame(area, x, y), rect

        x_title = header.metrics.elidedText(x_title, Qt.TextElideMode.ElideRight, rect.width() - 4)
        box = QRectF(0, area.bottom() + (0.25 if beside else 1.3) * line, width(x_title) + 2, line)
        last = rect.right() - box.width()
        box.moveLeft(last if beside else min(area.center().x() - box.width() / 2, last))
        self.x_title, end = (box, x_title), box.left() - line / 2 if beside else rect.right()
        most = max(5, int(area.width() / line / 3.5))
        self.x_ticks = []
        for share, text in x.ticks(most, area.width(), lambda text: width(text) + line).items():
            box = QRectF(0, area.bottom() + 0.25 * line, width(text) + 2, line)
            box.moveLeft(left + share * area.width() - box.width() / 2)
            if box.right() <= end + line / 3 and box.left() >= rect.left():
                box.moveRight(min(box.right(), end))
                self.x_ticks.append((left + share * area.width(), box, text))

    def _axes(self, shared: Array) -> tuple[Axis, Axis]:
        graph, (xs, ys) = self.graph, self.points
        x = Axis.spanning(
            np.append(self.extent, shared), graph.limits("x"), graph.is_log("x"), 0.02
        )
        whole = all((line.series.x == line.series.x.round()).all() for line in self.lines)
        if (seen := (x.low <= xs) & (xs <= x.high)).any():
            ys = ys[seen]
        if not graph.is_log("y") and (ys > graph.floor).any():
            ys = np.maximum(ys, graph.floor)
        ys = np.append(ys, self.level[1])
        if self.marks.size and len(ys):  # keep the marks of infinities clear of the data
            ups, margin = self.marks[1], ys.max() / 6 - ys.min() / 6
            ys = np.array([ys.min() - margin * (ups == 0).any(), ys.max() + margin * ups.any()])
        return replace(x, whole=whole), Axis.spanning(
            ys, graph.limits("y"), graph.is_log("y"), 0.05
        )

    def _legend(self, y: Axis) -> list[Entry]:
        graph, ink = self.graph, self.ink
        entries = [
            Entry(
                " ".join(line.series.name.split()),
                line.stroke(ink),
                line.index if self.marked else None,
            )
            for line in self.lines
            if line.series.name
        ]
        if graph.level and self.level.size and y.low <= self.level[1, 0] <= y.high:
            entries.append(Entry(graph.level[0], pen(ink.text, dashed=True)))
        if len(self.events):
            entries.append(Entry(graph.events[0], self._event_pen()))
        if windows := {line.series.window for line in self.lines} - {1}:
            entries.append(Entry(f"moving average of {'≤ ' * (len(windows) > 1)}{max(windows)}"))
        if (ups := self.marks[1]).size:
            name = "  ".join(["▴ +∞"] * bool(ups.any()) + ["▾ −∞"] * (not ups.all()))
            left_out = [series.left_out for series in graph.series if series.left_out is not None]
            if most := max((int(seeds.max(initial=0)) for seeds in left_out), default=0):
                name += f" in up to {count(most, 'seed')}, which the mean leaves out"
            entries.append(Entry(name))
        return entries

    def _event_pen(self) -> QPen:
        return QPen(QColor(self.ink.bad), 1, Qt.PenStyle.DotLine)

    def paint(self, p: QPainter) -> None:
        p.save()
        p.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.header.paint(p, self.ink)
        if self.graph.message:
            p.setPen(QColor(self.ink.faint))
            below = self.rect.adjusted(4, self.header.bottom - self.rect.top(), -4, 0)
            p.drawText(below, WRAPPED, self.graph.message)
        else:
            self._paint_axes(p)
            self._paint_data(p)
        p.restore()

    def _paint_axes(self, p: QPainter) -> None:
        area, line, grid = self.frame.area, self.header.line, QColor(self.ink.line)
        p.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        heights = [area.bottom() - share * area.height() for share in self.y_ticks]
        p.setPen(grid)
        p.drawLine(QLineF(area.bottomLeft(), area.bottomRight()))
        p.drawLines([QLineF(x, area.bottom(), x, area.bottom() + 3) for x, _, _ in self.x_ticks])
        grid.setAlpha(140)
        p.setPen(grid)
        p.drawLines([QLineF(area.left(), y, area.right(), y) for y in heights])
        p.setPen(QColor(self.ink.faint))
        left, width = self.rect.left(), area.left() - self.rect.left() - 0.35 * line
        for y, text in zip(heights, self.y_ticks.values(), strict=True):
            p.drawText(QRectF(left, y - line / 2, width, line), RIGHT, text)
        for box, text in (self.x_title, *(tick[1:] for tick in self.x_ticks)):
            p.drawText(box, CENTRE, text)

    def _paint_data(self, p: QPainter) -> None:
        frame, area, ink, radius = self.frame, self.frame.area, self.ink, self.header.line / 4.4
        p.setClipRect(area.adjusted(-1, -1, 1, 1).toAlignedRect(), Qt.ClipOperation.IntersectClip)
        p.setPen(self._event_pen())
        xs = (area.left() + self.events * area.width()).tolist()
        p.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in xs])
        for line in self.lines:
            line.draw_behind(p, frame, ink)
        p.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        p.setPen(pen(ink.text, dashed=True))
        ys = frame.pixels(self.level)[1].tolist()
        p.drawLines([QLineF(area.left(), y, area.right(), y) for y in ys])
        for i, line in enumerate(self.lines):
            line.draw(p, frame, ink, radius, (i + 0.7) / len(self.lines) if self.marked else None)
        for row, line in enumerate(line for line in self.lines if line.infinities.size):
            line.draw_infinities(p, frame, ink, radius, row % 4)


@dataclass(frozen=True)
class GraphPicture:
    """Graphs side by side, for a file."""

    graphs: Sequence[Graph]

    def for_export(self) -> Self:
        return self

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        gap = QFontInfo(p.font()).pixelSize()
        width = (rect.width() - gap) / len(self.graphs)
        height = min(rect.height(), 1.15 * width)  # several would otherwise be tall strips
        drawings = [Drawing(graph, ink) for graph in self.graphs]
        for i, drawing in enumerate(drawings):
            alike = (
                other for other in drawings if other.graph.shows("x") == drawing.graph.shows("x")
            )
            area = QRectF(
                rect.left() + gap + i * width, rect.center().y() - height / 2, width - gap, height
            )
            drawing.arrange(
                area, p.font(), shared=np.concatenate([other.extent for other in alike])
            )
            drawing.paint(p)
