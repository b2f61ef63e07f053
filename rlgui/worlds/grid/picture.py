"""The picture of a grid: one image for the colours, and details for the cells in sight."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer
from rlgui.engine.support import number
from rlgui.engine.worlds import Model
from rlgui.engine.worlds.grid import Cell, Grid
from rlgui.widgets import Caption, Cells, Ink, Legend, Panel, rule
from rlgui.widgets.painting import CENTRE, EXACT_KEY, against, colours_of, set_font, short
from rlgui.workbench import WorldPicture
from rlgui.worlds.grid import terrain
from rlgui.worlds.grid.glyphs import paint_action_values, paint_arrows
from rlgui.worlds.grid.marks import Marks, paint_marks

ARROWS_FROM, NUMBERS_FROM, EXACT_FROM = 13, 32, 50  # pixels a cell


@dataclass
class GridPicture(WorldPicture):
    """While the run catches up with an edit, `model` and `layer` are still the old world's."""

    grid: Grid = field(kw_only=True)
    marks: Marks = field(default_factory=Marks)
    painted: Array | None = None  # instead of the layer's arrows: per cell, a bit for each arrow
    unclear: Mapping[Cell, str] = field(default_factory=dict)  # symbols to write on cells
    detail: float | None = None  # draw what cells of this many pixels have room for
    view: tuple[float, QPointF] | None = None
    painted_as: tuple[float, tuple[float, QPointF]] | None = None  # those two, on screen

    @classmethod
    def of(cls, model: Model, layer: Layer, flagged: Sequence[int], why: str) -> Self:
        assert isinstance(model.world, Grid)
        return cls(model, layer, flagged, why, grid=model.world)

    @property
    def aspect(self) -> float:
        return self.grid.shape[1] / self.grid.shape[0]

    def for_export(self) -> Self:
        detail, view = self.painted_as or (None, None)
        marks = replace(self.marks, selected=None, read=())
        return replace(self, marks=marks, detail=detail, view=view)

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        shape, ticks = self.grid.shape, dict[str, Any]()
        ticks["left"], ticks["top"] = map(range, shape)
        area = area.adjusted(1.7 * em, em, 0, -1.2 * em * any(self.grid.wind))
        if any(wind := self.grid.wind):
            word = "wind " * (min(area.width() / shape[1], area.height() / shape[0]) > 3.2 * em)
            ticks["bottom"] = [f"{word}{'↑' if w > 0 else '↓'}{abs(w)}" * (w != 0) for w in wind]
        glyphs = partial(self._glyphs, area)
        yield Panel(area, shape, glyphs, self._colours, ticks, True, self.view)

    def _states(self, seen: tuple[slice, slice], tiles: Array) -> Array:
        states = np.full(tiles.shape, -1, np.int32)
        if self.model and self.layer:
            known = self.model.sheets[0].states[seen]
            states[: known.shape[0], : known.shape[1]] = known
            np.putmask(states, tiles != 0, -1)
        return states

    def _colours(self, seen: tuple[slice, slice], ink: Ink) -> Array:
        shades = terrain.colours(self.grid, seen, ink)
        if layer := self.layer:
            states = self._states(seen, shades)
            np.copyto(shades, colours_of(layer, layer.shown(states), ink), where=states >= 0)
        np.putmask(shades, shades == 0, QColor(ink.empty).rgba())
        return shades

    def _glyphs(self, area: QRectF, p: QPainter, cells: Cells, shades: Array, ink: Ink) -> Legend:
        size, (rows, columns) = cells.width, self.grid.shape
        zoom = size / min(area.width() / columns, area.height() / rows)
        self.painted_as = size, (zoom, QPointF(*cells.place(area.center())[::-1]))
        if (self.detail or size) >= ARROWS_FROM and self.layer:
            yield from self._details(p, ink, self.layer, cells, shades)
        if size >= 7:
            (line := QColor(ink.paper)).setAlpha(int(min(200, 6 * size)))
            rule(p, cells, line)
        terrain.paint_labels(p, self.grid, cells, shades, ink)
        flagged = cells_of(self.model, self.flagged) if self.model else []
        paint_marks(p, self.marks, flagged, cells, ink)
        p.setPen(QColor(ink.text))
        set_font(p, min(0.6 * size, 24))
        for cell, symbol in self.unclear.items():
            p.drawText(cells.box(cell), CENTRE, symbol[:2])
        yield from ["dashed: read by the selected cell"] * bool(self.marks.read)
        yield from [f"red frame: {self.flag_name}"] * bool(flagged)
        yield from ["pink: greedy route"] * bool(self.marks.route)

    def _details(self, p: QPainter, ink: Ink, layer: Layer, cells: Cells, shades: Array) -> Legend:
        assert self.model
        seen = cells.slices()
        states = self._states(seen, terrain.colours(self.grid, seen, ink))
        size, detail, present = cells.width, self.detail or cells.width, states >= 0
        states, fills = states[present], shades[present].tolist()
        rows, columns = present.nonzero()
        at = rows + cells.rows.start, columns + cells.columns.start
        xs, ys = cells.origin.x() + at[1] * size, cells.origin.y() + at[0] * size
        corners = list(zip(xs.tolist(), ys.tolist(), strict=True))
        values = layer.values[states]
        for i in np.flatnonzero(np.isinf(values)):
            hatch = QBrush(QColor(ink.faint), Qt.BrushStyle.BDiagPattern)
            p.fillRect(QRectF(*corners[i], size, size), hatch)
        if layer.per_action:
            paint_action_values(p, corners, size, ink, self, states)
            yield "a patch for each action; the greedy ones in bold"
            return
        assert isinstance(self.model.world, Grid)
        bits = (layer.arrows(states) * self.model.world.action_bits).sum(axis=1)
        bits = bits if self.painted is None else self.painted[at]
        paint_arrows(p, corners, size, bits.tolist(), fills, detail >= NUMBERS_FROM)
        if self.painted is not None:
            yield "▸ your policy; no arrow means random"
        elif bits.any():
            yield f"▸ {layer.arrows_name}"
        if detail < NUMBERS_FROM:
            return
        exact = layer.exact if detail >= EXACT_FROM else None
        yield from [EXACT_KEY] * (exact is not None)
        room = 6 if detail >= 90 else 5 if detail >= 40 else 4
        unknown = "–"
        if layer.initial is not None and np.isnan(values).any():
            unknown = f"({number(layer.initial, 3)})"
            yield "(…): the starting value, not yet updated"
        height = {6: 0.17, 5: 0.195, 4: 0.28}[room]
        lines = [(values, 0 if exact is None else -0.06, height, detail >= EXACT_FROM)]
        lines += [] if exact is None else [(exact[states], 0.17, 0.8 * height, False)]
        for numbers, lower, height, bold in lines:
            set_font(p, min(size * height, 150 * height), bold)
            for (x, y), value, fill in zip(corners, numbers.tolist(), fills, strict=True):
                p.setPen(against(fill))
                missing = math.isnan(value) and numbers is values
                text = unknown if missing else short(value, layer, room)
                p.drawText(QRectF(x, y + lower * size, size, size), CENTRE, text)


def cells_of(model: Model, states: Sequence[int]) -> list[Cell]:
    """Where states lie, terminal ones too."""
    return [Grid.cell(int(model.all_keys[s])) for s in states]
