"""Several pictures side by side, on one colour scale."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any, NamedTuple, Self

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QRegion

from rlgui.engine.runs import Layer, Snapshot, on_one_scale
from rlgui.engine.support import count
from rlgui.widgets import Caption, Panel, Picture, PictureView
from rlgui.workbench.turns import Turns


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

    def scale(self, area: QRectF, em: int) -> Layer | None:
        coloured = any(picture.scale(area, em) for picture in self.pictures)
        return super().scale(area, em) if coloured else None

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
        # Set while pictures follow each other too fast to paint at once.
        self.turns: Turns | None = None

    def redraw(self) -> None:
        if self.turns and isinstance(self.picture, Panes):
            for i in range(len(self.picture.pictures) + 1):
                self.turns.ask((self, i), partial(self._redraw_pane, i))
        else:
            super().redraw()

    def _redraw_pane(self, index: int) -> None:
        """After the last one comes all that lies around them."""
        boxes = self.picture.boxes if self.shown and isinstance(self.picture, Panes) else []
        panes = [QRegion(box.toRect()) for box in boxes]
        around = reduce(QRegion.subtracted, panes, QRegion(self.rect()))
        self.viewport().update(panes[index] if index < len(panes) else around)

    @property
    def focus(self) -> int:
        return self.picture.focus or 0 if isinstance(self.picture, Panes) else 0

    def choose_at(self, point: QPointF) -> None:
        for i, box in enumerate(
            self.picture.boxes if self.shown and isinstance(self.picture, Panes) else ()
        ):
            if box.contains(point) and i != self.focus:
                self.chosen.emit(i)
