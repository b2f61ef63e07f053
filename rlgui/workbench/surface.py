"""Values as 3-D surfaces, drawn back to front with an ordinary painter."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPolygonF, QWheelEvent

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer
from rlgui.engine.worlds import Sheet
from rlgui.widgets import ARROWS, Caption, Cells, Ink, Panel, Picture
from rlgui.widgets.painting import CENTRE, colour, colours_of, fit_font, pen, scale_ticks, set_font
from rlgui.workbench.panes import PaneView

MOST_POINTS = 30  # along a side


@dataclass
class Angle:
    turn: float = 0.55
    tilt: float = 0.5


@dataclass
class SurfacePicture(Picture):
    sheets: list[Sheet]
    layer: Layer
    angle: Angle = field(default_factory=Angle)
    turnable: bool = False

    @property
    def aspect(self) -> float:  # type: ignore[override]
        return 1.3 * max(sum(sheet.smooth for sheet in self.sheets), 1)

    def as_pane(self) -> Self:
        return self

    alone = as_pane

    def for_export(self) -> Self:
        return replace(self, angle=replace(self.angle), turnable=False)

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        sheets = [sheet for sheet in self.sheets if sheet.smooth]
        for i, sheet in enumerate(sheets):
            width = area.width() / len(sheets)
            part = QRectF(area.left() + i * width, area.top(), width, area.height())
            yield Caption(sheet.title, QPointF(part.center().x(), area.top() + em), width, 0.8)
            yield Panel(part, (1, 1), partial(self._paint, sheet))

    def _paint(self, sheet: Sheet, p: QPainter, cells: Cells, _: Array, ink: Ink) -> list[str]:
        em, layer, area = p.fontMetrics().height(), self.layer, cells.area
        shape = sheet.states.shape
        rows, columns = (
            np.linspace(0, n - 1, np.clip(n, 2, MOST_POINTS), dtype=int) for n in shape
        )
        heights = np.append(layer.values, np.nan)[sheet.states[np.ix_(rows, columns)]]
        scale = min(area.width() - 5 * em, area.height() - 2 * em) / 1.45
        cos, sin, tilt = math.cos(self.angle.turn), math.sin(self.angle.turn), self.angle.tilt

        def project(x: Array | float, y: Array | float, z: Array | float) -> tuple[Any, ...]:
            """From a unit cube about 0, with y toward the viewer, to the screen and nearness."""
            near = np.asarray(x * sin + y * cos)
            down = near * math.sin(tilt) - 0.7 * z * math.cos(tilt)
            middle = area.center()
            return middle.x() + scale * (x * cos - y * sin), middle.y() + scale * down, near

        def point(x: float, y: float, z: float = -0.5) -> QPointF:
            return QPointF(*map(float, project(x, y, z)[:2]))

        def label(at: QPointF, text: str) -> None:
            half = p.fontMetrics().horizontalAdvance(text) / 2 + 1
            at.setX(max(min(at.x(), area.right() - half), area.left() + half))
            p.drawText(QRectF(-100, -20, 200, 40).translated(at), CENTRE, text)

        near_x, near_y = math.copysign(0.5, sin), math.copysign(0.5, cos)
        p.setPen(pen(ink.faint))
        p.drawPolygon([point(x / 2, y / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))])
        post = min(((-near_x, near_y), (near_x, -near_y)), key=lambda corner: point(*corner).x())
        p.drawLine(point(*post), point(*post, 0.5))

        ys, xs = (np.linspace(-0.5, 0.5, n) for n in heights.shape)
        X, Y, near = project(xs[None, :], ys[:, None], layer.shade(heights) - 0.5)
        finite = np.where(np.isfinite(heights), heights, np.nan)
        means = (finite[:-1, :-1] + finite[1:, :-1] + finite[:-1, 1:] + finite[1:, 1:]) / 4
        fills = colours_of(layer, means, ink)
        p.setPen(pen(QColor(0, 0, 0, 90), 0.6))
        for index in np.argsort(near[:-1, :-1], axis=None).tolist():
            r, c = divmod(index, means.shape[1])
            if not math.isnan(means[r, c]):
                p.setBrush(colour(int(fills[r, c])))
                corners = (r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)
                p.drawPolygon(QPolygonF([QPointF(X[at], Y[at]) for at in corners]))

        p.setPen(QColor(ink.text))
        set_font(p, 0.7 * em)
        for share, text in scale_ticks(layer).items():
            label(point(*post, share - 0.5) - QPointF(em, 0), text)
        out = 2 * em / scale
        for i in {0, len(xs) // 2, len(xs) - 1}:
            label(point(xs[i], near_y * (1 + out)), str(sheet.columns[columns[i]]))
        for i in {0, len(ys) // 2, len(ys) - 1}:
            label(point(near_x * (1 + 1.6 * out), 0.95 * ys[i]), str(sheet.rows[rows[i]]))
        longest = max(sheet.axes, key=len)  # which must not run into the ticks at the corner
        fit_font(p, longest, max(0.8 * scale, 4.5 * em), 0.7 * em)
        label(point(0, near_y * (1 + 3.2 * out)), sheet.axes[1])
        label(point(near_x * (1 + 4.6 * out), 0), sheet.axes[0])
        return ["height: value"] + ["drag to turn"] * self.turnable


class SurfaceView(PaneView):
    def __init__(self) -> None:
        super().__init__()
        self.angle, self._grip = Angle(), QPointF()
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("3-D surface")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        self.choose_at(self._grip)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._grip = (event.position() - self._grip) / 120, event.position()
        self._turn(moved.y(), moved.x())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turn(event.angleDelta().y() / 600, event.angleDelta().x() / 600)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := Qt.Key(event.key())) in ARROWS:
            self._turn(*(step / 10 for step in ARROWS[key]))
        else:
            super().keyPressEvent(event)

    def _turn(self, down: float, right: float) -> None:
        self.angle.turn -= right
        self.angle.tilt = min(max(self.angle.tilt + down, 0.05), 1.5)
        self.redraw()
