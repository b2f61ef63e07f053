"""The Blackjack tab."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Decisions, Snapshot, decisions, expected_returns, layer_of
from rlgui.engine.worlds import Model
from rlgui.engine.worlds.blackjack import STAGES, State, card_sheets, costly_squares
from rlgui.widgets import GAP, Choice, Picture, Policy, em, holding, row
from rlgui.widgets.controls import Fold
from rlgui.workbench import Bench, WorldTab
from rlgui.worlds.blackjack.card_table import CardTable
from rlgui.worlds.blackjack.own_strategy import OwnStrategy
from rlgui.worlds.blackjack.picture import ChartPicture
from rlgui.worlds.blackjack.table_pictures import paint_thumbnail
from rlgui.worlds.stock_picture import SheetView

VIEWS = (
    "chart",
    "values",
    "3d",
    "margin",
    "policy",
    "error",
    "visits",
    "traces",
    "model",
    "soft-hard",
    "exact",
    "mine",
)


class BlackjackTab(WorldTab):
    policy_suffixes, still_views = (".csv",), ("mine",)

    def __init__(self, presets: list[str], drafts: Path | None) -> None:
        presets.sort(key=lambda name: "casino" in name)
        bench, chart = (
            Bench("blackjack", presets, VIEWS, drafts, paint_thumbnail),
            SheetView("Blackjack chart"),
        )
        super().__init__(bench, chart)
        self.table, self.own = CardTable(bench), OwnStrategy(bench)
        stages = {i: f"Show hands{name or ' as dealt'}" for i, name in enumerate(STAGES)}
        self.stage, self.verdict, self.due = Choice("Stage", stages), "", 0.0
        controls = [bench.rules, self.stage, Fold("My strategy", self.own)]
        self.beside = row(self.stack, spacing=2 * GAP)
        self.beside.setStretch(0, 1)
        bench.arrange(controls, [], holding(self.beside), self.table)
        self.asked: object = None
        self.job.done.connect(self._judged)
        self.stage.activated.connect(bench.refresh)
        bench.views.currentChanged.connect(self._viewed)
        chart.clicked.connect(self._click)
        chart.moved.connect(bench.select)
        bench.select(State(0, 0, 16, 10).key)

    def animation(self, shown: Any) -> Callable[[Snapshot], Picture]:
        view, plain = self.bench.view, super().animation(shown)

        def at(moment: Snapshot) -> Picture:
            card = _card(moment, view, _policy_of(moment))
            return replace(shown, layer=layer_of(moment, view), decisions=card, flagged=())

        return plain if view == "3d" else at

    def adopt_policy(self, model: Model, actions: Array, text: str) -> None:
        super().adopt_policy(model, actions, text)
        self.bench.choose_view("mine")

    def draw(self) -> None:
        bench, view = self.bench, self.bench.view
        casino = "double" in bench.document.setup.world.actions
        self.stage.setVisible(casino)
        self.table.draw()
        self._place_table()
        self.own.remember()
        mine = view == "mine"
        snapshot = self.own.snapshot if mine else bench.snapshot
        if snapshot is None:
            self.job.cancel()
            self.show_pictures([], [])
            self._judged(("", ""))
            return
        sheets = card_sheets(snapshot.model.keys, self.stage.currentData() * casino)
        pictures = []
        for each in [snapshot] if mine else bench.snapshots:
            layer, policy = (
                (None, self.own.policy()) if mine else (layer_of(each, view), _policy_of(each))
            )
            updated = self.table.updated_states() if each is snapshot else []
            picture = ChartPicture(
                each.model, layer, updated, "updated by this hand", sheets=sheets
            )
            picture.selected, picture.decisions = bench.state, _card(each, view, policy)
            pictures.append(picture)
        self.show_pictures(pictures, sheets)
        self._ask(snapshot, self.own.policy() if mine else _policy_of(snapshot))
        self._tell()

    def _place_table(self) -> None:
        """Without the inspector it stands beside the chart: on a slide, only with cards on it."""
        bench, table = self.bench, self.table
        inside = bench.frame.shows("inspector")
        if inside != bench.panels.inspector.isAncestorOf(table):
            if inside:
                bench.panels.inspector.put_above(table)
            else:
                self.beside.addWidget(table, 0, Qt.AlignmentFlag.AlignVCenter)
        table.setSizePolicy(Policy.Ignored if inside else Policy.Fixed, Policy.Fixed)
        table.view.setMinimumWidth(em(self, 12))
        on_a_slide = bench.frame.presenting or not bench.invites
        table.setVisible(inside or not on_a_slide or bool(table.play or table.in_detail))

    def _ask(self, snapshot: Snapshot, policy: Array | None) -> None:
        """The verdict takes an exact solve of its own, so it follows a few times a second."""
        bench, mine = self.bench, self.bench.view == "mine"
        question = (
            bench.unconcealed,
            bench.side.focus,
            bench.concealed,
            mine,
            bench.document.setup.painted,
        )
        if question == self.asked or (bench.player.playing and perf_counter() < self.due):
            return
        self.asked, self.due = question, perf_counter() + 0.25

        def judge(task: object) -> tuple[str, str]:
            if snapshot.optimal is None:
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
            hint = "Click a square to change it; a blank one is an even mix."
            bench.tell(f"{verdict}\n{hint}".strip())
        elif snapshot and snapshot.algorithm.tick:
            in_detail = self.table.in_detail or not snapshot.algorithm.samples
            story = snapshot.story if in_detail or not verdict else ""
            bench.tell(
                (story or verdict) if bench.frame.presenting else f"{verdict}\n{story}".strip()
            )
        else:
            bench.tell("")

    def _viewed(self) -> None:
        if self.bench.view == "mine":  # its worth goes where the coach's words are
            self.table.leave.click()

    def _click(self, key: int) -> None:
        self.bench.pick(key)
        if self.bench.view == "mine" and self.own.snapshot:
            self.own.turn(int(self.own.snapshot.model.find(key)))


def verdict(snapshot: Snapshot, policy: Array | None = None) -> str:
    """How many of a strategy card's decisions are right, and what the strategy really costs."""
    card, model, start = decisions(snapshot, policy), snapshot.model, snapshot.algorithm.start
    squares = np.concatenate([sheet.states for sheet in model.sheets])
    right = np.count_nonzero((card.choice >= 0)[squares] & ~card.differs[squares])
    mine, optimal = expected_returns(snapshot, policy)
    hand = f"from {model.label(start)}" if start >= 0 else "a hand"
    gap = f"{optimal - mine:.3%} below optimal" if optimal - mine > 1e-12 else "which is optimal"
    worth = f"Its expected return is {mine:+.3%} of a bet {hand}, {gap}.".replace("-", "−")
    return f"{right} of {squares.size} decisions right. {worth}"


def _policy_of(snapshot: Snapshot) -> Array | None:
    """The chart is of the greedy policy, unless another one is the point."""
    return None if snapshot.algorithm.controls else snapshot.algorithm.policy


def _card(snapshot: Snapshot, view: str, policy: Array | None) -> Decisions | None:
    if view == "exact" and snapshot.optimal and snapshot.algorithm.controls:
        return decisions(snapshot, snapshot.model.always(snapshot.optimal.policy))
    return decisions(snapshot, policy) if view in ("chart", "mine") else None
