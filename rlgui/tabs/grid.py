"""The Grid world tab."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from engine import decisions, explain
from engine.algorithms.policy_iteration import PolicyIteration
from engine.errors import InputError
from engine.files.policy import read_drawing
from engine.files.world import built_in_worlds
from engine.layers import Layer, cells_of, chance_layer, layer_of
from engine.mdp import Array
from engine.model import Model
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
from rlgui.tabs.grid_marks import Marker
from rlgui.tabs.grid_tools import GridTools
from rlgui.tabs.strokes import resized
from rlgui.views.grid import GridPicture
from rlgui.views.grid_canvas import GridCanvas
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
        self.canvas, self.surface, self.brushes = GridCanvas(), SurfaceView(), Brushes()
        self.tools, self.editor = GridTools(bench, self.canvas, self.brushes), CellEditor()
        self.route = having(
            QCheckBox("Route"), toolTip="The greedy route from the start, and what it earns"
        )
        self.followed = having(
            QCheckBox("Show π"), toolTip="Arrows of the policy being evaluated, not greedy ones"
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
        self.followed.setVisible(not bench.document.setup.algorithm.controls)
        self._ask()
        layer = self._layer(snapshot) if snapshot else None
        if bench.view == "3d" and snapshot and layer:
            self.surface.show_picture(
                SurfacePicture(snapshot.model, layer, angle=self.surface.angle)
            )
        else:
            model, marks = snapshot.model if snapshot else None, self.marker.marks()
            if self.insight and self.route.isChecked():
                marks = replace(marks, route=self.insight.route)
            picture = GridPicture(grid, model, layer, marks, self.canvas.camera)
            self.canvas.show_picture(self._arrows(picture), bench.waiting)
        self.stack.setCurrentIndex(bench.view == "3d" and snapshot is not None)
        bench.tell(self._headline())

    def _layer(self, snapshot: Snapshot) -> Layer:
        if self.bench.view != "endings":
            return layer_of(snapshot, self.bench.view)
        if self.insight and self.insight.chances and not snapshot.concealed:
            return chance_layer(snapshot, *self.insight.chances)
        why = "Working it out…" if snapshot.model.mdp.n_endings else "This world never ends."
        blank = chance_layer(snapshot, "chance of ending", snapshot.values * np.nan)
        return replace(blank, missing="The exact answer is hidden." if snapshot.concealed else why)

    def _arrows(self, picture: GridPicture) -> GridPicture:
        """Greedy arrows give way to the policy being painted, or to the algorithm's own."""
        snapshot = self.bench.snapshot
        if self.brushes.tool == "Policy":
            # A file's policy may be in another form; the run says so if that matters.
            with suppress(InputError):
                return replace(
                    picture, painted=_drawing(self.bench.document.setup.painted, picture.grid.shape)
                )
        if snapshot is None or self.bench.view == "exact":
            return picture
        own = isinstance(snapshot.algorithm, PolicyIteration) or self.followed.isChecked()
        return replace(picture, policy=snapshot.algorithm.policy) if own else picture

    def _headline(self) -> str:
        snapshot, insight = self.bench.snapshot, self.insight
        if snapshot and (play := self.tools.walk()):
            again = " Press Enter to start again." * play.over
            return f"{play.score(snapshot.best)} {play.advice(snapshot.best)}{again}"
        if (
            snapshot
            and insight
            and insight.earnings
            and self.route.isChecked()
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
        if self.insight and (snapshot is None or self.insight.model is not snapshot.model):
            self.insight = None
        route, key = self.route.isChecked(), bench.selected
        endings = (
            bench.view == "endings" and snapshot is not None and snapshot.model.mdp.n_endings > 0
        )
        question = snapshot, route, endings and key
        if snapshot and (route or endings) and (question, endings) != self.asked:
            self.asked = question, endings
            self.job.start_next(
                lambda task: Insight(
                    snapshot.model,
                    cells_of(snapshot.model, decisions.greedy_route(snapshot)) if route else [],
                    decisions.earned_and_best(snapshot) if route else None,
                    decisions.ending_chances(snapshot, key) if endings else None,
                )
            )

    def _learn(self, insight: Insight) -> None:
        self.insight = insight
        self.bench.refresh()
