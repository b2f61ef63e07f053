"""A rectangle of cells in pyqtgraph: a view box, an image for the colours, and one item that paints
the glyphs of all cells in sight."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPaintEngine, QPainter

from rlgui.engine.mdp import Array
from rlgui.widgets.theme import Ink

LARGEST_CELL = 320  # pixels, when zooming in
MOST_BLENDED = 300_000  # cells
Legend = Iterator[str]  # what painted glyphs mean, for the key
pg.setConfigOption("mouseRateLimit", 0)


class Cells(NamedTuple):
    """Where a panel's cells are, in pixels."""

    area: QRectF  # that those in sight cover
    origin: QPointF
    width: float
    height: float
    rows: range  # in sight
    columns: range

    def box(self, cell: tuple[int, int]) -> QRectF:
        x, y = self.origin.x() + cell[1] * self.width, self.origin.y() + cell[0] * self.height
        return QRectF(x, y, self.width, self.height)

    def slices(self, stride: int = 1) -> tuple[slice, slice]:
        rows, columns = self.rows, self.columns
        return slice(rows.start, rows.stop, stride), slice(columns.start, columns.stop, stride)

    def place(self, point: QPointF) -> tuple[float, float]:
        """The row and column at a point, with their fractions."""
        offset = point - self.origin
        return offset.y() / self.height, offset.x() / self.width


class Panel(NamedTuple):
    area: QRectF
    shape: tuple[int, int]
    glyphs: Callable[[QPainter, Cells, Array, Ink], Iterable[str]]  # gives their entries in the key
    colours: Callable[[tuple[slice, slice], Ink], Array] | None = None  # as 0xAARRGGBB
    ticks: Mapping[str, Any] = {}  # by side: a label for each cell, or labels by position
    zoomable: bool = False  # with square cells
    view: tuple[float, QPointF] | None = None  # the zoom and centre, if not as the user left them


class Image(pg.ImageItem):
    blended = False

    def paint(self, p: QPainter, *rest: Any) -> None:
        most_drawn = 64 if p.paintEngine().type() == QPaintEngine.Type.Raster else 20_000
        if self.image[..., 0].size > most_drawn:
            p.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.blended)
            super().paint(p, *rest)
        else:  # a much enlarged image would be inexact, and blurred in SVG and PDF
            for r, c in np.ndindex(self.image.shape[:2]):
                p.fillRect(QRectF(c, r, 1.01, 1.01), QColor(*self.image[r, c].tolist()))


class Glyphs(pg.GraphicsObject):
    def __init__(self, box: "PanelBox") -> None:
        super().__init__()
        self.box = box

    def boundingRect(self) -> QRectF:
        return self.box.geometry().adjusted(-3, -3, 3, 3)

    def paint(self, p: QPainter, *rest: Any) -> None:
        p.setClipRect(self.boundingRect(), Qt.ClipOperation.IntersectClip)
        p.setRenderHint(QPainter.RenderHint.Antialiasing)
        p.setFont(self.getViewWidget().font())
        self.box.key = list(self.box.panel.glyphs(p, self.box.cells, self.box.shades, self.box.ink))


class PanelBox(pg.ViewBox):
    """A cell is one unit wide and high. The axes keep to the edge of the cells, not of the box."""

    panel: Panel
    ink: Ink

    def __init__(self, scene: Any) -> None:
        super().__init__(invertY=True, enableMenu=False)
        self.disableAutoRange()
        self.setMouseEnabled(False, False)  # its own zoom would ignore the limits of `look`
        self.zoom, self.shades, self.key = 1.0, np.zeros(0, np.uint32), list[str]()
        self.image, self.glyphs = Image(axisOrder="row-major"), Glyphs(self)
        self.axes: dict[str, pg.AxisItem] = {}
        self.done: dict[str, object] = {}  # what each part last showed
        self.addItem(self.image)
        scene.addItem(self)
        scene.addItem(self.glyphs)

    def show_panel(self, panel: Panel | None, ink: Ink) -> None:
        for item in self, self.glyphs:
            item.setVisible(panel is not None)
        for side, axis in self.axes.items():
            axis.setVisible(panel is not None and side in panel.ticks)
        if panel:
            self.panel, self.ink, self.done["image"] = panel, ink, None
            self.image.setVisible(panel.colours is not None)
        if panel and self._is_new("place", (panel.area, panel.shape, panel.zoomable, panel.view)):
            self.glyphs.prepareGeometryChange()
            self.setGeometry(panel.area)
            self.look(*(panel.view or (self.zoom, self.viewRect().center())))

    def look(self, zoom: float, centre: QPointF) -> None:
        """A zoom of 1 shows all cells. The limits then keep them in sight."""
        (rows, columns), area = self.panel.shape, self.panel.area
        fit = min(area.width() / columns, area.height() / rows)
        self.zoom = min(max(zoom, 1), max(LARGEST_CELL / fit, 1)) if self.panel.zoomable else 1
        size = area.size() / (fit * self.zoom) if self.panel.zoomable else QSizeF(columns, rows)
        x, y = max(size.width() - columns, 0) / 2, max(size.height() - rows, 0) / 2
        self.setLimits(xMin=-x, xMax=columns + x, yMin=-y, yMax=rows + y)
        (rect := QRectF(QPointF(), size)).moveCenter(centre)
        self.setRange(rect, padding=0)

    def mouseDragEvent(self, event: Any, axis: Any = None) -> None:
        """Any button pans."""
        event.accept()
        self.translateBy(self.mapToView(event.lastPos()) - self.mapToView(event.pos()))
        self.getViewWidget().lead(self)

    @property
    def cells(self) -> Cells:
        (rows, columns), area, seen = self.panel.shape, self.panel.area, self.viewRect()
        width, height = area.width() / seen.width(), area.height() / seen.height()
        origin = area.topLeft() - QPointF(seen.left() * width, seen.top() * height)
        down = range(max(0, int(seen.top())), min(rows, math.ceil(seen.bottom())))
        across = range(max(0, int(seen.left())), min(columns, math.ceil(seen.right())))
        whole = QRectF(origin, QSizeF(columns * width, rows * height))
        return Cells(whole & area, origin, width, height, down, across)

    def follow(self, font: QFont, em: int) -> None:
        """Bring the colours and the axes in line with what is in sight."""
        cells, panel = self.cells, self.panel
        if panel.colours and self._is_new("image", (cells.width, cells.slices())):
            # Cells smaller than a pixel are blended, so that thin walls still show; only where
            # there are too many for one frame are some skipped.
            rows, columns, size = cells.rows, cells.columns, min(cells.width, cells.height)
            stride = math.ceil(min(1 / size, math.sqrt(len(rows) * len(columns) / MOST_BLENDED)))
            self.shades = panel.colours(cells.slices(stride), self.ink)
            self.image.blended = size * stride < 1
            rgba = (self.shades << 8 | 255).byteswap()[..., None].view(np.uint8)
            rect = QRectF(columns.start, rows.start, len(columns), len(rows))
            self.image.setImage(rgba, autoLevels=False, rect=rect)
        for side, labels in panel.ticks.items():
            if self._is_new(side, (cells, labels, self.ink, em)):
                self._place_axis(side, labels, cells, QFont(font), em)

    def _is_new(self, part: str, now: object) -> bool:
        before, self.done[part] = self.done.get(part), now
        return before != now

    def _place_axis(self, side: str, labels: Any, cells: Cells, font: QFont, em: int) -> None:
        if side not in self.axes:
            self.axes[side] = pg.AxisItem(side, maxTickLength=0, pen=(0, 0, 0, 0))
            self.scene().addItem(self.axes[side])
        axis, area, upright = self.axes[side], cells.area, side == "left"
        seen, size = (cells.rows, cells.height) if upright else (cells.columns, cells.width)
        pixels = 0.68 * em
        if not isinstance(labels, dict):
            room = 1.8 * em  # for row and column numbers
            if not isinstance(labels, range):  # names, which shrink a little if all then show
                need = 1.0 if upright else 0.6 * max(len(str(label)) for label in labels) + 0.1
                pixels = min(pixels, size / need) if size / need >= 0.45 * em else pixels
                room = pixels * need * (0.99 if pixels * need <= size + 0.01 else 1.6)
            every = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 10**9) if n * size > room)
            first = labels[seen[0]] if isinstance(labels[0], int) else seen[0]  # for round numbers
            way = -1 if isinstance(labels[0], int) and labels[-1] < labels[0] else 1
            labels = {i + 0.5: str(labels[i]) for i in seen[-way * first % every :: every]}
        font.setPixelSize(round(pixels))
        axis.setStyle(tickFont=font, tickTextOffset=3, tickAlpha=0)
        axis.setTextPen(self.ink.faint)
        axis.setTicks([list(labels.items())])
        (top, left), (bottom, right) = cells.place(area.topLeft()), cells.place(area.bottomRight())
        axis.setRange(*((bottom, top) if upright else (left, right)))
        if upright:
            axis.setWidth(3 * em)
            axis.setGeometry(area.left() - 3 * em, area.top(), 3 * em, area.height())
        else:
            axis.setHeight(em)
            y = area.top() - em if side == "top" else area.bottom()
            axis.setGeometry(area.left(), y, area.width(), em)


def rule(p: QPainter, cells: Cells, colour: QColor) -> None:
    """Draw the lines between cells."""
    area, (left, top) = cells.area, (cells.origin.x(), cells.origin.y())
    xs = (left + c * cells.width for c in cells.columns[1:])
    ys = (top + r * cells.height for r in cells.rows[1:])
    p.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    p.setPen(colour)
    p.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in xs])
    p.drawLines([QLineF(area.left(), y, area.right(), y) for y in ys])
    p.setRenderHint(QPainter.RenderHint.Antialiasing)
