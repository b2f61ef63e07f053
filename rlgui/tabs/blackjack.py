"""The Blackjack tab."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from pathlib import Path
from time import perf_counter
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from engine import explain
from engine.decisions import Decisions, decisions, verdict
from engine.layers import layer_of
from engine.mdp import Array
from engine.snapshot import Snapshot
from engine.strategy import costly_squares
from engine.worlds.blackjack import STAGES, Spot
from rlgui.controls.algorithm_panel import AlgorithmPanel
from rlgui.controls.form import Form
from rlgui.controls.parts import Choice, Fold, column
from rlgui.tabs.bench import Bench
from rlgui.tabs.card_table import CardTable
from rlgui.tabs.own_strategy import OwnStrategy
from rlgui.views.chart import ChartPicture, ChartView
from rlgui.views.paint import Picture
from rlgui.views.surface import SurfacePicture, SurfaceView
from rlgui.worker import Job

PRESETS = ["blackjack", "blackjack-low-aces", "blackjack-casino"]
VIEWS = {
    "chart": "Chart",
    "values": "Values",
    "3d": "3-D",
    "margin": "Margin",
    "error": "Error",
    "visits": "Visits",
    "soft-hard": "Soft − hard",
    "exact": "Exact",
    "mine": "My strategy",
}


class BlackjackTab(QWidget):
    def __init__(self, drafts: Path) -> None:
        super().__init__()
        rules = Form(("hits_soft_17", "surrender"), "More rules")
        algorithm = AlgorithmPanel(("exploring_starts",))
        bench = self.bench = Bench(PRESETS, rules, algorithm, VIEWS, inf, drafts)
        self.document = bench.document
        self.chart, self.surface, self.stack = ChartView(), SurfaceView(), QStackedWidget()
        self.table, self.own = CardTable(bench), OwnStrategy(bench)
        for view in self.chart, self.surface:
            self.stack.addWidget(view)
        stages = {i: f"Show hands{name or ' as dealt'}" for i, name in enumerate(STAGES)}
        self.stage = Choice("Stage", stages)
        bench.arrange(
            [rules, self.stage, Fold("My strategy", self.own)], [], self.stack, [self.table]
        )
        self.setLayout(column(bench))

        self.job, self.verdict, self.due = Job(self), "", 0.0
        self.asked: object = None
        self.job.done.connect(self._judged)
        self.job.failed.connect(bench.banner.say)
        self.stage.activated.connect(bench.refresh)
        bench.views.currentChanged.connect(self._viewed)
        self.chart.clicked.connect(self._click)
        self.chart.moved.connect(self._select)
        bench.changed.connect(self._draw)
        bench.select(Spot(0, 0, 16, 10).key)

    def picture(self) -> Picture | None:
        view: Any = self.stack.currentWidget()
        return view.picture

    def animation(self, shown: ChartPicture | SurfacePicture) -> Callable[[Snapshot], Picture]:
        """How this picture looks at any moment of the run. Any thread may ask."""
        view = self.bench.view

        def at(moment: Snapshot) -> Picture:
            layer = layer_of(moment, view)
            if isinstance(shown, SurfacePicture):
                return replace(shown, layer=layer)
            return replace(
                shown, layer=layer, decisions=_card(moment, view, _policy_of(moment)), updated=()
            )

        return at

    def shut_down(self) -> None:
        self.job.close()
        self.bench.shut_down()

    def _draw(self) -> None:
        bench, view = self.bench, self.bench.view
        casino = "double" in bench.document.setup.world.actions
        self.stage.setVisible(casino)
        self.table.draw()
        self.own.remember()
        snapshot = self.own.snapshot if view == "mine" else bench.snapshot
        self.stack.setCurrentIndex(view == "3d" and snapshot is not None)
        if snapshot is None:
            self.job.cancel()
            self.chart.show_picture(None, bench.waiting)
            self._judged(("", ""))
            return
        model, stage = snapshot.model, self.stage.currentData() * casino
        layer = None if view == "mine" else layer_of(snapshot, view)
        policy = self.own.policy() if view == "mine" else _policy_of(snapshot)
        card = _card(snapshot, view, policy)
        if view == "3d" and layer:
            self.surface.show_picture(
                SurfacePicture(model, layer, stage, self.surface.angle, turnable=True)
            )
        else:
            updated = self.table.updated_states()
            self.chart.show_picture(ChartPicture(model, layer, card, stage, bench.state, updated))
        self._ask(snapshot, policy)
        self._tell()

    def _ask(self, snapshot: Snapshot, policy: Array | None) -> None:
        """The verdict takes an exact solve of its own, so it follows a few times a second."""
        bench, mine = self.bench, self.bench.view == "mine"
        question = bench.player.snapshot, bench.concealed, mine, bench.document.setup.painted
        if question == self.asked or (bench.player.playing and perf_counter() < self.due):
            return
        self.asked, self.due = question, perf_counter() + 0.25

        def judge(task: object) -> tuple[str, str]:
            if snapshot.best is None:
                return "", ""
            squares = costly_squares(snapshot.model, policy) if mine and policy is not None else ""
            return verdict(snapshot, policy), squares

        self.job.start_next(judge)

    def _judged(self, sentences: tuple[str, str]) -> None:
        self.verdict, squares = sentences
        self.bench.panels.remark(squares)
        self._tell()

    def _tell(self) -> None:
        bench, snapshot = self.bench, self.bench.snapshot
        verdict = "" if bench.concealed else self.verdict
        if self.table.play:
            bench.tell(self.table.coaching())
        elif bench.view == "mine":
            bench.tell(
                f"{verdict}\nClick a square to change it; a blank one is an even mix.".strip()
            )
        elif snapshot and snapshot.algorithm.tick:
            in_detail = self.table.in_detail or not snapshot.learner
            bench.tell(f"{verdict}\n{explain.narrate(snapshot) if in_detail else ''}".strip())
        else:
            bench.tell("")

    def _viewed(self) -> None:
        if self.bench.view == "mine":  # its worth goes where the coach's words are
            self.table.leave.click()

    def _click(self, state: int) -> None:
        if self.bench.view == "mine":
            self.own.turn(state)
        self._select(state)

    def _select(self, state: int) -> None:
        assert self.chart.picture
        self.bench.select(int(self.chart.picture.model.keys[state]))


def _policy_of(snapshot: Snapshot) -> Array | None:
    """The chart is of the greedy policy, unless another one is the point."""
    return None if snapshot.algorithm.controls else snapshot.algorithm.policy


def _card(snapshot: Snapshot, view: str, policy: Array | None) -> Decisions | None:
    if view == "exact" and snapshot.best and snapshot.algorithm.controls:
        return decisions(snapshot, snapshot.model.always(snapshot.best.policy))
    return decisions(snapshot, policy) if view in ("chart", "mine") else None
