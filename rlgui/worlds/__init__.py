"""The one table from a kind of world to its picture and its tab. Any other kind is in the MDP tab,
drawn by its axes if it has any, and else as a graph."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from rlgui.engine.runs.layers import Layer
from rlgui.engine.runs.world_file import built_in_worlds, load_setup
from rlgui.engine.worlds.model import Model
from rlgui.engine.worlds.world import World
from rlgui.widgets import Ink, draw_icon
from rlgui.workbench import Thumbnail, WorldPicture, WorldTab
from rlgui.worlds.blackjack import table_pictures
from rlgui.worlds.blackjack.picture import ChartPicture
from rlgui.worlds.blackjack.tab import BlackjackTab
from rlgui.worlds.classics.bandit import BanditPicture
from rlgui.worlds.classics.car_rental import CarRentalPicture
from rlgui.worlds.classics.gambler import GamblerPicture
from rlgui.worlds.classics.taxi import TaxiPicture
from rlgui.worlds.graph.picture import TransitionGraph
from rlgui.worlds.graph.tab import GraphTab
from rlgui.worlds.grid import terrain
from rlgui.worlds.grid.picture import GridPicture
from rlgui.worlds.grid.tab import GridTab
from rlgui.worlds.stock_picture import SheetPicture

GRID, BLACKJACK, MDP = "Grid world", "Blackjack", "Any MDP"  # the tabs


class Kind(NamedTuple):
    title: str  # of its tab
    picture: Callable[..., WorldPicture]
    thumbnail: Thumbnail


def _in_mdp_tab(picture: Callable[..., WorldPicture], icon: str) -> Kind:
    return Kind(MDP, picture, partial(_paint_icon, icon))


def _paint_icon(name: str, p: QPainter, box: QRectF, world: object, ink: Ink) -> None:
    margin = (box.width() - box.height()) / 2
    draw_icon(p, name, box.adjusted(margin + 2, 2, -margin - 2, -2), ink.accent)


KINDS = {
    "grid": Kind(GRID, GridPicture.of, terrain.paint_thumbnail),
    "blackjack": Kind(BLACKJACK, ChartPicture, table_pictures.paint_thumbnail),
    "bandit": _in_mdp_tab(BanditPicture, "dices"),
    "car-rental": _in_mdp_tab(CarRentalPicture, "car"),
    "gambler": _in_mdp_tab(GamblerPicture, "coins"),
    "taxi": _in_mdp_tab(TaxiPicture, "car-taxi-front"),
}
BY_AXES, AS_GRAPH = (
    _in_mdp_tab(SheetPicture, "chart-line"),
    _in_mdp_tab(TransitionGraph.of, "waypoints"),
)


def kind_for(world: World) -> Kind:
    return KINDS.get(world.kind) or (BY_AXES if getattr(world, "axes", ()) else AS_GRAPH)


def picture_of(model: Model, layer: Layer, flagged: Sequence[int] = (), why: str = "") -> Any:
    return kind_for(model.world).picture(model, layer, flagged, why)


def thumbnail_of(p: Any, box: Any, world: World, ink: Any) -> None:
    kind_for(world).thumbnail(p, box, world, ink)


def _own_picture(world: World) -> Any:
    return None if (kind := kind_for(world)) is AS_GRAPH else kind.picture


# Each is made from its presets, and the folder for drafts.
TABS: dict[str, Callable[[list[str], Path | None], WorldTab]] = {
    GRID: GridTab,
    BLACKJACK: BlackjackTab,
    MDP: partial(GraphTab, own_picture=_own_picture, thumbnail=thumbnail_of),
}


def new_tabs(drafts: Path) -> dict[str, WorldTab]:
    return {title: TABS[title](names, drafts) for title, names in _presets().items()}


def scratch_tab(world: World) -> WorldTab:
    """One for this kind of world, whose contents are nobody's work."""
    title = kind_for(world).title
    tab = TABS[title](_presets()[title], None)
    tab.bench.wants_preset.connect(lambda name: tab.document.replace(load_setup(name), preset=name))
    return tab


def _presets() -> dict[str, list[str]]:
    presets = {title: list[str]() for title in TABS}
    for name in built_in_worlds():
        presets[kind_for(load_setup(name).world).title].append(name)
    return presets
