"""What all pictures share: colours for numbers, and text that fits."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPaintEngine, QPainter, QPen

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer
from rlgui.engine.support import number
from rlgui.widgets.theme import Ink

Align = Qt.AlignmentFlag
CENTRE = int(Align.AlignCenter)
LEFT = int(Align.AlignLeft | Align.AlignVCenter)
RIGHT = int(Align.AlignRight | Align.AlignVCenter)
WRAPPED = CENTRE | int(Qt.TextFlag.TextWordWrap)
BLACK, WHITE = QColor("#141a29"), QColor("#ffffff")
ORANGE = "#ff8a1f"
EXACT_KEY, EQUAL_KEY = "small number: exact value", "✓ equals the exact value"


@cache
def colour_map(scale: str) -> pg.ColorMap:
    red_to_blue = ["#e0675c", "#f3b49b", "#f6f5f1", "#a5cbe6", "#5b97d3"]
    # It gets lighter all the way, and is never dark: dark is for walls and pits.
    dusk_to_sun = ["#9d98e6", "#8cc2ee", "#93dfd0", "#cdeda3", "#fff2a0"]
    return pg.ColorMap(None, red_to_blue if scale == "diverging" else dusk_to_sun)


@cache
def _colour_table(scale: str, empty: str) -> Array:
    red, green, blue = colour_map(scale).getLookupTable(nPts=256, alpha=False).astype(np.uint32).T
    return np.append(0xFF << 24 | red << 16 | green << 8 | blue, np.uint32(QColor(empty).rgba()))


def colours_of(layer: Layer, values: Array, ink: Ink) -> Array:
    """As 0xAARRGGBB."""
    with np.errstate(invalid="ignore"):
        index = (layer.shade(values) * 255).astype(np.uint16)
    index[~np.isfinite(values) | (layer.scale == "flat")] = 256
    return _colour_table(layer.scale, ink.empty).take(index)


@lru_cache(4096)
def colour(argb: int) -> QColor:
    return QColor.fromRgba(argb)


def is_light(argb: int) -> bool:
    return 0.3 * (argb >> 16 & 255) + 0.59 * (argb >> 8 & 255) + 0.11 * (argb & 255) > 110


def against(argb: int) -> QColor:
    """The text colour that stands out on this one."""
    return BLACK if is_light(argb) else WHITE


def set_font(p: QPainter, pixels: float, bold: bool = False) -> None:
    font = QFont(p.font())
    font.setPixelSize(max(1, round(pixels)))
    font.setBold(bold)
    p.setFont(font)


def fit_font(p: QPainter, text: str, width: float, pixels: float, bold: bool = False) -> float:
    """This size, or as much smaller as the text needs to fit. Gives the size."""
    set_font(p, pixels, bold)
    while (wide := p.fontMetrics().horizontalAdvance(text)) > width and pixels > 6:
        pixels = max(min(pixels * width / wide, round(pixels) - 1), 6)
        set_font(p, pixels, bold)
    return pixels


def stamp(p: QPainter, box: QRectF, draw: Callable[..., None], *details: Hashable) -> None:
    """`draw(p, box, *details)`. On screen an image of it is kept, which is quicker to repeat."""
    stamp_all(p, [box], draw, *details)


def stamp_all(
    p: QPainter, boxes: Sequence[QRectF], draw: Callable[..., None], *details: Hashable
) -> None:
    """The same in many boxes of one size."""
    if boxes and p.paintEngine().type() == QPaintEngine.Type.Raster:
        size = math.ceil(boxes[0].width()), math.ceil(boxes[0].height())
        image = _stamp(draw, details, size, p.deviceTransform().m11())
        for box in boxes:
            p.drawImage(box.topLeft(), image)
        return
    for box in boxes:
        p.save()
        draw(p, box, *details)
        p.restore()


@lru_cache(512)
def _stamp(draw: Any, details: Any, size: tuple[int, int], ratio: float) -> QImage:
    image = QImage(QSize(*size) * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as p:
        p.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(p, QRectF(0, 0, *size), *details)
    return image


def faded(name: str | QColor, opacity: float) -> QColor:
    (colour := QColor(name)).setAlphaF(opacity)
    return colour


def plate(p: QPainter, centre: QPointF, text: str, back: str | QColor, ink: str | QColor) -> None:
    """A word or a number on a small rounded plate."""
    metrics = p.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 0.6 * metrics.height(), metrics.height())
    box.moveCenter(centre)
    p.setPen(Qt.PenStyle.NoPen)
    p.setBrush(QColor(back))
    p.drawRoundedRect(box, box.height() / 3, box.height() / 3)
    p.setPen(QColor(ink))
    p.drawText(box, CENTRE, text)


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
    if max(room - (value < 0), 3) < digits <= 15:
        power = (digits - 1) // 3
        return number(value / 1000**power, 2) + " kMGT"[power]
    if size < 0.005 or digits > 15:
        return "0" if abs(value) < size / 1000 else number(float(f"{value:.0e}"), 1)
    decimals = min(3 if size <= 1.5 else 2, room - digits - (size > 1.5) - (layer.low < 0))
    text = f"{round(value, max(decimals, 0)) + 0.0:.{max(decimals, 0)}f}"
    if len(text) > room and abs(value) < 1:
        text = text.replace("0.", ".")
    elif len(text) > room and decimals > 1:
        text = f"{value:.{decimals - 1}f}"
    return text.replace("-", "−")


def all_short(columns: list[Array], layer: Layer, room: int) -> list[list[str]]:
    """Numbers that stand together. If all are whole, they need no decimals."""
    finite = (everything := np.concatenate(columns))[np.isfinite(everything)]
    size = max(abs(layer.low), abs(layer.high))
    whole = (
        1 <= size < 10**room
        and layer.scale != "log"
        and np.allclose(finite, finite.round(), 0, 1e-4)
    )

    def text(value: float) -> str:
        if whole and abs(value) < 10 ** max(room - 1, 3):
            return str(round(value)).replace("-", "−")
        return short(value, layer, room)

    return [list(map(text, column.tolist())) for column in columns]


def is_equal(values: Array, exact: Array, layer: Layer) -> Array:
    """To a two-thousandth of the colour scale, which is finer than a picture's numbers."""
    return np.isclose(values, exact, 0, (layer.high - layer.low) / 2000)


def round_ticks(low: float, high: float, most: int = 6) -> Array:
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * f for f in (1, 2, 5, 10) if (high - low) / (power * f) <= most)
    return np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1) * step


def render(view: Any, p: QPainter, rect: QRectF, fill: Callable[[], object]) -> None:
    """Paint a new pyqtgraph view into a file, without its ever being on screen."""
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.setFont(p.font())
    view.resize(rect.size().toSize())
    view.show()
    fill()
    view.render(p, rect)
    view.close()
    view.deleteLater()


def scale_ticks(layer: Layer) -> dict[float, str]:
    """Round values, by their places on the layer's scale."""
    ticks, log = round_ticks(layer.low, layer.high), layer.scale == "log"
    ticks = 10.0 ** np.arange(round(math.log10(layer.high)) + 1) if log else ticks
    texts = (short(tick, layer, 4) if log else number(tick) for tick in ticks.tolist())
    return dict(zip(layer.shade(ticks).tolist(), texts, strict=True))
