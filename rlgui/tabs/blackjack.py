"""The Blackjack tab."""

from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSpinBox, QStackedWidget, QWidget

from engine import explain
from engine.decisions import decisions, earned_and_best
from engine.errors import InputError
from engine.files.policy import write_policy
from engine.layers import layer_of
from engine.mdp import Array
from engine.model import Model
from engine.play import Episode, Play
from engine.policies import resolve_policy
from engine.setup import Setup
from engine.snapshot import Snapshot
from engine.strategy import cost_sentence
from engine.words import count, number
from engine.worlds.blackjack import STAGES, Spot
from engine.worlds.chart import LETTERS, chart_blocks
from rlgui.controls.form import Form
from rlgui.controls.parts import Choice, Fold, Policy, button, column, having, holding, label, row
from rlgui.tabs.bench import Bench
from rlgui.theme import em
from rlgui.views.chart import ChartPicture, ChartView
from rlgui.views.paint import Picture, PictureView
from rlgui.views.surface import SurfacePicture, SurfaceView
from rlgui.views.table import HandPicture, RatesPicture
from rlgui.worker import Job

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


class Table(PictureView):
    def sizeHint(self) -> QSize:
        return QSize(0, em(self, 9))


class BlackjackTab(QWidget):
    def __init__(self, drafts: Path) -> None:
        super().__init__()
        rules = Form(("hits_soft_17", "surrender"), "More rules")
        presets = ["blackjack", "blackjack-low-aces", "blackjack-casino"]
        bench = self.bench = Bench(presets, rules, VIEWS, inf, drafts)
        self.chart, self.surface, self.table, self.stack = (
            ChartView(),
            SurfaceView(),
            Table(),
            QStackedWidget(),
        )
        self.table.setSizePolicy(Policy.Ignored, Policy.Fixed)
        for view in self.chart, self.surface:
            self.stack.addWidget(view)
        self.stage = Choice(
            "Stage", {i: f"Show hands{name or ' as dealt'}" for i, name in enumerate(STAGES)}
        )
        self.threshold = having(
            QSpinBox(minimum=4, maximum=22, value=17), accessibleName="Stick on"
        )
        own = column(
            row(label("Stick on"), self.threshold, button("Set", self._set_threshold)),
            button(
                "Evaluate my strategy", lambda: self._use("policy"), "As the policy, or the target"
            ),
            button(
                "Use it as behaviour",
                lambda: self._use("behavior"),
                "To learn off-policy from its hands",
            ),
        )
        self.own = Fold("My strategy", holding(own))
        self.deal = button("Play a hand yourself", self._deal)
        self.moves = {name: button(name.capitalize(), partial(self._act, name)) for name in LETTERS}
        for move in self.moves.values():
            move.setSizePolicy(Policy.Ignored, Policy.Fixed)
        stick, hit, *rarer = self.moves.values()
        playing = holding(column(row(self.deal, stick, hit), row(*rarer)))
        bench.arrange([rules, self.stage, self.own], [], self.stack, [self.table, playing])
        self.setLayout(column(bench))

        self.job, self.verdict, self.due = Job(self), "", 0.0
        self.asked: object = None
        self.play: Play | None = None
        self.last: Snapshot | None = None  # the chart stays editable while a run is refused
        self.job.done.connect(self._judged)
        self.job.failed.connect(bench.banner.say)
        self.stage.activated.connect(bench.refresh)
        self.threshold.valueChanged.connect(self._set_threshold)
        self.chart.clicked.connect(self._click)
        self.chart.moved.connect(self._select)
        bench.changed.connect(self._draw)
        bench.player.switched.connect(self._leave_table)
        bench.transport.stepped.connect(self._stop_playing)
        bench.select(Spot(0, 0, 16, 10).key)

    def picture(self) -> Picture | None:
        view: Any = self.stack.currentWidget()
        return view.picture

    def shut_down(self) -> None:
        self.job.close()
        self.bench.shut_down()

    def _draw(self) -> None:
        bench, setup = self.bench, self.bench.document.setup
        if bench.snapshot or (self.last and self.last.setup.world != setup.world):
            self.last = bench.snapshot
        snapshot, casino = self.last, "double" in setup.world.actions
        self.stage.setVisible(casino)
        if self.play and (snapshot is None or self.play.model is not snapshot.model):
            self.play = None
        self._draw_table()
        if snapshot is None:
            self.chart.show_picture(None, bench.waiting)
            self.stack.setCurrentWidget(self.chart)
            return
        view, stage = bench.view, self.stage.currentData() * casino
        layer = layer_of(snapshot, view)
        policy = self._mine(snapshot.model) if view == "mine" else None
        if view != "mine" and not snapshot.algorithm.controls:
            policy = snapshot.algorithm.policy
        if view == "3d":
            self.surface.show_picture(
                SurfacePicture(snapshot.model, layer, stage, self.surface.angle)
            )
        else:
            card = decisions(snapshot, policy) if view in ("chart", "mine") else None
            if view == "exact" and snapshot.best:
                card = (
                    decisions(snapshot, snapshot.model.always(snapshot.best.policy))
                    if snapshot.algorithm.controls
                    else None
                )
            picture = ChartPicture(
                snapshot.model, None if view == "mine" else layer, card, stage, bench.state
            )
            self.chart.show_picture(replace(picture, updated=self._updated()))
        self.stack.setCurrentIndex(view == "3d")
        question = (
            bench.player.snapshot,
            view == "mine" and setup.painted,
            policy is None,
            bench.concealed,
        )
        if question != self.asked and (not bench.player.playing or perf_counter() > self.due):
            self.asked, self.due = question, perf_counter() + 0.25
            self.job.start_next(lambda task: _verdict(snapshot, policy, view == "mine"))
        bench.tell(self._headline(snapshot))

    def _headline(self, snapshot: Snapshot) -> str:
        if play := self.play:
            luck = f"{'up' if play.total >= 0 else 'down'} {abs(play.total):g}"
            hands = f"{count(play.finished, 'hand')}: you are {luck}"
            cost = f"; mistakes cost {number(play.lost, 3)}." if snapshot.best else "."
            return f"{play.advice(snapshot.best)}\n{hands}{cost}".strip()
        if self.bench.view == "mine":
            return self.verdict
        story = explain.narrate(snapshot) if self._in_detail() or not snapshot.learner else ""
        return f"{self.verdict}\n{story}".strip() if snapshot.algorithm.tick else ""

    def _judged(self, verdict: str) -> None:
        self.verdict = verdict
        if self.last:
            self.bench.tell(self._headline(self.last))

    def _in_detail(self) -> bool:
        snapshot = self.bench.snapshot
        return bool(
            snapshot
            and snapshot.learner
            and snapshot.algorithm.tick
            and not self.bench.at_speed
            and not (snapshot.algorithm.done and snapshot.algorithm.count > 100)
        )

    def _updated(self) -> set[int]:
        learner = self.bench.snapshot.learner if self.bench.snapshot else None
        if learner is None or not self._in_detail():
            return set()
        updates = learner.updates
        return set(updates["state"][updates["tick"] >= learner.tick - len(learner.moves)].tolist())

    def _draw_table(self) -> None:
        learner, play = self.bench.snapshot.learner if self.bench.snapshot else None, self.play
        episode = (
            play.episode()
            if play
            else Episode.of(learner)
            if learner and self._in_detail()
            else None
        )
        greedy = not play and learner is not None and not len(learner.agent.policy)
        self.table.show_picture(HandPicture(episode, greedy) if episode else RatesPicture(learner))
        actions = self.bench.document.setup.world.actions
        self.deal.setText("Deal" if play else "Play a hand yourself")
        self.deal.setEnabled(self.last is not None and (play is None or play.over))
        for name, move in self.moves.items():
            move.setVisible(play is not None and name in actions)
            move.setEnabled(
                play is not None and name in actions and play.allows(actions.index(name))
            )

    def _deal(self) -> None:
        assert self.last
        self.bench.player.pause()
        if self.play:
            self.play.begin()
        else:
            self.play = Play(self.last.model)
        self.bench.refresh()

    def _act(self, action: str) -> None:
        assert self.play and self.last
        self.play.act(self.play.model.actions.index(action), self.last.best)
        self._select(self.play.moves[-1][0])

    def _leave_table(self) -> None:
        if self.bench.player.playing:
            self._stop_playing()

    def _stop_playing(self) -> None:
        self.play = None

    def _select(self, state: int) -> None:
        assert self.last
        self.bench.select(int(self.last.model.keys[state]))

    def _mine(self, model: Model) -> Array:
        painted = self.bench.document.setup.painted
        try:
            return resolve_policy(model, "painted" if painted else "stick:17", painted)[0]
        except InputError as error:
            self.bench.banner.say(str(error))
            return resolve_policy(model, "stick:17")[0]

    def _keep(self, model: Model, actions: Array) -> None:
        self.bench.edit(
            lambda setup: replace(setup, painted=write_policy(model, actions)), "strategy"
        )

    def _click(self, state: int) -> None:
        """In one's own strategy a click moves on to the next action, and last to an even mix."""
        if self.bench.view == "mine" and self.last:
            model = self.last.model
            actions, allowed = self._mine(model) > 0, model.mdp.allowed[state]
            turns = [*np.eye(len(allowed), dtype=bool)[allowed], allowed]
            now = next((i for i, turn in enumerate(turns) if (turn == actions[state]).all()), -1)
            actions[state] = turns[(now + 1) % len(turns)]
            self._keep(model, actions)
        self._select(state)

    def _set_threshold(self) -> None:
        if self.last:
            self._keep(
                self.last.model,
                resolve_policy(self.last.model, f"stick:{self.threshold.value()}")[0] > 0,
            )
            self.bench.choose_view("mine")

    def _use(self, role: str) -> None:
        def using(setup: Setup) -> Setup:
            if role not in setup.options.options() or setup.algorithm.controls:
                setup = setup.using(
                    "mc-prediction" if role == "policy" else "off-policy-prediction"
                )
            return setup.but(**{role: "painted"})

        if self.last and not self.bench.document.setup.painted:
            self._keep(self.last.model, self._mine(self.last.model) > 0)
        self.bench.edit(using, "options")
        self.bench.choose_view("chart")


def _verdict(snapshot: Snapshot, policy: Array | None, mine: bool) -> str:
    """How many of the card's decisions are right, and what the strategy really costs."""
    prompt = "Click a square to change it. " * mine
    if snapshot.best is None:
        return prompt
    if mine and policy is not None:
        return prompt + cost_sentence(snapshot.model, policy)
    card = decisions(snapshot, policy)
    squares = np.concatenate(list(chart_blocks(snapshot.model.keys).values()))
    right = np.count_nonzero((card.choice >= 0)[squares] & ~card.differs[squares])
    earned, best = earned_and_best(snapshot, policy)
    whose = "This strategy" if policy is None else "The policy π"
    return (
        f"{right} of {squares.size} decisions right. {whose} earns {earned:+.3%} of a bet a hand, "
        f"{max(best - earned, 0):.3%} less than the best."
    ).replace("-", "−")
