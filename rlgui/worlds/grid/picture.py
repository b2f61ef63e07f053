"""The picture of a grid: one image for the colours, and details for the cells in sight."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer, Snapshot
from rlgui.engine.runs.greedy_policy import greedy_route
from rlgui.engine.worlds import Model
from rlgui.engine.worlds.grid import Cell, Grid
from rlgui.widgets import BLACK, LIGHT, Caption, Cells, Ink, Legend, Panel, rule
from rlgui.widgets.painting import CENTRE, colours_of, faded, set_font
from rlgui.workbench import WorldPicture
from rlgui.worlds.grid import terrain
from rlgui.worlds.grid.cell_numbers import InSight, paint_numbers
from rlgui.worlds.grid.glyphs import paint_action_values, paint_arrows, paint_probabilities
from rlgui.worlds.grid.marks import Marks, paint_links, paint_marks, paint_paths, paint_traces

ARROWS_FROM, NUMBERS_FROM = 13, 27  # pixels a cell
LONGEST_TRAIL, MOST_LINKS = 300, 1500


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
    def aspect(self) -> float:  # type: ignore[override]
        return self.grid.shape[1] / self.grid.shape[0]

    def alone(self) -> Self:
        return replace(super().alone(), detail=None)

    def with_agent_of(self, snapshot: Snapshot) -> Self:
        episode = snapshot.algorithm.episode()
        trail = cells_of(snapshot.model, episode.path(LONGEST_TRAIL) if episode else [])
        return replace(self, marks=replace(self.marks, trail=trail))

    def with_route_of(self, snapshot: Snapshot) -> Self:
        route = greedy_route(snapshot) if snapshot.algorithm.has_policy else []
        return replace(self, marks=replace(self.marks, route=cells_of(snapshot.model, route)))

    def for_export(self) -> Self:
        detail, view = self.painted_as or (None, None)
        marks = replace(self.marks, selected=None, read=())
        return replace(self, marks=marks, detail=detail, view=view)

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        shape, ticks = self.grid.shape, dict[str, Any]()
        if not self.is_pane:
            ticks["left"], ticks["top"] = map(range, shape)
            area = area.adjusted(1.7 * em, em, 0, -1.2 * em * any(self.grid.wind))
        if any(wind := self.grid.wind) and not self.is_pane:
            word = "wind " * (min(area.width() / shape[1], area.height() / shape[0]) > 4.2 * em)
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
        if size >= 7:
            rule(p, cells, faded(ink.paper, min(0.9, size / 40)))
        terrain.paint_ground(p, self.grid, cells)
        paint_paths(p, self.marks, cells, self.grid)
        if (self.detail or size) >= ARROWS_FROM and self.layer:
            yield from self._details(p, ink, self.layer, cells, shades)
        terrain.paint_tiles(p, self.grid, cells, ink, bool(self.layer and self.layer.per_action))
        flagged = cells_of(self.model, self.flagged) if self.model else []
        tags = {Grid.cell(key): text for key, text in self.tags.items()}
        paint_marks(p, self.marks, flagged, tags, cells, ink)
        p.setPen(BLACK)
        set_font(p, min(0.6 * size, 24))
        for cell, symbol in self.unclear.items():
            p.drawText(cells.box(cell), CENTRE, symbol[:2])
        yield from ["↑: wind"] * any(self.grid.wind)
        yield from ["dashed: read by the update"] * bool(self.marks.read)
        yield from [f"red frame: {self.flag_name}"] * bool(flagged)
        yield from ["orange: the agent's path"] * (len(self.marks.trail) > 1)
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
            hatch = QBrush(QColor(LIGHT.faint), Qt.BrushStyle.BDiagPattern)
            p.fillRect(QRectF(*corners[i], size, size), hatch)
        if layer.links and len(states) <= MOST_LINKS:
            yield from self._links(p, layer.links(states), cells)
            return
        if layer.traces is not None and len(traced := states[layer.traces[states] > 0.003]):
            traces = zip(
                cells_of(self.model, traced.tolist()), layer.traces[traced].tolist(), strict=True
            )
            paint_traces(p, dict(traces), cells)
            yield "orange disc: eligibility trace"
        if layer.per_action:
            paths, moves = partial(paint_paths, p, self.marks, cells, self.grid), self.model.actions
            paint_action_values(p, corners, size, ink, layer, moves, states, paths, self.detail)
            yield f"a patch for each action; in bold: {layer.arrows_name}"
            return
        assert isinstance(self.model.world, Grid)
        bits = (layer.arrows(states) * self.model.world.action_bits).sum(axis=1)
        bits = bits if self.painted is None else self.painted[at]
        if layer.probabilities and self.painted is None:
            pi, moves = layer.probabilities(states), self.model.actions
            paint_probabilities(p, corners, size, pi, moves, fills, detail >= NUMBERS_FROM)
            yield "▸ the policy π: the larger, the likelier"
        else:
            paint_arrows(p, corners, size, bits.tolist(), fills, detail >= NUMBERS_FROM)
            if self.painted is not None:
                yield "▸ your policy; no arrow means random"
            elif bits.any():
                yield f"▸ {layer.arrows_name}"
        if detail >= NUMBERS_FROM and len(states):
            keys, boxes = self.model.keys[states], [QRectF(x, y, size, size) for x, y in corners]
            agent = np.isin(keys, [Grid.key(*cell) for cell in self.marks.trail[-1:]])
            returns = np.isin(keys, [Grid.key(*cell) for cell, _ in self.marks.returns])
            yield from paint_numbers(
                p, layer, InSight(states, boxes, fills, agent, returns), detail
            )

    def _links(self, p: QPainter, rows: Array, cells: Cells) -> Legend:
        assert self.model
        model, links = self.model, []
        for s, a, next_state, true in rows.tolist():
            ends = model.mdp.next_state[
                model.mdp.transitions(s, a)
            ]  # a model has one terminal state
            ends = ends[ends >= model.n_states]
            node = next_state if next_state < model.n_states else int(ends[0]) if len(ends) else s
            source, target = cells_of(model, [s, node])
            links.append((source, target, bool(true)))
        paint_links(p, links, cells)
        yield "arrows: the transitions in its model; ring: it stayed"
        yield from ["red, dashed: no longer true"] * (not rows[:, 3].all())


def cells_of(model: Model, states: Sequence[int]) -> list[Cell]:
    """Where states lie, terminal ones too."""
    return [Grid.cell(int(model.all_keys[s])) for s in states]
