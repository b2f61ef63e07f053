"""An axis with few, round ticks. If it is logarithmic, its positions are already logarithms."""

import math

import numpy as np
import pyqtgraph as pg

from rlgui.engine.support import number
from rlgui.widgets.painting import round_ticks


class Axis(pg.AxisItem):
    logarithmic, whole, em = False, False, 16  # whole: it counts something

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        most = max(3, int(size / (self.em * (3.2 if self.orientation == "bottom" else 1.3))))
        if not high > low:
            return []
        if self.logarithmic and high - low >= 0.8:
            every = math.ceil((high - low) / most)
            shifts = np.log10([1, 2, 5] if (high - low) * 3 <= most + 1 else [1])
            powers = np.arange(math.floor(low / every), math.ceil(high / every) + 1) * every
            ticks = np.add.outer(powers, shifts).ravel()
            return [(1, ticks[(low <= ticks) & (ticks <= high)].tolist())]
        ends = (10**low, 10**high) if self.logarithmic else (low, high)
        ticks = round_ticks(*ends, min(most, 5 if self.logarithmic else 10))
        ticks = ticks[np.isclose(ticks, ticks.round())] if self.whole else ticks
        return [(1, (np.log10(ticks) if self.logarithmic else ticks).tolist())]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [_text(10**value if self.logarithmic else value) for value in values]


def _text(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= abs(value) * 1.0001 < 1e12:
            return number(value / size, 6) + suffix
    return number(value)
