"""The car rental's picture, as in the book's Figure 4.2: a map of the policy, and one of values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer
from rlgui.engine.support import number
from rlgui.engine.worlds import Sheet, World
from rlgui.widgets import BLACK, CENTRE, Caption, Cells, Ink, Legend, Panel, colours_of
from rlgui.widgets.painting import faded, fit_font
from rlgui.worlds.stock_picture import SheetPicture, Squares


@dataclass
class CarRentalPicture(SheetPicture):
    with_values: bool = True
    names_actions = False
    without_views = ("q",)

    @property
    def aspect(self) -> float:  # type: ignore[override]
        return 2.1 if self.with_values else 1.0

    def as_chart(self) -> Self:
        return replace(self, with_values=False, layer=self._as_moves())

    def _as_moves(self) -> Layer:
        assert self.layer
        most = max(len(self.model.actions) // 2, 1)
        return replace(self.layer, title="cars moved", low=-most, high=most, scale="diverging")

    @staticmethod
    def first_state(world: World) -> int:
        side = (world.table_shape or (1, 1))[0]
        return side * (3 * side // 4) + side // 8

    @cached_property
    def moves(self) -> Array:
        """Per state, the cars moved; NaN where there is no single action."""
        assert self.layer
        chosen = self.layer.arrows(np.arange(self.model.n_states))
        amounts = np.array(self.model.actions, float)[chosen.argmax(axis=1)]
        return np.where(chosen.sum(axis=1) == 1, amounts, np.nan)

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        assert self.layer
        self.sheets, self.boxes = self.model.sheets, []
        sheet, edge = self.sheets[0], 0.0 if self.is_pane else 2.8 * em  # for the axes
        if not self.with_values:
            yield from self._chart(sheet, area, em)
            return
        across = min(
            (area.width() - 0.4 * em - 1.5 * edge) / 2, area.height() - 1.2 * em - 0.8 * edge
        )
        down = min(area.width() - edge, (area.height() - 2.6 * em - 1.15 * edge) / 2)
        side, beside = max(across, down, 1), across >= down
        step = (
            QPointF(side + 0.4 * em + edge / 2, 0)
            if beside
            else QPointF(0, side + 1.4 * em + 0.35 * edge)
        )
        corner = (
            area.center() - (QPointF(side - 0.93 * edge, side - 1.2 * em + 0.75 * edge) + step) / 2
        )
        maps = (
            ("cars moved", self._move_colours, self._amounts),
            (self.layer.title, self._value_colours, self._numbers),
        )
        for i, (title, colours, write) in enumerate(maps):
            box = QRectF(corner + step * i, corner + step * i + QPointF(side, side))
            self.boxes.append((box, sheet.states))
            yield Caption(
                title, QPointF(box.center().x(), box.top() - 0.7 * em), side, 0.8, look="bold"
            )
            if edge and (beside or i):
                below = QPointF(box.center().x(), box.bottom() + 1.5 * em)
                yield Caption(sheet.axes[1], below, side, look="faint")
            if edge and not (beside and i):
                left = QPointF(box.left() - 1.9 * em, box.center().y())
                yield Caption(sheet.axes[0], left, side, upright=True, look="faint")
            ticks = (
                {"left": range(len(sheet.rows))[::-1], "bottom": range(len(sheet.rows))}
                if edge
                else {}
            )
            yield Panel(
                box,
                sheet.states.shape,
                partial(self._glyphs, sheet, write),
                partial(colours, sheet.states),
                ticks,
            )

    def _chart(self, sheet: Sheet, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        side = max(min(area.width(), area.height()) - 2.2 * em, 1)
        box = QRectF(0, 0, side, side)
        box.moveCenter(area.center() + QPointF(1.1 * em, -1.1 * em))
        self.boxes.append((box, sheet.states))
        below = QPointF(box.center().x(), box.bottom() + 1.6 * em)
        yield Caption("second lot", below, side, look="faint")
        left = QPointF(box.left() - 1.9 * em, box.center().y())
        yield Caption("first lot", left, side, upright=True, look="faint")
        ticks = {"left": range(len(sheet.rows))[::-1], "bottom": range(len(sheet.rows))}
        glyphs, colours = (
            partial(self._glyphs, sheet, self._amounts),
            partial(self._move_colours, sheet.states),
        )
        yield Panel(box, sheet.states.shape, glyphs, colours, ticks)

    def _glyphs(self, sheet: Sheet, write: Any, p: QPainter, cells: Cells, *paint: Any) -> Legend:
        yield "cars moved: blue to the second lot, red (−) to the first"
        yield from super()._glyphs(sheet, write, p, cells, *paint)

    def _move_colours(self, states: Array, seen: tuple[slice, slice], ink: Ink) -> Array:
        return colours_of(self._as_moves(), self.moves[states[seen]], ink)

    def _amounts(self, p: QPainter, squares: Squares, cells: Cells, _: Sheet) -> Legend:
        fit_font(
            p, number(-(len(self.model.actions) // 2)), 0.84 * cells.width, 0.62 * cells.height
        )
        for s, (box, _fill) in squares.items() if cells.width >= 11 else ():
            if not np.isnan(moved := self.moves[s]):
                p.setPen(QColor(BLACK) if moved else faded(BLACK, 0.3))
                p.drawText(box, CENTRE, number(moved))
        yield from ()
