"""The Grid world tab."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from engine import decisions, explain
from engine.errors import InputError
from engine.files.policy import read_drawing
from engine.files.world import built_in_worlds
from engine.layers import Layer, cells_of, chance_layer, layer_of
from engine.mdp import Array
from engine.model import Model
from engine.play import Episode
from engine.snapshot import Snapshot
from engine.words import number
from engine.worlds.grid import Cell, Grid
from rlgui.controls.algorithm_panel import AlgorithmPanel
from rlgui.controls.brushes import Brushes
from rlgui.controls.cell_editor import CellEditor
from rlgui.controls.dialogs import Size, ask_settings
from rlgui.controls.form import Form
from rlgui.controls.parts import Fold, button, column, having, holding, row
from rlgui.tabs.bench import Bench
from rlgui.tabs.grid_marks import LONGEST_TRAIL, Marker
from rlgui.tabs.grid_tools import GridTools
from rlgui.tabs.strokes import resized
from rlgui.views.grid import GridPicture
from rlgui.views.grid_canvas import GridCanvas
from rlgui.views.marks import Marks
from rlgui.views.paint import Picture
from rlgui.views.surface import SurfacePicture, SurfaceView
from rlgui.worker import Job

VIEWS = {
    "values": "Values",
    "q": "Q",
    "error": "Error",
    "visits": "Visits",
    "exact": "Exact",
    "endings": "Endings",
    "3d": "3-D",
}
_drawing = lru_cache(1)(read_drawing)


@dataclass(frozen=True)
class Insight:
    """What takes an exact solve of its own, and so comes a little after its snapshot."""

    model: Model
    route: list[Cell]
    earnings: tuple[float, float] | None
    chances: tuple[str, Array] | None


class GridTab(QWidget):
    wants_new = Signal()

    def __init__(self, drafts: Path) -> None:
        super().__init__()
        presets = ["teleport-5x5", *(name for name in built_in_worlds() if "blackjack" not in name)]
        rules = Form(("gamma", "slip"), "More rules")
        bench = self.bench = Bench(
            list(dict.fromkeys(presets)), rules, AlgorithmPanel(), VIEWS, 500, drafts
        )
        self.document = bench.document
        self.canvas, self.surface, self.brushes = GridCanvas(), SurfaceView(), Brushes()
        self.tools, self.editor = GridTools(bench, self.canvas, self.brushes), CellEditor()
        self.route = having(
            QCheckBox("Route"), toolTip="The greedy route from the start, and what it earns"
        )
        self.followed = having(
            QCheckBox("Show π"),
            checked=True,
            toolTip="Arrows of the policy being evaluated, not greedy ones",
        )
        self.use_painted = holding(
            row(
                button("Evaluate it", lambda: self._use_painted("policy-evaluation")),
                button("Improve it", lambda: self._use_painted("policy-iteration")),
            )
        )
        self.stack = QStackedWidget()
        for view in self.canvas, self.surface:
            self.stack.addWidget(view)
        self.new_button = button(
            "New grid…", self.wants_new.emit, "Blank, or a generated maze, rooms or lake"
        )
        sizes = row(self.new_button, button("Resize…", self.resize_grid, "Keeps the drawing"))
        world = [sizes, self.brushes, self.use_painted, rules, Fold("Selected cell", self.editor)]
        bench.arrange(world, [self.followed, self.route], self.stack, [])  # type: ignore[arg-type]
        self.setLayout(column(bench))

        self.job = Job(self)
        self.insight: Insight | None = None
        self.asked: object = None
        self.marker = Marker(bench, self.tools)
        self.marker.changed.connect(self._draw)
        self.job.done.connect(self._learn)
        self.job.failed.connect(bench.banner.say)
        self.editor.changed.connect(self.tools.set_tile)
        self.editor.refused.connect(bench.banner.say)
        for box in self.route, self.followed:
            box.toggled.connect(bench.refresh)
        bench.changed.connect(self._draw)
        bench.document.replaced.connect(self._opened)
        self._opened()

    def picture(self) -> Picture | None:
        view: Any = self.stack.currentWidget()
        return view.picture

    def animation(self, shown: GridPicture | SurfacePicture) -> Callable[[Snapshot], Picture]:
        """How this picture looks at any moment of the run. Any thread may ask."""
        view, greedy, route = self.bench.view, self._greedy, self._wants_route

        def at(moment: Snapshot) -> Picture:
            layer = layer_of(moment, view, greedy)
            if isinstance(shown, SurfacePicture):
                return replace(shown, layer=layer)
            episode = moment.learner and Episode.of(moment.learner)
            trail = episode.path(LONGEST_TRAIL) if episode and shown.marks.trail else []
            marks = Marks(
                route=_route(moment, view) if route else (), trail=cells_of(moment.model, trail)
            )
            return replace(shown, layer=layer, marks=marks)

        return at

    @property
    def _greedy(self) -> bool:
        return not (self.followed.isChecked() or self.document.setup.algorithm.controls)

    @property
    def _wants_route(self) -> bool:
        snapshot = self.bench.snapshot
        return self.route.isChecked() and snapshot is not None and snapshot.algorithm.has_q

    def resize_grid(self) -> None:
        rows, columns = self.tools.grid.shape
        if size := ask_settings(self, "Resize", Size(rows=rows, columns=columns)):
            self.tools.redraw_policy()
            self.bench.edit(lambda setup: resized(setup, size.rows, size.columns), "resize")

    def shut_down(self) -> None:
        self.job.close()
        self.bench.shut_down()

    def _opened(self) -> None:
        grid = self.tools.grid
        self.canvas.camera.zoom = 1
        special = [
            grid.map.find(s) for s, t in grid.tiles.items() if t.is_state and (t.start or t.to)
        ]
        first = min((at for at in special if at >= 0), default=max(grid.map.find("."), 0))
        self.bench.select(Grid.key(*divmod(first, grid.shape[1] + 1)))

    def _use_painted(self, algorithm: str) -> None:
        self.bench.edit(lambda setup: setup.using(algorithm).but(policy="painted"), "options")
        self.brushes.buttons["Inspect"].click()
        self.followed.setChecked(True)
        self.bench.player.play()

    def _draw(self) -> None:
        bench, snapshot, grid = self.bench, self.bench.snapshot, self.tools.grid
        if (
            self.editor.tile != (tile := grid.tile(self.tools.cell))
            or self.editor.form.shown is None
        ):
            self.editor.show_tile(tile)
        self.use_painted.setVisible(self.brushes.tool == "Policy")
        if snapshot:  # with V alone and no model, a learner has no greedy actions
            self.followed.setVisible(snapshot.algorithm.has_q and not snapshot.algorithm.controls)
            self.route.setVisible(snapshot.algorithm.has_q)
        self._ask()
        layer = self._layer(snapshot) if snapshot else None
        if bench.view == "3d" and snapshot and layer:
            self.surface.show_picture(
                SurfacePicture(snapshot.model, layer, angle=self.surface.angle, turnable=True)
            )
        else:
            model, marks = snapshot.model if snapshot else None, self.marker.marks()
            if self.insight and self._wants_route:
                marks = replace(marks, route=self.insight.route)
            picture = GridPicture(grid, model, layer, marks, self.canvas.camera)
            self.canvas.show_picture(self._arrows(picture), bench.waiting)
        self.stack.setCurrentIndex(bench.view == "3d" and snapshot is not None)
        bench.tell(self._headline())

    def _layer(self, snapshot: Snapshot) -> Layer:
        layer = layer_of(snapshot, self.bench.view, self._greedy)
        if self.bench.view != "endings":
            return layer
        if self.insight and self.insight.chances and not snapshot.concealed:
            return chance_layer(layer, *self.insight.chances)
        why = "Working it out…" if snapshot.model.mdp.n_endings else "This world never ends."
        blank = chance_layer(layer, "chance of ending", snapshot.values * np.nan)
        return replace(blank, missing="The exact answer is hidden." if snapshot.concealed else why)

    def _arrows(self, picture: GridPicture) -> GridPicture:
        """The run's arrows give way to the policy being painted."""
        if self.brushes.tool == "Policy":
            # A file's policy may be in another form; the run says so if that matters.
            with suppress(InputError):
                return replace(
                    picture, painted=_drawing(self.bench.document.setup.painted, picture.grid.shape)
                )
        return picture

    def _headline(self) -> str:
        snapshot, insight = self.bench.snapshot, self.insight
        if snapshot and (play := self.tools.walk()):
            again = " Press Enter to start again." * play.over
            return f"{play.score(snapshot.best)} {play.advice(snapshot.best)}{again}"
        if (
            snapshot
            and insight
            and insight.earnings
            and self._wants_route
            and not snapshot.concealed
        ):
            earned, best = map(number, insight.earnings)
            truth = f"The greedy policy really earns {earned} an episode; the best earns {best}."
            return f"{explain.narrate(snapshot)}\n{truth}"
        if snapshot and self.bench.view == "endings" and insight and not snapshot.concealed:
            policy = "greedy policy" if snapshot.algorithm.controls else "policy being evaluated"
            return f"Exact chances under the {policy}. Click a goal or a pit to see its own."
        return ""

    def _ask(self) -> None:
        bench, snapshot = self.bench, self.bench.player.snapshot
        view = "values" if bench.concealed else bench.view
        if self.insight and (snapshot is None or self.insight.model is not snapshot.model):
            self.insight = None
        route, key = self._wants_route, bench.selected
        endings = (
            bench.view == "endings" and snapshot is not None and snapshot.model.mdp.n_endings > 0
        )
        question = snapshot, route and view, endings and key
        if snapshot and (route or endings) and (question, endings) != self.asked:
            self.asked = question, endings
            self.job.start_next(
                lambda task: Insight(
                    snapshot.model,
                    _route(snapshot, view) if route else [],
                    decisions.earned_and_best(snapshot) if route else None,
                    decisions.ending_chances(snapshot, key) if endings else None,
                )
            )

    def _learn(self, insight: Insight) -> None:
        self.insight = insight
        self.bench.refresh()


def _route(snapshot: Snapshot, view: str) -> list[Cell]:
    exact = snapshot.target if view == "exact" else None
    return cells_of(snapshot.model, decisions.greedy_route(snapshot, exact))
