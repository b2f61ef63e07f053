"""The gambler's picture, as in the book's Figure 4.3: values, and all the tied stakes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer
from rlgui.engine.worlds import World
from rlgui.widgets import BLACK, Caption, Cells, Ink, Legend, Panel, colours_of, pen
from rlgui.widgets.painting import faded, round_ticks
from rlgui.worlds.stock_picture import SheetPicture


@dataclass
class GamblerPicture(SheetPicture):
    aspect = 1.5

    @staticmethod
    def first_state(world: World) -> int:
        return len(world.actions) - (len(world.actions) < 2)  # just past half way, where two tie

    def scale(self, area: QRectF, em: int) -> Layer | None:
        return self.layer if self.layer and self.layer.per_action else None

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        self.sheets = self.model.sheets
        states, stakes = self.sheets[0].states, len(self.model.actions)
        area = area.adjusted(3.2 * em, 0.3 * em, -0.8 * em, -2.2 * em)
        values = area.adjusted(0, 0, 0, -0.5 * area.height() - 0.4 * em)
        policy = area.adjusted(0, 0.5 * area.height() + 0.4 * em, 0, 0)
        self.boxes = [(area, states)]
        yield from self._curve(values, states[0], em)
        marks = [
            stake for stake in round_ticks(0, stakes, 4).tolist() if stake >= 1 and stake % 1 == 0
        ]
        ticks = {
            "left": {stakes - stake + 0.5: f"{stake:g}" for stake in marks},
            "bottom": self.sheets[0].columns,
        }
        yield Caption(
            "stake",
            QPointF(policy.left() - 2.2 * em, policy.center().y()),
            policy.height(),
            upright=True,
        )
        yield Caption("capital", QPointF(area.center().x(), area.bottom() + 1.6 * em), area.width())
        yield Panel(policy, (stakes, states.size), self._stakes, self._q_colours, ticks)

    def _q_colours(self, seen: tuple[slice, slice], ink: Ink) -> Array:
        assert self.layer
        states = np.arange(self.model.n_states)
        allowed = self.model.mdp.allowed.T[::-1][seen]
        fills: Array | int = faded(ink.window, 1).rgba()
        if self.layer.per_action:
            fills = colours_of(self.layer, self.layer.q(states).T[::-1][seen], ink)
        return np.where(allowed, fills, QColor(ink.paper).rgba()).astype(np.uint32)

    def _stakes(self, p: QPainter, cells: Cells, _: Array, ink: Ink) -> Legend:
        assert self.layer
        top = len(self.model.actions) - 1
        chosen = self.layer.arrows(np.arange(self.model.n_states))
        size = min(max(min(cells.width, cells.height * 1.6), 3), 9)
        # Where everything still ties, a dot for each would hide the few that tell something.
        vague = (chosen.sum(axis=1) == self.model.n_allowed) & (self.model.n_allowed > 3)
        for s in np.flatnonzero(vague).tolist():
            p.setPen(pen(faded(ink.accent, 0.16), cells.width))
            low, high = cells.box((top, s)), cells.box((top + 1 - int(self.model.n_allowed[s]), s))
            p.drawLine(QLineF(low.center().x(), low.bottom(), low.center().x(), high.top()))
        dots = np.argwhere(chosen & ~vague[:, None])[:20_000].tolist()
        tint = BLACK if self.layer.per_action else QColor(ink.accent)
        self.dots(p, [cells.box((top - a, s)).center() for s, a in dots], tint, size)
        yield from self.cursors(p, cells, ink)
        yield from [f"dots: {self.layer.arrows_name}, with every tie"] * bool(dots)
        yield from ["shaded: all stakes alike"] * bool(vague.any())
