"""The Grid world tab."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any, cast

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer, Snapshot, expected_returns, layer_of, probability_layer
from rlgui.engine.runs.greedy_policy import greedy_route, termination_probabilities
from rlgui.engine.support import InputError, number
from rlgui.engine.worlds import Model
from rlgui.engine.worlds.grid import Cell, Grid, read_drawing
from rlgui.widgets import IconButton, Picture, ask_settings, having
from rlgui.widgets.controls import Fold, Style
from rlgui.workbench import Bench, WorldTab
from rlgui.worlds.grid.brushes import Brushes
from rlgui.worlds.grid.canvas import GridCanvas
from rlgui.worlds.grid.cell_editor import CellEditor
from rlgui.worlds.grid.marker import Marker
from rlgui.worlds.grid.marks import Marks
from rlgui.worlds.grid.picture import GridPicture, cells_of
from rlgui.worlds.grid.size_dialog import Size
from rlgui.worlds.grid.strokes import resized
from rlgui.worlds.grid.terrain import paint_thumbnail
from rlgui.worlds.grid.tools import GridTools

VIEWS = "values", "q", "policy", "error", "visits", "traces", "model", "exact", "termination", "3d"
_drawing = lru_cache(1)(read_drawing)


@dataclass(frozen=True)
class Insight:
    """What takes an exact solve of its own, and so comes a little after its snapshot."""

    model: Model
    route: list[Cell]
    returns: tuple[float, float] | None
    probabilities: tuple[str, Array] | None


class GridTab(WorldTab):
    wants_new = Signal()
    still_views = ("termination",)

    def __init__(self, presets: list[str], drafts: Path | None) -> None:
        presets.sort(key=lambda name: name != "teleport-5x5")
        bench, canvas, brushes = (
            Bench("grid", presets, VIEWS, drafts, paint_thumbnail),
            GridCanvas(),
            Brushes(),
        )
        super().__init__(bench, canvas)
        self.canvas, self.brushes = canvas, brushes
        self.tools, self.editor = GridTools(bench, self.canvas, self.brushes), CellEditor()
        self.route, self.followed = QCheckBox("Route"), having(QCheckBox("Show π"), checked=True)
        self.route.setToolTip("The greedy route from the start, and its expected return")
        self.followed.setToolTip("Arrows of the policy being evaluated, not greedy ones")
        self.use_painted = self.policy_buttons()
        tip = "Blank, or a generated maze, rooms or lake"
        beside = Style.ToolButtonTextBesideIcon
        self.new_button = IconButton("New grid…", "plus", self.wants_new.emit, tip, beside, 1)
        self.new_button.setVisible(drafts is not None)
        resize = IconButton("Resize…", "scaling", self.resize_grid, "Keeps the drawing", beside, 1)
        world = [brushes, self.use_painted, bench.rules, Fold("Selected cell", self.editor)]
        bench.arrange(
            world, [self.followed, self.route], self.stack, tools=[self.new_button, resize]
        )

        self.insights: list[Insight] = []  # one for each pane
        self.asked: object = None
        self.marker = Marker(bench, self.tools)
        self.marker.changed.connect(self.draw)
        self.job.done.connect(self._learn)
        self.editor.changed.connect(self.tools.set_tile)
        self.editor.refused.connect(bench.banner.say)
        for box in self.route, self.followed:
            box.toggled.connect(bench.refresh)
        bench.document.replaced.connect(self._opened)
        self._opened()

    def animation(self, shown: Any) -> Callable[[Snapshot], Picture]:
        view, followed, route = self.bench.view, self.followed.isChecked(), self.route.isChecked()

        def at(moment: Snapshot) -> Picture:
            picture = replace(
                shown, layer=layer_of(moment, view, not (followed or moment.algorithm.controls))
            )
            if view == "3d":
                return picture
            marks = Marks(route=_route(moment, view) if route else ())
            return replace(picture, marks=marks, flagged=()).with_agent_of(moment)

        return at

    def adopt_policy(self, model: Model, actions: Array, text: str) -> None:
        super().adopt_policy(model, actions, model.world.write_policy(model, actions))
        self.brushes.buttons["Policy"].click()

    def show_greedy(self, greedy: bool) -> None:
        self.followed.setChecked(not greedy)

    def put_down(self, *keeping: str) -> None:
        if self.brushes.tool not in ("Inspect", *keeping):
            self.brushes.buttons["Inspect"].click()

    def toggle_route(self) -> None:
        self.route.toggle()

    def show_route(self, shown: bool) -> None:
        self.route.setChecked(shown)

    def resize_grid(self) -> None:
        rows, columns = self.tools.grid.shape
        if size := ask_settings(self, "Resize", Size(rows=rows, columns=columns)):
            self.tools.redraw_policy()
            self.bench.edit(lambda setup: resized(setup, size.rows, size.columns), "resize")

    def _opened(self) -> None:
        grid = self.tools.grid
        self.canvas.zoom(0)
        tiles = grid.tiles.items()
        special = [grid.map.find(s) for s, t in tiles if t.is_state and (t.start or t.to)]
        first = min((at for at in special if at >= 0), default=max(grid.map.find("."), 0))
        self.bench.select(Grid.key(*divmod(first, grid.shape[1] + 1)))

    def draw(self) -> None:
        bench, grid = self.bench, self.tools.grid
        tile = grid.tile(self.tools.cell)
        if self.editor.tile != tile or self.editor.form.shown is None:
            self.editor.show_tile(tile)
        self.use_painted.setVisible(self.brushes.tool == "Policy")
        if bench.snapshots:  # with V alone and no model, a learner has no greedy actions
            with_q = [each.algorithm for each in bench.snapshots if each.algorithm.has_policy]
            self.followed.setVisible(any(not algorithm.controls for algorithm in with_q))
            self.route.setVisible(bool(with_q))
        self._ask()
        hint = (
            f"The agent never rests in cell {grid.label(bench.selected or 0)}, so it has no value."
        )
        bench.panels.inspector.hint = hint if bench.snapshots else ""
        panes: Sequence[Snapshot | None] = bench.snapshots or [None]
        pictures = list(map(self._picture, panes, chain(self.insights, repeat(None))))
        self.show_pictures(pictures, bench.snapshot.model.sheets if bench.snapshot else [])
        bench.tell(self._headline(), of_the_run=self.tools.play is None)

    def _picture(self, snapshot: Snapshot | None, insight: Insight | None) -> GridPicture:
        changed = snapshot and snapshot.algorithm.phase  # by the world's own schedule
        grid = cast(Grid, snapshot.model.world) if snapshot and changed else self.tools.grid
        picture = GridPicture(None, None, grid=grid, marks=self.marker.marks(snapshot))
        if snapshot:
            algorithm = snapshot.algorithm
            picture.model, picture.layer = snapshot.model, self._layer(snapshot, insight)
            picture.flagged, picture.flag_name = algorithm.highlight(self.bench.unit_of(snapshot))
        if insight and self.route.isChecked():
            picture.marks = replace(picture.marks, route=insight.route)
        if self.brushes.tool == "Policy":  # the run's arrows give way to the policy being painted
            with suppress(InputError):  # a file's may be in another form; the run says so
                picture.painted = _drawing(self.document.setup.painted, grid.shape)
        return picture

    def _layer(self, snapshot: Snapshot, insight: Insight | None) -> Layer:
        greedy = not (self.followed.isChecked() or snapshot.algorithm.controls)
        layer = layer_of(snapshot, self.bench.view, greedy)
        if self.bench.view != "termination":
            return layer
        if insight and insight.probabilities and not snapshot.concealed:
            return probability_layer(layer, *insight.probabilities)
        ends = snapshot.model.mdp.n_terminal
        why = "Working it out…" if ends else "This world has no terminal state."
        blank = probability_layer(layer, "probability of terminating", snapshot.values * np.nan)
        return replace(blank, missing="The exact answer is hidden." if snapshot.concealed else why)

    def _headline(self) -> str:
        snapshot, insight = (
            self.bench.snapshot,
            dict(enumerate(self.insights)).get(self.bench.side.focus),
        )
        if snapshot and (play := self.tools.walk()):
            again = " Press Enter to start again." * play.over
            return f"{play.score(snapshot.optimal)} {play.advice(snapshot.optimal)}{again}"
        if not (snapshot and insight) or snapshot.concealed:
            return ""
        if insight.returns and self.route.isChecked():
            mine, optimal = map(number, insight.returns)
            truth = f"The greedy policy's expected return is {mine}; the optimal is {optimal}."
            return truth if self.bench.frame.presenting else f"{snapshot.story}\n{truth}"
        if self.bench.view == "termination":
            policy = "greedy policy" if snapshot.algorithm.controls else "policy being evaluated"
            return f"Exact probabilities under the {policy}. Click a goal or a pit to see its own."
        return ""

    def _ask(self) -> None:
        bench, panes = self.bench, self.bench.unconcealed
        view = "values" if bench.concealed else bench.view
        if self.insights and (
            len(panes) != len(self.insights) or self.insights[0].model is not panes[0].model
        ):
            self.insights = []
        route, key = self.route.isChecked(), bench.selected
        ends = bench.view == "termination" and bool(panes and panes[0].model.mdp.n_terminal)
        question = panes, route and view, ends and key, ends
        if panes and (route or ends) and question != self.asked:
            self.asked = question

            def insight(snapshot: Snapshot) -> Insight:
                path = _route(snapshot, view) if route else []
                returns = expected_returns(snapshot) if path else None
                probabilities = termination_probabilities(snapshot, key) if ends else None
                return Insight(snapshot.model, path, returns, probabilities)

            self.job.start_next(lambda task: list(map(insight, panes)))

    def _learn(self, insights: list[Insight]) -> None:
        self.insights = insights
        self.bench.refresh()


def _route(snapshot: Snapshot, view: str) -> list[Cell]:
    exact = snapshot.target if view == "exact" else None
    return cells_of(
        snapshot.model, greedy_route(snapshot, exact) if snapshot.algorithm.has_policy else []
    )
