"""The tab for any MDP: one that is drawn or imported, and the classic worlds."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Snapshot, layer_of
from rlgui.engine.runs.explanations import allowed_in
from rlgui.engine.support import InputError
from rlgui.engine.worlds import Model, World
from rlgui.engine.worlds.graph import Graph, editing
from rlgui.widgets import Choice, IconButton, em, split
from rlgui.widgets.controls import Style
from rlgui.workbench import Bench, Thumbnail, WorldPicture, WorldTab
from rlgui.worlds.graph import placing
from rlgui.worlds.graph.canvas import GraphCanvas
from rlgui.worlds.graph.editor import GraphEditor
from rlgui.worlds.graph.picture import Hit, TransitionGraph, graph_of
from rlgui.worlds.graph.state_table import StatesView
from rlgui.worlds.graph.toolbox import DRAWING, Toolbox
from rlgui.worlds.graph.tools import GraphTools
from rlgui.worlds.graph.transition_table import TransitionsPage

VIEWS = "values", "q", "policy", "error", "visits", "traces", "model", "exact", "3d"
OwnPicture = Callable[[World], Any]  # the class of the picture that a world is known by, or None


class GraphTab(WorldTab):
    wants_new = Signal()

    def __init__(
        self, presets: list[str], drafts: Path | None, own_picture: OwnPicture, thumbnail: Thumbnail
    ) -> None:
        presets.sort(key=lambda name: name != "student")
        bench, canvas = Bench("mdp", presets, VIEWS, drafts, thumbnail), GraphCanvas()
        super().__init__(bench, canvas)
        self.canvas, self.own_picture, self.toolbox = canvas, own_picture, Toolbox()
        self.editor = GraphEditor(bench)
        self.tools = GraphTools(self.editor, canvas, self.toolbox)
        self.table, self.states = TransitionsPage(self.editor), StatesView()
        self.as_graph, self.take = QCheckBox("As a graph"), Choice("Your action")
        self.as_graph.setToolTip("A table of its states, and the selected one's transitions")
        self.use_painted = self.policy_buttons()
        tip, beside = "Draw one from nothing", Style.ToolButtonTextBesideIcon
        self.new_button = IconButton("New MDP", "plus", self.wants_new.emit, tip, beside, 1)
        self.new_button.setVisible(drafts is not None)
        stage = self.stage = split(Qt.Orientation.Horizontal, self.states, self.stack, 0.36)
        stage.setCollapsible(0, True)
        stage.setCollapsible(1, False)
        world = [self.toolbox, self.take, self.use_painted, bench.rules]
        bench.arrange(world, [self.as_graph], stage, tools=[self.new_button])
        bench.panels.inspector.add_page("Transitions", self.table)
        self.offered: object = None
        self.was_painting = False

        canvas.moved.connect(bench.select)
        canvas.clicked.connect(bench.pick)
        canvas.reframed.connect(self.draw)
        self.states.picked.connect(self._pick)
        self.take.activated.connect(self._take)
        self.as_graph.toggled.connect(bench.refresh)
        self.toolbox.changed.connect(self._tool_changed)
        bench.panels.inspector.pages.currentChanged.connect(self._turn_page)
        bench.document.replaced.connect(self._opened)
        bench.selected = 0

    def adopt_policy(self, model: Model, actions: Array, text: str) -> None:
        super().adopt_policy(model, actions, model.world.write_policy(model, actions))
        self.toolbox.buttons["Policy"].click()

    def put_down(self, *keeping: str) -> None:
        if self.toolbox.tool not in ("Inspect", *keeping):
            self.toolbox.buttons["Inspect"].click()

    def _opened(self) -> None:
        world = self.document.setup.world
        self.editor.selected, self.canvas.frame, self.canvas.zoomed = None, None, False
        self.as_graph.setChecked(False)
        self.bench.panels.inspector.pages.setCurrentIndex(0)
        blank = isinstance(world, Graph) and not len(world.transitions)
        self.toolbox.offer_drawing(self.own_picture(world) is None)
        self.toolbox.buttons["State" if blank else "Inspect"].click()
        self.bench.select(getattr(self.own_picture(world), "first_state", lambda world: 0)(world))

    def _tool_changed(self) -> None:
        if self.toolbox.tool in DRAWING:
            self.bench.panels.inspector.pages.setCurrentIndex(1)
        painting = self.toolbox.tool == "Policy"  # which only the graph can show
        if painting != self.was_painting:
            self.was_painting = painting
            self.as_graph.setChecked(painting)

    def _take(self) -> None:
        action, state = self.take.currentData(), self.editor.state
        if self.tools.play:
            self.tools.act(action)
        elif state:
            self.tools.toggle_policy(state, action)

    def _turn_page(self, page: int) -> None:
        """The table gets the width that its names need, as far as the picture can spare it."""
        self.draw()
        frame, size = self.bench.frame, self.bench.frame.sizes["inspector"]
        spare = frame.stage_width / em(self) - 36
        if page and (lack := self.table.view.needed_width() / em(self) + 2.5 - size) > 0 < spare:
            frame.sizes["inspector"] += min(lack, spare)
            frame.arrange()

    def _pick(self, state: int) -> None:
        self.editor.selected = None
        self.bench.pick(state)

    def draw(self) -> None:
        bench, world, play = self.bench, self.document.setup.world, self.tools.walk()
        known_by, snapshot = self.own_picture(world), bench.snapshot
        self.as_graph.setVisible(known_by is not None)
        if self.toolbox.draws != (known_by is None):
            self.toolbox.offer_drawing(known_by is None)
        own = None if self.as_graph.isChecked() else known_by
        graph = None if own else self.editor.graph
        whole = graph is not None and placing.fits_whole(graph)
        pictures: list[WorldPicture] = []
        if own:
            pictures = [
                self._own(own, each)
                for each in bench.snapshots
                if each.model.world.kind == world.kind
            ]
        elif graph:
            panes: Any = bench.snapshots or [None]
            pictures = [self._graph(graph, each, whole) for each in panes]
        smooth = len(getattr(world, "axes", ())) == 2
        bench.view_bar.withhold({*getattr(own, "without_views", ()), *["3d"] * (not smooth)})
        self.show_pictures(pictures, snapshot.model.sheets if snapshot and smooth else [])

        listed = bool(
            graph and snapshot and not whole and not bench.frame.presenting and len(pictures) == 1
        )
        self.states.setVisible(listed)
        if listed and snapshot and pictures[0].layer:
            needed = self.states.needed_width()
            self.states.follow(snapshot.model, pictures[0].layer, bench.state, bench.player.idle)
            if needed != (needed := self.states.needed_width()):
                share = min(needed + em(self), self.stage.width() // 2)
                self.stage.setSizes([share, self.stage.width() - share])
        if bench.panels.inspector.pages.currentIndex():
            self.table.follow(known_by is None)
        self.use_painted.setVisible(self.toolbox.tool == "Policy")
        self._offer_actions()
        state, hint = (
            None if own else self.editor.state,
            "Select a state to see why it has its value.",
        )
        hint = f"'{state}' has no actions, so it has no value to explain." if state else hint
        bench.panels.inspector.hint = (
            hint if snapshot else "Values come once the MDP is finished." * bench.player.broken
        )
        bench.tell(self._headline(), of_the_run=play is None)

    def _own(self, kind: Any, snapshot: Snapshot) -> WorldPicture:
        flags = snapshot.algorithm.highlight(self.bench.unit_of(snapshot))
        picture = kind(snapshot.model, layer_of(snapshot, self.bench.view), *flags)
        picture.selected = self.bench.state
        picture = picture.with_policy_of(snapshot)
        if play := self.tools.play:
            return picture.with_episode(play.episode())
        return picture.with_agent_of(snapshot)

    def _graph(self, graph: Graph, snapshot: Snapshot | None, whole: bool) -> TransitionGraph:
        bench, editor, state = self.bench, self.editor, self.editor.state
        if snapshot and snapshot.algorithm.phase:  # as it has changed, but where it was drawn
            places = {"positions": graph.positions, "action_positions": graph.action_positions}
            graph = graph_of(snapshot.model.world).model_copy(update=places)
        picture = TransitionGraph(None, None, graph=graph, around=bench.selected or 0)
        if snapshot:
            picture.model, picture.layer = snapshot.model, layer_of(snapshot, bench.view)
            picture.flagged, picture.flag_name = snapshot.algorithm.highlight(
                bench.unit_of(snapshot)
            )
            play = self.tools.play
            picture = (
                picture.with_episode(play.episode()) if play else picture.with_agent_of(snapshot)
            )
        picture.selected = editor.selected or (Hit(state) if state else None)
        picture.faults = {row: fault.column for row, fault in editor.faults.items()}
        if self.toolbox.tool == "Policy":
            with suppress(InputError):  # a file's may be in another form; the run says so
                picture.painted = _policy(self.document.setup.painted, graph.actions)
        if whole and len(bench.snapshots) < 2:
            self.canvas.make_room(*picture.routes.corners)
        held = self.canvas.zoomed or (whole and len(bench.snapshots) < 2)
        return replace(picture, rubber=self.tools.rubber, frame=self.canvas.frame if held else None)

    def _offer_actions(self) -> None:
        play, snapshot, s = self.tools.play, self.bench.snapshot, self.bench.state
        painted = self.document.setup.painted
        self.take.setVisible(bool(play) or (self.was_painting and s is not None))
        if play:
            s = None if play.over else play.state
        now = snapshot and snapshot.model, s, painted, play and (play.number, len(play.steps))
        if snapshot and not self.take.isHidden() and now != self.offered:
            self.offered, model = now, snapshot.model
            names = [] if s is None else list(compress(model.actions, allowed_in(model.mdp, s)))
            self.take.offer({name: name for name in names} or {"": "Start again"})
            self.take.setPlaceholderText(
                "It is over…" if s is None else f"In {model.label(s)}, take…"
            )
            self.take.setCurrentIndex(-1)

    def _headline(self) -> str:
        snapshot, play, world = self.bench.snapshot, self.tools.play, self.document.setup.world
        if snapshot and play:
            again = " Press Enter to start again." * play.over
            return f"{play.score(snapshot.optimal)} {play.advice(snapshot.optimal)}{again}"
        if not isinstance(world, Graph):
            return ""
        if faults := self.editor.faults:
            return f"Not finished yet. {self.editor.complaint(min(faults))}"
        if len(world.transitions):
            return self.bench.unfinished
        return (
            "Now connect the states." if len(world.positions) > 1 else "Click above to add a state."
        )


_policy = lru_cache(1)(editing.policy_in)
