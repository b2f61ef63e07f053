"""The taxi's picture: the streets for one passenger and destination, beside small maps for all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from rlgui.engine.algorithms.machinery import Episode
from rlgui.engine.mdp import Array
from rlgui.engine.runs import Snapshot
from rlgui.engine.worlds import World
from rlgui.engine.worlds.classics.taxi import (
    ABOARD,
    FENCES,
    PASSENGER,
    RIDES,
    SIDE,
    STOPS,
    Ride,
    Taxi,
)
from rlgui.widgets import (
    BLACK,
    CENTRE,
    WHITE,
    Caption,
    Cells,
    Ink,
    Key,
    Legend,
    Panel,
    draw_icon,
    pen,
    rule,
    set_font,
)
from rlgui.widgets.painting import EQUAL_KEY, EXACT_KEY, ORANGE, all_short, faded, is_equal, plate
from rlgui.widgets.shapes import inset
from rlgui.worlds.grid.glyphs import paint_action_values, paint_arrows
from rlgui.worlds.stock_picture import SheetPicture

STOP_COLOURS = "#d63a3a", "#1f9a4d", "#c79a00", "#2f6fe0"
ARROW_BITS = np.array([4, 1, 2, 8, 0, 0])  # the grid's, for south, north, east and west
MOVES = "down", "up", "right", "left"  # the grid's names for the first four actions
DOORS = {4: "pick up", 5: "drop off"}
TRAIL = 25  # steps


def _door(state: int) -> str:
    return "dropoff" if RIDES[state].passenger == ABOARD else "pickup"


@dataclass
class TaxiPicture(SheetPicture):
    path: tuple[Ride, ...] = ()  # the agent's; the taxi is on the last
    aspect = 0.95
    steering: ClassVar[dict[Key, Any]] = {
        Key.Key_Up: lambda state: "north",
        Key.Key_Down: lambda state: "south",
        Key.Key_Left: lambda state: "west",
        Key.Key_Right: lambda state: "east",
        Key.Key_Return: _door,
        Key.Key_Enter: _door,
    }

    @staticmethod
    def first_state(world: World) -> int:
        return RIDES.index(Ride(2, 2, 0, 3))

    @property
    def ride(self) -> Ride:
        usual = next(iter(self.flagged), self.first_state(self.model.world))
        return (
            self.path[-1] if self.path else RIDES[usual if self.selected is None else self.selected]
        )

    def for_export(self) -> Self:
        return replace(super().for_export(), path=self.path or (self.ride,))

    def with_agent_of(self, snapshot: Snapshot) -> Self:
        return self.with_episode(None if snapshot.algorithm.done else snapshot.algorithm.episode())

    def with_episode(self, episode: Episode | None) -> Self:
        return replace(self, path=tuple(map(Taxi.ride, episode.path(TRAIL))) if episode else ())

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        self.sheets = sheet, *_ = self.model.sheets
        ride, width = self.ride, area.width() * (1 if self.is_pane else 0.56)
        side = max(min(width, area.height() - 1.4 * em), 1)
        small = min(area.width() - side - 2.8 * em, 1.25 * (area.height() - 3 * em), side) * (
            not self.is_pane
        )
        left = area.center().x() - (side + (small + 2.8 * em) * (small > 0)) / 2
        box = QRectF(left, area.center().y() - side / 2 + 0.7 * em, side, side)
        streets = np.arange(len(RIDES)).reshape(SIDE, SIDE, 5, 4)[
            :, :, ride.passenger, ride.destination
        ]
        self.boxes = [(box, streets)]
        where = "aboard" if ride.passenger == ABOARD else f"at {PASSENGER[ride.passenger]}"
        title = f"Passenger {where}, bound for {PASSENGER[ride.destination]}"
        yield Caption(title, QPointF(box.center().x(), box.top() - 0.7 * em), side, 0.8)
        yield Panel(
            box,
            streets.shape,
            partial(self._streets, streets),
            partial(self._value_colours, streets),
        )
        if small > 4 * em:
            maps = QRectF(
                box.right() + 2.8 * em, box.center().y() - 0.4 * small, small, 0.8 * small
            )
            self.boxes.append((maps, sheet.states))
            names = PASSENGER if small > 13 * em else [*STOPS, "in"]
            ticks = {
                "top": {SIDE * (i + 0.5): name for i, name in enumerate(names)},
                "left": {SIDE * (i + 0.5): name for i, name in enumerate(STOPS)},
            }
            yield Caption(
                "passenger", QPointF(maps.center().x(), maps.top() - 1.5 * em), small, look="faint"
            )
            yield Caption(
                "destination",
                QPointF(maps.left() - 1.5 * em, maps.center().y()),
                small,
                upright=True,
                look="faint",
            )
            yield Panel(
                maps,
                sheet.states.shape,
                self._maps,
                partial(self._value_colours, sheet.states),
                ticks,
            )

    def _maps(self, p: QPainter, cells: Cells, _: Array, ink: Ink) -> Legend:
        def block(destination: int, passenger: int) -> QRectF:
            r, c = SIDE * destination, SIDE * passenger
            return cells.box((r, c)) | cells.box((r + SIDE - 1, c + SIDE - 1))

        p.setBrush(Qt.BrushStyle.NoBrush)
        p.setPen(pen(ink.paper, 3))
        p.drawRects([block(*place) for place in np.ndindex(4, 5)])
        p.setPen(pen(ink.text, 2))
        p.drawRect(block(self.ride.destination, self.ride.passenger))
        p.setPen(pen(ORANGE, 2))
        for r, c in np.argwhere(np.isin(self.sheets[0].states, self.flagged)).tolist():
            p.drawRect(cells.box((r, c)))
        yield from [f"orange: {self.flag_name}"] * bool(len(self.flagged))

    def _streets(self, states: Array, p: QPainter, cells: Cells, shades: Array, ink: Ink) -> Legend:
        assert self.layer
        size, ride = cells.width, self.ride
        if size >= 24:
            yield from self._numbers_on(p, states.ravel(), cells, shades.ravel().tolist(), ink)
        rule(p, cells, QColor(ink.paper))
        p.setPen(pen(faded(ORANGE, 0.55), 0.07 * size))
        p.drawLines(
            [
                QLineF(cells.box(a[:2]).center(), cells.box(b[:2]).center())
                for a, b in pairwise(self.path)
            ]
        )
        p.setPen(pen(ink.wall, max(0.08 * size, 2)))
        p.drawLines(
            [QLineF(cells.box(cell).topRight(), cells.box(cell).bottomRight()) for cell in FENCES]
        )
        for stop, (name, cell) in enumerate(STOPS.items()):
            corner = inset(cells.box(cell), 0.27).translated(-0.34 * size, -0.34 * size)
            p.fillRect(corner, QColor(STOP_COLOURS[stop]))
            if size >= 24:
                set_font(p, 0.2 * size, True)
                p.setPen(WHITE)
                p.drawText(corner, CENTRE, name)
            for icon, here, down in (
                ("person-standing", ride.passenger, 0),
                ("flag", ride.destination, 1),
            ):
                if stop == here:
                    spot = inset(cells.box(cell), 0.3).translated(
                        0.32 * size, (0.62 * down - 0.31) * size
                    )
                    self._badge(p, icon, spot, WHITE)
        taxi = inset(cells.box(ride[:2]), 0.36).translated(-0.3 * size, 0.3 * size)
        self._badge(p, "car-taxi-front", taxi, QColor("#ffd21f"))
        if ride.passenger == ABOARD:
            self._badge(
                p, "person-standing", inset(taxi, 0.6).translated(0.24 * size, 0.08 * size), WHITE
            )
        yield "figure: passenger; flag: destination"

    @staticmethod
    def _badge(p: QPainter, icon: str, box: QRectF, fill: QColor) -> None:
        p.setPen(pen(BLACK, 1))
        p.setBrush(fill)
        p.drawEllipse(box)
        draw_icon(p, icon, inset(box, 0.72), BLACK.name())

    def _numbers_on(
        self, p: QPainter, states: Array, cells: Cells, fills: list[int], ink: Ink
    ) -> Legend:
        layer = self.layer
        assert layer
        size, chosen = cells.width, layer.arrows(states)
        boxes = [cells.box(cell) for cell in np.ndindex(SIDE, SIDE)]
        if layer.per_action:
            corners = [(box.x(), box.y()) for box in boxes]
            paint_action_values(p, corners, size, ink, layer, MOVES, states)
            yield "a patch for each way to drive; the inspector has pickup and drop-off too"
            return
        values = layer.values[states]
        p.setPen(BLACK)
        set_font(p, 0.24 * size)
        for box, text in zip(boxes, all_short([values], layer, 4)[0], strict=True):
            p.drawText(box.translated(0, -0.04 * size), CENTRE, text)
        if layer.exact is not None and size > 44:
            set_font(p, 0.15 * size)
            p.setPen(faded(BLACK, 0.66))
            equal, exact = (
                is_equal(values, layer.exact[states], layer),
                all_short([layer.exact[states]], layer, 4)[0],
            )
            for box, same, text in zip(boxes, equal, exact, strict=True):
                p.drawText(box.translated(0.06 * size, 0.19 * size), CENTRE, "✓" if same else text)
            yield EQUAL_KEY if equal.all() else EXACT_KEY
        if chosen.shape[1] > 1:
            paint_arrows(
                p,
                [(box.x(), box.y()) for box in boxes],
                size,
                (chosen @ ARROW_BITS).tolist(),
                fills,
                True,
            )
            set_font(p, 0.14 * size, True)
            for i, a in np.argwhere(chosen & (chosen.sum(axis=1) == 1)[:, None]).tolist():
                if a in DOORS and size > 44:
                    plate(p, boxes[i].center() + QPointF(0, 0.2 * size), DOORS[a], BLACK, WHITE)
            yield f"▸ {layer.arrows_name}"
