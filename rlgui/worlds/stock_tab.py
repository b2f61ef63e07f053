"""The tab for the worlds that need no editor of their own."""

from pathlib import Path

from rlgui.engine.runs import layer_of
from rlgui.workbench import Bench, WorldTab
from rlgui.worlds.stock_picture import SheetPicture, SheetView

VIEWS = "values", "q", "error", "visits", "exact", "3d"


class StockTab(WorldTab):
    def __init__(self, presets: list[str], drafts: Path) -> None:
        bench, view = Bench("world", presets, VIEWS, drafts), SheetView()
        super().__init__(bench, view)
        bench.arrange([bench.rules], [], self.stack)
        view.moved.connect(bench.select)
        bench.select(0)

    def draw(self) -> None:
        bench, snapshot = self.bench, self.bench.snapshot
        if snapshot is None:
            self.show_picture(None, [])
        else:
            episode, layer = snapshot.algorithm.episode(), layer_of(snapshot, bench.view)
            flags = snapshot.algorithm.highlight(bench.player.unit)
            flags = (episode.path(1), "the agent") if episode and not episode.over else flags
            picture = SheetPicture(snapshot.model, layer, *flags, selected=bench.state)
            self.show_picture(picture, snapshot.model.sheets)
        bench.tell("")
