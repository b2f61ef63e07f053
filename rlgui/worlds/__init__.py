"""The one table from a kind of world to its picture and its tab. Other kinds get the stock ones."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rlgui.engine.runs.layers import Layer
from rlgui.engine.runs.world_file import built_in_worlds, load_setup
from rlgui.engine.worlds.model import Model
from rlgui.engine.worlds.world import World
from rlgui.workbench import Thumbnail, WorldPicture, WorldTab
from rlgui.worlds.blackjack import table_pictures
from rlgui.worlds.blackjack.picture import ChartPicture
from rlgui.worlds.blackjack.tab import BlackjackTab
from rlgui.worlds.grid import terrain
from rlgui.worlds.grid.picture import GridPicture
from rlgui.worlds.grid.tab import GridTab
from rlgui.worlds.stock_picture import SheetPicture
from rlgui.worlds.stock_tab import StockTab, paint_thumbnail


class Kind(NamedTuple):
    title: str
    picture: Callable[..., WorldPicture]
    tab: Callable[[list[str], Path | None], WorldTab]  # from its presets, and the folder for drafts
    thumbnail: Thumbnail


KINDS = {
    "grid": Kind("Grid world", GridPicture.of, GridTab, terrain.paint_thumbnail),
    "blackjack": Kind("Blackjack", ChartPicture, BlackjackTab, table_pictures.paint_thumbnail),
}
STOCK = Kind("Other worlds", SheetPicture, StockTab, paint_thumbnail)


def kind_for(world: World) -> Kind:
    return KINDS.get(world.kind, STOCK)


def picture_of(model: Model, layer: Layer, flagged: Sequence[int] = (), why: str = "") -> Any:
    return kind_for(model.world).picture(model, layer, flagged, why)


def thumbnail_of(p: Any, box: Any, world: World, ink: Any) -> None:
    kind_for(world).thumbnail(p, box, world, ink)


def new_tabs(drafts: Path) -> dict[str, WorldTab]:
    """By title, a tab for each of those that has a built-in world."""
    return {kind.title: kind.tab(names, drafts) for kind, names in _presets().items() if names}


def scratch_tab(world: World) -> WorldTab:
    """One for this kind of world, whose contents are nobody's work."""
    kind = kind_for(world)
    tab = kind.tab(_presets()[kind], None)
    tab.bench.wants_preset.connect(lambda name: tab.document.replace(load_setup(name), preset=name))
    return tab


def _presets() -> dict[Kind, list[str]]:
    presets = {kind: list[str]() for kind in (*KINDS.values(), STOCK)}
    for name in built_in_worlds():
        presets[kind_for(load_setup(name).world)].append(name)
    return presets
