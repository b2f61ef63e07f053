"""The picture of any world: its sheets of states as tables, under a curve if they lie on a line."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from rlgui.engine.algorithms.machinery import Episode
from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer, Snapshot
from rlgui.engine.worlds import Model, Sheet, World
from rlgui.widgets import BLACK, CENTRE, LIGHT, WHITE, Cells, Ink, Legend, Panel, against, rule
from rlgui.widgets.painting import (
    EQUAL_KEY,
    EXACT_KEY,
    ORANGE,
    all_short,
    colours_of,
    faded,
    is_equal,
    pen,
    plate,
    scale_ticks,
    set_font,
    short,
)
from rlgui.widgets.picture_view import ARROWS, Caption, Key
from rlgui.workbench import PaneView, WorldPicture, pictures_in

Squares = dict[int, tuple[QRectF, int]]  # by state: where, and in which colour


@dataclass
class SheetPicture(WorldPicture):
    model: Model
    selected: int | None = None
    sheets: Sequence[Sheet] = ()  # if not the model's
    boxes: list[tuple[QRectF, Array]] = field(default_factory=list)  # as last arranged
    most_lines: int | None = None  # of text in a cell, if not as room allows
    lines_shown: int | None = None
    names_actions, aspect = True, 2.2

    def for_export(self) -> Self:
        return replace(self, selected=None, most_lines=self.lines_shown)

    def with_agent_of(self, snapshot: Snapshot) -> Self:
        return self.with_episode(snapshot.algorithm.episode())

    def with_episode(self, episode: Episode | None) -> Self:
        walks = episode and not episode.over
        return (
            replace(self, flagged=episode.path(1), flag_name="the agent")
            if episode and walks
            else self
        )

    @staticmethod
    def first_state(world: World) -> int:
        """The one to select when the world is opened."""
        return 0

    def scale(self, area: QRectF, em: int) -> Layer | None:
        on_a_line = len(self.model.sheets[0].axes) == 1  # whose curve has the scale as its axis
        return None if on_a_line else super().scale(area, em)

    def bands(self, area: QRectF, em: int) -> list[tuple[Any, Any]]:
        """For each row of sheets, how to colour and to write on their states."""
        return [(self._value_colours, self._numbers)]

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        self.sheets = sheets = self.sheets or self.model.sheets
        bands, (rows, columns) = self.bands(area, em), np.max([s.states.shape for s in sheets], 0)
        if len(sheets[0].axes) == 1:  # the values by state, with their table beneath
            curve = area.adjusted(2.4 * em, 0, -0.3 * em, -5.5 * em)
            yield from self._curve(curve, sheets[0].states[0], em)
            area = area.adjusted(0, curve.height(), 0, 0)
        room = (area.width() - em) / len(sheets)
        width = (room - 1.7 * em) / columns
        height = min((area.height() / len(bands) - 2.1 * em) / rows, max(1.3 * width, 3 * em))
        top, self.boxes = area.center().y() - len(bands) * (rows * height + 2.1 * em) / 2, []
        for (colours, write), (i, sheet) in product(bands, enumerate(sheets)):
            y = top + len(self.boxes) // len(sheets) * (rows * height + 2.1 * em) + 1.9 * em
            size = QSizeF(sheet.states.shape[1] * width, len(sheet.states) * height)
            box, ticks = QRectF(QPointF(area.left() + i * room + 2.4 * em, y), size), {}
            self.boxes.append((box, sheet.states))
            if sheet.axes:
                ticks = {"left": sheet.rows, "top": sheet.columns}
                full = ", by ".join(filter(None, (sheet.title, sheet.axes[-1])))
                title = full if box.width() > 11 * em else sheet.title or full
                yield Caption(title, QPointF(box.center().x(), y - 1.5 * em), room, 0.78)
            if len(sheet.axes) == 2 and i == 0:
                centre = QPointF(box.left() - 1.9 * em, box.center().y())
                yield Caption(sheet.axes[0], centre, area.height(), upright=True, look="faint")
            glyphs = partial(self._glyphs, sheet, write)
            yield Panel(box, sheet.states.shape, glyphs, partial(colours, sheet.states), ticks)

    def _curve(self, area: QRectF, states: Array, em: int) -> Iterator[Panel | Caption]:
        layer = self.layer
        assert layer
        scale = scale_ticks(layer)

        def height(shares: Array) -> Array:
            return area.top() + (0.95 - 0.9 * shares) * area.height()

        def paint(p: QPainter, cells: Cells, _: Array, ink: Ink) -> Legend:
            x = area.left() + (np.arange(len(states)) + 0.5) * cells.width
            p.setPen(QColor(ink.line))
            for level in height(np.array(list(scale))):
                p.drawLine(QLineF(area.left(), level, area.right(), level))
            if layer.exact is not None:
                exact = pg.arrayToQPath(x, height(layer.shade(layer.exact[states])), "finite")
                p.strokePath(exact, pen(ink.text, 1, True))
                yield "dashed: exact value"
            y = height(layer.shade(layer.values[states]))
            p.strokePath(
                pg.arrayToQPath(x, y, "finite"), pen(ink.accent, 2 if cells.width > 3 else 1)
            )
            alone = np.isfinite(y) & (
                cells.width > 4 or ~np.isfinite(np.roll(y, 1) + np.roll(y, -1))
            )
            points = [QPointF(*point) for point in np.c_[x, y][alone][:2000].tolist()]
            self.dots(p, points, QColor(ink.accent), min(max(cells.width / 2, 2), 7))
            yield from self.cursors(p, cells, ink)

        ticks = {0.95 - 0.9 * share: text for share, text in scale.items()}
        beside = QPointF(area.left() - 2.2 * em, area.center().y())
        yield Caption(layer.title, beside, area.height(), upright=True)
        yield Panel(area, (1, len(states)), paint, None, {"left": ticks})

    @staticmethod
    def dots(p: QPainter, points: list[QPointF], tint: QColor, size: float) -> None:
        p.setPen(QPen(tint, size, c=Qt.PenCapStyle.RoundCap))
        p.drawPoints(points)

    def cursors(self, p: QPainter, cells: Cells, ink: Ink) -> Legend:
        """On a line of states: an upright through the selected one, and through those flagged."""
        marked = [(self.selected, pen(faded(ink.text, 0.45), 1))] * (self.selected is not None)
        for s, line in marked + [(s, pen(ORANGE, 2)) for s in self.flagged[:100]]:
            x = cells.box((0, s or 0)).center().x()
            p.setPen(line)
            p.drawLine(QLineF(x, cells.area.top(), x, cells.area.bottom()))
        yield from [f"orange: {self.flag_name}"] * bool(self.flag_name and len(self.flagged))

    def _value_colours(self, states: Array, seen: tuple[slice, slice], ink: Ink) -> Array:
        assert self.layer
        colours = colours_of(self.layer, self.layer.shown(states[seen]), ink)
        return np.where(states[seen] < 0, np.uint32(QColor(ink.paper).rgba()), colours)

    def _glyphs(self, sheet: Sheet, write: Any, p: QPainter, cells: Cells, *paint: Any) -> Legend:
        shades, ink = paint
        if min(cells.width, cells.height) >= 7:
            rule(p, cells, QColor(ink.paper))
            states, fills = sheet.states.tolist(), shades.tolist()
            present = np.argwhere(sheet.states >= 0).tolist()
            squares = {states[r][c]: (cells.box((r, c)), fills[r][c]) for r, c in present}
            yield from write(p, squares, cells, sheet) if squares else ()
        p.setBrush(Qt.BrushStyle.NoBrush)
        selected = [] if self.selected is None else [self.selected]
        w = min(3, cells.width / 4)
        frames = (selected, WHITE, 4.5, 0), (selected, BLACK, 2.5, 0), (self.flagged, ORANGE, w, w)
        for framed, name, width, inset in frames:
            p.setPen(pen(name, width))
            for r, c in np.argwhere(np.isin(sheet.states, framed)).tolist() if framed else ():
                p.drawRect(cells.box((r, c)).adjusted(inset, inset, -inset, -inset))
        set_font(p, min(max(0.4 * cells.height, 10), 20), True)
        for key, text in self.tags.items():
            for r, c in np.argwhere(
                (sheet.states == self.model.find(key)) & (sheet.states >= 0)
            ).tolist():
                above = cells.box((r, c)).center() - QPointF(0, 0.55 * cells.height)
                plate(p, above, text, LIGHT.accent, WHITE)
        yield from [f"orange: {self.flag_name}"] * bool(self.flag_name and self.flagged)

    def _numbers(self, p: QPainter, squares: Squares, cells: Cells, sheet: Sheet) -> Legend:
        layer = self.layer
        assert layer
        states, room = np.array(list(squares)), 4 if cells.width >= 21 else 3
        size = min(1.44 * cells.width / room, 0.7 * cells.height, 30)
        text_of = partial(short, layer=layer, room=room)
        lines: dict[str, Iterable[str]] = {"": all_short([layer.values[states]], layer, room)[0]}
        if layer.per_action:
            Q = zip(self.model.actions, layer.q(states).T.tolist(), strict=True)
            lines = {
                f"line {i}: {layer.symbol} of {a}": map(text_of, q) for i, (a, q) in enumerate(Q, 1)
            }
        if not sheet.axes:
            lines = {"top: the state": map(self.model.label, squares), **lines}
        if (
            self.names_actions
            and len(self.model.actions) > 1
            and (arrows := layer.arrows(states)).any()
        ):
            lines[f"words: {layer.arrows_name}"] = self.model.action_names(arrows)
        if layer.exact is not None and not layer.per_action:
            equal = is_equal(layer.values[states], layer.exact[states], layer).tolist()
            pairs = zip(equal, layer.exact[states].tolist(), strict=True)
            lines[EXACT_KEY] = exact = ["✓" if same else text_of(right) for same, right in pairs]
        fit = max(int(cells.height / (1.15 * size)) * (size > 8.7), 1)
        self.lines_shown = n = min(len(lines), self.most_lines or fit)
        size = min(size, cells.height / (1.15 * n))
        for i, (meaning, line) in enumerate(list(lines.items())[:n] if size >= 7 else ()):
            set_font(p, 0.82 * size if meaning else size)
            lower, metrics = (i - (n - 1) / 2) * 1.1 * size, p.fontMetrics()
            for (box, fill), text in zip(squares.values(), line, strict=True):
                if meaning.startswith(("top", "words")):  # names, which may be long
                    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(cells.width))
                p.setPen(faded(against(fill), 0.66 if meaning == EXACT_KEY else 1))
                p.drawText(box.translated(0, lower), CENTRE, text)
            yield from filter(None, [meaning])
            yield from [EQUAL_KEY] * (meaning == EXACT_KEY and "✓" in exact)


class SheetView(PaneView):
    clicked = Signal(int)  # the key of a state, which Enter clicks too
    moved = Signal(object)  # the key of the state to select

    def __init__(self, name: str = "States") -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(name)

    @property
    def pane(self) -> Any:
        return pictures_in(self.picture)[self.focus]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.choose_at(event.position())
        for box, states in self.pane.boxes if self.shown else ():
            point = event.position() - box.topLeft()
            down, across = point.y() / box.height(), point.x() / box.width()
            if 0 <= down < 1 and 0 <= across < 1:
                self._go(states[int(down * len(states)), int(across * states.shape[1])], True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, picture = Key(event.key()), self.shown and self.pane
        if picture and picture.selected is not None and key in (Key.Key_Return, Key.Key_Enter):
            self._go(picture.selected, True)
        elif picture and key in ARROWS:
            states = np.concatenate([sheet.states for sheet in picture.sheets])
            here = np.unravel_index(np.argmax(states == picture.selected), states.shape)
            ahead = (here + np.outer(range(1, max(states.shape) + 1), ARROWS[key])) % states.shape
            self._go(next((s for s in states[*ahead.T] if s >= 0), -1), False)  # across any holes
        else:
            super().keyPressEvent(event)

    def _go(self, state: int, click: bool) -> None:
        if state >= 0:
            (self.clicked if click else self.moved).emit(int(self.pane.model.keys[state]))
