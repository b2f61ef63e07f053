"""What is drawn for each action inside a cell: arrows, and patches coloured by Q."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF, QTransform

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer
from rlgui.engine.worlds.grid import MOVES
from rlgui.widgets import BLACK, CENTRE, WHITE, Ink, against, colours_of, pen, set_font
from rlgui.widgets.painting import all_short, colour, faded, fit_font, is_light, stamp_all

Corners = list[tuple[float, float]]
_STEPS = list(MOVES.values())
SIZES = 10  # of an arrowhead that shows a probability


def paint_arrows(
    p: QPainter, corners: Corners, size: float, bits: list[int], fills: list[int], at_edges: bool
) -> None:
    alike: dict[tuple[int, bool], list[QRectF]] = {}
    for (x, y), mask, fill in zip(corners, bits, fills, strict=True):
        if mask:
            alike.setdefault((mask, is_light(fill)), []).append(QRectF(x, y, size, size))
    for (mask, on_light), boxes in alike.items():
        stamp_all(p, boxes, _draw_arrows, mask, at_edges, on_light)


def _draw_arrows(p: QPainter, box: QRectF, mask: int, at_edges: bool, on_light: bool) -> None:
    """Where many actions tie, they say little, and step back."""
    shape = QTransform(box.width(), 0, 0, box.width(), box.x(), box.y()).map(
        _arrows(mask, at_edges)
    )
    p.fillPath(shape, faded(BLACK if on_light else WHITE, 0.3 if mask.bit_count() > 3 else 0.82))


@lru_cache(1024)
def _arrows(mask: int, at_edges: bool) -> QPainterPath:
    """In a cell of size 1: arrowheads at its edges, or whole arrows from its centre."""
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for a, (down, right) in enumerate(_STEPS):
        if not mask >> a & 1:
            continue
        if not (down or right):
            path.addEllipse(QPointF(*((0.3, 0.88) if at_edges else (0.5, 0.5))), 0.06, 0.06)
            continue
        if at_edges:
            tip = 0.48 * (1.3 if down and right else 1)
            half = [(tip, 0), (tip - 0.105, 0.09)]
        else:
            tail = -0.32 if mask.bit_count() == 1 else 0
            half = [(0.42, 0), (0.17, 0.16), (0.17, 0.04), (tail, 0.04)]
        outline = QPolygonF([QPointF(x, y) for x, y in half + [(x, -y) for x, y in half[::-1]]])
        turn = QTransform().translate(0.5, 0.5).rotateRadians(math.atan2(down, right))
        path.addPolygon(turn.map(outline))
    return path


def paint_probabilities(
    p: QPainter,
    corners: Corners,
    size: float,
    probabilities: Array,
    moves: Sequence[str],
    fills: list[int],
    at_edges: bool,
) -> None:
    """An arrowhead for each action, whose area is in proportion to its probability."""
    steps = np.rint(np.sqrt(probabilities) * SIZES).astype(int)
    alike: dict[tuple[str, int, bool], list[QRectF]] = {}
    for (x, y), row, fill in zip(corners, steps.tolist(), fills, strict=True):
        for move, step in zip(moves, row, strict=True):
            if step:
                alike.setdefault((move, step, is_light(fill)), []).append(QRectF(x, y, size, size))
    for look, boxes in alike.items():
        stamp_all(p, boxes, _draw_likely, *look, at_edges)


def _draw_likely(
    p: QPainter, box: QRectF, move: str, step: int, on_light: bool, at_edges: bool
) -> None:
    (down, right), length = MOVES[move], (0.15 if at_edges else 0.4) * step / SIZES
    tip, path = 0.48 * (1.3 if down and right else 1), QPainterPath()
    if down or right:
        head = [(tip, 0), (tip - length, 0.9 * length), (tip - length, -0.9 * length)]
        turn = QTransform().translate(0.5, 0.5).rotateRadians(math.atan2(down, right))
        path.addPolygon(turn.map(QPolygonF([QPointF(x, y) for x, y in head])))
    else:
        path.addEllipse(QPointF(*((0.3, 0.88) if at_edges else (0.5, 0.5))), length / 2, length / 2)
    shape = QTransform(box.width(), 0, 0, box.width(), box.x(), box.y()).map(path)
    p.fillPath(shape, faded(BLACK if on_light else WHITE, 0.82))


def paint_action_values(
    p: QPainter,
    corners: Corners,
    size: float,
    ink: Ink,
    layer: Layer,
    moves: Sequence[str],
    states: Array,
    between: Callable[[], None] = lambda: None,
    detail: float | None = None,
) -> None:
    """Four moves get a triangle each, and a king's a ninth of the cell. The greedy are in bold.
    `between` paints what lies over the patches and under their numbers."""
    around = QRectF(-size, -size, 2 * size, 2 * size)
    Q, greedy = layer.q(states)[:, : len(moves)], layer.arrows(states)
    fills, four = colours_of(layer, Q, ink).tolist(), Q.shape[1] <= 4
    middles = []
    p.setRenderHint(QPainter.RenderHint.Antialiasing, size > 30)
    for a, (down, right) in enumerate(map(MOVES.__getitem__, moves)):
        middle = QPointF(0.5 + right * (0.3 if four else 1 / 3), 0.5 + down / 3) * size
        shape = QPolygonF(QRectF(-size / 6, -size / 6, size / 3, size / 3)).translated(middle)
        if four:
            tips = [(0, 0), (right - down, down - right), (right + down, down + right)]
            shape = QPolygonF([QPointF(1 + x, 1 + y) * size / 2 for x, y in tips])
        p.setPen(pen(ink.paper, 0.5) if size > 30 else Qt.PenStyle.NoPen)
        for (x, y), fill in zip(corners, fills, strict=True):
            p.setBrush(colour(fill[a]))
            p.drawConvexPolygon(shape.translated(x, y))
        middles.append(middle)
    p.setRenderHint(QPainter.RenderHint.Antialiasing)
    between()
    if (detail or size) < 56 or not Q.size:
        return
    texts = all_short(list(Q.T), layer, 4 if size < 170 else 5)
    longest = max((text for column in texts for text in column), key=len).replace("1", "0")
    pixels = fit_font(p, longest, size * (0.35 if four else 0.3), min(size * 0.15, 24), True)
    for a, middle in enumerate(middles):
        for bold in False, True:
            set_font(p, pixels, bold)
            for i in np.flatnonzero((greedy[:, a] == bold) & ~np.isnan(Q[:, a])):
                p.setPen(against(fills[i][a]))
                box = around.translated(middle + QPointF(*corners[i]))
                p.drawText(box, CENTRE, texts[a][i])
