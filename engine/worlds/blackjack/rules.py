"""The rules of Blackjack with an infinite deck (Sutton & Barto, Example 5.1), and a casino's."""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from itertools import product
from typing import Any, Literal, NamedTuple, Self

from pydantic import model_validator

from ...mdp import NextStates, Transitions
from ...support import InputError, option
from ..listed_world import ListedWorld

ACE = 1
DECK = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
KINDS = ("hard", "soft", "pair")
STAGES = ("", " after hit", " after split", " after split and hit")
AFTER_HIT, AFTER_SPLIT = 1, 2  # the bits of a stage


class Terminal(IntEnum):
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


class State(NamedTuple):
    """A state: where the player has to decide. For a pair, `number` is the card, 11 for aces."""

    stage: int
    kind: int
    number: int
    dealer: int  # 2 to 11

    @classmethod
    def of(cls, hand: Hand, upcard: int, stage: int = 0) -> "State":
        return cls(stage, int(hand.soft), hand.total, high(upcard))

    @classmethod
    def from_key(cls, key: int) -> "State":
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


def showdown(player: int, dealer: int) -> Terminal:
    if player > 21:
        return Terminal.BUST
    if dealer > 21 or player > dealer:
        return Terminal.WIN
    return Terminal.PUSH if player == dealer else Terminal.LOSS


PAYS = {Terminal.WIN: 1.0, Terminal.PUSH: 0.0, Terminal.LOSS: -1.0, Terminal.BUST: -1.0}


class Rules(ListedWorld):
    kind: Literal["blackjack"] = "blackjack"
    rules: Literal["book", "low-aces", "casino"] = option(
        "book", "Rules", "Sutton & Barto's, a common simplification of them, or a casino's."
    )
    hits_soft_17: bool = option(False, "Dealer hits soft 17", "Otherwise the dealer sticks on it.")
    surrender: bool = option(
        False, "Late surrender", "Casino only: give up the first two cards for half the bet."
    )
    naturals: bool = option(True, "Naturals", "A dealt 21 ends the hand. Else it is a soft 21.")
    gamma: float = option(1.0, "Discount γ", "Blackjack is played with 1.", ge=0, le=1)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.surrender and self.rules != "casino":
            raise InputError("surrender: only the casino rules have it.")
        if not self.naturals and self.rules != "book":
            raise InputError("naturals: only the book's rules can do without them.")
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

    @property
    def has_naturals(self) -> bool:
        return self.naturals and not self.low_aces

    def transitions(self) -> Transitions:
        # In the book's game, hitting leads from a soft 12 to every other hand.
        waiting: list[Any] = [State.of(Hand(12, True), upcard) for upcard in DECK]
        if self.casino:
            waiting = [state for state, probability, _ in self.starts() if probability]
        table: dict[State, list[Any]] = {}
        while waiting:
            if isinstance(state := waiting.pop(), State) and state not in table:
                table[state] = [(state, a, *t) for a in self.actions for t in self.play(state, a)]
                waiting += [transition[2] for transition in table[state]]
        return [transition for state in sorted(table) for transition in table[state]]

    def terminal_states(self) -> Iterable[Terminal]:
        return Terminal

    def dealer_draws(self, hand: Hand) -> bool:
        return hand.total < 17 or (self.hits_soft_17 and hand == Hand(17, True))

    def starts(self) -> NextStates:
        """The deal."""
        for first, second, upcard in product(DECK, repeat=3):
            p = DECK[first] * DECK[second] * DECK[upcard]
            dealer_has_it = sum(q for hole, q in DECK.items() if is_natural(upcard, hole))
            if is_natural(first, second) and self.has_naturals:
                yield Terminal.BOTH_NATURALS, p * dealer_has_it, 0.0
                yield Terminal.NATURAL, p * (1 - dealer_has_it), 1.5 if self.casino else 1.0
            elif self.casino:
                yield Terminal.DEALER_NATURAL, p * dealer_has_it, -1.0
                yield self.first_state(first, second, upcard), p * (1 - dealer_has_it), 0.0
            else:
                for hand, q in _hit_up_to_12(self.two_cards(first, second)).items():
                    yield State.of(hand, upcard), p * q, 0.0

    def two_cards(self, first: int, second: int) -> Hand:
        return Hand().plus(first, self.low_aces).plus(second, self.low_aces)

    def first_state(self, first: int, second: int, upcard: int) -> State:
        if self.casino and first == second:
            return State(0, KINDS.index("pair"), high(first), high(upcard))
        return State.of(self.two_cards(first, second), upcard)

    def play(self, state: State, action: str) -> NextStates:
        """What an action may lead to: nothing, if it is not allowed."""
        # A split is one of its two hands at double stake, which is exact in expectation.
        hand, upcard, stake = state.hand, state.upcard, 2 if state.stage & AFTER_SPLIT else 1
        if action == "stick":
            yield from self._stick(hand, upcard, 1.0, stake)
        elif action == "surrender" and self.surrender and state.stage == 0:
            yield Terminal.SURRENDER, 1.0, -0.5
        for card, probability in DECK.items():
            if action == "hit" and hand.plus(card).total > 21:
                yield Terminal.BUST, probability, -stake
            elif action == "hit":
                stage = state.stage | AFTER_HIT if self.casino else 0
                yield State.of(hand.plus(card), upcard, stage), probability, 0.0
            elif action == "double" and not state.stage & AFTER_HIT:
                yield from self._stick(hand.plus(card), upcard, probability, 2 * stake)
            elif action == "split" and KINDS[state.kind] == "pair":
                half = self.two_cards(low(state.number), card)
                if low(state.number) == ACE:  # split aces get one card each
                    yield from self._stick(half, upcard, probability, 2)
                else:
                    yield State.of(half, upcard, AFTER_SPLIT), probability, 0.0

    def _stick(self, hand: Hand, upcard: int, p: float, stake: int) -> NextStates:
        for end, probability in _results(self, hand.total, upcard).items():
            yield end, p * probability, stake * PAYS[end]


@cache
def _hit_up_to_12(hand: Hand) -> dict[Hand, float]:
    """Below 12 no card can bust, so the book hits without asking."""
    if hand.total >= 12:
        return {hand: 1.0}
    hands: dict[Hand, float] = defaultdict(float)
    for card, probability in DECK.items():
        for final, p in _hit_up_to_12(hand.plus(card)).items():
            hands[final] += probability * p
    return hands


@cache
def _dealer_totals(game: Rules, hand: Hand) -> dict[int, float]:
    if not game.dealer_draws(hand):
        return {min(hand.total, 22): 1.0}
    totals: dict[int, float] = defaultdict(float)
    for card, probability in DECK.items():
        for total, p in _dealer_totals(game, hand.plus(card, game.low_aces)).items():
            totals[total] += probability * p
    return totals


@cache
def _results(game: Rules, player: int, upcard: int) -> dict[Terminal, float]:
    # In the casino the dealer has peeked, so the hole card makes no natural.
    holes = {card: p for card, p in DECK.items() if not (game.casino and is_natural(upcard, card))}
    results: dict[Terminal, float] = defaultdict(float)
    for hole, probability in holes.items():
        for total, p in _dealer_totals(game, game.two_cards(upcard, hole)).items():
            results[showdown(player, total)] += probability / sum(holes.values()) * p
    return results
