"""Blackjack with an infinite deck: the rules as small functions, and the MDP that they fill."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import product
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from engine.declare import Declared, option
from engine.errors import InputError
from engine.mdp import MDP, Array, blank, finish

ACE = 1
DECK = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
KINDS = ("hard", "soft", "pair")
STAGES = ("", " after hit", " after split", " after split and hit")
HIT, SPLIT = 1, 2  # the bits of a stage


class Ending(IntEnum):
    WIN, PUSH, LOSS, BUST, NATURAL, DEALER_NATURAL, BOTH_NATURALS, SURRENDER = range(8)


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False  # holds an ace that counts 11

    def plus(self, card: int, low_ace: bool = False) -> "Hand":
        if card == ACE and not low_ace and self.total <= 10:
            return Hand(self.total + 11, True)
        if self.soft and self.total + card > 21:
            return Hand(self.total + card - 10)
        return Hand(self.total + card, self.soft)


class Spot(NamedTuple):
    """A state: where the player has to decide. For a pair, `number` is the card, 11 for aces."""

    stage: int
    kind: int
    number: int
    dealer: int  # 2 to 11

    @classmethod
    def of(cls, hand: Hand, upcard: int, stage: int = 0) -> "Spot":
        return cls(stage, int(hand.soft), hand.total, high(upcard))

    @classmethod
    def from_key(cls, key: int) -> "Spot":
        return cls(*int(key).to_bytes(4))

    @property
    def key(self) -> int:
        return int.from_bytes(bytes(self))

    @property
    def upcard(self) -> int:
        return low(self.dealer)

    @property
    def hand(self) -> Hand:
        if KINDS[self.kind] == "pair":
            return Hand().plus(low(self.number)).plus(low(self.number))
        return Hand(self.number, KINDS[self.kind] == "soft")

    @property
    def row(self) -> str:
        """The hand as a strategy card names it."""
        return card_name(self.number) if KINDS[self.kind] == "pair" else str(self.number)

    def __str__(self) -> str:
        return f"{KINDS[self.kind]} {self.row} v {card_name(self.dealer)}{STAGES[self.stage]}"


def high(card: int) -> int:
    return 11 if card == ACE else card


def low(card: int) -> int:
    return ACE if card == 11 else card


def card_name(card: int) -> str:
    return "A" if low(card) == ACE else str(card)


def is_natural(first: int, second: int) -> bool:
    return {first, second} == {ACE, 10}


def showdown(player: int, dealer: int) -> Ending:
    if player > 21:
        return Ending.BUST
    if dealer > 21 or player > dealer:
        return Ending.WIN
    return Ending.PUSH if player == dealer else Ending.LOSS


PAYS = {Ending.WIN: 1.0, Ending.PUSH: 0.0, Ending.LOSS: -1.0, Ending.BUST: -1.0}
Outcomes = Iterator[tuple[Spot | Ending, float, float]]  # where to, the chance, the reward


class Blackjack(Declared):
    other_keys = ("format", "run")

    kind: Literal["blackjack"] = "blackjack"
    title: str = ""
    rules: Literal["book", "low-aces", "casino"] = option(
        "book", "Rules", "Sutton & Barto's, a common simplification of them, or a casino's."
    )
    hits_soft_17: bool = option(False, "Dealer hits soft 17", "Otherwise the dealer sticks on it.")
    surrender: bool = option(
        False, "Late surrender", "Casino only: give up the first two cards for half the bet."
    )
    gamma: float = option(1.0, "Discount γ", "Blackjack is played with 1.", ge=0, le=1)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.surrender and self.rules != "casino":
            raise InputError("surrender: only the casino rules have it.")
        return self

    @property
    def actions(self) -> tuple[str, ...]:
        return ("stick", "hit", "double", "split", "surrender")[: 5 if self.casino else 2]

    @property
    def casino(self) -> bool:
        return self.rules == "casino"

    @property
    def low_aces(self) -> bool:
        return self.rules == "low-aces"

    def label(self, key: int) -> str:
        return str(Spot.from_key(key))

    def ending_label(self, key: int) -> str:
        return Ending(key).name.lower().replace("_", " ")

    def dealer_draws(self, hand: Hand) -> bool:
        return hand.total < 17 or (self.hits_soft_17 and hand == Hand(17, True))

    def deal(self) -> Outcomes:
        for first, second, upcard in product(DECK, repeat=3):
            chance = DECK[first] * DECK[second] * DECK[upcard]
            dealer_has_it = sum(p for hole, p in DECK.items() if is_natural(upcard, hole))
            if is_natural(first, second) and not self.low_aces:
                yield Ending.BOTH_NATURALS, chance * dealer_has_it, 0.0
                yield Ending.NATURAL, chance * (1 - dealer_has_it), 1.5 if self.casino else 1.0
            elif self.casino:
                yield Ending.DEALER_NATURAL, chance * dealer_has_it, -1.0
                yield self.first_spot(first, second, upcard), chance * (1 - dealer_has_it), 0.0
            else:
                for hand, p in _hit_up_to_12(self.two_cards(first, second)).items():
                    yield Spot.of(hand, upcard), chance * p, 0.0

    def two_cards(self, first: int, second: int) -> Hand:
        return Hand().plus(first, self.low_aces).plus(second, self.low_aces)

    def first_spot(self, first: int, second: int, upcard: int) -> Spot:
        if self.casino and first == second:
            return Spot(0, KINDS.index("pair"), high(first), high(upcard))
        return Spot.of(self.two_cards(first, second), upcard)

    def play(self, spot: Spot, action: str) -> Outcomes:
        """What an action may lead to: nothing, if it is not allowed."""
        # A split is one of its two hands at double stake, which is exact in expectation.
        hand, upcard, stake = spot.hand, spot.upcard, 2 if spot.stage & SPLIT else 1
        if action == "stick":
            yield from self._stick(hand, upcard, 1.0, stake)
        elif action == "surrender" and self.surrender and spot.stage == 0:
            yield Ending.SURRENDER, 1.0, -0.5
        for card, chance in DECK.items():
            if action == "hit" and hand.plus(card).total > 21:
                yield Ending.BUST, chance, -stake
            elif action == "hit":
                stage = spot.stage | HIT if self.casino else 0
                yield Spot.of(hand.plus(card), upcard, stage), chance, 0.0
            elif action == "double" and not spot.stage & HIT:
                yield from self._stick(hand.plus(card), upcard, chance, 2 * stake)
            elif action == "split" and KINDS[spot.kind] == "pair":
                half = self.two_cards(low(spot.number), card)
                if low(spot.number) == ACE:  # split aces get one card each
                    yield from self._stick(half, upcard, chance, 2)
                else:
                    yield Spot.of(half, upcard, SPLIT), chance, 0.0

    def _stick(self, hand: Hand, upcard: int, chance: float, stake: int) -> Outcomes:
        for ending, p in _results(self, hand.total, upcard).items():
            yield ending, chance * p, stake * PAYS[ending]


@cache
def _hit_up_to_12(hand: Hand) -> dict[Hand, float]:
    """Below 12 no card can bust, so the book hits without asking."""
    if hand.total >= 12:
        return {hand: 1.0}
    hands: dict[Hand, float] = defaultdict(float)
    for card, chance in DECK.items():
        for final, p in _hit_up_to_12(hand.plus(card)).items():
            hands[final] += chance * p
    return hands


@cache
def _dealer_totals(game: Blackjack, hand: Hand) -> dict[int, float]:
    if not game.dealer_draws(hand):
        return {min(hand.total, 22): 1.0}
    totals: dict[int, float] = defaultdict(float)
    for card, chance in DECK.items():
        for total, p in _dealer_totals(game, hand.plus(card, game.low_aces)).items():
            totals[total] += chance * p
    return totals


@cache
def _results(game: Blackjack, player: int, upcard: int) -> dict[Ending, float]:
    # In the casino the dealer has peeked, so the hole card makes no natural.
    holes = {card: p for card, p in DECK.items() if not (game.casino and is_natural(upcard, card))}
    results: dict[Ending, float] = defaultdict(float)
    for hole, chance in holes.items():
        for total, p in _dealer_totals(game, game.two_cards(upcard, hole)).items():
            results[showdown(player, total)] += chance / sum(holes.values()) * p
    return results


def _merged(outcomes: Outcomes) -> dict[tuple[Spot | Ending, float], float]:
    row: dict[tuple[Spot | Ending, float], float] = defaultdict(float)
    for following, chance, reward in outcomes:
        if chance > 0:
            row[following, reward] += chance
    return row


@cache
def compile_blackjack(game: Blackjack) -> tuple[MDP, Array]:
    """The MDP, and the keys of its states and endings."""
    start = _merged(game.deal())
    waiting = [spot for spot, _ in start]
    if not game.casino:  # the book's table is whole, even where a hand is never dealt
        waiting += [Spot.of(Hand(12, True), upcard) for upcard in DECK]
    table = {}
    while waiting:
        if isinstance(spot := waiting.pop(), Spot) and spot not in table:
            table[spot] = [_merged(game.play(spot, action)) for action in game.actions]
            waiting += [following for row in table[spot] for following, _ in row]
    spots = sorted(table)
    index = {node: i for i, node in enumerate([*spots, *Ending])}
    rows = [row for spot in spots for row in table[spot]]
    flat = np.array([(index[to], p, r) for row in [*rows, start] for (to, r), p in row.items()])
    mdp = blank(game.gamma, len(spots), len(game.actions), len(Ending), len(flat))
    mdp.first[1:-1] = np.cumsum([len(row) for row in rows])
    mdp.next[:], mdp.prob[:], mdp.reward[:] = flat.T
    keys = np.array([*(spot.key for spot in spots), *Ending])
    return finish(mdp, *flat[-len(start) :].T), keys
