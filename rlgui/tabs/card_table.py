"""The table beside the chart: a learner's hands, or hands that the user plays."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.play import Episode, Play
from engine.words import count, number
from engine.worlds.chart import LETTERS
from rlgui.controls.parts import Policy, button, column, row
from rlgui.tabs.bench import Bench
from rlgui.theme import em
from rlgui.views.paint import PictureView
from rlgui.views.table import HandPicture, RatesPicture


class CardTable(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench, self.view = bench, PictureView()
        self.play: Play | None = None
        self.deal = button("Play a hand yourself", self._deal)
        self.moves = {name: button(name.capitalize(), partial(self._act, name)) for name in LETTERS}
        for move in self.moves.values():
            move.setSizePolicy(Policy.Ignored, Policy.Fixed)
        self.leave = button("Leave the table", self._leave)
        self.leave.clicked.connect(bench.refresh)
        stick, hit, *rarer = self.moves.values()
        self.setLayout(column(self.view, row(stick, hit), row(*rarer), row(self.deal, self.leave)))
        self.setSizePolicy(Policy.Ignored, Policy.Fixed)
        bench.transport.stepped.connect(self._leave)

    @property
    def in_detail(self) -> bool:
        """Whether a learner's hands pass slowly enough to be shown one by one."""
        learner = self.bench.snapshot and self.bench.snapshot.learner
        if not learner or learner.tick == 0 or self.bench.at_speed:
            return False
        return not (learner.done and learner.count > 100)

    def updated_states(self) -> set[int]:
        """By the hand on the table."""
        learner = self.bench.snapshot and self.bench.snapshot.learner
        if not learner or not self.in_detail or self.play:
            return set()
        updates = learner.updates
        return set(updates["state"][updates["tick"] >= learner.tick - len(learner.moves)].tolist())

    def coaching(self) -> str:
        assert self.play and self.bench.snapshot
        play, best = self.play, self.bench.snapshot.best
        if not play.finished:
            return f"{play.advice(best)} Your move.".strip()
        luck = f"{'up' if play.total >= 0 else 'down'} {abs(play.total):g}"
        cost = f"; mistakes cost {number(play.lost, 3)}" if best else ""
        return f"{play.advice(best)}\n{count(play.finished, 'hand')}: you are {luck}{cost}.".strip()

    def draw(self) -> None:
        snapshot = self.bench.snapshot
        learner = snapshot.learner if snapshot else None
        if (
            not snapshot
            or self.bench.player.playing
            or (self.play and self.play.model is not snapshot.model)
        ):
            self._leave()
        play, actions = self.play, self.bench.document.setup.world.actions
        if play:
            self.view.show_picture(HandPicture(play.episode(), or_greedy=False))
        elif learner and self.in_detail and (episode := Episode.of(learner)):
            self.view.show_picture(HandPicture(episode, or_greedy=not len(learner.agent.policy)))
        else:
            self.view.show_picture(RatesPicture(learner, planning=bool(snapshot and not learner)))
        self.view.setFixedHeight(em(self, 9))
        self.deal.setText("Deal" if play else "Play a hand yourself")
        self.leave.setVisible(play is not None)
        self.deal.setEnabled(snapshot is not None and (play is None or play.over))
        for name, move in self.moves.items():
            move.setVisible(play is not None and name in actions)
            move.setEnabled(bool(play and name in actions and play.allows(actions.index(name))))

    def _deal(self) -> None:
        assert self.bench.snapshot
        self.bench.player.pause()
        if self.play:
            self.play.begin()
        else:
            self.play = Play(self.bench.snapshot.model)
        self.bench.refresh()

    def _act(self, action: str) -> None:
        assert self.play and self.bench.player.snapshot
        state = self.play.state
        self.play.act(self.play.model.actions.index(action), self.bench.player.snapshot.best)
        self.bench.select(int(self.play.model.keys[state]))

    def _leave(self) -> None:
        self.play = None
