"""The Blackjack table: the cards of one hand or, at speed, how hands have been ending."""

from dataclasses import dataclass
from random import Random

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.algorithms.learner import Learner
from engine.play import Episode
from engine.words import number
from engine.worlds.blackjack import SPLIT, Blackjack, Ending, Spot, card_name
from engine.worlds.cards import Cards, cards_for, total
from rlgui.theme import Ink
from rlgui.views.paint import BLACK, CENTRE, LEFT, RIGHT, WHITE, WRAPPED, set_font

FELT = QColor("#17603a")


def _felt(p: QPainter, rect: QRectF) -> QRectF:
    p.setRenderHint(QPainter.RenderHint.Antialiasing)
    p.fillRect(rect, FELT)
    p.setPen(WHITE)
    return rect.adjusted(8, 6, -8, -4)


def story_of(episode: Episode) -> list[Spot | Ending]:
    model = episode.model
    return [
        Spot.from_key(model.keys[node]) if node < model.n_states else Ending(node - model.n_states)
        for node in episode.path(len(episode.moves) + 1)
    ]


def cards_of(episode: Episode) -> Cards:
    game, (first, *outcomes) = episode.model.world, story_of(episode)
    assert isinstance(game, Blackjack)
    actions = [game.actions[a] for a in episode.moves["action"]]
    return cards_for(game, first, list(zip(actions, outcomes, strict=True)), episode.number)


class HandPicture:
    def __init__(self, episode: Episode, or_greedy: bool) -> None:
        game, story = episode.model.world, story_of(episode)
        assert isinstance(game, Blackjack)
        self.game, self.cards, self.seed = game, cards_of(episode), episode.number
        steps = [
            game.actions[move["action"]]
            + (" (exploring)" if move["explored"] else " (greedy)" * or_greedy)
            for move in episode.moves
        ]
        if isinstance(ending := story[-1], Ending):
            pay = "".join(
                f" {'+' * (r > 0)}{number(r)}" for r in episode.moves["reward"][-1:].tolist()
            )
            steps.append(game.ending_label(ending).upper() + pay)
        self.caption = " → ".join(steps) or "Dealt."
        if "split" in self.caption or any(isinstance(s, Spot) and s.stage & SPLIT for s in story):
            self.caption += "  One half of the split is played, at double stake."

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        em, area = p.fontMetrics().height(), _felt(p, rect)
        height = (area.height() - 2.2 * em) / 2
        set_font(p, 0.72 * em)
        p.drawText(area.adjusted(0, 2 * height, 0, 0), WRAPPED, self.caption)
        for row, (name, cards) in enumerate(
            (("Dealer", self.cards.dealer), ("Player", self.cards.player))
        ):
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


def _card(p: QPainter, box: QRectF, card: int, suit: str, ten: str) -> None:
    """0 is a card face down."""
    p.setPen(QColor("#0d3a23") if card else WHITE)
    p.setBrush(WHITE if card else QColor("#2b4a8f"))
    p.drawRoundedRect(box, 4, 4)
    if card:
        p.setPen(QColor("#c81e1e") if suit in "♥♦" else BLACK)
        set_font(p, 0.34 * box.height(), True)
        corner = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        p.drawText(box.adjusted(3, 1, 0, 0), corner, ten if card == 10 else card_name(card))
        set_font(p, 0.5 * box.height())
        p.drawText(box.adjusted(0, 0.38 * box.height(), 0, 0), CENTRE, suit)


@dataclass
class RatesPicture:
    learner: Learner | None
    planning: bool

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        area, learner = _felt(p, rect), self.learner
        if learner is None or learner.now("scored") == 0:
            planner = "A planner deals no cards: it works from the chances."
            p.drawText(
                area,
                WRAPPED,
                "Press Step, or play slowly, to see the cards." if not self.planning else planner,
            )
            return
        em, hands, height = p.fontMetrics().height(), learner.now("scored"), area.height() / 4
        wins, losses = learner.now("wins"), learner.now("losses")
        p.drawText(
            QRectF(area.left(), area.top(), area.width(), height),
            CENTRE,
            f"{hands:,} hands" + " as dealt" * (hands < learner.count),
        )
        for i, (name, n) in enumerate(
            (("Won", wins), ("Pushed", hands - wins - losses), ("Lost", losses)), 1
        ):
            band = QRectF(area.left(), area.top() + i * height, area.width(), height)
            bar = band.adjusted(3.6 * em, 0.25 * height, -3.4 * em, -0.25 * height)
            p.fillRect(bar, FELT.darker(130))
            p.fillRect(bar.adjusted(0, 0, (n / hands - 1) * bar.width(), 0), QColor("#f6d776"))
            p.drawText(band, LEFT, name)
            p.drawText(band, RIGHT, f"{n / hands:.1%}")
