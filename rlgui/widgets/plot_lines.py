"""A series as it is drawn: its band, its line, its markers, and where it is infinite."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPolygonF

from rlgui.engine.mdp import Array
from rlgui.widgets.axis import Axis
from rlgui.widgets.graph import Graph, Series
from rlgui.widgets.painting import pen
from rlgui.widgets.theme import Ink

_UP = [(0, -1.25), (1.2, 0.9), (-1.2, 0.9)]
_BAR = [(-0.4, -1.25), (0.4, -1.25), (0.4, -0.4)]
# A shape for each colour, so that colour is never the only signal. The first is a circle.
SHAPES = [
    [],
    [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    _UP,
    [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
    [(x, -y) for x, y in _UP],
    [((z := complex(*point) * 1j**turn).real, z.imag) for turn in range(4) for point in _BAR],
]


@lru_cache(64)
def _polygon(shape: int, radius: float) -> QPolygonF:
    return QPolygonF([QPointF(x * radius, y * radius) for x, y in SHAPES[shape]])


def draw_marker(p: QPainter, shape: int, x: float, y: float, radius: float, colour: QColor) -> None:
    p.setPen(Qt.PenStyle.NoPen)
    p.setBrush(colour)
    if shape := shape % len(SHAPES):
        p.drawPolygon(_polygon(shape, radius).translated(x, y))
    else:
        p.drawEllipse(QPointF(x, y), radius, radius)


class Frame:
    """Where the axes lie, in pixels."""

    def __init__(self, area: QRectF, x: Axis, y: Axis) -> None:
        self.area, self.x, self.y = area, x, y

    def pixels(self, points: Array) -> tuple[Array, Array]:
        area, far = self.area, 1e3  # Qt drops a path that strays much further
        x = area.left() + self.x.share(points[0]).clip(-far, far) * area.width()
        return x, area.bottom() - self.y.share(points[1]).clip(-far, far) * area.height()


class Line:
    def __init__(self, graph: Graph, series: Series, position: int) -> None:
        self.series, self.index = series, position if series.colour is None else series.colour
        y = series.averaged()
        self.points, self.joins = graph.points(series.x, y), graph.joins(series, y)
        self.band, self.infinities = graph.outline(series), graph.infinities(series)
        behind = y is not series.y and graph.style.bands
        self.raw = graph.points(series.x, series.y) if behind else np.zeros((2, 0))

    def stroke(self, ink: Ink) -> QPen:
        turn, index = divmod(self.index, len(ink.series))
        stroke = pen(ink.series[index], 2)
        if self.series.dashed or turn:  # the colours have come round again
            stroke.setDashPattern(
                [3, 1.5] if self.series.dashed else [1, 1, 3, 1][: 2 + turn // 2 * 2]
            )
        return stroke

    def draw_behind(self, p: QPainter, frame: Frame, ink: Ink) -> None:
        tint = self.stroke(ink).color()
        if self.band.size:
            tint.setAlpha(42)
            p.setRenderHint(QPainter.RenderHint.Antialiasing, self.band.shape[1] < 300)
            p.fillPath(pg.arrayToQPath(*frame.pixels(self.band), finiteCheck=False), tint)
        if self.raw.size:
            quick, (x, y) = _on_screen(p), frame.pixels(self.raw)
            fine = quick and len(x) > 500  # so many are seen even as single pixels
            tint.setAlpha(130 if fine else 70)
            p.setRenderHint(QPainter.RenderHint.Antialiasing, not quick)
            p.setPen(QPen(tint, 0 if quick else 2.5, c=Qt.PenCapStyle.RoundCap))
            points = pg.functions.arrayToQPolygonF(x, y)
            for dx, dy in [(0, 0), (-1, 0), (0, -1), (-1, -1)] if quick and not fine else [(0, 0)]:
                p.drawPoints(points.translated(dx, dy))

    def draw(self, p: QPainter, frame: Frame, ink: Ink, radius: float, turn: float | None) -> None:
        """`turn` staggers the markers of several lines. With None there are none."""
        stroke, joins, (x, y) = self.stroke(ink), self.joins, frame.pixels(self.points)
        if not len(x):
            return
        p.setRenderHint(QPainter.RenderHint.Antialiasing)
        _stroke(p, x, y, joins, stroke, frame.area)
        alone = ~joins & np.append(True, ~joins[:-1])  # and so without a line
        dots = alone | self.series.dots
        if turn is not None and not self.series.dots:
            gap = max(frame.area.width() / 5, 20 * radius)
            wanted = np.arange(frame.area.left() + gap * turn, frame.area.right(), gap)
            dots[np.abs(x - wanted[:, None]).argmin(axis=1)] = True
        many = np.count_nonzero(dots) > 40 and not self.series.dots
        for a, b in zip(x[dots].tolist(), y[dots].tolist(), strict=True):
            draw_marker(p, self.index, a, b, radius / 2 if many else radius, stroke.color())

    def draw_infinities(self, p: QPainter, frame: Frame, ink: Ink, radius: float, row: int) -> None:
        inset, area = radius * (1.2 + 2 * row), frame.area
        marks = zip(
            *(r.tolist() for r in (frame.pixels(self.infinities)[0], self.infinities[1])),
            strict=True,
        )
        for a, up in {
            (x // radius, up): (x, up) for x, up in marks
        }.values():  # fewer, if they crowd
            b = area.top() + inset if up else area.bottom() - inset
            draw_marker(p, 2 if up else 4, a, b, 0.7 * radius, self.stroke(ink).color())


def _on_screen(p: QPainter) -> bool:
    return p.paintEngine().type() == QPaintEngine.Type.Raster and p.transform().m11() == 1


def _stroke(p: QPainter, x: Array, y: Array, joins: Array, stroke: QPen, area: QRectF) -> None:
    """A wide pen is slow on many points, and very slow on noise, which looks better thin anyway."""
    climb = np.abs(np.diff(y.clip(area.top(), area.bottom()))).sum()
    noisy = len(x) > 130 and climb > 4 * (area.width() + area.height())
    quick = len(x) > 60 and _on_screen(p)
    if quick:  # of points within a few pixels, the first will do
        stretch = np.cumsum(np.abs(np.diff(x)) + np.abs(np.diff(y))) // 4
        kept = ~joins | np.append(True, (np.diff(stretch, prepend=0) > 0) | ~joins[:-1])
        kept[:-1] |= np.abs(np.diff(y)) > 3
        x, y, joins = x[kept], y[kept], joins[kept]
    path = pg.arrayToQPath(x, y, "all" if joins[:-1].all() else joins, finiteCheck=False)
    if not (quick or noisy):
        p.strokePath(path, stroke)
        return
    thin, ratio = QPen(stroke), p.device().devicePixelRatioF()
    thin.setDashPattern([2 * ratio * length for length in stroke.dashPattern()])
    thin.setWidth(1)
    thin.setCosmetic(quick)
    # Four hairlines side by side look like a wide line, and are much quicker.
    for dx, dy in [(0, 0)] if noisy else [(-0.45, 0), (0.45, 0), (0, -0.45), (0, 0.45)]:
        p.strokePath(path.translated(dx, dy), thin)
