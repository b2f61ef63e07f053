"""Several pictures side by side, on one colour scale."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple, Self

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QRegion

from rlgui.engine.runs import Layer, Snapshot, on_one_scale
from rlgui.engine.support import count
from rlgui.widgets import Caption, Panel, Picture, PictureView


class Title(NamedTuple):
    name: str
    detail: str = ""
    series: int | None = None  # the colour of its curves


@dataclass
class Panes(Picture):
    titles: Sequence[Title]
    pictures: Sequence[Any]
    layer: Layer | None
    focus: int | None = None
    boxes: list[QRectF] = field(default_factory=list)  # as last arranged

    @classmethod
    def joining(
        cls, titles: Sequence[Title], pictures: Sequence[Any], focus: int | None = None
    ) -> Self:
        pictures, titles = [picture.as_pane() for picture in pictures], list(titles)
        coloured = [picture for picture in pictures if picture.layer]
        layers = on_one_scale([picture.layer for picture in coloured]) if coloured else []
        for picture, layer in zip(coloured, layers, strict=True):
            picture.layer = layer
        shown = next((layer for layer in layers if not layer.missing), None)
        for i, picture in enumerate(pictures):
            if shown and picture.layer and picture.layer.missing:
                titles[i] = titles[i]._replace(detail=picture.layer.missing)
        return cls(titles, pictures, shown or next(iter(layers), None), focus)

    def for_export(self) -> Self:
        return replace(self, pictures=[each.for_export() for each in self.pictures], focus=None)

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        if not (n := len(self.pictures)):
            return
        aspect = self.pictures[0].aspect
        head = 1.5 * em

        def size_with(columns: int) -> float:
            down = area.height() / math.ceil(n / columns) - head - em / 2
            return min((area.width() / columns - em) / aspect, down)

        columns = max(range(1, n + 1), key=size_with)
        rows = math.ceil(n / columns)
        width, height = area.width() / columns, size_with(columns) + head + em / 2
        top, self.boxes = area.center().y() - height * rows / 2, []
        for i, (title, picture) in enumerate(zip(self.titles, self.pictures, strict=True)):
            x, y = area.left() + i % columns * width, top + i // columns * height
            self.boxes.append(box := QRectF(x, y, width, height))
            look, x = "chosen" if i == self.focus else "bold", box.center().x()
            middle = QPointF(x, y + 0.7 * em)
            yield Caption(
                title.name, middle, width - em, 0.84, False, title.series, look, title.detail
            )
            yield from picture.arrange(box.adjusted(em / 2, head, -em / 2, -em / 2), em)


def run_titles(names: Sequence[str], snapshots: Sequence[Snapshot]) -> list[Title]:
    done = (count(each.count, each.algorithm.unit) for each in snapshots)
    return [Title(*title, i) for i, title in enumerate(zip(names, done, strict=False))]


def pictures_in(picture: Any) -> Sequence[Any]:
    return picture.pictures if isinstance(picture, Panes) else [picture]


class PaneView(PictureView):
    """Shows a picture or several. Mouse and keyboard act on the one that was clicked last."""

    chosen = Signal(int)  # a pane

    def __init__(self) -> None:
        super().__init__()
        self.streaming = False  # whether pictures follow each other too quickly to paint at once
        self._stale: deque[QRegion] = deque()
        self._turns = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=1)
        self._turns.timeout.connect(self._paint_next)

    def redraw(self) -> None:
        """While they stream, the panes take turns, so that the window can answer in between."""
        if not (self.streaming and isinstance(self.picture, Panes)):
            super().redraw()
        elif not self._turns.isActive():
            self._turns.start()

    def _paint_next(self) -> None:
        if not self._stale and isinstance(self.picture, Panes):
            self.prepare()
            panes = [QRegion(box.toRect()) for box in self.picture.boxes]
            self._stale.extend([*panes, reduce(QRegion.subtracted, panes, QRegion(self.rect()))])
            self._begun = self.picture
        elif self._stale:
            self.viewport().repaint(self._stale.popleft())
            if not self._stale and self._begun is self.picture:
                self._turns.stop()
        else:
            self._turns.stop()

    @property
    def focus(self) -> int:
        return self.picture.focus or 0 if isinstance(self.picture, Panes) else 0

    def choose_at(self, point: QPointF) -> None:
        for i, box in enumerate(
            self.picture.boxes if self.shown and isinstance(self.picture, Panes) else ()
        ):
            if box.contains(point) and i != self.focus:
                self.chosen.emit(i)
