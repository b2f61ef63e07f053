"""A run's picture on its own, and several side by side on one colour scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.decisions import decisions
from engine.experiment.flips import Flip
from engine.experiment.results import Results
from engine.layers import Layer, cells_of, layer_of, on_one_scale
from engine.snapshot import Snapshot
from engine.words import number
from engine.worlds import Grid
from rlgui.theme import Ink
from rlgui.views.chart import ChartPicture
from rlgui.views.grid import GridPicture
from rlgui.views.marks import Marks
from rlgui.views.paint import CENTRE, framed, write_key


def picture_of(snapshot: Snapshot, layer: Layer, card: bool = True) -> GridPicture | ChartPicture:
    world, model = snapshot.setup.world, snapshot.model
    if isinstance(world, Grid):
        return GridPicture(world, model, layer)
    wanted = card and snapshot.algorithm.controls
    return ChartPicture(
        model, layer, decisions(snapshot, snapshot.algorithm.policy) if wanted else None
    )


@dataclass
class Gallery:
    titles: Sequence[str]
    pictures: Sequence[GridPicture | ChartPicture]
    boxes: list[QRectF] = field(default_factory=list)  # as last painted

    MOST = 12

    @classmethod
    def of(cls, titled: Sequence[tuple[str, Snapshot, Layer]]) -> "Gallery":
        titled = titled[: cls.MOST]
        layers = on_one_scale([layer for _, _, layer in titled]) if titled else []
        pictures = [
            replace(picture_of(s, layer), bare=True)
            for (_, s, _), layer in zip(titled, layers, strict=True)
        ]
        for picture in pictures:  # there is room for a card or a map, not for both
            if isinstance(picture, ChartPicture) and picture.decisions:
                picture.layer = None
        return cls([title for title, _, _ in titled], pictures)

    @classmethod
    def of_results(cls, results: Results, concealed: bool = False) -> "Gallery":
        titled = []
        for line in results.lines[: cls.MOST]:
            snapshot = line.snapshot.without_exact() if concealed else line.snapshot
            titled.append((results.title_of(line), snapshot, results.layer_of(line, concealed)))
        return cls.of(titled)

    @classmethod
    def of_flip(cls, flip: Flip) -> "Gallery":
        """The best policy on each side, with the states that flip marked."""
        sides = zip(("just below", "just above"), flip.solved, strict=True)
        gallery = cls.of(
            [(f"{side} {number(flip.value, 5)}", s, layer_of(s, "exact")) for side, s in sides]
        )
        for picture in gallery.pictures:
            assert picture.model
            states = [picture.model.state(label) for label, _, _ in flip.changes[:500]]
            if isinstance(picture, GridPicture):
                picture.marks = Marks(
                    flagged=cells_of(picture.model, states), flag_name="flips here"
                )
            else:
                picture.updated = states
        return gallery

    def for_export(self) -> "Gallery":
        return Gallery(self.titles, [picture.for_export() for picture in self.pictures])

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        if not self.pictures:
            return
        first, em, n = self.pictures[0], p.fontMetrics().height(), len(self.pictures)
        area = framed(
            p, rect, ink, next((each.layer for each in self.pictures if each.layer), None)
        )
        aspect = (
            first.grid.shape[1] / first.grid.shape[0] if isinstance(first, GridPicture) else 2.2
        )

        def size_with(columns: int) -> float:
            return min(
                (area.width() / columns - 2 * em) / aspect,
                area.height() / math.ceil(n / columns) - 2 * em,
            )

        columns = max(range(1, n + 1), key=size_with)
        width, height = area.width() / columns, area.height() / math.ceil(n / columns)
        if isinstance(first, GridPicture):  # keep each title next to its picture
            height = min(height, size_with(columns) + 3.5 * em)
        top, self.boxes = area.center().y() - height * math.ceil(n / columns) / 2, []
        for i, (title, picture) in enumerate(zip(self.titles, self.pictures, strict=True)):
            box = QRectF(
                area.left() + i % columns * width, top + i // columns * height, width, height
            )
            self.boxes.append(box)
            p.setPen(QColor(ink.text))
            title = p.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, int(width - em))
            p.drawText(QRectF(box.left(), box.top(), width, 1.2 * em), CENTRE, title)
            picture.paint(p, box.adjusted(0, 1.2 * em, -em / 3, -em / 4), ink)
        write_key(p, rect, ink, list(dict.fromkeys(k for each in self.pictures for k in each.key)))
