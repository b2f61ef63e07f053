"""What all pictures share: colours for numbers, text that fits, the colour bar and the key."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QLinearGradient, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from engine.layers import Layer
from engine.mdp import Array
from engine.words import number
from rlgui.theme import Ink, ink_of

Align = Qt.AlignmentFlag
CENTRE = int(Align.AlignCenter)
LEFT = int(Align.AlignLeft | Align.AlignVCenter)
RIGHT = int(Align.AlignRight | Align.AlignVCenter)
WRAPPED = CENTRE | int(Qt.TextFlag.TextWordWrap)
BLACK, WHITE = QColor("#111111"), QColor("#ffffff")
EXACT_KEY = "small number: exact value"


class Picture(Protocol):
    """Paints itself the same way on the screen and into a file."""

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None: ...


def as_on_screen(picture: Any) -> Any:
    """A copy for a file: with the details last painted, and nothing that needs a mouse."""
    return picture.for_export() if hasattr(picture, "for_export") else picture


class PictureView(QWidget):
    def __init__(self, picture: Picture | None = None) -> None:
        super().__init__()
        self.picture, self.message = picture, ""
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_picture(self, picture: Any, message: str = "") -> None:
        self.picture, self.message = picture, message
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink = ink_of(self)
        with QPainter(self) as p:
            p.fillRect(self.rect(), QColor(ink.paper))
            if self.picture:
                self.picture.paint(p, QRectF(self.rect()), ink)
            if self.message:
                notice(p, QRectF(self.rect()), ink, self.message)


@cache
def _colour_table(diverging: bool) -> Array:
    red_to_blue = pg.ColorMap(
        [0, 0.25, 0.5, 0.75, 1], ["#a5172b", "#ee9a78", "#f4f4f2", "#82b8d8", "#1f5fa5"]
    )
    colours = red_to_blue if diverging else pg.colormap.get("viridis")
    red, green, blue = colours.getLookupTable(nPts=256, alpha=False).astype(np.uint32).T
    return np.uint32(0xFF000000) | red << 16 | green << 8 | blue


def colours_of(layer: Layer, values: Array, ink: Ink) -> Array:
    """As 0xAARRGGBB."""
    table = np.append(
        _colour_table(layer.scale == "diverging"), np.uint32(QColor(ink.empty).rgba())
    )
    with np.errstate(invalid="ignore"):
        index = (layer.shade(values) * 255).astype(np.uint16)
    index[~np.isfinite(values)] = 256
    return table.take(index)


@lru_cache(4096)
def colour(argb: int) -> QColor:
    return QColor.fromRgba(argb)


def is_light(argb: int) -> bool:
    return 0.3 * (argb >> 16 & 255) + 0.59 * (argb >> 8 & 255) + 0.11 * (argb & 255) > 135


def against(argb: int) -> QColor:
    """The text colour that stands out on this one."""
    return BLACK if is_light(argb) else WHITE


def set_font(p: QPainter, pixels: float, bold: bool = False) -> None:
    font = QFont(p.font())
    font.setPixelSize(max(1, round(pixels)))
    font.setBold(bold)
    p.setFont(font)


def pen(name: str | QColor, width: float = 1, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(name), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


def short(value: float, layer: Layer, room: int) -> str:
    """A number in about `room` characters, with as many decimals as the layer deserves."""
    if not math.isfinite(value):
        return number(value)
    if layer.scale == "log":
        power = int(math.log10(max(value, 1))) // 3
        return f"{int(value / 1000**power)}{' kMGTP'[power]}".strip()
    size = max(abs(layer.low), abs(layer.high))
    digits = len(str(int(abs(value) + 0.005)))
    if size < 0.005 or digits > room:
        return "0" if abs(value) < size / 1000 else number(float(f"{value:.0e}"), 1)
    decimals = min(3 if size <= 1.5 else 2, room - digits - (size > 1.5) - (layer.low < 0))
    text = f"{round(value, max(decimals, 0)) + 0.0:.{max(decimals, 0)}f}"
    if len(text) > room and abs(value) < 1:
        text = text.replace("0.", ".")
    elif len(text) > room and decimals > 1:
        text = f"{value:.{decimals - 1}f}"
    return text.replace("-", "−")


def framed(p: QPainter, rect: QRectF, ink: Ink, layer: Layer | None) -> QRectF:
    """Draw the colour bar, and leave room for the key. Returns what is left for the picture."""
    em = p.fontMetrics().height()
    rect = rect.adjusted(em / 3, em / 3, -em / 3, -_key_box(p, rect).height())
    if layer is not None:
        rect.setRight(rect.right() - 5 * em)
        height = min(rect.height() - 2 * em, 22 * em)
        bar = QRectF(rect.right() + 1.6 * em, rect.center().y() - height / 2, 0.7 * em, height)
        _colour_bar(p, bar, ink, layer)
    return rect


def write_key(p: QPainter, rect: QRectF, ink: Ink, parts: Sequence[str]) -> None:
    box = _key_box(p, rect)
    p.save()
    set_font(p, p.fontMetrics().height() * 0.72)
    p.setPen(QColor(ink.faint))
    p.drawText(box, WRAPPED, "   ·   ".join(parts))
    p.restore()


def _key_box(p: QPainter, rect: QRectF) -> QRectF:
    em = p.fontMetrics().height()
    height = em * (1.3 if rect.width() > 48 * em else 2)
    return QRectF(rect.left(), rect.bottom() - height, rect.width(), height)


def _colour_bar(p: QPainter, bar: QRectF, ink: Ink, layer: Layer) -> None:
    em = p.fontMetrics().height()
    gradient = QLinearGradient(bar.bottomLeft(), bar.topLeft())
    for i, argb in enumerate(_colour_table(layer.scale == "diverging")[::15].tolist()):
        gradient.setColorAt(i / 17, colour(argb))
    p.fillRect(bar, gradient)
    p.save()
    p.setPen(QColor(ink.text))
    set_font(p, em * 0.72)
    ticks = round_ticks(layer.low, layer.high)
    if layer.scale == "log":
        ticks = 10.0 ** np.arange(round(math.log10(layer.high)) + 1)
    for tick, share in zip(ticks.tolist(), layer.shade(ticks).tolist(), strict=True):
        y = bar.bottom() - share * bar.height()
        p.drawLine(QPointF(bar.right(), y), QPointF(bar.right() + 3, y))
        text = short(tick, layer, 4) if layer.scale == "log" else number(tick)
        p.drawText(QRectF(bar.right() + 5, y - em, 4 * em, 2 * em), LEFT, text)
    upright(p, QPointF(bar.left() - 0.55 * em, bar.center().y()), layer.title)
    p.restore()


def upright(p: QPainter, centre: QPointF, text: str) -> None:
    p.save()
    p.translate(centre)
    p.rotate(-90)
    p.drawText(QRectF(-500, -50, 1000, 100), CENTRE, text)
    p.restore()


def round_ticks(low: float, high: float, most: int = 6) -> Array:
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * f for f in (1, 2, 5, 10) if (high - low) / (power * f) <= most)
    return np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1) * step


def notice(p: QPainter, rect: QRectF, ink: Ink, text: str) -> None:
    """A sentence on a plate in the middle of a picture."""
    em = p.fontMetrics().height()
    box = p.boundingRect(rect.adjusted(2 * em, 0, -2 * em, 0), WRAPPED, text)
    p.setPen(QColor(ink.line))
    p.setBrush(QColor(ink.window))
    p.drawRoundedRect(box.adjusted(-em, -em / 2, em, em / 2), 6, 6)
    p.setPen(QColor(ink.text))
    p.drawText(box.adjusted(-1, -1, 1, 1), WRAPPED, text)
