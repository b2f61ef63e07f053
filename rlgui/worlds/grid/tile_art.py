"""How each kind of tile looks, in a cell of the picture and on its brush."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPolygonF

from rlgui.widgets import LIGHT, Ink, draw_icon, pen
from rlgui.widgets.painting import faded
from rlgui.widgets.shapes import inset

FILLS = {
    "goal": "#1c8a4f",
    "pit": "#7d2430",
    "hole": "#dcecf7",
    "exit": "#646c7e",
    "cliff": "#3a2a28",
    "teleport": "#6a3fb5",
}
ICONS = {
    "goal": "flag",
    "pit": "skull",
    "hole": "waves-horizontal",
    "exit": "door-open",
    "cliff": "mountain",
    "teleport": "orbit",
    "reward": "coins",
    "ice": "snowflake",
    "start": "house",
}
ROCK, WATER = "#a9866a", "#1d4f86"


def fill_of(look: str, ink: Ink) -> str:
    """Of a cell that is not a state. Those are coloured by their values."""
    return ink.wall if look == "wall" else FILLS[look]


def draw_wall(p: QPainter, box: QRectF, colour: str) -> None:
    p.fillRect(box, QColor(colour))
    p.setPen(pen(faded("#ffffff", 0.22), max(box.width() / 45, 0.7)))
    for course in range(3):
        top, height = box.top() + course * box.height() / 3, box.height() / 3
        p.drawLine(QLineF(box.left(), top + 0.5, box.right(), top + 0.5))
        for share in (0.25, 0.75) if course % 2 else (0.02, 0.5):
            x = box.left() + share * box.width()
            p.drawLine(QLineF(x, top, x, top + height))


def draw_cliff(p: QPainter, box: QRectF, edges: tuple[bool, ...]) -> None:
    """A chasm, with a rim of rock on each side (up, right, down, left) that has land."""
    depth = QLinearGradient(box.topLeft(), box.bottomLeft())
    depth.setStops([(0, QColor("#56403a" if edges[0] else "#221a1c")), (1, QColor("#221a1c"))])
    p.fillRect(box, depth)
    p.setPen(Qt.PenStyle.NoPen)
    p.translate(box.center())
    p.scale(box.width(), box.height())
    teeth = (0.1, 0.2, 0.12, 0.27, 0.15, 0.09, 0.22, 0.14, 0.1)
    for colour, length in (QColor(ROCK).darker(145), 1.25), (QColor(ROCK), 0.7):
        rim = [QPointF(i / 8 - 0.5, length * tooth - 0.5) for i, tooth in enumerate(teeth)]
        p.setBrush(colour)
        for has_land in edges:
            if has_land:
                p.drawPolygon(QPolygonF([QPointF(-0.5, -0.5), *rim, QPointF(0.5, -0.5)]))
            p.rotate(90)


def draw_place(p: QPainter, box: QRectF, look: str, labelled: bool) -> None:
    """A goal, pit, hole, exit or teleporter that fills its cell, with room for a label beneath."""
    if look == "hole":
        p.setPen(pen("#9cc4e4", box.width() / 22))
        p.setBrush(QColor(WATER))
        p.drawEllipse(inset(box, 0.78))
    share = 0.42 if labelled or look == "hole" else 0.56
    draw_icon(p, ICONS[look], inset(box, share, -0.14 * labelled), "#ffffff")


def draw_badge(p: QPainter, box: QRectF, look: str) -> None:
    """The same in the corner of a state, which has its number too."""
    p.setPen(Qt.PenStyle.NoPen)
    p.setBrush(
        QColor(
            {"hole": WATER, "reward": LIGHT.reward, "ice": WATER}.get(look)
            or FILLS.get(look, LIGHT.wall)
        )
    )
    p.drawRoundedRect(box, box.width() / 4, box.width() / 4)
    draw_icon(p, ICONS[look], inset(box, 0.74), "#ffffff")


def draw_wind(p: QPainter, box: QRectF, strength: int) -> None:
    """Streaks that rise, or fall; more of them in a stronger wind."""
    p.translate(box.center())
    p.scale(box.width(), box.height() * (1 if strength > 0 else -1))
    p.fillRect(QRectF(-0.5, -0.5, 1, 1), faded("#5b8bd0", 0.09 * min(abs(strength), 3)))
    p.setPen(pen(faded("#2458a8", 0.5), 0.028))
    for x, y in ((-0.37, 0.08), (0.37, -0.38), (-0.37, -0.38), (0.37, 0.08))[: 2 * abs(strength)]:
        p.drawLine(QLineF(x, y, x, y + 0.32))
        p.drawPolyline([QPointF(x - 0.06, y + 0.08), QPointF(x, y), QPointF(x + 0.06, y + 0.08)])


def draw_ice(p: QPainter, box: QRectF) -> None:
    """Frost, with two glints."""
    p.fillRect(box, faded("#ffffff", 0.4))
    for width, start in (0.1, 0.45), (0.04, 0.68):
        p.setPen(pen(faded("#ffffff", 0.75), width * box.width()))
        ends = QPointF(start, 0.92), QPointF(0.92, start)
        p.drawLine(*(box.topLeft() + end * box.width() for end in ends))


def draw_tile(look: str, p: QPainter, box: QRectF, ink: Ink) -> None:
    """By itself, as on a brush."""
    p.setPen(Qt.PenStyle.NoPen)
    p.setBrush(QColor({"floor": "#a6dfb2", "wind": "#6fa6dd"}.get(look, "#00000000")))
    p.drawRoundedRect(box, box.width() / 6, box.width() / 6)
    if look == "wall":
        draw_wall(p, box, ink.wall)
    elif look == "cliff":
        draw_cliff(p, box, (True, False, False, False))
    elif look == "wind":
        draw_icon(p, "wind", inset(box, 0.74), "#ffffff")
    elif look != "floor":
        draw_badge(p, box, look)
