"""Several runs' pictures side by side on one colour scale."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from PySide6.QtCore import QPointF, QRectF

from rlgui.engine.experiments import Flip, Results
from rlgui.engine.runs import Layer, Snapshot, layer_of, on_one_scale
from rlgui.engine.support import number
from rlgui.widgets import Caption, Panel, Picture
from rlgui.workbench import WorldPicture
from rlgui.worlds import picture_of


@dataclass
class Gallery(Picture):
    titles: Sequence[str]
    pictures: Sequence[WorldPicture]
    layer: Layer | None
    boxes: list[QRectF] = field(default_factory=list)  # as last arranged

    MOST = 12

    @classmethod
    def of(cls, titled: Sequence[tuple[str, Snapshot, Layer]]) -> "Gallery":
        layers = on_one_scale([layer for _, _, layer in titled]) if titled else []
        pictures = [
            picture_of(snapshot.model, layer).with_policy_of(snapshot, small=True)
            for (_, snapshot, _), layer in zip(titled, layers, strict=True)
        ]
        layer = next((picture.layer for picture in pictures if picture.layer), None)
        return cls([title for title, _, _ in titled], pictures, layer)

    @classmethod
    def of_results(cls, results: Results, concealed: bool = False) -> "Gallery":
        titled = []
        for line in results.lines[: cls.MOST]:
            snapshot = line.snapshot.without_exact() if concealed else line.snapshot
            titled.append((results.title_of(line), snapshot, results.layer_of(line, concealed)))
        return cls.of(titled)

    @classmethod
    def of_flip(cls, flip: Flip) -> "Gallery":
        """The optimal policy on each side, with the states that flip marked."""
        sides = zip(("just below", "just above"), flip.solved, strict=True)
        at = number(flip.value, 5)
        gallery = cls.of([(f"{side} {at}", s, layer_of(s, "exact")) for side, s in sides])
        for picture in gallery.pictures:
            assert picture.model
            picture.flagged = [picture.model.state(label) for label, _, _ in flip.changes[:500]]
            picture.flag_name = "flips here"
        return gallery

    def for_export(self) -> Self:
        return replace(self, pictures=[picture.for_export() for picture in self.pictures])

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        if not (n := len(self.pictures)):
            return
        aspect = self.pictures[0].aspect

        def size_with(columns: int) -> float:
            down = area.height() / math.ceil(n / columns) - 2 * em
            return min((area.width() / columns - 2 * em) / aspect, down)

        columns = max(range(1, n + 1), key=size_with)
        width, height = area.width() / columns, area.height() / math.ceil(n / columns)
        height = min(height, size_with(columns) + 3.5 * em)  # keeps each title next to its picture
        top, self.boxes = area.center().y() - height * math.ceil(n / columns) / 2, []
        for i, (title, picture) in enumerate(zip(self.titles, self.pictures, strict=True)):
            x, y = area.left() + i % columns * width, top + i // columns * height
            self.boxes.append(box := QRectF(x, y, width, height))
            yield Caption(title, QPointF(box.center().x(), y + 0.6 * em), width - em, 0.84)
            yield from picture.arrange(box.adjusted(0, 1.2 * em, -em / 3, -em / 4), em)
