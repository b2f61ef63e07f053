"""The picture of Blackjack: a strategy card, and maps of numbers laid out the same way."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Decisions, Layer, Snapshot, decisions
from rlgui.engine.worlds import Sheet
from rlgui.engine.worlds.blackjack import LETTERS
from rlgui.widgets import BLACK, CENTRE, Cells, Ink, Legend, against, pen, set_font
from rlgui.widgets.painting import faded
from rlgui.worlds.stock_picture import SheetPicture, Squares

ACTION_COLOURS = ("#fbe38a", "#a5cdf0", "#93ddb8", "#d9bcf2", "#d9d9d9")
WRONG = "#c40000"


@dataclass
class ChartPicture(SheetPicture):
    decisions: Decisions | None = None  # the card comes first, and the map if there is room
    both: bool | None = None  # whether to draw the two, if not as room allows
    names_actions = False

    def as_pane(self) -> Self:
        return replace(self, is_pane=True, layer=None if self.decisions else self.layer)

    def with_policy_of(self, snapshot: Snapshot) -> Self:
        if not snapshot.algorithm.controls:
            return self
        return replace(self, decisions=decisions(snapshot, snapshot.algorithm.policy))

    def for_export(self) -> Self:
        both = len(self.boxes) > len(self.sheets) if self.boxes else None
        return replace(super().for_export(), both=both)

    def scale(self, area: QRectF, em: int) -> Layer | None:
        rows = max(len(sheet.states) for sheet in self.sheets or self.model.sheets)
        both = area.height() > 2 * (1.75 * rows + 2.2) * em if self.both is None else self.both
        return super().scale(area, em) if both or not self.decisions else None

    def bands(self, area: QRectF, em: int) -> list[tuple[Any, Any]]:
        card = [(self._action_colours, self._letters)] if self.decisions else []
        with_map = self.layer and (not card or self.scale(area, em))
        return card + (super().bands(area, em) if with_map else [])

    def _action_colours(self, states: Array, seen: tuple[slice, slice], ink: Ink) -> Array:
        assert self.decisions
        fills = np.array([QColor(name).getRgb() for name in (*ACTION_COLOURS, ink.empty)])
        choice, optimal = self.decisions.choice[states[seen]], self.decisions.optimal[states[seen]]
        hints = 0.16 * fills[optimal] + 0.84 * fills[-1]  # where nothing is learned yet
        red, green, blue, _ = np.moveaxis(
            np.where(choice[..., None] < 0, hints, fills[choice]).round().astype(np.uint32), -1, 0
        )
        return 0xFF << 24 | red << 16 | green << 8 | blue

    def _letters(self, p: QPainter, squares: Squares, cells: Cells, _: Sheet) -> Legend:
        assert self.decisions
        card, letters = self.decisions, [*LETTERS.values(), ""]
        size, choice, unsure = (
            min(cells.width, cells.height),
            card.choice.tolist(),
            card.unsure.tolist(),
        )
        set_font(p, min(0.54 * size, 34), size > 24)
        p.setBrush(Qt.BrushStyle.NoBrush)
        p.setPen(BLACK)
        for s, (box, _fill) in squares.items():
            p.drawText(box, CENTRE, letters[choice[s]])
        set_font(p, max(0.34 * size, 7))
        for s in squares.keys() & np.flatnonzero(card.unsure).tolist() if size > 15 else ():
            p.drawText(squares[s][0].translated(0.33 * size, -0.22 * size), CENTRE, "?")
        hinted = squares.keys() & np.flatnonzero((card.choice < 0) & (card.optimal >= 0)).tolist()
        set_font(p, min(0.42 * size, 24))
        for s in hinted:
            p.setPen(faded(against(squares[s][1]), 0.45))
            p.drawText(squares[s][0], CENTRE, letters[card.optimal[s]])
        for s in squares.keys() & np.flatnonzero(card.differs).tolist():
            p.setPen(pen(WRONG, 1 if unsure[s] else 2.5))
            p.drawRect(squares[s][0].adjusted(1.5, 1.5, -1.5, -1.5))
        yield ", ".join(f"{LETTERS[action]} {action}" for action in self.model.actions)
        yield from ["faint letter: the optimal action, where it has none yet"] * bool(hinted)
        yield from ["red frame: not optimal"] * bool(card.differs.any())
        yield from ["?: too close to call yet"] * bool(card.unsure.any() and size > 15)
