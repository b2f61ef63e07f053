"""Values as 3-D surfaces, drawn back to front with an ordinary painter."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPolygonF, QWheelEvent

from engine.layers import Layer
from engine.mdp import Array
from engine.model import Model
from engine.words import number
from engine.worlds import Grid
from engine.worlds.blackjack import Spot, card_name
from engine.worlds.chart import chart_blocks
from engine.worlds.grid import MOVES
from rlgui.theme import Ink
from rlgui.views.grid_canvas import DIRECTIONS
from rlgui.views.paint import (
    CENTRE,
    PictureView,
    colour,
    colours_of,
    framed,
    pen,
    round_ticks,
    set_font,
    write_key,
)

MOST_POINTS = 30  # along a side


@dataclass
class Angle:
    turn: float = 0.55
    tilt: float = 0.5


@dataclass(frozen=True)
class Sheet:
    title: str
    heights: Array
    rows: tuple[str, list[str]]  # the axis's name, and its ticks
    columns: tuple[str, list[str]]


@dataclass
class SurfacePicture:
    model: Model
    layer: Layer
    stage: int = 0
    angle: Angle = field(default_factory=Angle)
    turnable: bool = False

    def for_export(self) -> "SurfacePicture":
        return replace(self, angle=replace(self.angle), turnable=False)

    def sheets(self) -> list[Sheet]:
        model, values = self.model, np.append(self.layer.values, np.nan)
        if isinstance(grid := model.world, Grid):
            rows, columns = (
                np.unique(np.linspace(0, n - 1, MOST_POINTS).round().astype(int))
                for n in grid.shape
            )
            rows, columns = (np.repeat(x, 2) if len(x) == 1 else x for x in (rows, columns))
            heights = values[model.cell_states[np.ix_(rows, columns)]]
            return [
                Sheet(
                    "", heights, ("row", list(map(str, rows))), ("column", list(map(str, columns)))
                )
            ]
        dealer = "dealer's card", [card_name(card) for card in range(2, 12)]
        return [
            Sheet(
                f"{kind.capitalize()} hands",
                values[states],
                ("player's total", [Spot.from_key(key).row for key in model.keys[states[:, 0]]]),
                dealer,
            )
            for kind, states in chart_blocks(model.keys, self.stage).items()
            if kind != "pair"
        ]

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        area, sheets = framed(p, rect, ink, self.layer), self.sheets()
        write_key(p, rect, ink, ["height: value"] + ["drag to turn"] * self.turnable)
        width = area.width() / len(sheets)
        for i, sheet in enumerate(sheets):
            p.save()
            p.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._sheet(
                p, QRectF(area.left() + i * width, area.top(), width, area.height()), ink, sheet
            )
            p.restore()

    def _sheet(self, p: QPainter, area: QRectF, ink: Ink, sheet: Sheet) -> None:
        em, layer = p.fontMetrics().height(), self.layer
        scale = min(area.width() - 5 * em, area.height() - 2 * em) / 1.45
        cos, sin, tilt = math.cos(self.angle.turn), math.sin(self.angle.turn), self.angle.tilt

        def project(x: Array | float, y: Array | float, z: Array | float) -> tuple[Any, ...]:
            """From a unit cube about 0, with y toward the viewer, to the screen and nearness."""
            near = np.asarray(x * sin + y * cos)
            down = near * math.sin(tilt) - 0.7 * z * math.cos(tilt)
            return (
                area.center().x() + scale * (x * cos - y * sin),
                area.center().y() + scale * down,
                near,
            )

        def point(x: float, y: float, z: float = -0.5) -> QPointF:
            return QPointF(*map(float, project(x, y, z)[:2]))

        def label(at: QPointF, text: str) -> None:
            p.drawText(QRectF(-100, -20, 200, 40).translated(at), CENTRE, text)

        near_x, near_y = math.copysign(0.5, sin), math.copysign(0.5, cos)
        p.setPen(pen(ink.faint))
        p.drawPolygon(
            QPolygonF([point(x / 2, y / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))])
        )
        post = min(((-near_x, near_y), (near_x, -near_y)), key=lambda corner: point(*corner).x())
        p.drawLine(point(*post), point(*post, 0.5))

        ys, xs = (np.linspace(-0.5, 0.5, n) for n in sheet.heights.shape)
        X, Y, near = project(xs[None, :], ys[:, None], layer.shade(sheet.heights) - 0.5)
        finite = np.where(np.isfinite(sheet.heights), sheet.heights, np.nan)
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
        label(QPointF(area.center().x(), area.top() + em), sheet.title)
        set_font(p, 0.7 * em)
        ticks = round_ticks(layer.low, layer.high, 4)
        for tick, share in zip(ticks, layer.shade(ticks), strict=True):
            label(point(*post, share - 0.5) - QPointF(em, 0), number(tick))
        out = 2 * em / scale
        for i in {0, len(xs) // 2, len(xs) - 1}:
            label(point(xs[i], near_y * (1 + out)), sheet.columns[1][i])
        for i in {0, len(ys) // 2, len(ys) - 1}:
            label(point(near_x * (1 + 1.6 * out), 0.95 * ys[i]), sheet.rows[1][i])
        label(point(0, near_y * (1 + 3.2 * out)), sheet.columns[0])
        label(point(near_x * (1 + 4.6 * out), 0), sheet.rows[0])


class SurfaceView(PictureView):
    def __init__(self) -> None:
        super().__init__()
        self.angle, self._grip = Angle(), QPointF()
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("3-D surface")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._grip = (event.position() - self._grip) / 120, event.position()
        self._turn(moved.y(), moved.x())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turn(event.angleDelta().y() / 600, event.angleDelta().x() / 600)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := Qt.Key(event.key())) in DIRECTIONS:
            self._turn(*(step / 10 for step in MOVES[DIRECTIONS[key]]))
        else:
            super().keyPressEvent(event)

    def _turn(self, down: float, right: float) -> None:
        self.angle.turn -= right
        self.angle.tilt = min(max(self.angle.tilt + down, 0.05), 1.5)
        self.update()
