"""The Blackjack table: the cards of one hand or, at speed, how hands have been ending."""

from dataclasses import dataclass
from random import Random

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from rlgui.engine.algorithms.machinery import Episode
from rlgui.engine.runs import Snapshot
from rlgui.engine.support import number
from rlgui.engine.worlds.blackjack import AFTER_SPLIT, Blackjack, State, Terminal, card_name
from rlgui.engine.worlds.blackjack.dealing_cards import Cards, cards_for, total
from rlgui.widgets.painting import BLACK, CENTRE, LEFT, RIGHT, WHITE, WRAPPED, set_font

FELT = QColor("#17603a")


def story_of(episode: Episode) -> list[State | Terminal]:
    model = episode.model
    keys = model.all_keys[episode.path(len(episode.steps) + 1)].tolist()
    return [Terminal(key) if key < len(Terminal) else State.from_key(key) for key in keys]


def cards_of(episode: Episode) -> Cards:
    game, (first, *reached) = episode.model.world, story_of(episode)
    assert isinstance(game, Blackjack)
    actions = [game.actions[a] for a in episode.steps["action"]]
    return cards_for(game, first, list(zip(actions, reached, strict=True)), episode.number)


class HandPicture:
    def __init__(self, episode: Episode) -> None:
        game, story = episode.model.world, story_of(episode)
        assert isinstance(game, Blackjack)
        self.game, self.cards, self.seed = game, cards_of(episode), episode.number
        steps = list(map(episode.action_of, episode.steps))
        if isinstance(end := story[-1], Terminal):
            pay = (f" {'+' * (r > 0)}{number(r)}" for r in episode.steps["reward"][-1:].tolist())
            steps.append(game.label(end).upper() + "".join(pay))
        self.caption = " → ".join(steps) or "Dealt."
        if "split" in self.caption or any(
            isinstance(s, State) and s.stage & AFTER_SPLIT for s in story
        ):
            self.caption += "  One half of the split is played, at double stake."

    def paint(self, p: QPainter, area: QRectF) -> None:
        em = p.fontMetrics().height()
        height = (area.height() - 2.2 * em) / 2
        set_font(p, 0.72 * em)
        p.drawText(area.adjusted(0, 2 * height, 0, 0), WRAPPED, self.caption)
        for row, name, cards in (0, "Dealer", self.cards.dealer), (1, "Player", self.cards.player):
            band = QRectF(area.left(), area.top() + row * height, area.width(), height - 5)
            if len(cards) > 1:
                hand = total(self.game, cards, dealer=row == 0)
                name += f"\n{'soft ' * hand.soft}{hand.total}"
            p.setPen(WHITE)
            set_font(p, 0.78 * em)
            p.drawText(band, LEFT, name)
            looks, width = Random(2 * self.seed + row), 0.7 * band.height()
            shown = cards if len(cards) > 1 else [*cards, 0]
            step = min(width + 4, (band.width() - 3.4 * em - width) / (len(shown) - 1))
            for i, card in enumerate(shown):
                box = QRectF(band.left() + 3.4 * em + i * step, band.top(), width, band.height())
                _card(p, box, card, looks.choice("♠♥♦♣"), looks.choice(["10", "J", "Q", "K"]))


def paint_fan(p: QPainter, area: QRectF, cards: tuple[int, ...] = (1, 10)) -> None:
    height = 0.86 * area.height()
    for i, card in enumerate(cards):
        turn = i - (len(cards) - 1) / 2
        p.save()
        p.translate(area.center() + QPointF(0.5 * height * turn, 0))
        p.rotate(16 * turn)
        _card(p, QRectF(-0.35 * height, -height / 2, 0.7 * height, height), card, "♠♥♣"[i], "K")
        p.restore()


def paint_thumbnail(p: QPainter, box: QRectF, game: Blackjack, ink: object) -> None:
    p.setPen(Qt.PenStyle.NoPen)
    p.setBrush(FELT)
    p.drawRoundedRect(box, 4, 4)
    hands = {"book": (1, 10), "low-aces": (1, 2), "casino": (8, 8)}
    paint_fan(p, box.adjusted(0, 2, 0, -2), hands[game.rules])


def _card(p: QPainter, box: QRectF, card: int, suit: str, ten: str) -> None:
    """0 is a card face down."""
    p.setPen(QColor("#0d3a23") if card else WHITE)
    p.setBrush(WHITE if card else QColor("#2b4a8f"))
    p.drawRoundedRect(box, box.width() / 8, box.width() / 8)
    if card:
        p.setPen(QColor("#c81e1e") if suit in "♥♦" else BLACK)
        set_font(p, 0.34 * box.height(), True)
        corner = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        p.drawText(box.adjusted(3, 1, 0, 0), corner, ten if card == 10 else card_name(card))
        set_font(p, 0.5 * box.height())
        p.drawText(box.adjusted(0, 0.38 * box.height(), 0, 0), CENTRE, suit)


@dataclass
class RatesPicture:
    snapshot: Snapshot | None

    def paint(self, p: QPainter, area: QRectF) -> None:
        algorithm, em = self.snapshot and self.snapshot.algorithm, p.fontMetrics().height()
        if not algorithm or algorithm.score()[0] == 0:
            planner = "A planner deals no cards: it works from the probabilities."
            text = "Press Step, or play slowly, to see the cards."
            paint_fan(p, area.adjusted(0, 0, 0, -0.36 * area.height()))
            p.setPen(WHITE)
            set_font(p, 0.8 * em)
            below = area.adjusted(0, 0.64 * area.height(), 0, 0)
            p.drawText(below, WRAPPED, planner if algorithm and not algorithm.samples else text)
            return
        height = area.height() / 4
        hands, _, wins, losses = algorithm.score()
        title = f"{hands:,} hands" + " as dealt" * (hands < algorithm.count)
        p.drawText(area.adjusted(0, 0, 0, -3 * height), CENTRE, title)
        results = {"Won": wins, "Pushed": hands - wins - losses, "Lost": losses}
        for i, (name, n) in enumerate(results.items(), 1):
            band = QRectF(area.left(), area.top() + i * height, area.width(), height)
            bar = band.adjusted(3.6 * em, 0.3 * height, -3.4 * em, -0.3 * height)
            p.setPen(Qt.PenStyle.NoPen)
            for share, colour in (1, FELT.darker(150)), (n / hands, QColor("#fbe38a")):
                p.setBrush(colour)
                p.drawRoundedRect(bar.adjusted(0, 0, (share - 1) * bar.width(), 0), 3, 3)
            p.setPen(WHITE)
            p.drawText(band, LEFT, name)
            p.drawText(band, RIGHT, f"{n / hands:.1%}")
