"""An axis with few, round ticks. If it is logarithmic, its positions are already logarithms."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rlgui.engine.mdp import Array
from rlgui.engine.support import number
from rlgui.widgets.painting import round_ticks

FARTHEST = 1e300  # so that a span is still a number


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    log: bool = False
    whole: bool = False  # it counts something

    @classmethod
    def spanning(
        cls, values: Array, limits: tuple[float | None, float | None], log: bool, margin: float
    ) -> "Axis":
        """From the first limit to the second, or where one is None, to just beyond the values."""
        values = np.clip(values, -FARTHEST, FARTHEST)
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        if not _apart(low, high):
            pad = max(abs(high) / 10, 0.5)
            low, high = (low - pad if low else 0), high + pad
        span, (first, last) = high - low, (_position(end, log) for end in limits)
        low, high = low if first is None else first, high if last is None else last
        if not _apart(low, high):  # one limit lies beyond all the values
            span = max(span, abs(low) / 1e6, abs(high) / 1e6)
            low, high = (high - span, high) if first is None else (low, low + span)
        pad = margin * (high - low)
        return cls(low - pad * (first is None), high + pad * (last is None), log)

    def share(self, positions: Array | float) -> Array:
        """How far along it they lie."""
        with np.errstate(over="ignore"):
            return (np.asarray(positions) - self.low) / (self.high - self.low)

    def value(self, position: float) -> float:
        return 10 ** min(max(position, -300), 300) if self.log else position

    def ticks(self, most: int, length: float, room: Callable[[str], float]) -> dict[float, str]:
        """By their share of the way: as many as leave each text its room in that length."""
        for n in range(max(most, 2), 0, -1):
            positions = self._round_positions(n)
            values = [self.value(position) for position in positions.tolist()]
            ticks = dict(zip(self.share(positions).tolist(), _texts(values), strict=True))
            pairs = pairwise(ticks.items())
            if all((b - a) * length >= (room(s) + room(t)) / 2 for (a, s), (b, t) in pairs):
                break
        return ticks

    def _round_positions(self, most: int) -> Array:
        low, high = self.low, self.high
        if self.log and high - low >= 0.8:
            every = math.ceil((high - low) / most)
            fine = (high - low) * 3 <= most + 1 or math.floor(high) <= math.ceil(low)
            shifts = np.log10([1, 2, 5] if fine and most > 2 else [1])
            powers = np.arange(math.floor(low / every), math.ceil(high / every) + 1) * every
            ticks = np.add.outer(powers, shifts).ravel()
            return ticks[(max(low, -300) <= ticks) & (ticks <= min(high, 300))]
        if not (ends := (self.value(low), self.value(high)))[0] < ends[1]:
            return np.zeros(0)
        ticks = round_ticks(*ends, min(most, 5 if self.log else 10))
        ticks = ticks[np.abs(ticks - ticks.round()) < 1e-6] if self.whole else ticks
        return np.log10(ticks) if self.log else ticks


def _apart(low: float, high: float) -> bool:
    return high - low > 1e-10 * max(abs(high), 1e-280)


def _position(limit: float | None, log: bool) -> float | None:
    if limit is None:
        return None
    return math.log10(limit) if log else min(max(limit, -FARTHEST), FARTHEST)


def _texts(values: list[float]) -> list[str]:
    """With as many digits as tell them apart."""
    gaps = [(b - a) / max(abs(a), abs(b)) for a, b in pairwise(values) if b > a]
    digits = max(4, 2 - math.floor(math.log10(min(gaps, default=1))))
    return [_text(value, digits) for value in values]


def _text(value: float, digits: int) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= abs(value) * (1 + 1e-12) < 1e12:
            return number(value / size, digits) + suffix
    return number(value, digits)
