"""The picture of Blackjack: a strategy card, and maps of numbers laid out the same way."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from engine.decisions import Decisions
from engine.layers import Layer
from engine.mdp import Array
from engine.model import Model
from engine.worlds.blackjack import Spot, card_name
from engine.worlds.chart import LETTERS, chart_blocks
from engine.worlds.grid import MOVES
from rlgui.theme import Ink
from rlgui.views.grid_canvas import DIRECTIONS
from rlgui.views.marks import ORANGE
from rlgui.views.paint import (
    BLACK,
    CENTRE,
    EXACT_KEY,
    RIGHT,
    WHITE,
    PictureView,
    against,
    colour,
    colours_of,
    framed,
    notice,
    pen,
    set_font,
    short,
    upright,
    write_key,
)

ACTION_COLOURS = ("#f6d776", "#a8d4f2", "#8fdcb0", "#dcb6ee", "#d9d9d9")
WRONG = "#c40000"


@dataclass
class ChartPicture:
    model: Model
    layer: Layer | None
    decisions: Decisions | None  # with both, the card comes first, and the map if there is room
    stage: int = 0
    selected: int | None = None
    updated: Collection[int] = ()
    bare: bool = False
    boxes: list[tuple[QRectF, Array]] = field(default_factory=list)  # as last painted
    key: dict[str, None] = field(default_factory=dict)  # to what was last painted, in order
    both: bool | None = None  # whether to draw the card and the map, if not as room allows
    with_exact: bool | None = None

    def for_export(self) -> "ChartPicture":
        if not self.boxes:
            return replace(self)
        both = len(self.boxes) > len(chart_blocks(self.model.keys, self.stage))
        return replace(self, selected=None, both=both, with_exact=EXACT_KEY in self.key)

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        em = p.fontMetrics().height()
        blocks = chart_blocks(self.model.keys, self.stage)
        most_rows = max(map(len, blocks.values()))
        both = self.layer and self.decisions and rect.height() > 2 * (0.85 * most_rows + 3) * em
        both = both if self.both is None else self.both
        layer = self.layer if both or not self.decisions else None
        area = rect if self.bare else framed(p, rect, ink, layer)
        self.key = {}
        bands = [None] * (self.decisions is not None) + [layer] * (layer is not None)
        width, height = (area.width() - em) / len(blocks), area.height() / len(bands)
        cell_width = (width - 1.7 * em) / 10
        cell_height = min((height - 2.1 * em) / most_rows, 1.3 * cell_width)
        spare = (area.height() - len(bands) * (most_rows * cell_height + 2.1 * em)) / 2
        self.boxes, top = [], area.top() + (0 if self.bare else spare)
        for band in bands if cell_height > 1 and cell_width > 1 else ():
            for i, (kind, states) in enumerate(blocks.items()):
                left = area.left() + i * width + 2.4 * em
                box = QRectF(left, top + 1.9 * em, 10 * cell_width, len(states) * cell_height)
                self.boxes.append((box, states))
                p.save()
                self._labels(p, ink, box, states, kind, i == 0)
                self._squares(p, ink, box, states, band)
                p.restore()
            top += most_rows * cell_height + 2.1 * em
        if not self.bare:
            write_key(p, rect, ink, list(self.key))
        if layer and layer.missing:
            notice(p, area, ink, layer.missing)

    def _labels(
        self, p: QPainter, ink: Ink, box: QRectF, states: Array, kind: str, first: bool
    ) -> None:
        em, width, height = p.fontMetrics().height(), box.width() / 10, box.height() / len(states)
        p.setPen(QColor(ink.text))
        set_font(p, 0.72 * em)
        title = f"{'Pairs' if kind == 'pair' else kind.capitalize() + ' hands'}, by dealer's card"
        title = title if box.width() > 11 * em else kind.capitalize()
        p.drawText(QRectF(box.left(), box.top() - 1.9 * em, box.width(), em), CENTRE, title)
        if first:
            upright(p, QPointF(box.left() - 1.9 * em, box.center().y()), "player's hand")
        p.setPen(QColor(ink.faint))
        set_font(p, min(0.7 * em, 0.85 * height, 0.75 * width))
        for c in range(10):
            p.drawText(
                QRectF(box.left() + c * width, box.top() - em, width, em), CENTRE, card_name(c + 2)
            )
        for r, row in enumerate(states):
            place = QRectF(box.left() - 2 * em - 3, box.top() + r * height, 2 * em, height)
            p.drawText(place, RIGHT, Spot.from_key(self.model.keys[row[0]]).row)

    def _squares(
        self, p: QPainter, ink: Ink, box: QRectF, states: Array, layer: Layer | None
    ) -> None:
        width, height = box.width() / 10, box.height() / len(states)
        squares = {
            s: QRectF(box.left() + c * width, box.top() + r * height, width - 1, height - 1)
            for r, row in enumerate(states.tolist())
            for c, s in enumerate(row)
        }
        if layer:
            self._numbers(p, ink, squares, layer, width, height)
        elif self.decisions:
            self._letters(p, ink, squares, self.decisions, min(width, height))
        p.setBrush(Qt.BrushStyle.NoBrush)
        p.setPen(pen(ORANGE, 3))
        p.drawRects([squares[s] for s in self.updated if s in squares])
        for outline in (pen(BLACK, 4), pen(WHITE, 2)) if self.selected in squares else ():
            p.setPen(outline)
            p.drawRect(squares[self.selected].adjusted(-1, -1, 1, 1))

    def _numbers(
        self,
        p: QPainter,
        ink: Ink,
        squares: dict[int, QRectF],
        layer: Layer,
        width: float,
        height: float,
    ) -> None:
        fills = colours_of(layer, layer.values, ink).tolist()
        for s, square in squares.items():
            p.fillRect(square, colour(fills[s]))
        room = 4 if width >= 21 else 3
        size = min(1.44 * width / room, 0.7 * height, 17)
        lines = [(layer.values, 0.0, size)]
        with_exact = height > 2.3 * size > 20 if self.with_exact is None else self.with_exact
        if layer.exact is not None and with_exact:
            size = min(size, height / 2.3)
            lines = [(layer.values, -0.2, size), (layer.exact, 0.22, 0.82 * size)]
            self.key[EXACT_KEY] = None
        for numbers, lower, pixels in lines if size >= 7 else ():
            set_font(p, pixels)
            values = numbers.tolist()
            for s, square in squares.items():
                p.setPen(against(fills[s]))
                p.drawText(
                    square.translated(0, lower * height), CENTRE, short(values[s], layer, room)
                )

    def _letters(
        self, p: QPainter, ink: Ink, squares: dict[int, QRectF], decisions: Decisions, size: float
    ) -> None:
        choice, unsure = decisions.choice.tolist(), decisions.unsure.tolist()
        fills = [QColor(name) for name in (*ACTION_COLOURS, ink.empty)]
        letters = [*(LETTERS[action] for action in self.model.actions), ""]
        marks = {
            ", ".join(f"{LETTERS[action]} {action}" for action in self.model.actions): True,
            "red frame: differs from the best": decisions.differs.any(),
            "?: too close to call yet": decisions.unsure.any(),
        }
        self.key |= dict.fromkeys(name for name, present in marks.items() if present)
        set_font(p, min(0.68 * size, 22))
        p.setPen(BLACK)
        for s, square in squares.items():
            p.fillRect(square, fills[choice[s]])
            p.drawText(square, CENTRE, letters[choice[s]] + "?" * unsure[s])
        p.setBrush(Qt.BrushStyle.NoBrush)
        for s in np.flatnonzero(decisions.differs).tolist():
            if s in squares:
                p.setPen(pen(WRONG, 1 if unsure[s] else 2.5))
                p.drawRect(squares[s].adjusted(1, 1, -1, -1))


class ChartView(PictureView):
    clicked = Signal(int)
    moved = Signal(int)
    picture: ChartPicture | None

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Blackjack chart")

    def show_picture(self, picture: ChartPicture | None, message: str = "") -> None:
        if picture and self.picture and self.picture.model is picture.model:
            picture.boxes = self.picture.boxes  # a click may come before the next painting
        super().show_picture(picture, message)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for box, states in self.picture.boxes if self.picture else ():
            point = event.position() - box.topLeft()
            if 0 <= point.x() < box.width() and 0 <= point.y() < box.height():
                r, c = (
                    int(point.y() / box.height() * len(states)),
                    int(point.x() / box.width() * 10),
                )
                self.clicked.emit(int(states[r, c]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, picture = Qt.Key(event.key()), self.picture
        if (
            picture
            and picture.selected is not None
            and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        ):
            self.clicked.emit(picture.selected)
        elif picture and key in DIRECTIONS:
            states = np.concatenate(list(chart_blocks(picture.model.keys, picture.stage).values()))
            r, c = divmod(int(np.argmax(states == picture.selected)), 10)
            down, right = MOVES[DIRECTIONS[key]]
            self.moved.emit(int(states[(r + down) % len(states), (c + right) % 10]))
        else:
            super().keyPressEvent(event)
