"""What all pictures share: colours for numbers, and text that fits."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer
from rlgui.engine.support import number
from rlgui.widgets.theme import Ink

Align = Qt.AlignmentFlag
CENTRE = int(Align.AlignCenter)
LEFT = int(Align.AlignLeft | Align.AlignVCenter)
RIGHT = int(Align.AlignRight | Align.AlignVCenter)
WRAPPED = CENTRE | int(Qt.TextFlag.TextWordWrap)
BLACK, WHITE = QColor("#111111"), QColor("#ffffff")
ORANGE = "#ff8a1f"
EXACT_KEY = "small number: exact value"


@cache
def colour_map(scale: str) -> pg.ColorMap:
    red_to_blue = ["#a5172b", "#ee9a78", "#f4f4f2", "#82b8d8", "#1f5fa5"]
    return pg.ColorMap(None, red_to_blue) if scale == "diverging" else pg.colormap.get("viridis")


@cache
def _colour_table(scale: str, empty: str) -> Array:
    red, green, blue = colour_map(scale).getLookupTable(nPts=256, alpha=False).astype(np.uint32).T
    return np.append(0xFF << 24 | red << 16 | green << 8 | blue, np.uint32(QColor(empty).rgba()))


def colours_of(layer: Layer, values: Array, ink: Ink) -> Array:
    """As 0xAARRGGBB."""
    with np.errstate(invalid="ignore"):
        index = (layer.shade(values) * 255).astype(np.uint16)
    index[~np.isfinite(values)] = 256
    return _colour_table(layer.scale, ink.empty).take(index)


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
