"""The words above a plot: its title, what goes up it, and its legend, which wraps."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from rlgui.widgets.painting import LEFT
from rlgui.widgets.plot_lines import draw_marker
from rlgui.widgets.theme import Ink

FLOWING = LEFT | int(Qt.TextFlag.TextWordWrap)


class Entry(NamedTuple):
    """Plain text, whatever a user has called a run. Without a stroke it is a remark."""

    text: str
    stroke: QPen | None = None
    marker: int | None = None


class Header:
    def __init__(self, rect: QRectF, font: QFont, corner: QRectF) -> None:
        """It may fill the rectangle, but for the corner, where the buttons are."""
        self.rect, self.font, self.corner = rect, font, corner
        self.metrics = QFontMetricsF(font)
        self.line = self.metrics.height()
        self.titles: list[tuple[QRectF, str, QFont]] = []
        self.entries: list[tuple[QRectF, Entry]] = []
        self.bottom = rect.top()

    def add_title(self, text: str, scale: float) -> None:
        font, width = QFont(self.font), self._right(self.bottom) - self.rect.left()
        font.setBold(True)
        font.setPixelSize(round(scale * font.pixelSize()))
        metrics = QFontMetricsF(font)
        # Room for some lines, but not for an essay, nor for a word wider than the plot.
        if metrics.horizontalAdvance(text := " ".join(text.split())) > width:
            words = (_elided(metrics, word, width) for word in text.split())
            text = _elided(metrics, " ".join(words), 2.5 * width)
        box = metrics.boundingRect(QRectF(0, 0, width, 0), FLOWING, text)
        box = QRectF(self.rect.left(), self.bottom, min(box.width() + 1, width), box.height())
        self.titles.append((box, text, font))
        self.bottom = box.bottom() + (scale > 1) * self.line / 3

    def add_legend(self, entries: Sequence[Entry]) -> None:
        """Beside the last title if it fits there, else in rows below. Where even those are too few,
        long names are shortened, and then the last ones are counted instead."""
        left, room, gap = self.rect.left(), self.rect.width(), 0.8 * self.line
        if self.titles and (title := self.titles[-1][0]).height() < 1.5 * self.line:
            start = self._right(title.top()) - sum(self._width(e) + gap for e in entries) + gap / 2
            if start > title.right() + gap:
                self.entries = self._flow(entries, start, title.top(), room)
                return
        lowest = max(self.rect.bottom(), self.bottom + self.line) + 1
        tries = [(len(entries), share) for share in (1, 1 / 2, 1 / 3)]
        for shown, share in tries + [(n, 1 / 3) for n in range(len(entries) - 1, -1, -1)]:
            rest = [Entry(f"+{len(entries) - shown} more")] * (shown < len(entries))
            widest = room if share == 1 else max((room + gap) * share - gap - 1, 4 * self.line)
            self.entries = self._flow([*entries[:shown], *rest], left, self.bottom, widest)
            if not self.entries or self.entries[-1][0].bottom() <= lowest:
                break
        self.bottom = max([self.bottom, *(box.bottom() for box, _ in self.entries)])

    def paint(self, p: QPainter, ink: Ink) -> None:
        p.setPen(QColor(ink.text))
        for box, text, font in self.titles:
            p.setFont(font)
            p.drawText(box, FLOWING | int(Qt.TextFlag.TextDontClip), text)
        p.setFont(self.font)
        for box, entry in self.entries:
            x, y, key = box.left(), box.center().y(), self._key(entry)
            if entry.stroke:
                p.setPen(entry.stroke)
                p.drawLine(QLineF(x, y, x + 0.8 * key, y))
                if entry.marker is not None:
                    colour = entry.stroke.color()
                    draw_marker(p, entry.marker, x + 0.4 * key, y, self.line / 4.4, colour)
            p.setPen(QColor(ink.text if entry.stroke else ink.faint))
            p.drawText(box.adjusted(key, 0, 2, 0), LEFT, entry.text)

    def _flow(
        self, entries: Sequence[Entry], x: float, y: float, widest: float
    ) -> list[tuple[QRectF, Entry]]:
        placed = []
        for entry in entries:
            whole = self._width(entry)
            width = min(whole, widest) if entry.stroke else whole
            if x > self.rect.left() and x + width > self._right(y):
                x, y = self.rect.left(), y + self.line
            if (width := min(width, self._right(y) - x)) < whole:
                text = _elided(self.metrics, entry.text, width - self._key(entry))
                entry = entry._replace(text=text)
            placed.append((QRectF(x, y, width, self.line), entry))
            x += width + 0.8 * self.line
        return placed

    def _right(self, y: float) -> float:
        return self.rect.right() - self.corner.width() * (y < self.corner.bottom())

    def _key(self, entry: Entry) -> float:
        return 1.5 * self.line if entry.stroke else 0

    def _width(self, entry: Entry) -> float:
        return self._key(entry) + self.metrics.horizontalAdvance(entry.text)


def _elided(metrics: QFontMetricsF, text: str, width: float) -> str:
    """In the middle, as runs' names often differ only at their ends."""
    return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width + 0.5)
