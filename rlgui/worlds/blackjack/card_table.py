"""The table beside the chart: a learner's hands, or hands that the user plays."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QRadialGradient
from PySide6.QtWidgets import QWidget

from rlgui.engine.algorithms.machinery import Episode
from rlgui.engine.runs import Play
from rlgui.engine.support import count, number
from rlgui.engine.worlds.blackjack import LETTERS
from rlgui.widgets import WHITE, Policy, button, column, em, row
from rlgui.workbench import Bench
from rlgui.worlds.blackjack.table_pictures import FELT, HandPicture, RatesPicture


class Felt(QWidget):
    picture: HandPicture | RatesPicture | None = None

    def show_picture(self, picture: HandPicture | RatesPicture) -> None:
        self.picture = picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as p:
            p.setRenderHint(QPainter.RenderHint.Antialiasing)
            felt = QRadialGradient(QRectF(self.rect()).center(), 0.7 * self.width())
            felt.setStops([(0, FELT.lighter(122)), (1, FELT.darker(112))])
            p.setPen(Qt.PenStyle.NoPen)
            p.setBrush(felt)
            p.drawRoundedRect(self.rect(), 8, 8)
            p.setPen(WHITE)
            if self.picture:
                self.picture.paint(p, QRectF(self.rect()).adjusted(10, 8, -10, -4))


class CardTable(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench, self.view = bench, Felt()
        self.play: Play | None = None
        self.deal = button("Play a hand yourself", self._deal)
        self.buttons = {name: button(name.title(), partial(self._act, name)) for name in LETTERS}
        for each in self.buttons.values():
            each.setSizePolicy(Policy.Ignored, Policy.Fixed)
        self.leave = button("Leave the table", self._leave)
        self.leave.clicked.connect(bench.refresh)
        stick, hit, *rarer = self.buttons.values()
        self.setLayout(column(self.view, row(stick, hit), row(*rarer), row(self.deal, self.leave)))
        self.setSizePolicy(Policy.Ignored, Policy.Fixed)
        bench.transport.stepped.connect(self._leave)

    @property
    def in_detail(self) -> Episode | None:
        """A learner's hand, if they pass slowly enough to be shown one by one."""
        algorithm = self.bench.snapshot and self.bench.snapshot.algorithm
        if not algorithm or self.bench.at_speed or (algorithm.done and algorithm.count > 100):
            return None
        return algorithm.episode()

    def updated_states(self) -> list[int]:
        """By the hand on the table."""
        if self.play or not (hand := self.in_detail) or not self.bench.snapshot:
            return []
        return self.bench.snapshot.algorithm.updates(len(hand.steps))["state"].tolist()

    def coaching(self) -> str:
        assert self.play and self.bench.snapshot
        play, optimal = self.play, self.bench.snapshot.optimal
        if not play.finished:
            return f"{play.advice(optimal)} Your turn.".strip()
        luck = f"{'up' if play.total >= 0 else 'down'} {abs(play.total):g}"
        cost = f"; mistakes cost {number(play.lost, 3)}" if optimal else ""
        tally = f"{count(play.finished, 'hand')}: you are {luck}{cost}."
        return f"{play.advice(optimal)}\n{tally}".strip()

    def draw(self) -> None:
        snapshot = self.bench.snapshot
        stale = self.play and snapshot and self.play.model is not snapshot.model
        if not snapshot or self.bench.player.playing or stale:
            self._leave()
        play, actions = self.play, self.bench.document.setup.world.actions
        hand = play.episode() if play else self.in_detail
        self.view.show_picture(HandPicture(hand) if hand else RatesPicture(snapshot))
        self.view.setFixedHeight(em(self, 8.6))
        self.deal.setText("Deal" if play else "Play a hand yourself")
        self.leave.setVisible(play is not None)
        self.deal.setEnabled(snapshot is not None and (play is None or play.over))
        for name, each in self.buttons.items():
            each.setVisible(play is not None and name in actions)
            each.setEnabled(bool(play and name in actions and play.allows(actions.index(name))))

    def _deal(self) -> None:
        assert self.bench.snapshot
        self.bench.player.pause()
        if self.play:
            self.play.begin()
        else:
            self.play = Play(self.bench.snapshot.model)
        self.bench.select(
            self.bench.selected if self.play.over else int(self.play.model.keys[self.play.state])
        )

    def _act(self, action: str) -> None:
        assert self.play and self.bench.player.snapshot
        state = self.play.state
        self.play.act(self.play.model.actions.index(action), self.bench.player.snapshot.optimal)
        self.bench.select(int(self.play.model.keys[state]))

    def _leave(self) -> None:
        self.play = None
