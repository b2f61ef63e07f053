"""The Grid world tab."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from engine import decisions, explain
from engine.algorithms.policy_iteration import PolicyIteration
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
from rlgui.controls.brushes import Brushes
from rlgui.controls.cell_editor import CellEditor
from rlgui.controls.dialogs import Size, ask_settings
from rlgui.controls.form import Form
from rlgui.controls.parts import Fold, button, column, having, holding, row
from rlgui.tabs.bench import Bench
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
LONGEST_TRAIL, MOST_FLAGS = 300, 2000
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
        bench = self.bench = Bench(list(dict.fromkeys(presets)), rules, VIEWS, 500, drafts)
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
        self.flowed, self.flow_of = 0, -1  # returns on show so far, and the tick that they are of
        self.flow = QTimer(self, interval=60)
        self.flow.timeout.connect(self._flow_on)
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
        self.bench.player.play()

    def _draw(self) -> None:
        bench, snapshot, grid = self.bench, self.bench.snapshot, self.tools.grid
        if (
            self.editor.tile != (tile := grid.tile(self.tools.cell))
            or self.editor.form.shown is None
        ):
            self.editor.show_tile(tile)
        bench.not_a_state = "The agent never rests in cell {},{}, so it has no value.".format(
            *self.tools.cell
        )
        self.use_painted.setVisible(self.brushes.tool == "Policy")
        self.followed.setVisible(not bench.document.setup.algorithm.controls)
        self._ask()
        layer = self._layer(snapshot) if snapshot else None
        if bench.view == "3d" and snapshot and layer:
            self.surface.show_picture(
                SurfacePicture(snapshot.model, layer, angle=self.surface.angle)
            )
        else:
            model = snapshot.model if snapshot else None
            picture = GridPicture(grid, model, layer, self._marks(), self.canvas.camera)
            self.canvas.show_picture(self._arrows(picture), bench.waiting)
        self.stack.setCurrentIndex(bench.view == "3d" and snapshot is not None)
        bench.tell(self._headline())

    def _layer(self, snapshot: Snapshot) -> Layer:
        if self.bench.view != "endings":
            return layer_of(snapshot, self.bench.view)
        if self.insight and self.insight.chances:
            return chance_layer(snapshot, *self.insight.chances)
        blank = chance_layer(snapshot, "chance of ending", snapshot.values * np.nan)
        return replace(
            blank,
            missing="Working it out…" if snapshot.model.mdp.n_endings else "This world never ends.",
        )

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

    def _marks(self) -> Marks:
        bench, snapshot, stroke = self.bench, self.bench.snapshot, self.tools.stroke
        marks: dict[str, Any] = {"selected": self.tools.cell}
        if stroke and (stroke.spans or stroke.tool == "Teleport"):
            marks["span" if stroke.spans else "link"] = stroke.first.cell, stroke.last
        if snapshot is None:
            return Marks(**marks)
        model, algorithm, play = snapshot.model, snapshot.algorithm, self.tools.walk()
        if bench.state is not None and not snapshot.learner and not play:
            mdp, first = model.mdp, bench.state * len(model.actions)
            read = mdp.next[mdp.first[first] : mdp.first[first + len(model.actions)]]
            marks["read"] = cells_of(model, np.setdiff1d(read, bench.state))
        if (
            isinstance(algorithm, PolicyIteration)
            and algorithm.improving
            and algorithm.tick % model.n_states == 0
        ):
            marks["flagged"], marks["flag_name"] = (
                cells_of(model, np.flatnonzero(algorithm.flipped)[:MOST_FLAGS]),
                "flipped",
            )
        elif (
            bench.player.unit == "state"
            and (last := getattr(algorithm, "last_state", None)) is not None
        ):
            marks["flagged"], marks["flag_name"] = cells_of(model, [last]), "just updated"
        if self.insight and self.route.isChecked():
            marks["route"] = self.insight.route
        episode = (
            play.episode() if play else Episode.of(snapshot.learner) if snapshot.learner else None
        )
        if episode and (play or not (algorithm.done and algorithm.count > 1)):
            marks["trail"] = cells_of(model, episode.path(30 if bench.at_speed else LONGEST_TRAIL))
            marks["returns"] = (
                self._returns(snapshot) if episode.over and not play and not bench.at_speed else ()
            )
        return Marks(**marks)

    def _returns(self, snapshot: Snapshot) -> list[tuple[Cell, str]]:
        """A finished episode's returns, revealed from its end back to its start."""
        assert snapshot.learner
        returns = explain.returns_along(snapshot.learner)
        if self.flow_of != snapshot.algorithm.tick:
            self.flowed, self.flow_of = 0, snapshot.algorithm.tick
        if self.flowed < 15 and returns:
            self.flow.start()
        shown = dict(returns[: -(-len(returns) * self.flowed // 15)])
        return list(
            zip(
                cells_of(snapshot.model, list(shown)),
                (f"G {number(G, 3)}" for G in shown.values()),
                strict=True,
            )
        )

    def _flow_on(self) -> None:
        self.flow.stop()
        self.flowed += 1
        self._draw()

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
        if snapshot and self.bench.view == "endings" and snapshot.model.mdp.n_endings:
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
