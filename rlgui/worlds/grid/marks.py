"""What is laid on a grid: paths under the numbers; and over them frames, tags and the agent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from rlgui.engine.worlds.grid import Cell, Grid
from rlgui.widgets import BLACK, LIGHT, WHITE, Cells, Ink, pen, set_font
from rlgui.widgets.painting import ORANGE, faded, fit_font, plate, stamp
from rlgui.widgets.shapes import arrowhead, directions, draw_agent, inset

PINK, RED = "#ff9fcb", "#e01e1e"
FRESH_TRAIL = 20  # steps, before which it fades
AGENT_BESIDE_NUMBER = 40  # pixels a cell, from which its number moves up to make room


@dataclass(frozen=True)
class Marks:
    selected: Cell | None = None
    span: tuple[Cell, Cell] | None = None  # the corners of a rectangle being dragged
    link: tuple[Cell, Cell] | None = None  # a teleporter being dragged
    read: Sequence[Cell] = ()  # by the selected cell's update
    route: Sequence[Cell] = ()
    trail: Sequence[Cell] = ()  # the agent is on the last
    returns: Sequence[tuple[Cell, str]] = ()


def paint_paths(p: QPainter, marks: Marks, seen: Cells, grid: Grid) -> None:
    targets = {tile.to for tile in grid.tiles.values() if tile.to}

    def is_jump(a: Cell, b: Cell) -> bool:
        return b in targets and max(abs(a[0] - b[0]), abs(a[1] - b[1])) > 1

    def move(a: Cell, b: Cell) -> list[QLineF]:
        """Where the edges wrap, out at one and in at the other."""
        start, end = seen.box(a).center(), seen.box(b).center()
        down, right = (
            round((y - x) / n) * n * grid.wrap * (n > 2)
            for x, y, n in zip(a, b, grid.shape, strict=True)
        )
        if not (down or right):
            return [QLineF(start, end)]
        half = (end - start - QPointF(right, down) * seen.width) / 2
        return [QLineF(start, start + half), QLineF(end - half, end)]

    def stroke(colour: QColor, share: float) -> QPen:
        round_ends = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        return QPen(colour, max(seen.width * share, 1), *round_ends)

    walked, jumped = list[QLineF](), list[QLineF]()
    for i, (a, b) in enumerate(pairwise(marks.route), 2):
        *out, line = (
            [QLineF(seen.box(a).center(), seen.box(b).center())] if is_jump(a, b) else move(a, b)
        )
        walked += out
        if i == len(marks.route):  # it stops short of the flag
            line.setP2(line.pointAt(1 - 0.42 * seen.width / max(line.length(), seen.width)))
        (jumped if is_jump(a, b) else walked).append(line)
    p.setPen(stroke(QColor(PINK), 0.17) if seen.width > 6 else pen("#ff2d8d"))
    p.drawLines(walked)
    p.setPen(pen(PINK, max(0.05 * seen.width, 1), dashed=True))
    p.drawLines(jumped)
    # Each move once, however often it was made. A jump, as from a cliff to the start, is no move.
    for cells, ink in (
        (marks.trail, stroke(faded(ORANGE, 0.2), 0.04)),
        (marks.trail[-FRESH_TRAIL:], stroke(QColor("#ffc078"), 0.08)),
    ):
        near = {(a, b) for a, b in pairwise(cells) if a != b and not is_jump(a, b)}
        p.setPen(ink)
        p.drawLines([line for a, b in near for line in move(a, b)])


def paint_traces(p: QPainter, traces: Mapping[Cell, float], seen: Cells) -> None:
    """A disc whose area is the eligibility."""
    p.setPen(pen(ORANGE, 1.5))
    p.setBrush(faded("#ffd9ae", 0.8))
    for cell, trace in traces.items():
        p.drawEllipse(inset(seen.box(cell), 0.92 * trace**0.5))


def paint_links(p: QPainter, links: Sequence[tuple[Cell, Cell, bool]], seen: Cells) -> None:
    """A learned model's transitions, each an arrow; red and dashed if it is no longer true."""
    size = seen.width
    for source, target, true in links:
        colour, start, end = (
            BLACK if true else QColor(RED),
            seen.box(source).center(),
            seen.box(target).center(),
        )
        p.setPen(pen(colour, max(size / 36, 1), not true))
        if source == target:
            p.setBrush(Qt.BrushStyle.NoBrush)
            p.drawEllipse(start, size / 12, size / 12)
            continue
        ahead, aside = directions(start, end, size)
        start, end = start + ahead * 0.2 - aside * 0.09, end - ahead * 0.2 - aside * 0.09
        p.drawLine(start, end - ahead / 10)
        arrowhead(p, start, end, size / 7, colour)


def paint_marks(
    p: QPainter, marks: Marks, flagged: list[Cell], tags: Mapping[Cell, str], seen: Cells, ink: Ink
) -> None:
    size, box_of = seen.width, seen.box
    width = min(max(size / 28, 1.5), 3.5)

    def frame(first: Cell, last: Cell, line: QPen) -> None:
        p.setBrush(Qt.BrushStyle.NoBrush)
        margin = width * 0.6 if size > 12 else -2
        box = (box_of(first) | box_of(last)).adjusted(margin, margin, -margin, -margin)
        for each in pen(WHITE, line.widthF() + 2), line:
            p.setPen(each)
            p.drawRoundedRect(box, width, width)

    for cell in marks.read:
        frame(cell, cell, pen(LIGHT.next_value, width * 0.7, True))
    for cell in flagged:
        frame(cell, cell, pen(RED, width))
    if marks.link:
        p.setPen(pen(ink.accent, width))
        p.drawLine(*(box_of(cell).center() for cell in marks.link))
    for corners in filter(None, (marks.span, marks.selected and (marks.selected,) * 2)):
        frame(*corners, pen(BLACK, width))
    for cell, text in marks.returns if size >= 28 else ():
        fit_font(p, text, 0.8 * size, min(max(size * 0.17, 9), 20), True)
        plate(p, box_of(cell).center() + QPointF(0, 0.3 * size), text, ORANGE, BLACK)
    if marks.trail:
        box = box_of(marks.trail[-1])
        roomy = size >= AGENT_BESIDE_NUMBER
        stamp(p, inset(box, 0.6, 0.16) if roomy else inset(box, max(0.9, 12 / size)), draw_agent)
    set_font(p, min(max(size * 0.2, 11), 22), True)
    for cell, text in tags.items():
        frame(cell, cell, pen(LIGHT.accent, width))
        plate(
            p,
            QPointF(box_of(cell).center().x(), box_of(cell).top() + p.fontMetrics().height() / 2),
            text,
            LIGHT.accent,
            WHITE,
        )
