"""The tab for the worlds that need no editor of their own."""

from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from rlgui.engine.runs import Snapshot, layer_of
from rlgui.widgets import Ink, draw_icon
from rlgui.workbench import Bench, WorldTab
from rlgui.worlds.stock_picture import SheetPicture, SheetView

VIEWS = "values", "q", "error", "visits", "traces", "model", "exact", "3d"


class StockTab(WorldTab):
    def __init__(self, presets: list[str], drafts: Path | None) -> None:
        bench, view = Bench("world", presets, VIEWS, drafts, paint_thumbnail), SheetView()
        super().__init__(bench, view)
        bench.arrange([bench.rules], [], self.stack)
        view.moved.connect(bench.select)
        view.clicked.connect(bench.pick)
        bench.select(0)

    def draw(self) -> None:
        snapshot = self.bench.snapshot
        pictures = list(map(self._picture, self.bench.snapshots))
        self.show_pictures(pictures, snapshot.model.sheets if snapshot else [])
        self.bench.tell("")

    def _picture(self, snapshot: Snapshot) -> SheetPicture:
        flags = snapshot.algorithm.highlight(self.bench.unit_of(snapshot))
        picture = SheetPicture(snapshot.model, layer_of(snapshot, self.bench.view), *flags)
        picture.selected = self.bench.state
        return picture.with_agent_of(snapshot)


def paint_thumbnail(p: QPainter, box: QRectF, world: object, ink: Ink) -> None:
    margin = (box.width() - box.height()) / 2
    draw_icon(p, "waypoints", box.adjusted(margin, 0, -margin, 0), ink.accent)
