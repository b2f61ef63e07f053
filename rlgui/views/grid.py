"""The picture of a grid: one image for the colours, and details for the cells in sight."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPaintEngine, QPainter

from engine.layers import Layer
from engine.mdp import Array
from engine.model import Model
from engine.words import number
from engine.worlds.grid import Cell, Grid
from rlgui.theme import Ink
from rlgui.views import glyphs, terrain
from rlgui.views.marks import Marks, paint_marks
from rlgui.views.paint import (
    CENTRE,
    EXACT_KEY,
    RIGHT,
    against,
    colour,
    colours_of,
    framed,
    notice,
    set_font,
    short,
    write_key,
)

ARROWS_FROM, NUMBERS_FROM, EXACT_FROM = 13, 32, 50  # pixels a cell
MOST_BLENDED = 300_000  # cells


@dataclass
class Camera:
    zoom: float = 1.0  # 1 shows the whole grid
    centre: tuple[float, float] = (0.5, 0.5)  # across and down, as shares of the grid
    # Where the last painting put things:
    area: QRectF = field(default_factory=QRectF)
    origin: QPointF = field(default_factory=QPointF)
    size: float = 1.0

    def aim(self, area: QRectF, shape: tuple[int, int]) -> None:
        rows, columns = shape
        fit = max(min(area.width() / columns, area.height() / rows), 1e-3)
        self.zoom = min(max(self.zoom, 1), max(200 / fit, 1))
        self.area, self.size = area, fit * self.zoom
        width, height = columns * self.size, rows * self.size
        across, down = min(area.width() / width, 1) / 2, min(area.height() / height, 1) / 2
        x, y = self.centre
        self.centre = x, y = min(max(x, across), 1 - across), min(max(y, down), 1 - down)
        self.origin = area.center() - QPointF(x * width, y * height)

    def place(self, point: QPointF) -> tuple[float, float]:
        """The row and column at a point, with their fractions."""
        return (point.y() - self.origin.y()) / self.size, (point.x() - self.origin.x()) / self.size

    def box(self, cell: Cell, rows: int = 1, columns: int = 1) -> QRectF:
        x, y = self.origin.x() + cell[1] * self.size, self.origin.y() + cell[0] * self.size
        return QRectF(x, y, columns * self.size, rows * self.size)

    def in_sight(self, shape: tuple[int, int]) -> tuple[range, range]:
        (top, left), (bottom, right) = map(
            self.place, (self.area.topLeft(), self.area.bottomRight())
        )
        rows = range(max(0, int(top)), min(shape[0], math.ceil(bottom)))
        return rows, range(max(0, int(left)), min(shape[1], math.ceil(right)))


@dataclass
class GridPicture:
    """While the run catches up with an edit, `model` and `layer` are still the old world's."""

    grid: Grid
    model: Model | None = None
    layer: Layer | None = None
    marks: Marks = field(default_factory=Marks)
    camera: Camera = field(default_factory=Camera)
    painted: Array | None = None  # instead of the layer's arrows: per cell, a bit for each arrow
    bare: bool = False  # without colour bar and key
    key: list[str] = field(default_factory=list)  # to what was last painted
    detail: float | None = None  # draw what cells of this many pixels have room for

    def for_export(self) -> "GridPicture":
        marks, camera = replace(self.marks, selected=None, read=()), replace(self.camera)
        return replace(
            self, marks=marks, camera=camera, detail=None if camera.area.isNull() else camera.size
        )

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        em, camera, layer = p.fontMetrics().height(), self.camera, self.layer
        area = rect if self.bare else framed(p, rect, ink, layer)
        self.key = []
        wind = 1.2 * em if any(self.grid.wind) else 0
        camera.aim(area.adjusted(1.7 * em, em, 0, -wind), self.grid.shape)
        rows, columns = camera.in_sight(self.grid.shape)
        if not (rows and columns):
            return
        p.save()
        self._axes(p, ink, rows, columns)
        p.setClipRect(camera.area.adjusted(-2, -2, 2, 2), Qt.ClipOperation.IntersectClip)
        # Cells smaller than a pixel are blended, so that thin walls still show; only where there
        # are too many for one frame are some skipped.
        stride = math.ceil(min(1 / camera.size, math.sqrt(len(rows) * len(columns) / MOST_BLENDED)))
        p.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, camera.size * stride < 1)
        cells = slice(rows.start, rows.stop, stride), slice(columns.start, columns.stop, stride)
        shades = terrain.colours(self.grid, cells, ink)
        states = np.full(shades.shape, -1, np.int32)
        if self.model and layer:
            known = self.model.cell_states[cells]
            states[: known.shape[0], : known.shape[1]] = known
            np.putmask(states, shades != 0, -1)
            np.copyto(shades, colours_of(layer, layer.shown(states), ink), where=states >= 0)
        np.putmask(shades, shades == 0, QColor(ink.empty).rgba())
        self._fill(p, shades, camera.box((rows[0], columns[0]), len(rows), len(columns)))
        p.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (self.detail or camera.size) >= ARROWS_FROM and layer:
            self._details(p, ink, layer, (rows[0], columns[0]), states, shades)
        if camera.size >= 7:
            self._rule(p, ink, rows, columns)
        terrain.paint_labels(p, self.grid, camera.box, rows, columns, shades, ink)
        paint_marks(p, self.marks, camera.box, ink)
        p.restore()
        self.key += self.marks.key
        if not self.bare:
            write_key(p, rect, ink, self.key)
        if layer and layer.missing:
            notice(p, camera.area, ink, layer.missing)

    def _fill(self, p: QPainter, shades: Array, target: QRectF) -> None:
        rows, columns = shades.shape
        if p.paintEngine().type() == QPaintEngine.Type.Raster or shades.size > 20_000:
            p.drawImage(target, QImage(shades.data, columns, rows, QImage.Format.Format_RGB32))
            return
        size = target.width() / columns  # viewers of SVG and PDF would blur an image
        for (r, c), argb in np.ndenumerate(shades):
            box = QRectF(target.left() + c * size, target.top() + r * size, size + 0.3, size + 0.3)
            p.fillRect(box, colour(int(argb)))

    def _details(
        self, p: QPainter, ink: Ink, layer: Layer, corner: Cell, states: Array, shades: Array
    ) -> None:
        size, present = self.camera.size, states >= 0
        detail = self.detail or size
        rows, columns = np.nonzero(present)
        states, fills = states[present], shades[present].tolist()
        cells = rows + corner[0], columns + corner[1]
        xs, ys = self.camera.origin.x() + cells[1] * size, self.camera.origin.y() + cells[0] * size
        corners = list(zip(xs.tolist(), ys.tolist(), strict=True))
        values = layer.values[states]
        for i in np.flatnonzero(np.isinf(values)):
            hatch = QBrush(QColor(ink.faint), Qt.BrushStyle.BDiagPattern)
            p.fillRect(QRectF(*corners[i], size, size), hatch)
        if layer.per_action:
            glyphs.paint_action_values(
                p,
                corners,
                size,
                detail,
                layer,
                states,
                ink,
                self.model.actions if self.model else (),
            )
            self.key.append("a patch for each action; the best in bold")
            return
        assert self.model and isinstance(self.model.world, Grid)
        bits = (layer.arrows(states) * self.model.world.action_bits).sum(axis=1)
        bits = bits if self.painted is None else self.painted[cells]
        glyphs.paint_arrows(p, corners, size, bits.tolist(), fills, detail >= NUMBERS_FROM)
        if self.painted is not None:
            self.key.append("▸ your policy; no arrow means random")
        elif bits.any():
            self.key.append(f"▸ {layer.arrows_name}")
        if detail < NUMBERS_FROM:
            return
        exact = layer.exact if detail >= EXACT_FROM else None
        self.key += [EXACT_KEY] * (exact is not None)
        room = 6 if detail >= 90 else 5 if detail >= 40 else 4
        unknown = "–"
        if layer.initial is not None and np.isnan(values).any():
            unknown = f"({number(layer.initial, 3)})"
            self.key.append("(…): the starting value, not yet updated")
        height = {6: 0.17, 5: 0.195, 4: 0.28}[room]
        lines = [(values, 0 if exact is None else -0.06, height, detail >= EXACT_FROM)]
        lines += [] if exact is None else [(exact[states], 0.17, 0.8 * height, False)]
        for numbers, lower, height, bold in lines:
            set_font(p, min(size * height, 150 * height), bold)
            for (x, y), value, fill in zip(corners, numbers.tolist(), fills, strict=True):
                p.setPen(against(fill))
                text = (
                    unknown
                    if math.isnan(value) and numbers is values
                    else short(value, layer, room)
                )
                p.drawText(QRectF(x, y + lower * size, size, size), CENTRE, text)

    def _rule(self, p: QPainter, ink: Ink, rows: range, columns: range) -> None:
        box, size = (
            self.camera.box((rows[0], columns[0]), len(rows), len(columns)),
            self.camera.size,
        )
        line = QColor(ink.paper)
        line.setAlpha(int(min(200, 6 * size)))
        p.save()
        p.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        p.setPen(line)
        xs, ys = (
            box.left() + size * np.arange(len(columns)),
            box.top() + size * np.arange(len(rows)),
        )
        p.drawLines([QLineF(x, box.top(), x, box.bottom()) for x in xs[1:].tolist()])
        p.drawLines([QLineF(box.left(), y, box.right(), y) for y in ys[1:].tolist()])
        p.restore()

    def _axes(self, p: QPainter, ink: Ink, rows: range, columns: range) -> None:
        """Row and column numbers, and the wind under its columns."""
        em, camera = p.fontMetrics().height(), self.camera
        seen = camera.box((0, 0), *self.grid.shape) & camera.area
        every = next(
            n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 10**9) if n * camera.size > 1.8 * em
        )
        p.save()
        p.setPen(QColor(ink.faint))
        set_font(p, 0.68 * em)
        for r in rows[-rows[0] % every :: every]:
            if seen.top() <= (y := camera.box((r, 0)).center().y()) <= seen.bottom():
                p.drawText(QRectF(seen.left() - 3 * em - 4, y - em, 3 * em, 2 * em), RIGHT, str(r))
        for c in columns[-columns[0] % every :: every]:
            if seen.left() <= (x := camera.box((0, c)).center().x()) <= seen.right():
                p.drawText(QRectF(x - 2 * em, seen.top() - em, 4 * em, em), CENTRE, str(c))
                if wind := self.grid.wind and self.grid.wind[c]:
                    text = f"{'↑' if wind > 0 else '↓'}{abs(wind)}"
                    text = f"wind {text}" if camera.size > 3.2 * em else text
                    p.drawText(QRectF(x - 2 * em, seen.bottom(), 4 * em, 1.2 * em), CENTRE, text)
        p.restore()
