"""The numbers in a grid's cells: each estimate, and under it the exact value."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer
from rlgui.engine.support import number
from rlgui.widgets import BLACK, CENTRE, WHITE, Legend, set_font
from rlgui.widgets.painting import (
    EQUAL_KEY,
    EXACT_KEY,
    all_short,
    faded,
    fit_font,
    is_equal,
    is_light,
)
from rlgui.worlds.grid.marks import AGENT_BESIDE_NUMBER

EXACT_FROM, BOLD_FROM = 40, 50  # pixels a cell


class InSight(NamedTuple):
    """The states to write on, and for each of them the rest."""

    states: Array
    boxes: Sequence[QRectF]
    fills: Sequence[int]
    has_agent: Array
    has_return: Array  # which takes the exact value's place for now


def paint_numbers(p: QPainter, layer: Layer, cells: InSight, detail: float) -> Legend:
    """As large as the cells allow. The exact value steps back where the estimate equals it."""
    size, values, bold = cells.boxes[0].width(), layer.values[cells.states], detail >= BOLD_FROM
    exact = [layer.exact[cells.states]] if layer.exact is not None and detail >= EXACT_FROM else []
    # Fewer digits rather than smaller ones, down to what it takes to tell values apart.
    fewest = 4 if size >= 34 or (layer.low < 0 and 1 < max(-layer.low, layer.high) < 10) else 3
    room = min(max(int(1.2 * size / p.fontMetrics().height()), fewest), 6)
    texts, *right = all_short([values, *exact], layer, room)
    unknown = "" if layer.initial is None else f"({number(layer.initial, 3)})"
    if np.isnan(values).any() and layer.title.startswith("value") and not layer.missing:
        yield "(…): the starting value, not yet updated" if unknown else "grey: no estimate yet"
    texts = [unknown if text == "–" else text for text in texts]
    longest = max(*texts, *(right[0] if right else ()), "−00", key=len).replace("1", "0")
    pixels = fit_font(p, longest, 0.66 * size, size * (0.3 if exact else 0.36), bold)
    _write(p, cells, texts, ~cells.has_agent, -0.07 * bool(exact))
    if size >= AGENT_BESIDE_NUMBER:
        set_font(p, min(pixels, 0.2 * size), True)
        _write(p, cells, texts, cells.has_agent, -0.26)
    if exact:
        alike = np.equal(texts, right[0])
        equal = alike & is_equal(values, exact[0], layer)
        small = np.where(equal, "✓", np.where(alike, "≈", right[0])).tolist()
        set_font(p, min(max(0.68 * pixels, 9), 0.19 * size))
        _write(p, cells, small, ~(cells.has_agent | cells.has_return), 0.2, opacity=0.6)
        yield from [EXACT_KEY] * (not equal.all()) + [EQUAL_KEY] * bool(equal.any())


def _write(
    p: QPainter, cells: InSight, texts: list[str], where: Array, lower: float, opacity: float = 1
) -> None:
    on_light = np.array(list(map(is_light, cells.fills)))
    p.save()
    p.translate(0, lower * cells.boxes[0].height())
    for ink, on in (BLACK, on_light), (WHITE, ~on_light):
        p.setPen(faded(ink, opacity))
        for i in np.flatnonzero(where & on).tolist():
            p.drawText(cells.boxes[i], CENTRE, texts[i])
    p.restore()
